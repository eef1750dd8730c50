# SPDX-License-Identifier: GPL-2.0

ccflags-remove-y += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n
# The fast paths leave by tail calls, and so need no stack frame. Frame pointers turn those off.
CFLAGS_call.o += -foptimize-sibling-calls

obj-y += call.o callers.o check.o entry.o parts.o stack.o unfinished.o
obj-$(CONFIG_KFI_INLINE_CLOCK) += clock.o
obj-$(CONFIG_KFI_ARGS) += args.o
