// SPDX-License-Identifier: GPL-2.0
/*
 * The return of a call that was not dropped at once. If the engine's plain_tag
 * is set, the run wants a record or a sum and has no trigger to test, and this
 * file has what kfi_end_call() comes to. The rules at the top of callbacks.c apply.
 */
#include "quick.h"
#include "record.h"
#include "stats.h"

/* The closed frame at the top of the stack is not kept, and has children that were. */
static noinline void pass_on(struct kfi_engine *engine, u64 now)
{
	const struct kfi_frame frame = kfi_frame_sole(fgraph_stack_top(current));

	kfi_frame_pass_on(engine, current, &frame, 0, now);
}

/* The same for a call that was dropped at once: an interrupt came after @now was read. */
void kfi_pass_on_interrupt(struct kfi_engine *engine, u64 now)
{
	unsigned long irq_flags;

	raw_local_irq_save(irq_flags);
	pass_on(engine, kfi_after_last_return(engine, now));
	raw_local_irq_restore(irq_flags);
}

/* A call has passed the config's filters, and the buffer refused it. Returns whether it is kept. */
static noinline bool keep_unlogged(struct kfi_engine *engine, u64 now)
{
	const struct kfi_frame frame = kfi_frame_sole(fgraph_stack_top(current));

	if (kfi_is_paused(engine))
		return false;
	kfi_count(engine, KFI_LOST);
	kfi_account(engine, &frame, now - frame.entered, now);
	return true;
}

static __always_inline bool log_call(struct kfi_engine *engine, const struct kfi_frame *frame,
				     u64 now, const struct kfi_here *here)
{
	struct trace_buffer *buffer = kfi_engine_tr(engine)->array_buffer.buffer;
	struct ring_buffer_event *event = kfi_reserve_at(buffer, KFI_CALL_SIZE, here->stamp);
	struct kfi_call_entry *entry;

	if (unlikely(!event))
		return keep_unlogged(engine, now);

	entry = kfi_record_begin(event, kfi_record_context(here->irq_flags));
	entry->calltime = frame->entered;
	entry->duration = now - frame->entered;
	entry->func = frame->core->func;
	entry->flags = 0;
	entry->self = kfi_account(engine, frame, now - frame->entered, now);
	entry->depth = kfi_frame_depth(engine, frame);
	entry->call_site = kfi_frame_call_site(current, frame, &entry->flags);
	trace_buffer_unlock_commit_nostack(buffer, event);
	return true;
}

static __always_inline bool sum_call(struct kfi_engine *engine, const struct kfi_frame *frame,
				     u64 now)
{
	struct kfi_stats *stats = rcu_dereference_raw_check(engine->stats);
	const u64 duration = now - frame->entered;

	if (unlikely(!stats || (kfi_may_be_paused(engine) && kfi_is_paused(engine))))
		return false;
	kfi_stats_add(stats, frame->core->func, duration,
		      kfi_account(engine, frame, duration, now));
	return true;
}

static __always_inline void end_plain_call(struct kfi_engine *engine, unsigned long *top, u64 now,
					   const struct kfi_here *here, bool sums)
{
	const struct kfi_frame frame = kfi_frame_sole(top);

	if (unlikely(frame.entered < engine->since) && !kfi_clock_fell_behind(engine))
		return;

	kfi_frame_close(engine, &frame);
	now = kfi_return_time(engine, &frame, now);
	if (unlikely(*frame.note & KFI_NOTE_HIDDEN) ||
	    kfi_is_dropped(engine, now - frame.entered) ||
	    !(sums ? sum_call(engine, &frame, now) : log_call(engine, &frame, now, here)))
		pass_on(engine, now);
}

static __always_inline void end_call(struct kfi_engine *engine, u64 now, bool pinned, bool sums)
{
	struct kfi_here here = { .stamp = pinned ? now : 0 };
	unsigned long *top = fgraph_stack_top(current);
	bool __percpu *guard;

	raw_local_irq_save(here.irq_flags);
	/* A record is to show the preempt count of the traced code. */
	if (pinned)
		preempt_enable_no_resched_notrace();

	guard = kfi_engine_guard(engine);
	if (kfi_guard_take(guard)) {
		if (likely(kfi_engine_state(engine) == KFI_RUNNING) &&
		    kfi_frame_is_sole(READ_ONCE(engine->plain_tag), top))
			end_plain_call(engine, top, now, &here, sums);
		else
			kfi_end_call(engine, now, here);
		kfi_guard_drop(guard);
	}

	if (pinned)
		preempt_disable_notrace();
	raw_local_irq_restore(here.irq_flags);
}

static __always_inline bool only_sums(const struct kfi_engine *engine)
{
	return !(READ_ONCE(engine->outputs) & KFI_TO_LOG);
}

void kfi_return_unpinned(struct kfi_engine *engine, u64 now)
{
	end_call(engine, now, false, only_sums(engine));
}

/* Apart, each of these two needs fewer registers. */
static noinline void sum_pinned(struct kfi_engine *engine, u64 now)
{
	end_call(engine, now, true, true);
}

static noinline void log_pinned(struct kfi_engine *engine, u64 now)
{
	end_call(engine, now, true, false);
}

void kfi_return_pinned(struct kfi_engine *engine, u64 now)
{
	if (only_sums(engine))
		sum_pinned(engine, now);
	else
		log_pinned(engine, now);
}
