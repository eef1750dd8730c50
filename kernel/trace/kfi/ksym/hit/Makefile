# SPDX-License-Identifier: GPL-2.0

# This code runs in the debug exception, and must not be traced or instrumented.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += counts.o hit.o log.o unwind.o watch.o
obj-y += storm.o
obj-y += unseen.o
obj-y += allocator.o move.o object.o
