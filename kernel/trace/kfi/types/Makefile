# SPDX-License-Identifier: GPL-2.0

ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += prototype.o value.o
obj-$(CONFIG_DEBUG_INFO_BTF) += btf.o
