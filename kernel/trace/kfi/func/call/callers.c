// SPDX-License-Identifier: GPL-2.0
/*
 * Walking the callers of a call. Beside their frames, the shadow stack may have
 * frames of other users, of earlier runs, and frames that are being pushed or
 * popped. In each function, @top is the base of the call's frame, or the top of
 * the stack if the call has no frame.
 */
#include "internal.h"

/**
 * kfi_charge_caller - add to the children's time of the nearest open call
 * @engine: the engine; frames of other users and of earlier runs do not count
 * @task: the owner of the shadow stack
 * @top: where the walk begins
 * @time: the time to add
 * @now: when the call returned, or 0 if it has not
 */
void kfi_charge_caller(const struct kfi_engine *engine, const struct task_struct *task, void *top,
		       u64 time, u64 now)
{
	struct kfi_frame caller;

	for (; kfi_has_frame_below(task, top); top = caller.base) {
		if (kfi_frame_read(engine, top, &caller)) {
			if (caller.entered >= engine->since)
				*caller.data += time;
			return;
		}
		if (now)
			kfi_frame_postpone(&caller, now);
	}
}

/* Move the children's time of @frame to its caller, and add @self. A repeat adds nothing twice. */
void kfi_pass_on_children(const struct kfi_engine *engine, const struct task_struct *task,
			  const struct kfi_frame *frame, u64 self, u64 now)
{
	const u64 time = (*frame->data & KFI_FRAME_CHILDREN) + self;

	*frame->data &= ~KFI_FRAME_CHILDREN;
	if (time)
		kfi_charge_caller(engine, task, frame->base, time, now);
}

/* Returns the depth of the call. */
unsigned int kfi_count_callers(const struct kfi_engine *engine, const struct task_struct *task,
			       void *top)
{
	unsigned int depth = 0;
	struct kfi_frame caller;

	for (; kfi_has_frame_below(task, top); top = caller.base) {
		if (!kfi_frame_read(engine, top, &caller))
			continue;
		if (caller.entered < engine->since)
			break;
		depth += !(*caller.data & KFI_FRAME_NO_DEPTH);
	}
	return depth;
}

/* Is the call beneath one that has passed "filter arg"? */
bool kfi_has_passed_caller(const struct kfi_engine *engine, void *top)
{
	struct kfi_frame caller;

	for (; kfi_has_frame_below(current, top); top = caller.base) {
		if (kfi_frame_read(engine, top, &caller) && (*caller.data & KFI_FRAME_PASSED))
			return caller.entered >= engine->since;
	}
	return false;
}

/* Is @task in a call that the run may keep? */
bool kfi_has_open_call(const struct kfi_engine *engine, const struct task_struct *task)
{
	struct kfi_frame frame;

	for (void *top = kfi_stack_top(task); kfi_has_frame_below(task, top); top = frame.base) {
		if (kfi_frame_read(engine, top, &frame) && !(*frame.data & KFI_FRAME_HIDDEN))
			return frame.entered >= engine->since;
	}
	return false;
}

/* Returns the entry time of the innermost such call that began by @time, or 0. */
u64 kfi_find_call_before(const struct kfi_engine *engine, const struct task_struct *task, u64 time)
{
	struct kfi_frame frame;

	for (void *top = kfi_stack_top(task); kfi_has_frame_below(task, top); top = frame.base) {
		if (kfi_frame_read(engine, top, &frame) && !(*frame.data & KFI_FRAME_HIDDEN) &&
		    frame.entered <= time)
			return frame.entered >= engine->since ? frame.entered : 0;
	}
	return 0;
}

/*
 * List the functions of the current task's open calls, the innermost first, and then
 * a 0 if there is @room. Returns false if it has none.
 */
bool kfi_list_open_calls(const struct kfi_engine *engine, unsigned long *funcs, unsigned int room)
{
	unsigned int count = 0;
	struct kfi_frame frame;

	if (!kfi_task_has_stack(current))
		return false;

	for (void *top = kfi_stack_top(current); count < room && kfi_has_frame_below(current, top);
	     top = frame.base) {
		if (kfi_frame_read(engine, top, &frame) && frame.entered >= engine->since)
			funcs[count++] = kfi_frame_func(&frame);
	}
	if (count < room)
		funcs[count] = 0;
	return count;
}

/*
 * Returns the function whose self time would include the call of @frame if that
 * call were not traced, or 0. The first call of an interrupt has no such caller.
 */
unsigned long kfi_visible_caller(const struct kfi_engine *engine, const struct kfi_frame *frame)
{
	struct kfi_frame caller;

	for (void *top = frame->base; kfi_has_frame_below(current, top); top = caller.base) {
		if (!kfi_frame_read(engine, top, &caller) || (*caller.data & KFI_FRAME_HIDDEN))
			continue;
		if (caller.entered < engine->since ||
		    kfi_frame_is_on_task_stack(&caller) != kfi_frame_is_on_task_stack(frame))
			break;
		return kfi_frame_func(&caller);
	}
	return 0;
}
