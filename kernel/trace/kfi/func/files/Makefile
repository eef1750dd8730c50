# SPDX-License-Identifier: GPL-2.0

ccflags-remove-y += $(CC_FLAGS_FTRACE)

obj-y += config.o control.o files.o output.o reader.o status.o values.o
