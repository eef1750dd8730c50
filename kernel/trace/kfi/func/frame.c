// SPDX-License-Identifier: GPL-2.0
/*
 * Walking the calls around a call, on a shadow stack that may also have frames of
 * other users, of earlier runs, and ones that are being pushed or popped.
 * In each function @top is the call's frame, or the top of the stack if it has none.
 */
#include "frame.h"

/**
 * kfi_frame_charge_caller - add to the children's time of the nearest open call
 * @engine: the frames of other users and of earlier runs do not count
 * @task: whose stack it is
 * @top: see above
 * @time: what to add
 * @now: when the call returned, or 0 if it has not
 */
void kfi_frame_charge_caller(const struct kfi_engine *engine, const struct task_struct *task,
			     void *top, u64 time, u64 now)
{
	struct kfi_frame caller;

	for (; top > (void *)task->ret_stack; top = caller.core) {
		if (kfi_frame_read(engine, top, &caller)) {
			if (caller.entered >= engine->since)
				*caller.note += time;
			return;
		}
		if (now && fgraph_frame_pending(caller.core))
			fgraph_frame_postpone(caller.core, now);
	}
}

/* Pass on what @frame has of its children's time, with @self. It may be done again. */
void kfi_frame_pass_on(const struct kfi_engine *engine, const struct task_struct *task,
		       const struct kfi_frame *frame, u64 self, u64 now)
{
	const u64 time = (*frame->note & KFI_NOTE_CHILDREN) + self;

	*frame->note &= ~KFI_NOTE_CHILDREN;
	if (time)
		kfi_frame_charge_caller(engine, task, frame->core, time, now);
}

/* Returns the depth of the call. */
unsigned int kfi_frame_count_callers(const struct kfi_engine *engine,
				     const struct task_struct *task, void *top)
{
	unsigned int depth = 0;
	struct kfi_frame caller;

	for (; top > (void *)task->ret_stack; top = caller.core) {
		if (!kfi_frame_read(engine, top, &caller))
			continue;
		if (caller.entered < engine->since)
			break;
		depth += !(*caller.note & KFI_NOTE_GHOST);
	}
	return depth;
}
