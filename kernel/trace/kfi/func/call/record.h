/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The record of a call. It is built on the stack, so that the ring buffer can reserve,
 * fill and commit it in one step.
 */
#ifndef _KFI_FUNC_RECORD_H
#define _KFI_FUNC_RECORD_H

#include "internal.h"
#include "result.h"

/* This is what kfi_write_at() can take. */
static_assert(sizeof(struct kfi_call_entry) <= RINGBUF_TYPE_DATA_TYPE_LEN_MAX * 4);
static_assert(KFI_CALL_SIZE % 4 == 0);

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
 * Give @call, which has the @values, the header of a record of @task, and write it. @stamp
 * is as for kfi_write_at(). Returns false if the buffer refuses it.
 */
static __always_inline bool kfi_write_call(struct kfi_engine *engine, struct kfi_call_entry *call,
					   unsigned int values, const struct task_struct *task,
					   unsigned int context, u64 stamp)
{
	tracing_generic_entry_update(&call->ent, kfi_call_type(values), context);
	call->ent.pid = task->pid;
	return kfi_write_at(kfi_log_buffer(engine), call, kfi_call_size(values), stamp);
}

/*
 * Write @call, after the records that belong to it. @parts is NULL if the call has run all
 * the time. Returns false if it is lost, and counts it.
 */
static inline bool kfi_log_call(struct kfi_engine *engine, struct kfi_call_entry *call,
				const struct kfi_frame *frame, const struct kfi_parts *parts,
				const struct task_struct *task, unsigned int context, u64 stamp)
{
	/* Without the others, the call would seem to have run, and at full speed. */
	if ((likely(!kfi_has_dropped(engine, frame)) ||
	     kfi_log_dropped(engine, call, *kfi_frame_dropped(frame), task, context, stamp)) &&
	    (likely(!parts) || kfi_log_parts(engine, call, parts, task, context, stamp)) &&
	    kfi_write_call(engine, call, call->flags, task, context, stamp))
		return true;

	kfi_count(engine, KFI_LOST);
	return false;
}

#endif /* _KFI_FUNC_RECORD_H */
