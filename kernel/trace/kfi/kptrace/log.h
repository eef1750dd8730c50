/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A record's way to all who want it. For a sole tracer it is built in the ring
 * buffer; otherwise it is built aside and copied. hit.h has the rules.
 */
#ifndef _KFI_KPTRACE_LOG_H
#define _KFI_KPTRACE_LOG_H

#include "../writing.h"
#include "users.h"

/**
 * struct kptrace_record - a record that is being built
 * @entry: its header
 * @size: in all
 * @used: where its next string goes
 * @kind: which it is
 * @context: from tracing_gen_ctx()
 * @tr: the sole tracer's instance, or NULL if it is built aside
 * @buffer: that instance's buffer
 * @event: the place in it
 */
struct kptrace_record {
	struct trace_entry		*entry;
	unsigned int			size;
	unsigned int			used;
	enum kptrace_kind		kind;
	unsigned int			context;
	struct trace_array		*tr;
	struct trace_buffer		*buffer;
	struct ring_buffer_event	*event;
};

/* The type of the tracer's entry of each kind */
extern u16 kptrace_entry_types[KPTRACE_NR_KINDS];

/* log.c */
bool kptrace_anybody_records(void);
void *kptrace_reserve_aside(const struct kptrace_hit *hit, unsigned int size);
void kptrace_send_copies(const struct kptrace_hit *hit, enum kptrace_kind kind,
			 struct trace_entry *entry, unsigned int size, unsigned int context);
void kptrace_refused(const struct kptrace_hit *hit, struct trace_array *tr);
void kptrace_finish_hit(const struct kptrace_hit *hit);

/* stack.c */
void kptrace_log_stack(const struct kptrace_hit *hit, struct trace_array *tr, unsigned int context);

/* set_event_pid applies to the tracer as it does to the events. */
static __always_inline bool kptrace_ignores_task(const struct trace_array *tr)
{
	return this_cpu_read(tr->array_buffer.data->ignore_pid);
}

static __always_inline bool kptrace_wants_stack(const struct kptrace_hit *hit,
						const struct trace_array *tr)
{
	return (hit->duties & KPTRACE_LOG_STACK) || (tr->trace_flags & TRACE_ITER_STACKTRACE);
}

/* Room for a record of @size bytes and @tail more for its strings, or NULL if the hit is over */
static __always_inline void *kptrace_reserve(struct kptrace_record *record,
					     const struct kptrace_hit *hit, enum kptrace_kind kind,
					     unsigned int size, unsigned int tail)
{
	record->kind = kind;
	record->used = size;
	record->size = size + tail;
	record->context = tracing_gen_ctx();
	record->tr = READ_ONCE(kptrace_sole_tracer);
	record->buffer = NULL;
	record->event = NULL;

	if (unlikely(!record->tr)) {
		record->entry = kptrace_reserve_aside(hit, record->size);
		return record->entry;
	}

	if (unlikely(kptrace_ignores_task(record->tr))) {
		kptrace_finish_hit(hit);
		return NULL;
	}

	record->buffer = kfi_buffer_of(record->tr);
	record->event = ring_buffer_lock_reserve(record->buffer, record->size);
	if (unlikely(!record->event)) {
		kptrace_refused(hit, record->tr);
		return NULL;
	}

	record->entry = ring_buffer_event_data(record->event);
	tracing_generic_entry_update(record->entry, kptrace_entry_types[kind], record->context);
	return record->entry;
}

static __always_inline void kptrace_commit(const struct kptrace_record *record,
					   const struct kptrace_hit *hit)
{
	if (unlikely(!record->tr)) {
		kptrace_send_copies(hit, record->kind, record->entry, record->size, record->context);
		return;
	}

	trace_buffer_unlock_commit_nostack(record->buffer, record->event);
	if (unlikely(kptrace_wants_stack(hit, record->tr)))
		kptrace_log_stack(hit, record->tr, record->context);
	if (unlikely(hit->duties & KPTRACE_STOPS))
		kptrace_finish_hit(hit);
}

#endif /* _KFI_KPTRACE_LOG_H */
