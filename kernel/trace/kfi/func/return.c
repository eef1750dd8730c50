// SPDX-License-Identifier: GPL-2.0
/*
 * The return of a call in the general case: any state, any trigger, any output,
 * and fgraph shared with others. The rules at the top of callbacks.c apply.
 * All of this runs with interrupts off and the engine's guard taken.
 */
#include "call.h"
#include "event.h"
#include "log.h"
#include "prune.h"
#include "stack.h"
#include "stats.h"
#include "unfinished.h"

static void output(struct kfi_engine *engine, const struct kfi_frame *frame,
		   const struct kfi_call_entry *call, const struct kfi_here *here)
{
	struct kfi_stats *stats = rcu_dereference_raw_check(engine->stats);
	unsigned int outputs = READ_ONCE(engine->outputs);

	if ((outputs & KFI_TO_STATS) && stats)
		kfi_stats_add(stats, call->func, call->duration, call->self);
	if (outputs & (KFI_TO_EVENT | KFI_TO_PERF))
		kfi_fire_event(engine, call, here->irq_flags);
	if ((outputs & KFI_TO_LOG) && !kfi_logs_by_event(engine)) {
		const unsigned int context = tracing_gen_ctx_flags(here->irq_flags);

		if (kfi_log_call(engine, call, current, context, here->stamp) &&
		    (outputs & KFI_TO_STACKS))
			kfi_log_stacks(engine, frame, context);
	}
}

static void keep(struct kfi_engine *engine, const struct kfi_frame *frame, u64 now,
		 const struct kfi_here *here)
{
	struct kfi_run *run = &engine->run;
	struct kfi_call_entry call = {
		.calltime = frame->entered,
		.duration = now - frame->entered,
		.func = frame->core->func,
	};
	s64 left = 1;

	if (*frame->note & KFI_NOTE_HIDDEN)
		return;
	if (engine->prune)
		kfi_tally_call(engine, frame, now);
	if (kfi_is_dropped(engine, call.duration) || kfi_is_paused(engine))
		return;

	if (run->bounds.logentries)
		left = atomic64_dec_return(&run->left);
	if (left < 0) {
		/* Another CPU has the last one, and may not have stopped the run yet. */
		kfi_run_stop(engine, KFI_BY_LOGENTRIES, 0);
		kfi_log_returning_call(engine, frame, now, here->irq_flags);
		return;
	}

	call.self = kfi_account(engine, frame, call.duration, now);
	*frame->note &= ~KFI_NOTE_CHILDREN;
	call.depth = kfi_frame_depth(engine, frame);
	call.call_site = kfi_frame_call_site(current, frame, &call.flags);
	output(engine, frame, &call, here);

	if (!left)
		kfi_run_stop(engine, KFI_BY_LOGENTRIES, 0);
	else if (run->bounds.full && kfi_log_is_full(engine))
		kfi_run_stop(engine, KFI_BY_FULL, 0);
}

static void end_in_run(struct kfi_engine *engine, const struct kfi_frame *frame, u64 now,
		       const struct kfi_here *here)
{
	unsigned long func = frame->core->func;

	if (now >= engine->run.stop_due)
		kfi_run_poll(engine, kfi_run_clock(engine));
	if (atomic64_read(&engine->run.end)) {
		kfi_log_returning_call(engine, frame, now, here->irq_flags);
		return;
	}

	keep(engine, frame, now, here);

	if (!kfi_mask_has(READ_ONCE(engine->exit_mask), func))
		return;
	if (kfi_fires(engine, KFI_STOP_EXIT, func))
		kfi_run_stop(engine, KFI_BY_EXIT, func);
	else if (now - frame->entered > engine->run.bounds.slow &&
		 kfi_fires(engine, KFI_STOP_SLOW, func))
		kfi_run_stop(engine, KFI_BY_SLOW, func);
}

void kfi_end_call(struct kfi_engine *engine, u64 now, struct kfi_here here)
{
	enum kfi_state state = kfi_engine_state(engine);
	struct kfi_frame frame;
	bool has_note;

	if (state != KFI_PRIMED && state < KFI_RUNNING)
		return;

	has_note = kfi_frame_read(engine, fgraph_stack_top(current), &frame);
	if (frame.entered < engine->since && !kfi_clock_fell_behind(engine))
		return;
	if (!has_note) {
		/* Another user of fgraph came or went in the middle of the entry. */
		kfi_count(engine, KFI_KEPT);
		kfi_count(engine, KFI_LOST);
		return;
	}

	kfi_frame_close(engine, &frame);
	now = kfi_return_time(engine, &frame, now);

	if (state != KFI_PRIMED)
		end_in_run(engine, &frame, now, &here);
	else if (kfi_fires(engine, KFI_START_EXIT, frame.core->func) &&
		 kfi_run_start(engine, KFI_BY_EXIT, frame.core->func,
			       kfi_to_run_clock(engine, now)))
		keep(engine, &frame, now, &here);
	kfi_frame_pass_on(engine, current, &frame, 0, now);
}
