/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reserves and commits a record, inline.
 *
 * On the fast path, one instance's tracer is the only consumer, and the record is
 * built in place in its ring buffer. On the general path, the record is built in
 * scratch memory, and write.c copies it to each consumer.
 */
#ifndef _KFI_KPTRACE_WRITE_H
#define _KFI_KPTRACE_WRITE_H

#include "../../core/core.h"
#include "hit.h"
#include "records.h"

/**
 * struct kptrace_record - a record that is being built
 * @entry: the start of the record, which is its header
 * @size: of the whole record, strings included
 * @used: the offset at which the next string goes
 * @kind: the kind of record
 * @context: from tracing_gen_ctx_dec(), which leaves out the probe's own preempt count
 * @tr: the instance on the fast path, and NULL on the general path
 * @buffer: the buffer of @tr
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

/* The event type of the tracer's own entry, for each kind of record; see entries.c */
extern u16 kptrace_entry_types[KPTRACE_NR_KINDS];

/* The instance whose tracer is the only consumer, or NULL. Set under kptrace_lock. */
extern struct trace_array *kptrace_exclusive_instance;

/* write.c has the general path, and what is rare on the fast one. */
bool kptrace_keeps_interrupt(const struct trace_array *tr);
void *kptrace_reserve_scratch(unsigned int flags, unsigned int size);
void kptrace_write_copies(const struct kptrace_hit *hit, enum kptrace_kind kind,
			  struct trace_entry *entry, unsigned int size, unsigned int context);
void kptrace_refused(unsigned int flags, struct trace_array *tr);
void kptrace_follow_record(const struct kptrace_hit *hit, struct trace_array *tr,
			   unsigned int context);
void kptrace_finish_hit(unsigned int flags);

/* set_event_pid applies to the tracer as it does to the events. */
static __always_inline bool kptrace_ignores_task(const struct trace_array *tr)
{
	return unlikely(this_cpu_read(tr->array_buffer.data->ignore_pid)) &&
	       !kptrace_keeps_interrupt(tr);
}

static __always_inline bool kptrace_wants_stack(const struct kptrace_hit *hit,
						const struct trace_array *tr)
{
	return (hit->flags & KPTRACE_LOG_STACK) || (tr->trace_flags & TRACE_ITER_STACKTRACE);
}

/*
 * Reserve a record of @size bytes, and @tail more for its strings. The caller has set
 * the context in @record. If this returns NULL, it has also finished the hit.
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
	record->tr = READ_ONCE(kptrace_exclusive_instance);
	record->buffer = NULL;

	if (unlikely(!record->tr)) {
		record->entry = kptrace_reserve_scratch(hit->flags, record->size);
		return record->entry;
	}

	if (unlikely(kptrace_ignores_task(record->tr))) {
		kptrace_finish_hit(hit->flags);
		return NULL;
	}

	record->buffer = kfi_buffer_of(record->tr);
	event = kfi_reserve(record->tr, record->buffer, record->size);
	if (unlikely(!event)) {
		kptrace_refused(hit->flags, record->tr);
		return NULL;
	}

	record->entry = kfi_init_entry(event, kptrace_entry_types[kind], record->context);
	return record->entry;
}

/* The same, for a record that gets the current context */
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

/* Append a string to the record. Returns the value for the string's __data_loc field. */
static __always_inline u32 kptrace_put(struct kptrace_record *record, struct kptrace_text text)
{
	char *place = (char *)record->entry + record->used;

	if (text.size > 1)
		memcpy(place, text.bytes, text.size - 1);
	place[text.size - 1] = '\0';
	record->used += text.size;
	return kptrace_data_loc(record->used - text.size, text.size);
}

/* Clear the arguments past the first @nr, which hold whatever was in their registers. */
static __always_inline void kptrace_trim_args(unsigned long *args, unsigned int nr)
{
#pragma GCC unroll 6
	for (int i = KPTRACE_NR_ARGS - 1; i >= 0; i--) {
		if (i < nr)
			break;
		WRITE_ONCE(args[i], 0);
	}
}

/* Publish a record that has been filled in, and finish the hit. */
static __always_inline void kptrace_commit(const struct kptrace_record *record,
					   const struct kptrace_hit *hit)
{
	if (unlikely(!record->tr)) {
		kptrace_write_copies(KPTRACE_HIT_COPY(hit), record->kind, record->entry,
				     record->size, record->context);
		return;
	}

	kfi_commit_entry(record->buffer);
	if (unlikely((hit->flags & KPTRACE_STOPS) || kptrace_wants_stack(hit, record->tr)))
		kptrace_follow_record(KPTRACE_HIT_COPY(hit), record->tr, record->context);
}

#endif /* _KFI_KPTRACE_WRITE_H */
