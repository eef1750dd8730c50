# SPDX-License-Identifier: GPL-2.0

ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += probes.o tracepoints.o
obj-y += function_hit.o kprobes.o pools.o
obj-$(CONFIG_UPROBES) += entry_times.o uprobes.o
