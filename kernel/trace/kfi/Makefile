# SPDX-License-Identifier: GPL-2.0

ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)

obj-y += config_file.o errors.o lexer.o listing.o operands.o symbols.o syscalls.o
obj-y += unloaded_text.o
obj-$(CONFIG_MODULES) += unloaded.o
obj-y += enabling.o
obj-$(CONFIG_KFI_FUNCTION) += func/
obj-$(CONFIG_KFI_KSYM) += ksym/
obj-$(CONFIG_KFI_KPTRACE) += kptrace/
obj-y += tests/
