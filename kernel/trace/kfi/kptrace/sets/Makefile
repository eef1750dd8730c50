# SPDX-License-Identifier: GPL-2.0

ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += aliases.o catalog.o
obj-y += block.o interrupts.o locks.o memory.o network.o syscall_table.o syscalls.o
obj-y += tasks.o timers.o
obj-$(CONFIG_KFI_KPTRACE_COMPAT) += compat_table.o
