# SPDX-License-Identifier: GPL-2.0

# A hit must not be traced, and notrace code cannot be probed.
ccflags-remove-$(CONFIG_FUNCTION_TRACER) += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += config/
obj-y += aliases.o catalog.o duties.o plan.o resolve.o search.o
obj-y += arming.o engine.o events.o kprobes.o pools.o tracepoints.o users.o
obj-y += api.o function_hit.o hit.o log.o missed.o pegs.o records.o stack.o user_stack.o
obj-y += config_file.o control.o files.o points.o show.o stat.o status.o tracer.o
obj-$(CONFIG_MODULES) += modules.o
obj-$(CONFIG_UPROBES) += stamps.o uprobes.o
obj-y += sets/
