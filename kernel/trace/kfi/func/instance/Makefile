# SPDX-License-Identifier: GPL-2.0

ccflags-remove-y += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += arm.o event.o instance.o modules.o notify.o sequence.o users.o
