# SPDX-License-Identifier: GPL-2.0

# The code of a hit must not be traced. Being notrace also keeps kptrace from probing it.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

# Each directory uses only those before it.
obj-y += config/ log/ sets/ probes/ plan/ files/
obj-y += api.o tracer.o
