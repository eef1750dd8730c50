# SPDX-License-Identifier: GPL-2.0

ccflags-remove-y += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += blocked.o clocks.o cost.o counts.o engine.o limit.o log.o room.o state.o
