/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The record of a call. The hot path writes it with the usual case of each step of
 * trace_buffer_lock_reserve() inline, which saves a tenth of the cost of a call.
 */
#ifndef _KFI_FUNC_RECORD_H
#define _KFI_FUNC_RECORD_H

#include "internal.h"
#include "result.h"

static_assert(offsetof(struct kfi_call_entry, flags) == offsetof(struct kfi_plain_entry, flags));
static_assert(offsetof(struct kfi_call_entry, result) == offsetof(struct kfi_result_entry, result));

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

/*
 * Add the values to @call, as far as its record goes. @wanted says which, as
 * KFI_CALL_RESULT and KFI_CALL_ARGS. A value that is not wanted is 0.
 */
static __always_inline void kfi_fill_values(struct kfi_call_entry *call, struct task_struct *task,
					    const struct kfi_frame *frame,
					    const struct kfi_result *result, unsigned int wanted)
{
	const bool has_args = IS_ENABLED(CONFIG_KFI_ARGS) && (wanted & KFI_CALL_ARGS);
	const bool has_result = wanted & KFI_CALL_RESULT;
	unsigned int nr_args;
	u8 type;

	if (!wanted)
		return;

	type = result->signature->result;
	nr_args = result->signature->nr_args;
	call->flags |= wanted | (has_result ? result->flags : 0);
	call->error = has_result ? result->error : 0;
	call->result_type = type;
	call->result = has_result ? kfi_value_of(result->word, type) : 0;
	if (has_args)
		kfi_copy_args(call, kfi_args_at(task, frame->base), nr_args);
	call->nr_args = has_args ? nr_args : 0;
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
 * A faster tracing_gen_ctx_flags(), for a task or a softirq that is not due to leave
 * its CPU. PREEMPT_RT does not keep the softirq count in the preempt count.
 */
static __always_inline unsigned int kfi_record_context(unsigned long irq_flags)
{
	const unsigned int count = preempt_count();
	unsigned int flags = 0;

	if (!IS_ENABLED(CONFIG_TRACE_IRQFLAGS_SUPPORT) ||
	    unlikely(tif_need_resched() || kfi_migration_disabled() ||
		     (IS_ENABLED(CONFIG_PREEMPT_RT) && softirq_count())))
		return tracing_gen_ctx_flags(irq_flags);
	if (likely(count <= 0xf && !irqs_disabled_flags(irq_flags)))
		return count;
	if (count & ~(SOFTIRQ_MASK | 0xf))
		return tracing_gen_ctx_flags(irq_flags);

	if (irqs_disabled_flags(irq_flags))
		flags |= TRACE_FLAG_IRQS_OFF;
	if (count & SOFTIRQ_OFFSET)
		flags |= TRACE_FLAG_SOFTIRQ;
	if (count >= SOFTIRQ_DISABLE_OFFSET)
		flags |= TRACE_FLAG_BH_OFF;
	return flags << 16 | (count & 0xf);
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
	const size_t header = sizeof(call->ent), size = kfi_call_size(call->flags);
	struct ring_buffer_event *event = NULL;
	struct kfi_call_entry *entry;

	/* Without its parts, the call would seem to have run. */
	if (likely(!parts) || kfi_log_parts(engine, call, parts, task, context, stamp))
		event = kfi_reserve_at(buffer, size, stamp);
	if (!event) {
		kfi_count(engine, KFI_LOST);
		return false;
	}

	entry = kfi_init_entry(event, kfi_call_type(call->flags), context);
	entry->ent.pid = task->pid;
	memcpy((void *)entry + header, (const void *)call + header, KFI_CALL_SIZE - header);
	if (unlikely(size > KFI_CALL_SIZE))
		memcpy((void *)entry + KFI_CALL_SIZE, (const void *)call + KFI_CALL_SIZE,
		       size - KFI_CALL_SIZE);
	kfi_commit_entry(buffer);
	return true;
}

#endif /* _KFI_FUNC_RECORD_H */
