/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A record's way to all who want it. For a sole tracer it is built in the ring
 * buffer; otherwise it is built aside and copied. hit.h has the rules.
 */
#ifndef _KFI_KPTRACE_LOG_H
#define _KFI_KPTRACE_LOG_H

#include "../core/writing.h"
#include "users.h"

/**
 * struct kptrace_record - a record that is being built
 * @entry: its header
 * @size: in all
 * @used: where its next string goes
 * @kind: which it is
 * @context: from tracing_gen_ctx_dec(), which leaves out the probe's own preempt count
 * @tr: the sole tracer's instance, or NULL if it is built aside
 * @buffer: that instance's buffer
 */
struct kptrace_record {
	struct trace_entry		*entry;
	unsigned int			size;
	unsigned int			used;
	enum kptrace_kind		kind;
	unsigned int			context;
	struct trace_array		*tr;
	struct trace_buffer		*buffer;
};

/* The type of the tracer's entry of each kind */
extern u16 kptrace_entry_types[KPTRACE_NR_KINDS];

/* log.c */
bool kptrace_anybody_records(void);
bool kptrace_anybody_picks_tasks(void);
bool kptrace_keeps_interrupt(const struct trace_array *tr);
void *kptrace_reserve_aside(unsigned int duties, unsigned int size);
void kptrace_send_copies(const struct kptrace_hit *hit, enum kptrace_kind kind,
			 struct trace_entry *entry, unsigned int size, unsigned int context);
void kptrace_send_unasked(const struct kptrace_user *user, const struct kptrace_record *record);
void kptrace_refused(unsigned int duties, struct trace_array *tr);
void kptrace_follow_record(const struct kptrace_hit *hit, struct trace_array *tr,
			   unsigned int context);
void kptrace_finish_hit(unsigned int duties);

/* stack.c */
void kptrace_log_stack(const struct kptrace_hit *hit, struct trace_array *tr, unsigned int context);

/* set_event_pid applies to the tracer as it does to the events. */
static __always_inline bool kptrace_ignores_task(const struct trace_array *tr)
{
	return unlikely(this_cpu_read(tr->array_buffer.data->ignore_pid)) &&
	       !kptrace_keeps_interrupt(tr);
}

static __always_inline bool kptrace_wants_stack(const struct kptrace_hit *hit,
						const struct trace_array *tr)
{
	return (hit->duties & KPTRACE_LOG_STACK) || (tr->trace_flags & TRACE_ITER_STACKTRACE);
}

/* ring_buffer_event_data(), without the call for a short record that has no time stamp before it */
static __always_inline void *kptrace_event_data(struct ring_buffer_event *event)
{
	if (likely(event->type_len && event->type_len <= RINGBUF_TYPE_DATA_TYPE_LEN_MAX))
		return event->array;
	return ring_buffer_event_data(event);
}

/*
 * Room for a record of @size bytes and @tail more for its strings, or NULL if
 * the hit is over. The caller has set the context in @record.
 */
static __always_inline void *__kptrace_reserve(struct kptrace_record *record,
					       const struct kptrace_hit *hit,
					       enum kptrace_kind kind, unsigned int size,
					       unsigned int tail)
{
	struct ring_buffer_event *event;

	record->kind = kind;
	record->used = size;
	record->size = size + tail;
	record->tr = READ_ONCE(kptrace_sole_tracer);
	record->buffer = NULL;

	if (unlikely(!record->tr)) {
		record->entry = kptrace_reserve_aside(hit->duties, record->size);
		return record->entry;
	}

	if (unlikely(kptrace_ignores_task(record->tr))) {
		kptrace_finish_hit(hit->duties);
		return NULL;
	}

	record->buffer = kfi_buffer_of(record->tr);
	event = kfi_reserve(record->tr, record->buffer, record->size);
	if (unlikely(!event)) {
		kptrace_refused(hit->duties, record->tr);
		return NULL;
	}

	record->entry = kptrace_event_data(event);
	tracing_generic_entry_update(record->entry, kptrace_entry_types[kind], record->context);
	return record->entry;
}

static __always_inline void *kptrace_reserve(struct kptrace_record *record,
					     const struct kptrace_hit *hit, enum kptrace_kind kind,
					     unsigned int size, unsigned int tail)
{
	record->context = tracing_gen_ctx_dec();
	return __kptrace_reserve(record, hit, kind, size, tail);
}

static __always_inline u32 kptrace_data_loc(unsigned int offset, unsigned int size)
{
	return size << 16 | offset;
}

/* Append a string. Returns its __data_loc. */
static __always_inline u32 kptrace_put(struct kptrace_record *record, struct kptrace_text text)
{
	char *place = (char *)record->entry + record->used;

	if (text.size > 1)
		memcpy(place, text.bytes, text.size - 1);
	place[text.size - 1] = '\0';
	record->used += text.size;
	return kptrace_data_loc(record->used - text.size, text.size);
}

/* Clear those of the six @args that only hold what happened to be in their registers. */
static __always_inline void kptrace_trim_args(unsigned long *args, unsigned int nr)
{
#pragma GCC unroll 6
	for (int i = KPTRACE_NR_ARGS - 1; i >= 0; i--) {
		if (i < nr)
			break;
		WRITE_ONCE(args[i], 0);
	}
}

static __always_inline void kptrace_commit(const struct kptrace_record *record,
					   const struct kptrace_hit *hit)
{
	if (unlikely(!record->tr)) {
		kptrace_send_copies(KPTRACE_HIT_COPY(hit), record->kind, record->entry,
				    record->size, record->context);
		return;
	}

	/* All that trace_buffer_unlock_commit_nostack() does for a record that is no event */
	__this_cpu_write(trace_taskinfo_save, true);
	ring_buffer_unlock_commit(record->buffer);
	if (unlikely((hit->duties & KPTRACE_STOPS) || kptrace_wants_stack(hit, record->tr)))
		kptrace_follow_record(KPTRACE_HIT_COPY(hit), record->tr, record->context);
}

#endif /* _KFI_KPTRACE_LOG_H */
