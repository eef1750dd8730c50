# SPDX-License-Identifier: GPL-2.0

ccflags-remove-y += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += handlers.o history.o hooks.o interrupts.o log.o scheduler.o spins.o unwind.o
obj-$(CONFIG_KFI_PRUNE) += samples.o
