/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kfi_call record. The hot path writes it with the usual case of each step of
 * trace_buffer_lock_reserve() inline, which saves a tenth of the cost of a call.
 */
#ifndef _KFI_FUNC_RECORD_H
#define _KFI_FUNC_RECORD_H

#include "internal.h"

/*
 * The one place where the fields of a call are filled in, for the ring buffer and
 * for the event, and whether or not the call has returned. entries.h declares them.
 */
static __always_inline void kfi_fill_call(struct kfi_call_entry *call, struct task_struct *task,
					  const struct kfi_frame *frame, u64 duration, u64 self,
					  unsigned int depth, u16 flags)
{
	call->calltime = frame->entered;
	call->duration = duration;
	call->self = self;
	call->func = kfi_frame_func(frame);
	call->depth = depth;
	call->flags = flags;
	call->call_site = kfi_frame_call_site(task, frame, &call->flags);
}

static __always_inline bool kfi_migration_disabled(void)
{
#ifdef CONFIG_SMP
	return current->migration_disabled;
#else
	return false;
#endif
}

/*
 * A faster tracing_gen_ctx_flags(). In task context with no flag to set, its result
 * is the preempt count. PREEMPT_RT does not keep the softirq count there.
 */
static __always_inline unsigned int kfi_record_context(unsigned long irq_flags)
{
	unsigned int count = preempt_count();

	if (IS_ENABLED(CONFIG_TRACE_IRQFLAGS_SUPPORT) &&
	    likely(count <= 0xf && !irqs_disabled_flags(irq_flags) && !tif_need_resched() &&
		   !kfi_migration_disabled() &&
		   !(IS_ENABLED(CONFIG_PREEMPT_RT) && softirq_count())))
		return count;
	return tracing_gen_ctx_flags(irq_flags);
}

/*
 * Copy @call, whose header is not used, to the buffer as a record of @task. @stamp
 * is as for kfi_reserve_at(), and @parts is NULL if the call has run all the time.
 * Returns false if the record is lost, and counts it.
 */
static inline bool kfi_log_call(struct kfi_engine *engine, const struct kfi_call_entry *call,
				const struct kfi_parts *parts, const struct task_struct *task,
				unsigned int context, u64 stamp)
{
	struct trace_buffer *buffer = kfi_log_buffer(engine);
	const size_t header = sizeof(call->ent);
	struct ring_buffer_event *event = NULL;
	struct kfi_call_entry *entry;

	/* Without its parts, the call would seem to have run. */
	if (likely(!parts) || kfi_log_parts(engine, call, parts, task, context, stamp))
		event = kfi_reserve_at(buffer, KFI_CALL_SIZE, stamp);
	if (!event) {
		kfi_count(engine, KFI_LOST);
		return false;
	}

	entry = kfi_init_entry(event, TRACE_KFI_CALL, context);
	entry->ent.pid = task->pid;
	memcpy((void *)entry + header, (const void *)call + header, KFI_CALL_SIZE - header);
	kfi_commit_entry(buffer);
	return true;
}

#endif /* _KFI_FUNC_RECORD_H */
