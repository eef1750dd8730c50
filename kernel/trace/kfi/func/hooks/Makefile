# SPDX-License-Identifier: GPL-2.0

ccflags-remove-y += $(CC_FLAGS_FTRACE)

obj-y += draft.o ipset.o plan.o signatures.o sites.o
