# SPDX-License-Identifier: GPL-2.0

ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += apply.o arming.o engine.o plan.o resolve.o search.o
obj-$(CONFIG_MODULES) += modules.o
