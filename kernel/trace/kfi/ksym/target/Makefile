# SPDX-License-Identifier: GPL-2.0

# Part of this code runs in the debug exception, and must not be traced or instrumented.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += check.o forbidden.o target.o
