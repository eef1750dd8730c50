// SPDX-License-Identifier: GPL-2.0
/*
 * The hot path: what kfi does at the entry and at the return of each function.
 * This file follows a call from top to bottom:
 *
 *	entry:	accepts_at_once() --- yes: nothing more to do
 *		   |
 *		kfi_enter_call():  triggers -> filters -> claim the frame
 *
 *	return:	drops_at_once() ----- yes: the call is short, and only counted
 *		   |
 *		end_call():  filters -> self time -> record -> outputs -> triggers
 *
 * Most calls are dropped for being short, and take only the first step of each.
 * Depth, self time and call site are worked out from the shadow stack, and only for
 * a call that is kept. A call that ends adds to its caller's frame data either its
 * own duration, if it is kept, or else the time of the kept calls beneath it. So
 * the children's time of a call is complete when the call returns.
 *
 * end_call() is compiled six times. The general variant handles any state,
 * trigger and output. The fast variants serve a run that wants only records, or
 * only statistics, and has no trigger to test; kfi_engine_tune() chooses. Their
 * parameter @only is a constant, so the compiler drops all else from them. A call
 * that has waited or been interrupted has a mark. It takes the general variant, or
 * a fourth one if only statistics are wanted.
 *
 * An engine that reads values has first steps of its own, so that the others pay
 * nothing for it. Its entry saves the registers (args.h). Its return can drop a call
 * that has succeeded without reading the clock. It has the last two variants: one for
 * any record with values, and one for that of a success with its result and arguments.
 *
 * A callback runs in any context, NMI included, may be preempted, and on some
 * architectures has no guard against recursion. So nothing here sleeps, locks or
 * allocates. Beyond the first steps the code runs with interrupts off and the
 * engine's guard taken, and only then may it write to a caller's frame, or call a
 * function that can be traced.
 */
#include <linux/cred.h>
#include <linux/export.h>

#include "../prune/prune.h"
#include "../stats/stats.h"
#include "record.h"

/* The value of @only in the general variant. In the others it is KFI_TO_LOG or KFI_TO_STATS. */
#define GENERAL 0
/* The value in the variant that sums a call which has a mark */
#define SUM_PARTS (KFI_TO_STATS | BIT(31))
/* The value in the variant that writes a record with values */
#define LOG_VALUES (KFI_TO_LOG | BIT(30))
/* The value in the variant for a call that cannot have failed, whose record has ALL_VALUES */
#define LOG_SUCCESS (KFI_TO_LOG | BIT(29))

#define ALL_VALUES (KFI_CALL_RESULT | KFI_CALL_ARGS)

/**
 * struct kfi_return - where a return callback runs
 * @irq_flags: the interrupt flags of the traced code
 * @stamp: the time of the return if it was read on this CPU; else 0
 */
struct kfi_return {
	unsigned long	irq_flags;
	u64		stamp;
};

static bool fires(const struct kfi_engine *engine, enum kfi_trigger trigger, unsigned long func)
{
	return kfi_ipset_contains(&kfi_engine_plan(engine)->triggers[trigger], func);
}

/* The entry of a call */

/* Is the run under way, with no trigger or filter of its config that concerns this entry? */
static __always_inline bool entry_is_fast(const struct kfi_engine *engine, unsigned long func)
{
	return atomic_read(&engine->state) == KFI_RUNNING &&
	       !kfi_mask_has(READ_ONCE(engine->entry_mask), func);
}

static __always_inline bool accepts_at_once(const struct kfi_engine *engine, unsigned long func)
{
	return entry_is_fast(engine, func) && kfi_wants_current(kfi_engine_tr(engine));
}

/*
 * Can the call be refused before it has a frame or an entry time? That has to be
 * cheap too, since a run may wait for hours, or follow one task among thousands.
 */
static __always_inline bool refuses_at_once(struct kfi_engine *engine, unsigned long func)
{
	if (kfi_engine_state(engine) == KFI_PRIMED)
		return !kfi_mask_has(READ_ONCE(engine->start_mask), func) &&
		       engine->run.start_due == KFI_NEVER;

	if (!entry_is_fast(engine, func) || kfi_wants_current(kfi_engine_tr(engine)) ||
	    kfi_mask_has(READ_ONCE(engine->exit_mask), func) || engine->run.stop_due != KFI_NEVER)
		return false;
	kfi_count(engine, KFI_FILTERED_PID);
	return true;
}

/* Fire the triggers of an entry. Returns true if this entry has stopped the run. */
static bool fire_at_entry(struct kfi_engine *engine, unsigned long func, u64 now)
{
	kfi_run_poll(engine, kfi_to_run_clock(engine, now));

	switch (kfi_engine_state(engine)) {
	case KFI_PRIMED:
		if (fires(engine, KFI_START_ENTRY, func))
			kfi_run_start(engine, KFI_BY_ENTRY, func, kfi_to_run_clock(engine, now));
		return false;
	case KFI_RUNNING:
		return fires(engine, KFI_STOP_ENTRY, func) &&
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
	enum kfi_counter verdict = KFI_KEPT;
	unsigned int depth = 0;
	bool passes;

	*flags = 0;
	if (!kfi_wants_current(kfi_engine_tr(engine)))
		return KFI_FILTERED_PID;
	if (uid_valid(filters->uid) && !uid_eq(filters->uid, current_uid()))
		return KFI_FILTERED_UID;
	if (filters->context == KFI_CONTEXT_NOINTS && !in_task())
		return KFI_FILTERED_NOINTS;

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
	return fires(engine, KFI_STOP_EXIT, func) || fires(engine, KFI_STOP_SLOW, func) ||
	       fires(engine, KFI_STOP_FAILED, func);
}

/* Triggers come first, so that no filter hides one. Returns true to hook the return. */
static bool take_entry(struct kfi_engine *engine, unsigned long func)
{
	const struct kfi_frame frame = kfi_frame_newest();
	const bool has_stopped = fire_at_entry(engine, func, frame.entered);
	const enum kfi_state state = kfi_engine_state(engine);
	enum kfi_counter verdict;
	u64 flags;

	if (state == KFI_PRIMED && fires(engine, KFI_START_EXIT, func)) {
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

/* The general path of an entry. Returns true to have the return of the call hooked. */
static noinline bool kfi_enter_call(struct kfi_engine *engine, unsigned long func)
{
	/* A run may wait for its start trigger for hours, so waiting has to be cheap. */
	if (kfi_engine_state(engine) == KFI_PRIMED &&
	    !kfi_mask_has(READ_ONCE(engine->start_mask), func) &&
	    kfi_frame_newest().entered < engine->run.start_due)
		return false;
	return enter_guarded(engine, func, true);
}

/* The return of a call */

/*
 * An interrupt may have arrived after the return time @now was read. Its duration
 * is already charged to this frame, so move the return time past it. But do not go
 * beyond the present: the last call that returned here may have brought its time
 * from a CPU whose clock is ahead.
 */
static __always_inline u64 after_last_return(const struct kfi_engine *engine, u64 now)
{
	const u64 last = raw_cpu_read(engine->cpu->last_return);

	return likely(last <= now) ? now : kfi_limit_to_present(last, now);
}

/* The newest frame is exclusive and closed, and its call is not kept. Its children may be. */
static noinline void kfi_skip_call(struct kfi_engine *engine, u64 now)
{
	const struct kfi_frame frame = kfi_frame_exclusive(kfi_stack_top(current));

	kfi_pass_on_children(engine, current, &frame, 0, now);
}

/* A call that was dropped at once has a kept child: an interrupt that came after @now. */
static noinline void kfi_skip_interrupted_call(struct kfi_engine *engine, u64 now)
{
	unsigned long irq_flags;

	raw_local_irq_save(irq_flags);
	kfi_skip_call(engine, after_last_return(engine, now));
	raw_local_irq_restore(irq_flags);
}

/* For the exclusive frame at @top, which has just been closed */
static __always_inline bool has_kept_children(void *top)
{
	const u64 *data = kfi_frame_exclusive(top).data;

	barrier();
	return unlikely(*data) && (*data & KFI_FRAME_CHILDREN);
}

/* If the call of the exclusive frame at @top is short and concerns no trigger, finish it. */
static __always_inline bool drops_at_once(struct kfi_engine *engine, void *top, u64 now)
{
	const struct kfi_frame frame = kfi_frame_exclusive(top);

	if (now - frame.entered >= READ_ONCE(engine->fast_mintime) ||
	    unlikely(now >= engine->run.stop_due ||
		     kfi_mask_has(READ_ONCE(engine->exit_mask), kfi_frame_func(&frame))))
		return false;

	kfi_count(engine, KFI_FILTERED_MINTIME);
	kfi_frame_close(engine, &frame);
	if (has_kept_children(top))
		kfi_skip_interrupted_call(engine, now);
	return true;
}

/* If the call of the exclusive frame at @top has to fail to be kept, and has not, close it. */
static __always_inline bool drops_success(struct kfi_engine *engine, void *top, unsigned long word)
{
	const struct kfi_frame frame = kfi_frame_exclusive(top);

	if (!READ_ONCE(engine->drops_successes) || kfi_may_be_error(word) ||
	    unlikely(frame.entered < engine->since ||
		     kfi_mask_has(READ_ONCE(engine->exit_mask), kfi_frame_func(&frame))))
		return false;

	kfi_count(engine, KFI_FILTERED_FAILED);
	kfi_frame_close(engine, &frame);
	return true;
}

/* Count a call as kept, and add its duration to its caller's children. Returns its self time. */
static __always_inline u64 account(struct kfi_engine *engine, const struct kfi_frame *frame,
				   u64 now)
{
	const u64 children = *frame->data & KFI_FRAME_CHILDREN;
	/* An NMI since the return time was fixed can make the children longer than the call. */
	const u64 duration = max(now - frame->entered, children);

	kfi_count(engine, KFI_KEPT);
	raw_cpu_write(engine->cpu->last_return, now);

	if (!kfi_has_frame_below(current, frame->base))
		return duration - children;

	/* If the caller belongs to an earlier run, nobody will read its frame data. */
	if (kfi_frame_is_exclusive(READ_ONCE(engine->exclusive_tag), frame->base))
		*kfi_frame_exclusive(frame->base).data += duration;
	else
		kfi_charge_caller(engine, current, frame->base, duration, now);
	return duration - children;
}

/*
 * Returns the number of open calls around @frame. If their frames are all exclusive,
 * that follows from the offset of @frame. The caller's frame is then marked, so
 * that its next callee need not walk the stack.
 */
static __always_inline unsigned int depth_of(const struct kfi_engine *engine,
					     const struct kfi_frame *frame)
{
	const unsigned long tag = READ_ONCE(engine->exclusive_tag);
	u64 data = *frame->data;

	if (!kfi_has_frame_below(current, frame->base))
		return 0;

	/* If the oldest frame belongs to this run, they all do. */
	if (unlikely(kfi_oldest_frame_time() < engine->certain_since))
		return kfi_count_callers(engine, current, frame->base);

	for (void *top = frame->base;
	     !(data & KFI_FRAME_ALL_EXCLUSIVE) && kfi_has_frame_below(current, top);
	     top = kfi_frame_exclusive(top).base) {
		if (!kfi_frame_is_exclusive(tag, top))
			return kfi_count_callers(engine, current, frame->base);
		data = *kfi_frame_exclusive(top).data;
	}

	*kfi_frame_exclusive(frame->base).data |= KFI_FRAME_ALL_EXCLUSIVE;
	return kfi_count_exclusive_frames(frame->base);
}

/* The buffer has refused the call of the newest frame. Returns whether the call counts as kept. */
static noinline bool kfi_keep_unlogged(struct kfi_engine *engine, u64 now)
{
	const struct kfi_frame frame = kfi_frame_exclusive(kfi_stack_top(current));

	if (kfi_is_paused(engine))
		return false;
	kfi_count(engine, KFI_LOST);
	account(engine, &frame, now);
	return true;
}

DEFINE_STATIC_CALL_NULL(kfi_fire_event, kfi_fire_event_t);

/* The general variant builds the record on the stack, since it may have several outputs. */
static void output(struct kfi_engine *engine, const struct kfi_frame *frame, u64 duration,
		   u64 self, const struct kfi_return *here, const struct kfi_result *result)
{
	const unsigned int outputs = READ_ONCE(engine->outputs);
	struct kfi_stats *stats = rcu_dereference_raw_check(engine->stats);
	struct kfi_call_entry call;
	struct kfi_parts parts;
	unsigned int context;
	const bool has_parts = kfi_get_parts(current, frame, duration, &parts);

	if ((outputs & KFI_TO_STATS) && stats)
		kfi_stats_add_parts(stats, kfi_frame_func(frame), duration, self, &parts);
	if (!(outputs & (KFI_TO_LOG | KFI_TO_EVENT | KFI_TO_PERF)))
		return;

	/* The event has the fields of the values, whether or not they are wanted. */
	if (outputs & (KFI_TO_EVENT | KFI_TO_PERF))
		call = (struct kfi_call_entry){ };
	kfi_fill_call(&call, current, frame, duration, self, depth_of(engine, frame), 0);
	if (result->signature)
		kfi_fill_values(&call, current, frame, result, engine->logged_values);
	if (outputs & (KFI_TO_EVENT | KFI_TO_PERF))
		static_call_cond(kfi_fire_event)(engine, &call, &parts, here->irq_flags);
	if (!(outputs & KFI_TO_LOG) || kfi_logs_by_event(engine))
		return;

	context = tracing_gen_ctx_flags(here->irq_flags);
	if (!kfi_log_call(engine, &call, has_parts ? &parts : NULL, current, context, here->stamp))
		return;
	if (outputs & KFI_TO_STACKS)
		kfi_log_stacks(engine, frame, context);
}

/*
 * Keep a call that has passed the filters of the config, unless tracing is paused.
 * Returns whether the call is kept.
 *
 * A fast variant for records builds the record in the buffer. It need not ask
 * first whether tracing is paused, since the buffer then refuses the record.
 */
static __always_inline bool keep_call(struct kfi_engine *engine, const struct kfi_frame *frame,
				      u64 now, const struct kfi_return *here,
				      const struct kfi_result *result, unsigned int only)
{
	const unsigned int values = only == LOG_SUCCESS ? ALL_VALUES :
				    only == LOG_VALUES ? engine->logged_values : 0;
	const u64 duration = now - frame->entered;
	struct kfi_run *run = &engine->run;
	struct trace_buffer *buffer;
	struct kfi_stats *stats = NULL;
	struct kfi_call_entry *call;
	s64 left = 1;
	u64 self;

	if (only & KFI_TO_LOG) {
		/* This comes first, since the buffer raises the preempt count until the commit. */
		const unsigned int context = kfi_record_context(here->irq_flags);
		struct ring_buffer_event *event;

		buffer = kfi_log_buffer(engine);
		event = kfi_reserve_at(buffer, kfi_call_size(values), here->stamp);
		if (unlikely(!event))
			return kfi_keep_unlogged(engine, now);
		call = kfi_init_entry(event, kfi_call_type(values), context);
	} else if ((!only || unlikely(kfi_may_be_paused(engine))) && kfi_is_paused(engine)) {
		return false;
	}

	if (!only && run->bounds.logentries)
		left = atomic64_dec_return(&run->left);
	if (left < 0) {
		/* Another CPU has kept the last call, and may not have stopped the run yet. */
		kfi_run_stop(engine, KFI_BY_LOGENTRIES, 0);
		kfi_log_returning_call(engine, frame, now, here->irq_flags);
		return false;
	}

	self = account(engine, frame, now);
	if (!only)
		*frame->data &= ~KFI_FRAME_CHILDREN;

	if (only & KFI_TO_STATS)
		stats = rcu_dereference_raw_check(engine->stats);
	if (only == SUM_PARTS && likely(stats)) {
		struct kfi_parts parts;

		kfi_get_parts(current, frame, duration, &parts);
		kfi_stats_add_parts(stats, kfi_frame_func(frame), duration, self, &parts);
	} else if (likely(stats)) {
		kfi_stats_add(stats, kfi_frame_func(frame), duration, self);
	}

	if (only & KFI_TO_LOG) {
		kfi_fill_call(call, current, frame, duration, self, depth_of(engine, frame), 0);
		kfi_fill_values(call, current, frame, result, values);
		kfi_commit_entry(buffer);
	}
	if (only)
		return true;

	output(engine, frame, duration, self, here, result);
	if (!left)
		kfi_run_stop(engine, KFI_BY_LOGENTRIES, 0);
	else if (run->bounds.full && kfi_log_is_full(engine))
		kfi_run_stop(engine, KFI_BY_FULL, 0);
	return true;
}

/* Show pruning a call that has returned, whether or not it is going to be kept. */
static void show_to_prune(struct kfi_engine *engine, const struct kfi_frame *frame, u64 now)
{
	const bool sampled = READ_ONCE(engine->sampling);
	struct kfi_parts parts;

	kfi_get_parts(current, frame, now - frame->entered, &parts);
	kfi_prune_tally_call(engine, &(const struct kfi_prune_call){
		.func = kfi_frame_func(frame),
		.entered = frame->entered,
		.returned = now,
		.children = *frame->data & KFI_FRAME_CHILDREN,
		.disturbed = parts.runnable + parts.interrupted,
		.sampled = sampled,
		.caller = sampled ? kfi_visible_caller(engine, frame) : 0,
	});
}

/* Fire the triggers that come before the filters. Returns true if the call is in the run. */
static bool returns_in_run(struct kfi_engine *engine, enum kfi_state state,
			   const struct kfi_frame *frame, u64 now, const struct kfi_return *here)
{
	const unsigned long func = kfi_frame_func(frame);

	if (state == KFI_PRIMED)
		return fires(engine, KFI_START_EXIT, func) &&
		       kfi_run_start(engine, KFI_BY_EXIT, func, kfi_to_run_clock(engine, now));

	if (now >= engine->run.stop_due)
		kfi_run_poll(engine, kfi_run_clock(engine));
	if (!atomic64_read(&engine->run.end))
		return true;

	kfi_log_returning_call(engine, frame, now, here->irq_flags);
	return false;
}

/* Fire the stop triggers of a return. They come last, so that the call is still in the run. */
static void fire_at_exit(struct kfi_engine *engine, unsigned long func, u64 duration, u16 error)
{
	if (!kfi_mask_has(READ_ONCE(engine->exit_mask), func))
		return;

	if (fires(engine, KFI_STOP_EXIT, func))
		kfi_run_stop(engine, KFI_BY_EXIT, func);
	else if (duration > engine->run.bounds.slow && fires(engine, KFI_STOP_SLOW, func))
		kfi_run_stop(engine, KFI_BY_SLOW, func);
	else if (error && fires(engine, KFI_STOP_FAILED, func))
		kfi_run_stop(engine, KFI_BY_FAILED, func);
}

/*
 * The return of the call whose frame ends at @top. In a fast variant, that frame is
 * exclusive. @word is the result, if the engine reads values.
 */
static __always_inline void end_call(struct kfi_engine *engine, void *top, u64 now,
				     unsigned long word, const struct kfi_return *here,
				     unsigned int only)
{
	const enum kfi_state state = only ? KFI_RUNNING : kfi_engine_state(engine);
	bool has_data = true, kept = false;
	struct kfi_frame frame;

	if (state != KFI_PRIMED && state < KFI_RUNNING)
		return;

	if (only)
		frame = kfi_frame_exclusive(top);
	else
		has_data = kfi_frame_read(engine, top, &frame);
	if (unlikely(frame.entered < engine->since) && !kfi_clock_fell_behind(engine))
		return;
	if (!has_data) {
		/* Another user of fgraph came or went in the middle of the entry. */
		kfi_count(engine, KFI_KEPT);
		kfi_count(engine, KFI_LOST);
		return;
	}

	kfi_frame_close(engine, &frame);
	/* An interrupt or a preemption since @now was read is among the parts of the call. */
	if ((only == SUM_PARTS || (!only && kfi_frame_is_marked(&frame))) &&
	    unlikely(kfi_ledger_of(current)->changed_at > now))
		now = kfi_limit_to_present(kfi_ledger_of(current)->changed_at, now);
	/* No call is shorter than its children, even if the task has moved to a slower clock. */
	now = max(after_last_return(engine, now),
		  frame.entered + (*frame.data & KFI_FRAME_CHILDREN));

	if (only || returns_in_run(engine, state, &frame, now, here)) {
		const bool hidden = *frame.data & KFI_FRAME_HIDDEN;
		const bool has_result = only ? only == LOG_VALUES || only == LOG_SUCCESS :
					       kfi_reads_values(engine);
		struct kfi_result result = { };

		if (has_result)
			result = kfi_judge_result(engine, &frame, word, only != LOG_SUCCESS);
		if (!only && !hidden && kfi_prune_is_on(engine))
			show_to_prune(engine, &frame, now);
		kept = likely(!hidden) &&
		       !(has_result && kfi_is_unwanted_result(engine, result.error)) &&
		       !kfi_is_dropped(engine, now - frame.entered) &&
		       keep_call(engine, &frame, now, here, &result, only);
		if (!only && state != KFI_PRIMED)
			fire_at_exit(engine, kfi_frame_func(&frame), now - frame.entered,
				     result.error);
	}

	/* The time of kept calls beneath this one has to reach the caller in any case. */
	if (!only)
		kfi_pass_on_children(engine, current, &frame, 0, now);
	else if (unlikely(!kept))
		kfi_skip_call(engine, now);
}

static noinline void kfi_end_call(struct kfi_engine *engine, u64 now, unsigned long word,
				  struct kfi_return here)
{
	end_call(engine, kfi_stack_top(current), now, word, &here, GENERAL);
}

static noinline void kfi_sum_marked_call(struct kfi_engine *engine, u64 now)
{
	end_call(engine, kfi_stack_top(current), now, 0, &(const struct kfi_return){ }, SUM_PARTS);
}

/* @fast was chosen with interrupts on, and the engine may have been armed anew since. */
static __always_inline bool still_suits(const struct kfi_engine *engine, unsigned int fast)
{
	if (fast == LOG_SUCCESS)
		return engine->logged_values == ALL_VALUES;
	return fast != LOG_VALUES || kfi_reads_values(engine);
}

/*
 * A return that was not dropped at once: take the guard, and choose between the general
 * variant and @fast. If it is @pinned, preemption has been off since @now was read.
 */
static __always_inline void return_guarded(struct kfi_engine *engine, u64 now, unsigned long word,
					   bool pinned, unsigned int fast)
{
	struct kfi_return here = { .stamp = pinned ? now : 0 };
	void *top = kfi_stack_top(current);
	const struct kfi_frame frame = kfi_frame_exclusive(top);
	bool __percpu *guard;

	raw_local_irq_save(here.irq_flags);
	/* The record has to show the preempt count of the traced code. */
	if (pinned)
		preempt_enable_no_resched_notrace();

	guard = kfi_engine_guard(engine);
	if (kfi_guard_take(guard)) {
		if (unlikely(kfi_engine_state(engine) != KFI_RUNNING) ||
		    unlikely(!still_suits(engine, fast)) ||
		    !kfi_frame_is_exclusive(READ_ONCE(engine->fast_tag), top) ||
		    (fast != KFI_TO_STATS && kfi_frame_is_marked(&frame)))
			kfi_end_call(engine, now, word, here);
		else if (fast == KFI_TO_STATS && kfi_frame_is_marked(&frame))
			kfi_sum_marked_call(engine, now);
		else
			end_call(engine, top, now, word, &here, fast);
		kfi_guard_drop(guard);
	}

	if (pinned)
		preempt_disable_notrace();
	raw_local_irq_restore(here.irq_flags);
}

static __always_inline bool wants_only_sums(const struct kfi_engine *engine)
{
	return IS_ENABLED(CONFIG_KFI_STATS) && !(READ_ONCE(engine->outputs) & KFI_TO_LOG);
}

static noinline void kfi_return_unpinned(struct kfi_engine *engine, u64 now)
{
	if (wants_only_sums(engine))
		return_guarded(engine, now, 0, false, KFI_TO_STATS);
	else
		return_guarded(engine, now, 0, false, KFI_TO_LOG);
}

/* The return of a call for an engine that reads values */
static __always_inline void return_with_result(struct kfi_engine *engine, u64 now,
					       unsigned long word, bool pinned)
{
	void *top = kfi_stack_top(current);

	if (kfi_frame_is_exclusive(READ_ONCE(engine->exclusive_tag), top)) {
		if (likely(now < engine->run.stop_due) && drops_success(engine, top, word)) {
			if (has_kept_children(top))
				kfi_skip_interrupted_call(engine, now);
			return;
		}
		if (drops_at_once(engine, top, now))
			return;
	}
	return_guarded(engine, now, word, pinned, LOG_VALUES);
}

#ifdef CONFIG_FUNCTION_GRAPH_SHORTCUT
/* As functions of their own, these two need fewer registers each. */
static noinline void kfi_sum_pinned(struct kfi_engine *engine, u64 now)
{
	return_guarded(engine, now, 0, true, KFI_TO_STATS);
}

static noinline void kfi_log_pinned(struct kfi_engine *engine, u64 now)
{
	return_guarded(engine, now, 0, true, KFI_TO_LOG);
}

static __always_inline void return_pinned(struct kfi_engine *engine, u64 now)
{
	if (wants_only_sums(engine))
		kfi_sum_pinned(engine, now);
	else
		kfi_log_pinned(engine, now);
}

static noinline void kfi_log_success(struct kfi_engine *engine, u64 now, unsigned long word)
{
	return_guarded(engine, now, word, true, LOG_SUCCESS);
}

static noinline void kfi_return_with_result(struct kfi_engine *engine, u64 now, unsigned long word)
{
	return_with_result(engine, now, word, true);
}
#endif /* CONFIG_FUNCTION_GRAPH_SHORTCUT */

/* A context switch. This runs in the task that is leaving, with interrupts off. */
void kfi_task_leaves(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		     unsigned int prev_state)
{
	struct kfi_engine *engine = data;

	/* run/blocked.c reads this. fgraph sets it too, but only without the sleep-time option. */
	if (prev_state)
		prev->ftrace_timestamp = fgraph_clock();

	if (unlikely(prev->exit_state))
		kfi_exiting_task_leaves(engine, prev_state & TASK_DEAD);
}

/*
 * fixdep drops one _MODULE from the name of an option. Only this spelling makes
 * kbuild compile the file again when KFI_TEST_MODULE, which is m or n, changes.
 */
#ifdef CONFIG_KFI_TEST_MODULE_MODULE
unsigned int kfi_test_stall_ms;
EXPORT_SYMBOL_NS_GPL(kfi_test_stall_ms, KFI_TEST);
DEFINE_STATIC_KEY_FALSE(kfi_test_may_stall);
EXPORT_SYMBOL_NS_GPL(kfi_test_may_stall, KFI_TEST);
#endif

static __always_inline bool test_stalls(void)
{
	return IS_ENABLED(CONFIG_KFI_TEST_MODULE) && static_branch_unlikely(&kfi_test_may_stall) &&
	       READ_ONCE(kfi_test_stall_ms);
}

static __always_inline void stall_for_test(u64 since)
{
	while (test_stalls() &&
	       trace_clock_local() - since < (u64)kfi_test_stall_ms * NSEC_PER_MSEC)
		cpu_relax();
}

#define KFI_CREATE_CALLBACKS
#include "fgraph.h"
