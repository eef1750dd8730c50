# SPDX-License-Identifier: GPL-2.0

# The callbacks must not be traced, and nobody wants to see the rest.
ccflags-remove-y += $(CC_FLAGS_FTRACE)
CFLAGS_cost_probe.o += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += config/
obj-y += stats.o
obj-y += draft.o ipset.o plan.o sites.o
obj-y += callbacks.o counts.o engine.o entry.o event.o frame.o log.o plain.o return.o
obj-y += blocked.o clocks.o run.o stack.o unfinished.o
obj-y += control.o core_hooks.o files.o instance.o output.o sequence.o stats_text.o
obj-y += prune.o strikes.o tally.o
obj-y += cost.o cost_probe.o
obj-y += reader.o status.o tracer.o
obj-$(CONFIG_KFI_BOOT) += boot/
obj-$(CONFIG_FUNCTION_GRAPH_SHORTCUT) += shortcut.o
