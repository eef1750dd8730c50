/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Room for a kfi_call record. This is trace_buffer_lock_reserve() with the
 * usual case of each step inline, which saves a tenth of the cost of a call.
 */
#ifndef _KFI_FUNC_RECORD_H
#define _KFI_FUNC_RECORD_H

#include "../core/reserve.h"
#include "log.h"

static __always_inline bool kfi_migration_disabled(void)
{
#ifdef CONFIG_SMP
	return current->migration_disabled;
#else
	return false;
#endif
}

/*
 * tracing_gen_ctx_flags(). In a task with no flag set, that is the preempt count.
 * PREEMPT_RT counts softirqs elsewhere.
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

/* Fill in the header of the record that kfi_reserve_at() gave. */
static __always_inline struct kfi_call_entry *
kfi_record_begin(struct ring_buffer_event *event, unsigned int context)
{
	struct kfi_call_entry *entry = (struct kfi_call_entry *)event->array;

	if (unlikely(event->type_len != KFI_CALL_SIZE / sizeof(*event->array)))
		entry = ring_buffer_event_data(event);
	tracing_generic_entry_update(&entry->ent, TRACE_KFI_CALL, context);
	return entry;
}

#endif /* _KFI_FUNC_RECORD_H */
