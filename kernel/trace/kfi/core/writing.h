/* SPDX-License-Identifier: GPL-2.0 */
/* Writing a record to an instance, and learning what became of it. Preemption must be off. */
#ifndef _KFI_WRITING_H
#define _KFI_WRITING_H

#include "consumers.h"
#include "reserve.h"

enum kfi_outcome {
	KFI_UNWANTED,	/* nobody logs the record, or a filter has dropped it */
	KFI_WRITTEN,
	KFI_REFUSED,	/* the buffer is full or switched off */
};

/* Fills in all of a record but its header. */
typedef void (*kfi_fill_t)(void *entry, const void *source);

/* A snapshot can swap this at any time: commit a record to the buffer that it came from. */
static __always_inline struct trace_buffer *kfi_buffer_of(const struct trace_array *tr)
{
	return READ_ONCE(tr->array_buffer.buffer);
}

/* Fill in the header of a record from kfi_reserve(), and return the record. */
static __always_inline void *kfi_init_entry(struct ring_buffer_event *event, int type,
					    unsigned int context)
{
	void *entry = event->array;

	/* Only a long record, or one with a time stamp before it, starts elsewhere. */
	if (unlikely(!event->type_len || event->type_len > RINGBUF_TYPE_DATA_TYPE_LEN_MAX))
		entry = ring_buffer_event_data(event);
	tracing_generic_entry_update(entry, type, context);
	return entry;
}

/* This is all that trace_buffer_unlock_commit_nostack() does for a record that is no event. */
static __always_inline void kfi_commit_entry(struct trace_buffer *buffer)
{
	__this_cpu_write(trace_taskinfo_save, true);
	ring_buffer_unlock_commit(buffer);
}

/* A refused record is not lost if the user has switched the buffer off, or this CPU's. */
static inline bool kfi_refusal_is_loss(struct trace_array *tr)
{
	return tracer_tracing_is_on(tr) &&
	       cpumask_test_cpu(raw_smp_processor_id(), tr->tracing_cpumask);
}

/* Does @file write to its buffer? An event that is enabled only for a trigger does not. */
static __always_inline bool kfi_event_is_logged(const struct trace_event_file *file)
{
	return file && !(READ_ONCE(file->flags) & EVENT_FILE_FL_SOFT_DISABLED);
}

/*
 * For a filter or a trigger, the event code builds the record outside the buffer
 * and does not report a failure to copy it in. So compare the count of drops.
 */
static inline enum kfi_outcome kfi_commit_event(struct trace_array *tr, struct trace_buffer *buffer,
						struct ring_buffer_event *event,
						unsigned int context, struct pt_regs *regs)
{
	bool is_copy = event == __this_cpu_read(trace_buffered_event);
	bool is_on = buffer == tr->array_buffer.buffer;
	int cpu = smp_processor_id();
	unsigned long dropped = 0;

	if (unlikely(is_copy)) {
		is_on = ring_buffer_record_is_on(buffer);
		dropped = ring_buffer_dropped_events_cpu(buffer, cpu);
	}

	trace_buffer_unlock_commit_regs(tr, buffer, event, context, regs);

	if (!is_on || (is_copy && dropped != ring_buffer_dropped_events_cpu(buffer, cpu)))
		return KFI_REFUSED;
	return KFI_WRITTEN;
}

/**
 * kfi_write_event - write an instance's event, with its filter and its triggers
 * @file: the event
 * @size: of the record, with its header
 * @context: from tracing_gen_ctx()
 * @regs: where the stack of the stacktrace option begins, or NULL
 * @fill: fills in all of a record but the header
 * @source: for @fill
 *
 * Unlike trace_event_buffer_commit(), this tells whether the filter kept the
 * record. It leaves out tp_printk, since the hit may have interrupted the holder
 * of that option's lock.
 *
 * Return: what became of the record.
 */
static __always_inline enum kfi_outcome
kfi_write_event(struct trace_event_file *file, size_t size, unsigned int context,
		struct pt_regs *regs, kfi_fill_t fill, const void *source)
{
	enum event_trigger_type triggers = ETT_NONE;
	enum kfi_outcome outcome = KFI_UNWANTED;
	struct ring_buffer_event *event;
	struct trace_buffer *buffer;
	void *entry;

	if (trace_trigger_soft_disabled(file))
		return KFI_UNWANTED;
	if ((file->flags & EVENT_FILE_FL_PID_FILTER) && trace_event_ignore_this_pid(file))
		return KFI_UNWANTED;

	event = trace_event_buffer_lock_reserve(&buffer, file, file->event_call->event.type, size,
						context);
	if (!event)
		return KFI_REFUSED;

	entry = ring_buffer_event_data(event);
	fill(entry, source);

	if (!__event_trigger_test_discard(file, buffer, event, entry, &triggers))
		outcome = kfi_commit_event(file->tr, buffer, event, context, regs);
	if (triggers)
		event_triggers_post_call(file, triggers);
	return outcome;
}

/**
 * struct kfi_hit_record - a record that is on its way to the consumers
 * @event: the number of the event that carries it
 * @type: the type of the tracer's entry, which has the event's fields
 * @size: of the record, with its header
 * @context: from tracing_gen_ctx()
 * @regs: where the stack of the stacktrace option begins, or NULL
 * @source: what the fill function makes the record from
 */
struct kfi_hit_record {
	unsigned int	event;
	int		type;
	unsigned int	size;
	unsigned int	context;
	struct pt_regs	*regs;
	const void	*source;
};

/* Write @record to @tr as the tracer's own entry. */
static __always_inline enum kfi_outcome
kfi_write_entry(struct trace_array *tr, const struct kfi_hit_record *record, kfi_fill_t fill)
{
	struct trace_buffer *buffer = kfi_buffer_of(tr);
	struct ring_buffer_event *event = kfi_reserve(tr, buffer, record->size);

	if (unlikely(!event))
		return KFI_REFUSED;

	fill(kfi_init_entry(event, record->type, record->context), record->source);
	kfi_commit_entry(buffer);
	return KFI_WRITTEN;
}

/**
 * kfi_write_record - give a consumer one copy of a record: the event replaces the entry
 * @consumer: the consumer
 * @record: the record
 * @fill: fills in all of the record but its header
 * @ignores: tells whether an instance is not to get the entry, or is NULL
 * @stack: says on entry whether the tracer's config asks for a stack. On return
 *	it says whether the caller is to write one, if the record was written.
 *
 * An event that is enabled only for a trigger fires the trigger, and replaces
 * nothing. @fill and @ignores must be constants, so that they are inlined.
 *
 * Return: what became of the record.
 */
static __always_inline enum kfi_outcome
kfi_write_record(const struct kfi_consumer *consumer, const struct kfi_hit_record *record,
		 kfi_fill_t fill, bool (*ignores)(const struct trace_array *tr), bool *stack)
{
	struct trace_event_file *file = READ_ONCE(consumer->events[record->event]);
	enum kfi_outcome outcome = KFI_UNWANTED;
	struct trace_array *tr = consumer->tr;

	if (file)
		outcome = kfi_write_event(file, record->size, record->context, record->regs, fill,
					  record->source);

	if (kfi_event_is_logged(file)) {
		/* Under this option the event code has written the stack already. */
		*stack &= !(tr->trace_flags & TRACE_ITER_STACKTRACE);
		return outcome;
	}

	if (!READ_ONCE(consumer->selected) || (ignores && ignores(tr)))
		return KFI_UNWANTED;
	*stack |= !!(tr->trace_flags & TRACE_ITER_STACKTRACE);
	return kfi_write_entry(tr, record, fill);
}

/* writing.c */
void *kfi_begin_entry(struct trace_buffer *buffer, int type, size_t size, unsigned int context);
bool kfi_write_stack(struct trace_array *tr, const unsigned long *frames, unsigned int nr,
		     unsigned int context);
bool kfi_write_user_stack(struct trace_array *tr, const unsigned long frames[FTRACE_STACK_ENTRIES],
			  unsigned int context);

#endif /* _KFI_WRITING_H */
