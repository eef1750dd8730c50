# SPDX-License-Identifier: GPL-2.0

ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += block.o interrupts.o locks.o memory.o network.o syscalls.o tasks.o timers.o
