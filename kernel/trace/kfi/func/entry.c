// SPDX-License-Identifier: GPL-2.0
/*
 * The entry of a call that a trigger or a filter has to look at. The rules at
 * the top of callbacks.c apply. Triggers come first, so no filter hides one.
 */
#include <linux/cred.h>

#include "call.h"
#include "unfinished.h"

/**
 * filter_entry - apply the filters that can decide at entry
 * @engine: the engine
 * @func: the function
 * @top: as for kfi_frame_count_callers()
 * @root: set if the call is unwanted, but its callees may be wanted
 *
 * Return: the counter of the filter that refuses the call, or KFI_KEPT.
 */
static enum kfi_counter filter_entry(struct kfi_engine *engine, unsigned long func, void *top,
				     bool *root)
{
	const struct kfi_plan *plan = rcu_dereference_raw_check(engine->plan);
	const struct kfi_filters *filters = &engine->filters;
	unsigned int depth = 0;

	*root = false;
	if (!kfi_wants_current(kfi_engine_tr(engine)))
		return KFI_FILTERED_PID;
	if (uid_valid(filters->uid) && !uid_eq(filters->uid, current_uid()))
		return KFI_FILTERED_UID;
	if (filters->context == KFI_CONTEXT_NOINTS && !in_task())
		return KFI_FILTERED_NOINTS;

	if (plan->under || filters->depth)
		depth = kfi_frame_count_callers(engine, current, top);
	/* Nothing outside a root is accepted, so a call with a caller is inside one. */
	if (plan->under && !depth && !kfi_ipset_contains(&plan->roots, func))
		return KFI_FILTERED_UNDER;
	if (filters->depth && depth >= filters->depth)
		return KFI_FILTERED_DEPTH;

	*root = plan->under && !depth;
	if (filters->context == KFI_CONTEXT_ONLYINTS && in_task())
		return KFI_FILTERED_ONLYINTS;
	return kfi_ipset_contains(&plan->hidden, func) ? KFI_FILTERED_FUNCLIST : KFI_KEPT;
}

/* Take the frame that is being pushed, with these KFI_NOTE_* flags. */
static bool claim(struct kfi_engine *engine, u64 flags)
{
	u64 *note = kfi_frame_claim(engine, flags & KFI_NOTE_GHOST);

	if (note)
		*note |= flags;
	else
		kfi_count(engine, KFI_TOO_DEEP);
	return note;
}

/* Fire the triggers of an entry. Returns true if this entry stopped the run. */
static bool fire(struct kfi_engine *engine, unsigned long func, u64 now)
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

static bool stops_at_exit(const struct kfi_engine *engine, unsigned long func)
{
	return kfi_fires(engine, KFI_STOP_EXIT, func) || kfi_fires(engine, KFI_STOP_SLOW, func);
}

static bool take_entry(struct kfi_engine *engine, unsigned long func)
{
	struct ftrace_ret_stack *core = kfi_frame_entering();
	bool stopper = fire(engine, func, core->calltime);
	enum kfi_state state = kfi_engine_state(engine);
	enum kfi_counter verdict;
	bool root;

	if (state == KFI_PRIMED && kfi_fires(engine, KFI_START_EXIT, func)) {
		verdict = filter_entry(engine, func, core, &root);
		return claim(engine, KFI_NOTE_GHOST | (verdict == KFI_KEPT ? 0 : KFI_NOTE_HIDDEN));
	}
	if (state != KFI_RUNNING && !stopper)
		return false;

	verdict = filter_entry(engine, func, core, &root);
	if (verdict == KFI_KEPT) {
		if (!stopper)
			return claim(engine, 0);
		kfi_log_entering_call(engine, core);
		return false;
	}

	kfi_count(engine, verdict);
	if (root)
		return claim(engine, KFI_NOTE_HIDDEN);
	return stops_at_exit(engine, func) && claim(engine, KFI_NOTE_HIDDEN | KFI_NOTE_GHOST);
}

static void take_miss(struct kfi_engine *engine, unsigned long func)
{
	bool stopper = fire(engine, func, fgraph_clock());
	enum kfi_counter verdict;
	bool root;

	if (kfi_engine_state(engine) != KFI_RUNNING && !stopper)
		return;

	verdict = filter_entry(engine, func, fgraph_stack_top(current), &root);
	if (verdict != KFI_KEPT)
		kfi_count(engine, verdict);
	if (verdict == KFI_KEPT || stops_at_exit(engine, func))
		kfi_count(engine, KFI_TOO_DEEP);
}

static __always_inline bool guarded(struct kfi_engine *engine, unsigned long func, bool has_frame)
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

/* Returns true to have the return of the call hooked. */
bool kfi_enter_call(struct kfi_engine *engine, unsigned long func)
{
	/* A run may wait for hours, so that should cost little. */
	if (kfi_engine_state(engine) == KFI_PRIMED &&
	    !kfi_mask_has(READ_ONCE(engine->start_mask), func) &&
	    kfi_frame_entering()->calltime < engine->run.start_due)
		return false;
	return guarded(engine, func, true);
}

/* The same for a call that can have no frame */
void kfi_miss_call(struct kfi_engine *engine, unsigned long func)
{
	guarded(engine, func, false);
}
