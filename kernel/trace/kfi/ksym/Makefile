# SPDX-License-Identifier: GPL-2.0

# A hit must not be traced, and nobody wants to see the rest.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += request.o
obj-y += forbidden.o target.o
obj-y += counts.o event.o hit.o log.o registers.o storm.o users.o
obj-y += watch.o watches.o
obj-y += boot.o change.o filter.o output.o stat.o tracer.o
obj-y += arch/
