// SPDX-License-Identifier: GPL-2.0
/*
 * The general path of an entry: triggers -> filters -> claim the frame. It can deal with
 * any call, and gets those that kfi_judge_entry() cannot. The rules of call.c apply.
 */
#include "entry.h"

/* Fire the triggers of an entry. Returns true if this entry has stopped the run. */
static bool fire_at_entry(struct kfi_engine *engine, unsigned long func, u64 now)
{
	kfi_run_poll(engine, kfi_to_run_clock(engine, now));

	switch (kfi_engine_state(engine)) {
	case KFI_PRIMED:
		if (kfi_fires(engine, KFI_START_ENTRY, func))
			kfi_run_start(engine, KFI_BY_ENTRY, func, kfi_to_run_clock(engine, now));
		return false;
	case KFI_RUNNING:
		return kfi_fires(engine, KFI_STOP_ENTRY, func) &&
		       kfi_run_stop(engine, KFI_BY_ENTRY, func);
	default:
		return false;
	}
}

/*
 * Apply "filter arg". Returns whether the call passes, and adds KFI_FRAME_PASSED to
 * @flags if it does so by its own arguments. A call with no frame has not saved
 * those, and passes if its function is tested.
 */
static bool filter_args(const struct kfi_engine *engine, unsigned long func, void *top,
			bool has_frame, u64 *flags)
{
	if (!kfi_reads_args(engine) || !kfi_engine_plan(engine)->values.nr_tests ||
	    kfi_has_passed_caller(engine, top))
		return true;
	if (!kfi_passes_arg_tests(engine, func, has_frame ? kfi_args_at(current, top) : NULL))
		return false;
	*flags |= KFI_FRAME_PASSED;
	return true;
}

/**
 * filter_entry - apply the filters that can decide at the entry of a call
 * @engine: the engine
 * @func: the function
 * @frame: the frame of the call, or NULL if there was no room for it
 * @flags: set to the KFI_FRAME_* flags that the frame is to have. A call that is
 *	refused has some if it is a root, whose callees may be wanted.
 *
 * Return: the counter of the filter that refuses the call, or KFI_KEPT.
 */
static enum kfi_counter filter_entry(struct kfi_engine *engine, unsigned long func,
				     const struct kfi_frame *frame, u64 *flags)
{
	void *top = frame ? frame->base : kfi_stack_top(current);
	const struct kfi_plan *plan = kfi_engine_plan(engine);
	const struct kfi_filters *filters = &engine->filters;
	enum kfi_counter verdict = kfi_filter_task(engine, kfi_engine_gate(engine));
	unsigned int depth = 0;
	bool passes;

	*flags = 0;
	if (verdict != KFI_KEPT)
		return verdict;

	passes = filter_args(engine, func, top, frame, flags);
	if (plan->under || filters->depth)
		depth = kfi_count_callers(engine, current, top);
	/* No call outside a root counts in the depth, so a call that has a caller is inside one. */
	if (plan->under && !depth && !kfi_ipset_contains(&plan->roots, func)) {
		if (*flags)
			*flags |= KFI_FRAME_HIDDEN | KFI_FRAME_NO_DEPTH;
		return KFI_FILTERED_UNDER;
	}

	if (filters->depth && depth >= filters->depth)
		verdict = KFI_FILTERED_DEPTH;
	else if (!passes)
		verdict = KFI_FILTERED_ARG;
	else if (filters->context == KFI_CONTEXT_ONLYINTS && in_task())
		verdict = KFI_FILTERED_ONLYINTS;
	else if (kfi_ipset_contains(&plan->hidden, func))
		verdict = KFI_FILTERED_FUNCLIST;

	if (verdict != KFI_KEPT && (*flags || (plan->under && !depth)))
		*flags |= KFI_FRAME_HIDDEN;
	/* This lets kfi_judge_entry() tell the depth of the callees. */
	if (filters->depth && (verdict == KFI_KEPT || *flags) && kfi_has_only_exclusive(top, depth))
		*flags |= KFI_FRAME_ALL_EXCLUSIVE;
	return verdict;
}

/* Take the frame that is being pushed, and set these KFI_FRAME_* flags in its data. */
static bool claim(struct kfi_engine *engine, u64 flags)
{
	u64 *data = kfi_frame_claim(engine, flags & KFI_FRAME_NO_DEPTH);

	if (data)
		*data |= flags;
	else
		kfi_count(engine, KFI_TOO_DEEP);
	return data;
}

static bool stops_at_exit(const struct kfi_engine *engine, unsigned long func)
{
	return kfi_fires(engine, KFI_STOP_EXIT, func) || kfi_fires(engine, KFI_STOP_SLOW, func) ||
	       kfi_fires(engine, KFI_STOP_FAILED, func);
}

/* Triggers come first, so that no filter hides one. Returns true to hook the return. */
static bool take_entry(struct kfi_engine *engine, unsigned long func)
{
	const struct kfi_frame frame = kfi_frame_newest();
	const bool has_stopped = fire_at_entry(engine, func, frame.entered);
	const enum kfi_state state = kfi_engine_state(engine);
	enum kfi_counter verdict;
	u64 flags;

	if (state == KFI_PRIMED && kfi_fires(engine, KFI_START_EXIT, func)) {
		verdict = filter_entry(engine, func, &frame, &flags);
		return claim(engine, KFI_FRAME_NO_DEPTH |
				     (verdict == KFI_KEPT ? 0 : KFI_FRAME_HIDDEN));
	}
	if (state != KFI_RUNNING && !has_stopped)
		return READ_ONCE(engine->checker) == current && in_task();

	verdict = filter_entry(engine, func, &frame, &flags);
	if (verdict == KFI_KEPT) {
		if (!has_stopped)
			return claim(engine, flags);
		kfi_log_entering_call(engine);
		return false;
	}

	kfi_count(engine, verdict);
	if (flags)
		return claim(engine, flags);
	return stops_at_exit(engine, func) && claim(engine, KFI_FRAME_HIDDEN | KFI_FRAME_NO_DEPTH);
}

/* The entry of a call for which the task has no room. Its triggers still fire. */
static void take_miss(struct kfi_engine *engine, unsigned long func)
{
	const bool has_stopped = fire_at_entry(engine, func, fgraph_clock());
	enum kfi_counter verdict;
	u64 flags;

	if (kfi_engine_state(engine) != KFI_RUNNING && !has_stopped)
		return;

	verdict = filter_entry(engine, func, NULL, &flags);
	if (verdict != KFI_KEPT)
		kfi_count(engine, verdict);
	if (verdict == KFI_KEPT || stops_at_exit(engine, func))
		kfi_count(engine, KFI_TOO_DEEP);
}

static __always_inline bool enter_guarded(struct kfi_engine *engine, unsigned long func,
					  bool has_frame)
{
	unsigned long irq_flags;
	bool __percpu *guard;
	bool accepted = false;

	raw_local_irq_save(irq_flags);
	guard = kfi_engine_guard(engine);
	if (kfi_guard_take(guard)) {
		if (has_frame)
			accepted = take_entry(engine, func);
		else
			take_miss(engine, func);
		kfi_guard_drop(guard);
	}
	raw_local_irq_restore(irq_flags);
	return accepted;
}

/* The entry of the call of the newest frame. Returns true to have its return hooked. */
bool kfi_enter_call(struct kfi_engine *engine, unsigned long func)
{
	return enter_guarded(engine, func, true);
}

void kfi_miss_call(struct kfi_engine *engine, unsigned long func)
{
	enter_guarded(engine, func, false);
}
