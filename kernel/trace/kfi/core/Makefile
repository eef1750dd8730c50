# SPDX-License-Identifier: GPL-2.0

ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += consumers.o enabling.o files.o listing.o writing.o
obj-y += unloaded_text.o
obj-$(CONFIG_MODULES) += unloaded.o
