# SPDX-License-Identifier: GPL-2.0

# The callbacks must not be traced, and nobody wants to see the rest.
ccflags-remove-y += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT_callbacks.o := n

obj-y += callbacks.o config.o engine.o files.o instance.o ipset.o output.o
obj-y += parse.o plan.o sites.o tracer.o
