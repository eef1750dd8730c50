# SPDX-License-Identifier: GPL-2.0

ccflags-remove-y += $(CC_FLAGS_FTRACE)

obj-y += config.o config_text.o namelist.o parse.o parse_filter.o parse_trigger.o parse_values.o
