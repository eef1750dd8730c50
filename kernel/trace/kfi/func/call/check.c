// SPDX-License-Identifier: GPL-2.0
/*
 * Checks what fgraph.h assumes of fgraph.c, and no compiler can see. A vendor's tree
 * may have any mix of backports there, and a wrong guess would lose calls silently.
 */
#include <linux/slab.h>

#include "call.h"
#include "../../../ftrace_internal.h"

static bool is_as_expected(struct kfi_engine *engine, unsigned long *bottom, unsigned long func,
			   u64 before)
{
	const struct ftrace_ret_stack *frame = (void *)bottom;
	void *data;

	if (fgraph_stack_top(current) != bottom + FGRAPH_FRAME_WORDS + 1 ||
	    !kfi_frame_is_exclusive(engine->exclusive_tag, fgraph_stack_top(current)))
		return false;
	if (frame->func != func || frame->user_data || frame->calltime < before)
		return false;
	if (fgraph_get_task_var(&engine->gops) != kfi_task_var(engine, current))
		return false;

	data = fgraph_reserve_data(engine->gops.idx, sizeof(u64));
	return data == fgraph_frame_data(fgraph_stack_top(current), &engine->gops, sizeof(u64));
}

/**
 * kfi_fgraph_is_sound - have fgraph push a frame for a made-up call, and look at it
 * @engine: an engine that is registered
 * @func: a function that it hooks
 *
 * The call never returns, so no run and no other user of fgraph must see it.
 *
 * Return: false if the frame is wrong; true if it is right, or cannot be made now.
 */
bool kfi_fgraph_is_sound(struct kfi_engine *engine, unsigned long func)
{
	unsigned long *bottom, irq_flags, ret = _RET_IP_;
	bool sound = true;
	u64 before;

	guard(mutex)(&ftrace_lock);

	if (!kfi_task_has_stack(current))
		return true;
	if (ksize(current->ret_stack) < FGRAPH_STACK_SIZE + FGRAPH_SIDE_SIZE)
		return false;
	if (kfi_fgraph_is_shared() || kfi_engine_state(engine) != KFI_CLOSED)
		return true;

	raw_local_irq_save(irq_flags);
	bottom = fgraph_stack_top(current);
	before = fgraph_clock();
	WRITE_ONCE(engine->checker, current);
	if (!function_graph_enter(ret, func, 0, &ret)) {
		sound = is_as_expected(engine, bottom, func, before);
		current->curr_ret_stack = bottom - current->ret_stack;
		current->curr_ret_depth--;
	}
	WRITE_ONCE(engine->checker, NULL);
	raw_local_irq_restore(irq_flags);
	return sound;
}
