// SPDX-License-Identifier: GPL-2.0
/*
 * The hot path: what kfi does at the return of each function, and the callbacks.
 *
 *	entry:	the gate is open ------------------- yes: push the frame, read the clock
 *		   |
 *		kfi_judge_entry(), in entry.h ------ accepts or refuses nearly all the rest
 *		   |
 *		kfi_enter_call(), in entry.c:        triggers -> filters -> claim the frame
 *
 *	return:	is_short() ------------------------- yes: the call is only counted
 *		   |
 *		keep_usual_call() ------------------ yes: it needs just a record, or a sum
 *		   |
 *		kfi_end_call():  triggers -> filters -> self time -> outputs -> triggers
 *
 * The last step of each is the general path, which can deal with any call. The steps
 * before it change nothing unless they finish the call. The engine's gate tells them
 * in one word whether the run has anything that they must not skip.
 *
 * Most calls are dropped for being short, and take only the first step of each.
 * Depth, self time and call site are worked out from the shadow stack, and only for
 * a call that is kept. A call that ends adds to its caller's frame data either its
 * own duration, if it is kept, or else the time of the kept calls beneath it. So
 * the children's time of a call is complete when the call returns.
 *
 * A frame gets a mark when its task leaves the CPU or is interrupted; see parts.h. So
 * the times of a call with no mark were read on this CPU, and it has run throughout.
 *
 * A callback runs in any context, NMI included, may be preempted, and on some
 * architectures has no guard against recursion. So nothing here sleeps, locks or
 * allocates. Beyond the first steps the code runs with interrupts off, and only then
 * may it write to a caller's frame data. It takes the engine's guard before it calls
 * a function that can be traced.
 */
#include <linux/export.h>

#include "../prune/prune.h"
#include "../stats/stats.h"
#include "entry.h"
#include "record.h"

/* The first step: dropping a call */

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

/* A call that was dropped at once has a kept child: an interrupt that came after @now. */
static noinline void kfi_skip_interrupted_call(struct kfi_engine *engine, u64 now)
{
	const struct kfi_frame frame = kfi_frame_exclusive(kfi_stack_top(current));
	unsigned long irq_flags;

	raw_local_irq_save(irq_flags);
	kfi_pass_on_children(engine, current, &frame, 0, after_last_return(engine, now));
	raw_local_irq_restore(irq_flags);
}

/* In this and the next three, @top is the end of an exclusive frame whose call has returned. */
static __always_inline bool needs_general_return(const struct kfi_engine *engine, void *top,
						 unsigned int gate, u64 now)
{
	const struct kfi_frame frame = kfi_frame_exclusive(top);

	if (unlikely(gate & KFI_GATE_SAMPLING))
		return true;
	return (gate & KFI_GATE_STOPS) &&
	       (unlikely(now >= engine->run.stop_due) ||
		kfi_mask_has(READ_ONCE(engine->exit_mask), kfi_frame_func(&frame)));
}

static __always_inline bool is_short(const struct kfi_engine *engine, void *top, u64 now)
{
	return now - kfi_frame_exclusive(top).entered < READ_ONCE(engine->fast_mintime);
}

/* Does the call have to fail to be kept, and has it not? */
static __always_inline bool is_unwanted_success(const struct kfi_engine *engine, void *top,
						unsigned long word)
{
	return IS_ENABLED(CONFIG_KFI_VALUES) && READ_ONCE(engine->drops_successes) &&
	       !kfi_may_be_error(word) && likely(kfi_frame_exclusive(top).entered >= engine->since);
}

/* Returns false if the caller has to go on with kfi_skip_interrupted_call(). */
static __always_inline bool drop_call(struct kfi_engine *engine, void *top, unsigned int gate,
				      enum kfi_counter counter)
{
	const struct kfi_frame frame = kfi_frame_exclusive(top);

	if (gate & KFI_GATE_DROPPED)
		kfi_frame_pass_on_dropped(current, &frame);
	kfi_count(engine, counter);
	kfi_frame_close(engine, &frame);
	return likely(!*frame.data) || !(*frame.data & KFI_FRAME_CHILDREN);
}

/*
 * Returns the number of open calls around @frame, with interrupts off. If their frames are
 * all exclusive, that follows from the offset of @frame. The caller's frame is then flagged,
 * so that its next callee need not walk the stack.
 */
static __always_inline unsigned int depth_of(const struct kfi_engine *engine,
					     const struct kfi_frame *frame)
{
	const u32 tag = READ_ONCE(engine->exclusive_tag);
	u64 data = *frame->data;

	if (unlikely(!kfi_has_frame_below(current, frame->base)))
		return 0;

	/* If the oldest frame belongs to this run, they all do. */
	if (unlikely(kfi_oldest_frame_time(current) < engine->certain_since))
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

/* The second step: keeping a call about which there is nothing unusual. Interrupts are off. */

enum kfi_usual_output {
	KFI_USUAL_RECORD,
	KFI_USUAL_VALUES,	/* a record with the result or the arguments */
	KFI_USUAL_SUM,
};

/* Is @output all that the run does with a call, and is the callback neither nested nor an NMI's? */
static __always_inline bool is_usual_run(const struct kfi_engine *engine,
					 struct kfi_cpu __percpu *cpu, enum kfi_usual_output output)
{
	const unsigned int values = output == KFI_USUAL_VALUES ? KFI_GATE_VALUES : 0;
	const unsigned int bits = KFI_GATE_IDLE | KFI_GATE_VALUES |
		(output == KFI_USUAL_SUM ? KFI_GATE_NOT_JUST_SUM : KFI_GATE_NOT_JUST_LOG);

	return (kfi_engine_gate(engine) & bits) == values && !in_nmi() && !raw_cpu_read(cpu->busy);
}

/* Is this an undisturbed call of the run, which passes its filters? */
static __always_inline bool is_usual_call(const struct kfi_engine *engine,
					  const struct kfi_frame *frame, u64 duration)
{
	return !(*frame->data & KFI_FRAME_HIDDEN) && !kfi_frame_is_marked(frame) &&
	       frame->entered >= engine->since &&
	       duration >= engine->filters.mintime && duration <= engine->filters.maxtime;
}

/*
 * The buffer has refused the call of the newest frame, which has been charged to its caller.
 * If that is because tracing is paused, the call is not kept, and only its children count.
 */
static noinline void kfi_note_refusal(struct kfi_engine *engine, u64 self)
{
	const struct kfi_frame frame = kfi_frame_exclusive(kfi_stack_top(current));

	if (!kfi_is_paused(engine)) {
		kfi_count(engine, KFI_KEPT);
		kfi_count(engine, KFI_LOST);
	} else if (kfi_has_frame_below(current, frame.base)) {
		*kfi_frame_exclusive(frame.base).data -= self;
	}
}

/*
 * Close the frame of a call that has returned at @now, and charge its caller. Returns its
 * self time, or else a negative number, having changed nothing.
 */
static __always_inline s64 settle_usual_call(struct kfi_engine *engine,
					     struct kfi_cpu __percpu *cpu, void *top, u64 now)
{
	const struct kfi_frame frame = kfi_frame_exclusive(top);
	const bool has_caller = kfi_has_frame_below(current, frame.base);
	const u64 duration = now - frame.entered;
	const s64 self = duration - (*frame.data & KFI_FRAME_CHILDREN);

	if (unlikely(self < 0 || !is_usual_call(engine, &frame, duration)) ||
	    (likely(has_caller) &&
	     !kfi_frame_is_exclusive(READ_ONCE(engine->exclusive_tag), frame.base)))
		return -1;

	/* An NMI since @now was read may have added to the children, and leaves no mark. */
	kfi_frame_close(engine, &frame);
	if (unlikely(raw_cpu_read(cpu->last_return) > now)) {
		kfi_frame_reopen(engine, top);
		return -1;
	}

	raw_cpu_write(cpu->last_return, now);
	/* If the caller belongs to an earlier run, nobody will read its frame data. */
	if (likely(has_caller))
		*kfi_frame_exclusive(frame.base).data += duration;
	return self;
}

static __always_inline bool sum_usual_call(struct kfi_engine *engine, struct kfi_cpu __percpu *cpu,
					   void *top, u64 now)
{
	struct kfi_stats *stats = rcu_dereference_raw_check(engine->stats);
	const struct kfi_frame frame = kfi_frame_exclusive(top);
	struct kfi_stats_row *row;
	struct kfi_table *table;
	s64 self;

	if (unlikely(!stats || kfi_may_be_paused(engine)))
		return false;

	table = kfi_stats_here(stats);
	row = kfi_stats_row_of(table, kfi_frame_func(&frame));
	self = likely(row) ? settle_usual_call(engine, cpu, top, now) : -1;
	if (unlikely(self < 0))
		return false;

	kfi_stats_add_to(table, row, now - frame.entered, self);
	kfi_count_in(cpu, KFI_KEPT);
	return true;
}

/* There is no need to ask first whether tracing is paused, since the buffer then refuses. */
static __always_inline bool log_usual_call(struct kfi_engine *engine, struct kfi_cpu __percpu *cpu,
					   void *top, u64 now, unsigned long word, bool has_values,
					   unsigned long irq_flags)
{
	const unsigned int values = has_values ? engine->logged_values : 0;
	const struct kfi_frame frame = kfi_frame_exclusive(top);
	struct kfi_call_entry call __uninitialized;
	unsigned int context;
	s64 self;

	if (unlikely(*kfi_frame_dropped(&frame) || (has_values && kfi_may_be_error(word))))
		return false;
	self = settle_usual_call(engine, cpu, top, now);
	if (unlikely(self < 0))
		return false;

	raw_cpu_write(cpu->busy, true);
	kfi_fill_call(&call, current, &frame, now - frame.entered, self, 0, 0);
	call.depth = depth_of(engine, &frame);
	if (has_values) {
		const struct kfi_result result = kfi_judge_result(engine, &frame, word, false);

		kfi_fill_values(&call, current, &frame, &result, values);
	}

	context = kfi_record_context(irq_flags);
	if (likely(kfi_write_call(engine, &call, values, current, context, now)))
		kfi_count_in(cpu, KFI_KEPT);
	else
		kfi_note_refusal(engine, call.self);
	kfi_guard_drop(&cpu->busy);
	return true;
}

/*
 * Finish the call of the exclusive frame at @top, which has returned @word at @now and
 * concerns no trigger. Returns false, having changed nothing, if it needs the general path.
 */
static __always_inline bool keep_usual_call(struct kfi_engine *engine, void *top, u64 now,
					    unsigned long word, enum kfi_usual_output output,
					    unsigned long irq_flags)
{
	struct kfi_cpu __percpu *cpu = engine->cpu;

	if (unlikely(!is_usual_run(engine, cpu, output)))
		return false;
	if (output == KFI_USUAL_SUM)
		return sum_usual_call(engine, cpu, top, now);
	return log_usual_call(engine, cpu, top, now, word, output == KFI_USUAL_VALUES, irq_flags);
}

/* The general path, also with interrupts off */

/**
 * struct kfi_return - where a return callback runs
 * @irq_flags: the interrupt flags of the traced code
 * @stamp: a reading of this CPU's clock, for the ring buffer
 */
struct kfi_return {
	unsigned long	irq_flags;
	u64		stamp;
};

/* Count a call as kept, and add its duration to its caller's children. Returns its self time. */
static u64 account(struct kfi_engine *engine, const struct kfi_frame *frame, u64 now)
{
	const u64 children = *frame->data & KFI_FRAME_CHILDREN;
	/* An NMI since the return time was fixed can make the children longer than the call. */
	const u64 duration = max(now - frame->entered, children);

	kfi_count(engine, KFI_KEPT);
	raw_cpu_write(engine->cpu->last_return, now);
	*frame->data &= ~KFI_FRAME_CHILDREN;
	if (kfi_has_frame_below(current, frame->base) &&
	    kfi_frame_is_exclusive(READ_ONCE(engine->exclusive_tag), frame->base))
		*kfi_frame_exclusive(frame->base).data += duration;
	else
		kfi_charge_caller(engine, current, frame->base, duration, now);
	return duration - children;
}

DEFINE_STATIC_CALL_NULL(kfi_fire_event, kfi_fire_event_t);

static __always_inline void output(struct kfi_engine *engine, const struct kfi_frame *frame,
				   u64 duration, u64 self, const struct kfi_return *here,
				   const struct kfi_result *result)
{
	const unsigned int outputs = READ_ONCE(engine->outputs);
	struct kfi_stats *stats = rcu_dereference_raw_check(engine->stats);
	struct kfi_call_entry call __uninitialized;
	struct kfi_parts parts __uninitialized;
	unsigned int context;
	const bool has_parts = kfi_get_parts(current, frame, duration, &parts);

	if ((outputs & KFI_TO_STATS) && stats)
		kfi_stats_add(stats, kfi_frame_func(frame), duration, self, &parts);
	if (!(outputs & (KFI_TO_LOG | KFI_TO_EVENT | KFI_TO_PERF)))
		return;

	/* The event has the fields of the values, whether or not they are wanted. */
	if (outputs & (KFI_TO_EVENT | KFI_TO_PERF))
		call = (struct kfi_call_entry){ };
	kfi_fill_call(&call, current, frame, duration, self, depth_of(engine, frame), 0);
	if (result->signature)
		kfi_fill_values(&call, current, frame, result, engine->logged_values);
	if (outputs & (KFI_TO_EVENT | KFI_TO_PERF)) {
		static_call_cond(kfi_fire_event)(engine, &call, &parts, here->irq_flags);
		if (!(outputs & KFI_TO_LOG) || kfi_logs_by_event(engine))
			return;
	}

	context = kfi_record_context(here->irq_flags);
	if (!kfi_log_call(engine, &call, frame, has_parts ? &parts : NULL, current, context,
			  here->stamp))
		return;
	if (outputs & KFI_TO_STACKS)
		kfi_log_stacks(engine, frame, context);
}

/* Keep a call that has passed the filters of the config. Returns false if that is not done. */
static bool keep_call(struct kfi_engine *engine, const struct kfi_frame *frame, u64 now,
		      const struct kfi_return *here, const struct kfi_result *result)
{
	struct kfi_run *run = &engine->run;
	s64 left = 1;

	if (unlikely(kfi_may_be_paused(engine)) && kfi_is_paused(engine))
		return false;

	if (run->bounds.logentries)
		left = kfi_limit_take(engine);
	if (left < 0) {
		/* Another CPU has kept the last call, and may not have stopped the run yet. */
		kfi_run_stop(engine, KFI_BY_LOGENTRIES, 0);
		kfi_log_returning_call(engine, frame, now, here->irq_flags);
		return false;
	}

	output(engine, frame, now - frame->entered, account(engine, frame, now), here, result);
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
		return kfi_fires(engine, KFI_START_EXIT, func) &&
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

	if (kfi_fires(engine, KFI_STOP_EXIT, func))
		kfi_run_stop(engine, KFI_BY_EXIT, func);
	else if (duration > engine->run.bounds.slow && kfi_fires(engine, KFI_STOP_SLOW, func))
		kfi_run_stop(engine, KFI_BY_SLOW, func);
	else if (error && kfi_fires(engine, KFI_STOP_FAILED, func))
		kfi_run_stop(engine, KFI_BY_FAILED, func);
}

/* Apply the filters to a call that has returned in the run, and keep it if it passes. */
static void filter_return(struct kfi_engine *engine, enum kfi_state state,
			  const struct kfi_frame *frame, u64 now, unsigned long word,
			  const struct kfi_return *here)
{
	const bool hidden = *frame->data & KFI_FRAME_HIDDEN;
	const bool has_result = kfi_reads_values(engine);
	struct kfi_result result = { };

	if (has_result)
		result = kfi_judge_result(engine, frame, word, true);
	if (!hidden && kfi_prune_is_on(engine))
		show_to_prune(engine, frame, now);

	if (hidden || (has_result && kfi_is_unwanted_result(engine, result.error)) ||
	    kfi_is_dropped(engine, now - frame->entered) ||
	    !keep_call(engine, frame, now, here, &result)) {
		/* A call that has only now become hidden was logged unfinished, with its count. */
		if (engine->counts_dropped && (hidden || !(*frame->data & KFI_FRAME_HIDDEN)))
			kfi_frame_pass_on_dropped(current, frame);
	}

	if (state != KFI_PRIMED)
		fire_at_exit(engine, kfi_frame_func(frame), now - frame->entered, result.error);
}

static __always_inline void end_call(struct kfi_engine *engine, u64 now, unsigned long word,
				     unsigned long irq_flags)
{
	const enum kfi_state state = kfi_engine_state(engine);
	struct kfi_return here = { .irq_flags = irq_flags };
	struct kfi_frame frame __uninitialized;
	bool has_data;

	if (state != KFI_PRIMED && state < KFI_RUNNING)
		return;

	has_data = kfi_frame_read(engine, kfi_stack_top(current), &frame);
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
	here.stamp = kfi_frame_is_marked(&frame) ? kfi_clock() : now;
	/* No call is shorter than its children, even if the task has moved to a slower clock. */
	now = max(after_last_return(engine, here.stamp),
		  frame.entered + (*frame.data & KFI_FRAME_CHILDREN));

	if (returns_in_run(engine, state, &frame, now, &here))
		filter_return(engine, state, &frame, now, word, &here);
	/* The time of kept calls beneath this one has to reach the caller in any case. */
	if (*frame.data & KFI_FRAME_CHILDREN)
		kfi_pass_on_children(engine, current, &frame, 0, now);
}

/* The call of the newest frame has returned at @now. @word is its result, if that is wanted. */
static noinline void kfi_end_call(struct kfi_engine *engine, u64 now, unsigned long word,
				  unsigned long irq_flags)
{
	bool __percpu *guard = kfi_engine_guard(engine);

	if (kfi_guard_take(guard)) {
		end_call(engine, now, word, irq_flags);
		kfi_guard_drop(guard);
	}
}

/* A context switch. This runs in the task that is leaving, with interrupts off. */
void kfi_task_leaves(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		     unsigned int prev_state)
{
	struct kfi_engine *engine = data;

	/* run/blocked.c reads this. fgraph sets it too, but only without the sleep-time option. */
	if (prev_state)
		prev->ftrace_timestamp = kfi_clock();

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

static noinline void kfi_keep_call(struct kfi_engine *engine, void *top, u64 now,
				   unsigned long word, bool is_general)
{
	const unsigned int gate = kfi_engine_gate(engine);
	unsigned long irq_flags;
	bool done;

	raw_local_irq_save(irq_flags);
	if (is_general)
		done = false;
	else if (IS_ENABLED(CONFIG_KFI_VALUES) && (gate & KFI_GATE_VALUES))
		done = keep_usual_call(engine, top, now, word, KFI_USUAL_VALUES, irq_flags);
	else if (IS_ENABLED(CONFIG_KFI_STATS) && !(gate & KFI_GATE_NOT_JUST_SUM))
		done = keep_usual_call(engine, top, now, 0, KFI_USUAL_SUM, irq_flags);
	else
		done = keep_usual_call(engine, top, now, 0, KFI_USUAL_RECORD, irq_flags);
	if (!done)
		kfi_end_call(engine, now, word, irq_flags);
	raw_local_irq_restore(irq_flags);
}

/* All the steps of a return that has come through fgraph, for the frame that ends at @top */
static __always_inline void take_return(struct kfi_engine *engine, void *top, u64 now,
					unsigned long word)
{
	const unsigned int gate = kfi_engine_gate(engine);
	const bool is_general = !kfi_frame_is_exclusive(READ_ONCE(engine->exclusive_tag), top) ||
				needs_general_return(engine, top, gate, now);
	const bool has_succeeded = !is_general && is_unwanted_success(engine, top, word);

	if (has_succeeded || (!is_general && is_short(engine, top, now))) {
		if (!drop_call(engine, top, gate,
			       has_succeeded ? KFI_FILTERED_FAILED : KFI_FILTERED_MINTIME))
			kfi_skip_interrupted_call(engine, now);
		return;
	}

	stall_for_test(now);
	kfi_keep_call(engine, top, now, word, is_general);
}

#define KFI_CREATE_CALLBACKS
#include "fgraph.h"

#ifdef CONFIG_FUNCTION_GRAPH_SHORTCUT
#include "shortcut.h"
#endif
