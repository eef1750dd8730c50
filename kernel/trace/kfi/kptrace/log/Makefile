# SPDX-License-Identifier: GPL-2.0

ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += consumers.o entries.o records.o
obj-y += hit.o missed.o run.o write.o
obj-y += pegs.o stack.o user_stack.o
