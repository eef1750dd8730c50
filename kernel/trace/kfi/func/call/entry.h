/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The first step of an entry, for an engine whose gate is not open. It decides nearly
 * every call from the gate, the task and the caller's frame, with interrupts on. So
 * it may not read the plan, and it leaves any call that may concern a trigger, or be a
 * root, to the general path in entry.c.
 */
#ifndef _KFI_FUNC_ENTRY_H
#define _KFI_FUNC_ENTRY_H

#include <linux/cred.h>

#include "internal.h"

/* In place of a counter: only the general path can decide. */
#define KFI_UNDECIDED	KFI_NR_COUNTERS

/* Returns the counter of a filter that refuses all calls of this task and context, or KFI_KEPT. */
static __always_inline enum kfi_counter kfi_filter_task(const struct kfi_engine *engine,
							unsigned int gate)
{
	if ((gate & KFI_GATE_PID) && !kfi_passes_pid_filter(kfi_engine_tr(engine)))
		return KFI_FILTERED_PID;
	if ((gate & KFI_GATE_UID) && !uid_eq(engine->filters.uid, current_uid()))
		return KFI_FILTERED_UID;
	if ((gate & KFI_GATE_NOINTS) && !in_task())
		return KFI_FILTERED_NOINTS;
	return KFI_KEPT;
}

/* A call that no open call of this run has made is wanted only if it begins a tree. */
static __always_inline enum kfi_counter
kfi_filter_outermost(const struct kfi_engine *engine, unsigned int gate, unsigned long func)
{
	if (!(gate & (KFI_GATE_UNDER | KFI_GATE_ARG)))
		return KFI_KEPT;
	if (kfi_bloom_has(&engine->roots, func))
		return KFI_UNDECIDED;
	return gate & KFI_GATE_UNDER ? KFI_FILTERED_UNDER : KFI_FILTERED_ARG;
}

/*
 * Apply "under", "depth" and "arg" to a call whose frame begins at @top, or would. A call
 * that they refuse gets no frame, so its callees find what it has found. And a call with
 * an ordinary frame has passed them, so only the depth is left to test beneath it.
 */
static __always_inline enum kfi_counter
kfi_filter_by_caller(const struct kfi_engine *engine, unsigned int gate, unsigned long func,
		     void *top, u64 *flags)
{
	struct kfi_frame caller;
	u64 data;

	if (!kfi_has_frame_below(current, top)) {
		*flags = KFI_FRAME_ALL_EXCLUSIVE;
		return kfi_filter_outermost(engine, gate, func);
	}

	if (!kfi_frame_is_exclusive(READ_ONCE(engine->exclusive_tag), top)) {
		caller = kfi_frame_below(top);
		if (kfi_frame_is_pending(&caller) || caller.entered >= engine->since)
			return KFI_UNDECIDED;
		return kfi_filter_outermost(engine, gate, func);
	}

	caller = kfi_frame_exclusive(top);
	if (unlikely(caller.entered < engine->since))
		return kfi_filter_outermost(engine, gate, func);

	/* A root is hidden if it is not in the funclist, and may then have failed "filter arg". */
	data = *caller.data;
	if (unlikely(data & (KFI_FRAME_NO_DEPTH | KFI_FRAME_HIDDEN)) &&
	    ((data & KFI_FRAME_NO_DEPTH) || (gate & KFI_GATE_ARG)))
		return KFI_UNDECIDED;

	*flags = data & KFI_FRAME_ALL_EXCLUSIVE;
	if (!(gate & KFI_GATE_DEPTH))
		return KFI_KEPT;
	if (unlikely(!*flags || kfi_oldest_frame_time(current) < engine->certain_since))
		return KFI_UNDECIDED;
	return kfi_count_exclusive_frames(top) < engine->filters.depth ? KFI_KEPT :
									 KFI_FILTERED_DEPTH;
}

/**
 * kfi_judge_entry - decide on a call of a run that is under way, if that is easy
 * @engine: the engine
 * @gate: its gate, without KFI_GATE_IDLE
 * @func: the function
 * @top: where the frame of the call begins, or would; the task must have a shadow stack
 * @flags: must be 0; gains the KFI_FRAME_* flags for the frame of a call that is accepted
 *
 * Return: KFI_KEPT, the counter of the filter that refuses the call, or KFI_UNDECIDED.
 */
static __always_inline enum kfi_counter
kfi_judge_entry(const struct kfi_engine *engine, unsigned int gate, unsigned long func, void *top,
		u64 *flags)
{
	enum kfi_counter verdict;

	if ((gate & KFI_GATE_ENTRY_MASK) && kfi_mask_has(READ_ONCE(engine->entry_mask), func))
		return KFI_UNDECIDED;

	verdict = kfi_filter_task(engine, gate);
	if (verdict == KFI_KEPT && (gate & KFI_GATE_CALLERS))
		verdict = kfi_filter_by_caller(engine, gate, func, top, flags);
	if (verdict == KFI_KEPT && (gate & KFI_GATE_ONLYINTS) && in_task())
		verdict = KFI_FILTERED_ONLYINTS;
	return verdict;
}

/* Has the time @due come? The callbacks poll the time triggers; see kfi_run_poll(). */
static __always_inline bool kfi_is_due(u64 due)
{
	return unlikely(due != KFI_NEVER) && kfi_clock() >= due;
}

/*
 * With KFI_GATE_STOPS: does a call that a filter has refused need the general path all
 * the same? No filter may hide a trigger.
 */
static __always_inline bool kfi_may_stop_run(const struct kfi_engine *engine, unsigned long func)
{
	return kfi_mask_has(READ_ONCE(engine->exit_mask), func) || kfi_is_due(engine->run.stop_due);
}

/* With KFI_GATE_IDLE: can this entry be ignored? A run may wait for hours, so this is cheap too. */
static __always_inline bool kfi_goes_on_waiting(const struct kfi_engine *engine, unsigned long func)
{
	const enum kfi_state state = kfi_engine_state(engine);

	if (likely(state == KFI_PRIMED))
		return !kfi_mask_has(READ_ONCE(engine->start_mask), func) &&
		       !kfi_is_due(engine->run.start_due);
	return state == KFI_HELD && !kfi_engine_is_on(engine);
}

/* entry.c, in any context */
bool kfi_enter_call(struct kfi_engine *engine, unsigned long func);
void kfi_miss_call(struct kfi_engine *engine, unsigned long func);

#endif /* _KFI_FUNC_ENTRY_H */
