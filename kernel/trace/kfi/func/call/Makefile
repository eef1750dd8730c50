# SPDX-License-Identifier: GPL-2.0

ccflags-remove-y += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += call.o callers.o check.o parts.o stack.o unfinished.o
obj-$(CONFIG_KFI_ARGS) += args.o
