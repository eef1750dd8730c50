# SPDX-License-Identifier: GPL-2.0

# Part of event.c runs in the debug exception, and must not be traced or instrumented.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += config/ target/ hit/ arch/ watches/ files/
obj-y += objects/
obj-y += tracer.o
obj-y += event.o
obj-y += boot.o
