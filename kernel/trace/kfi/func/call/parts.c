// SPDX-License-Identifier: GPL-2.0
/* Marking frames, and working out and logging the parts of a call. See parts.h. */
#include "internal.h"

static_assert(sizeof(struct kfi_parts) <= KFI_FRAME_SLOT_SIZE);

/* Call this before the sums of the current task grow. The task must have a shadow stack. */
void kfi_mark_frames(void)
{
	const struct kfi_ledger *ledger = kfi_ledger_of(current);
	struct kfi_frame frame;

	for (void *top = kfi_stack_top(current); kfi_has_frame_below(current, top);
	     top = frame.base) {
		frame = kfi_frame_below(top);
		if (!kfi_frame_is_marked(&frame)) {
			*(struct kfi_parts *)kfi_frame_slot(current, &frame) = ledger->sums;
			kfi_frame_mark(&frame);
		} else if (!kfi_frame_is_pending(&frame)) {
			/* The rest have marks too. That of a pending frame may be stale. */
			break;
		}
	}
}

/* When did an absence that lasts until @now become a wait for a CPU, if it has? */
static u64 runnable_at(const struct kfi_ledger *ledger, u64 now)
{
	return ledger->absence == KFI_ASLEEP ? clamp(ledger->woken ?: now, ledger->left, now) :
					       ledger->left;
}

/* The task is being switched in. */
void kfi_ledger_return(struct kfi_ledger *ledger, u64 now)
{
	/* The task may have come from a CPU whose clock is ahead. */
	ledger->left = min(ledger->left, now);
	ledger->was_left = ledger->left;
	ledger->was_preempted = ledger->absence == KFI_PREEMPTED;
	ledger->runnable_at = runnable_at(ledger, now);
	ledger->back = now;
	ledger->changed_at = now;
	ledger->woken = 0;
	WRITE_ONCE(ledger->is_away, false);

	ledger->sums.sleeping += ledger->runnable_at - ledger->left;
	ledger->sums.runnable += now - ledger->runnable_at;
	if (ledger->was_preempted)
		ledger->sums.preempted += now - ledger->runnable_at;
}

/*
 * A call that is logged unfinished ends at the stop of the run. Its task may still
 * be away. Or one absence or interrupt may have ended only after that @end.
 */
static noinline void end_parts_at(const struct task_struct *task, u64 end, struct kfi_parts *parts)
{
	const struct kfi_ledger *ledger = kfi_ledger_of(task);

	if (ledger->is_away && end > ledger->left) {
		/* A task that is still asleep may have the time of a needless wake-up. */
		const unsigned int state = READ_ONCE(task->__state);
		const bool is_asleep = ledger->absence == KFI_ASLEEP && state != TASK_RUNNING &&
				       state != TASK_WAKING;
		const u64 from = is_asleep ? end : runnable_at(ledger, end);

		parts->sleeping += from - ledger->left;
		parts->runnable += end - from;
		if (ledger->absence == KFI_PREEMPTED)
			parts->preempted += end - from;
	} else if (ledger->back > end) {
		const u64 slept = kfi_overlap(ledger->was_left, ledger->runnable_at, end, U64_MAX);
		const u64 queued = ledger->back - max(ledger->runnable_at, end);

		parts->sleeping -= min(parts->sleeping, slept);
		parts->runnable -= min(parts->runnable, queued);
		if (ledger->was_preempted)
			parts->preempted -= min(parts->preempted, queued);
	} else if (ledger->changed_at > end) {
		parts->interrupted -= min(parts->interrupted, ledger->changed_at - end);
	}
}

/* The clocks of two CPUs may differ, and an unfinished call may be charged after its end. */
static noinline void fit_parts(struct kfi_parts *parts, u64 duration)
{
	parts->sleeping = min(parts->sleeping, duration);
	parts->runnable = min(parts->runnable, duration - parts->sleeping);
	parts->preempted = min(parts->preempted, parts->runnable);
	parts->interrupted = min(parts->interrupted, duration - parts->sleeping - parts->runnable);
}

/**
 * kfi_get_parts - work out the parts of a call
 * @task: its task, which is the current one or is held off every CPU
 * @frame: its frame
 * @duration: its time, which the parts will not exceed
 * @parts: the result
 *
 * Return: false if the call has run all the time.
 */
bool kfi_get_parts(const struct task_struct *task, const struct kfi_frame *frame, u64 duration,
		   struct kfi_parts *parts)
{
	const struct kfi_ledger *ledger = kfi_ledger_of(task);
	const u64 end = frame->entered + duration;
	const struct kfi_parts *before;

	if (!kfi_frame_is_marked(frame)) {
		*parts = (struct kfi_parts){ };
		return false;
	}

	before = kfi_frame_slot(task, frame);
	parts->sleeping = ledger->sums.sleeping - before->sleeping;
	parts->runnable = ledger->sums.runnable - before->runnable;
	parts->preempted = ledger->sums.preempted - before->preempted;
	parts->interrupted = ledger->sums.interrupted - before->interrupted;
	if (unlikely(ledger->is_away || ledger->changed_at > end))
		end_parts_at(task, end, parts);

	if (unlikely(parts->sleeping + parts->runnable + parts->interrupted > duration))
		fit_parts(parts, duration);
	return parts->sleeping || parts->runnable || parts->interrupted;
}

/* The same for a call that has not returned. It may be in an interrupt that the sums lack. */
bool kfi_get_unfinished_parts(const struct task_struct *task, const struct kfi_frame *frame,
			      u64 duration, struct kfi_parts *parts)
{
	const struct kfi_ledger *ledger = kfi_ledger_of(task);
	const bool has_parts = kfi_get_parts(task, frame, duration, parts);
	const u64 end = frame->entered + duration;
	const struct kfi_parts *before = kfi_frame_slot(task, frame);

	if (!kfi_frame_is_marked(frame) || ledger->irq_since < frame->entered ||
	    ledger->irq_since >= end)
		return has_parts;

	parts->interrupted = ledger->irq_before - before->interrupted + end - ledger->irq_since;
	fit_parts(parts, duration);
	return true;
}

/* Were all of @parts spent in a callee, whose record has said so? */
static bool is_told(const struct kfi_last_parts *last, const struct task_struct *task,
		    const struct kfi_call_entry *call, const struct kfi_parts *parts)
{
	return last->task == task && last->entered >= call->calltime &&
	       last->parts.sleeping == parts->sleeping && last->parts.runnable == parts->runnable &&
	       last->parts.interrupted == parts->interrupted;
}

static __always_inline bool write_prefix(struct kfi_engine *engine, struct trace_entry *entry,
					 int type, size_t size, const struct task_struct *task,
					 unsigned int context, u64 stamp)
{
	tracing_generic_entry_update(entry, type, context);
	entry->pid = task->pid;
	if (!kfi_write_at(kfi_log_buffer(engine), entry, size, stamp))
		return false;
	kfi_count(engine, KFI_WAIT_RECORDS);
	return true;
}

/*
 * Log the parts of @call, whose own record is to follow. They have a record of their
 * own so that other calls need no room for them. The many calls around one sleep all
 * have the same parts, and only the innermost gets it. Returns false if it is refused.
 */
bool kfi_log_parts(struct kfi_engine *engine, const struct kfi_call_entry *call,
		   const struct kfi_parts *parts, const struct task_struct *task,
		   unsigned int context, u64 stamp)
{
	struct kfi_last_parts *last = raw_cpu_ptr(&engine->cpu->last_parts);
	struct kfi_parts_entry entry = { .duration = call->duration, .parts = *parts };

	if (is_told(last, task, call, parts))
		return true;
	if (!write_prefix(engine, &entry.ent, TRACE_KFI_PARTS, sizeof(entry), task, context, stamp))
		return false;

	*last = (struct kfi_last_parts){ task, call->calltime, *parts };
	return true;
}

/* The same for the number of dropped @calls whose time is in the self time of @call */
bool kfi_log_dropped(struct kfi_engine *engine, const struct kfi_call_entry *call, u32 calls,
		     const struct task_struct *task, unsigned int context, u64 stamp)
{
	struct kfi_dropped_entry entry = { .duration = call->duration, .calls = calls };

	return write_prefix(engine, &entry.ent, TRACE_KFI_DROPPED,
			    offsetofend(typeof(entry), calls), task, context, stamp);
}
