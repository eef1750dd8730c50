// SPDX-License-Identifier: GPL-2.0
/*
 * The hot path while kfi is fgraph's only user. These two functions stand in for
 * the core and for callbacks.c, whose rules apply. They push and pop the frames
 * that the core would, so a call can enter by one way and return by the other.
 */
#include <linux/fgraph_shortcut.h>

#include "quick.h"

bool fgraph_shortcut_suits(const struct fgraph_ops *gops)
{
	return kfi_has_callbacks(gops);
}

static noinline void enter_with_care(unsigned long func, unsigned long *parent,
				     unsigned long frame_pointer, struct kfi_engine *engine)
{
	if (!kfi_refuses_at_once(engine, func))
		prepare_ftrace_return(func, parent, frame_pointer);
}

void fgraph_shortcut_entry(unsigned long func, unsigned long *parent, unsigned long frame_pointer,
			   unsigned long *retp, struct fgraph_ops *gops)
{
	struct kfi_engine *engine = kfi_engine_of(gops);
	const unsigned long tag = READ_ONCE(engine->sole_tag);

	if (unlikely(!tag || !kfi_accepts_at_once(engine, func) ||
		     !fgraph_frame_push(tag, func, parent, frame_pointer, retp)))
		enter_with_care(func, parent, frame_pointer, engine);
}

static __always_inline void end_sole_call(struct kfi_engine *engine, unsigned long *top)
{
	const u64 now = sched_clock_noinstr();
	const struct kfi_frame frame = kfi_frame_sole(top);

	if (!kfi_drops_at_once(engine, &frame, now))
		kfi_return_pinned(engine, now);
}

unsigned long fgraph_shortcut_return(struct ftrace_regs *fregs, struct fgraph_ops *gops)
{
	struct kfi_engine *engine = kfi_engine_of(gops);
	unsigned long *top = fgraph_stack_top(current);

	if (!kfi_frame_is_sole(READ_ONCE(engine->sole_tag), top) ||
	    unlikely(!fgraph_frame_is_of(kfi_frame_sole(top).core, fregs) || kfi_test_stalls()))
		return fgraph_full_return(fregs);

	/* The time stays this CPU's, so the ring buffer need not read it again. */
	preempt_disable_notrace();
	end_sole_call(engine, top);
	preempt_enable_notrace();

	return fgraph_frame_pop(kfi_frame_sole(top).core);
}
