# SPDX-License-Identifier: GPL-2.0

# This code runs in kprobes and in the allocators, and must not be traced.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += frees.o probes.o
