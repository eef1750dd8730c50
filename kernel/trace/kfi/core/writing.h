/* SPDX-License-Identifier: GPL-2.0 */
/* Writing a record to an instance, and learning what became of it. Preemption must be off. */
#ifndef _KFI_WRITING_H
#define _KFI_WRITING_H

#include "reserve.h"

enum kfi_outcome {
	KFI_UNWANTED,
	KFI_WRITTEN,
	KFI_REFUSED,	/* by the buffer, which may be off */
};

/* A snapshot can swap this at any time: commit a record to the buffer that it came from. */
static __always_inline struct trace_buffer *kfi_buffer_of(const struct trace_array *tr)
{
	return READ_ONCE(tr->array_buffer.buffer);
}

/* A refused record is not lost if the user has switched the buffer off, or this CPU's. */
static inline bool kfi_refusal_is_loss(struct trace_array *tr)
{
	return tracer_tracing_is_on(tr) &&
	       cpumask_test_cpu(raw_smp_processor_id(), tr->tracing_cpumask);
}

/* For a trigger's sake an event can be on and write nothing. */
static __always_inline bool kfi_event_is_logged(const struct trace_event_file *file)
{
	return file && !(READ_ONCE(file->flags) & EVENT_FILE_FL_SOFT_DISABLED);
}

/* For a filter or a trigger the core builds a record elsewhere, and keeps quiet if it is lost. */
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
 * Unlike trace_event_buffer_commit(), this leaves out tp_printk, whose lock the
 * caller may be under.
 *
 * Return: what became of the record.
 */
static __always_inline enum kfi_outcome
kfi_write_event(struct trace_event_file *file, size_t size, unsigned int context,
		struct pt_regs *regs, void (*fill)(void *entry, const void *source),
		const void *source)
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

/* ftrace's own record of a stack, which every tool knows. Returns false if it is refused. */
static inline bool kfi_write_stack(struct trace_array *tr, const unsigned long *frames,
				   unsigned int nr, unsigned int context)
{
	struct trace_buffer *buffer = kfi_buffer_of(tr);
	struct ring_buffer_event *event;
	struct stack_entry *entry;

	event = trace_buffer_lock_reserve(buffer, TRACE_STACK, struct_size(entry, caller, nr),
					  context);
	if (!event)
		return false;

	entry = ring_buffer_event_data(event);
	entry->size = nr;
	memcpy(entry->caller, frames, flex_array_size(entry, caller, nr));
	trace_buffer_unlock_commit_nostack(buffer, event);
	return true;
}

/* The same for the current task's stack in user space. Unused @frames are 0. */
static inline bool kfi_write_user_stack(struct trace_array *tr,
					const unsigned long frames[FTRACE_STACK_ENTRIES],
					unsigned int context)
{
	struct trace_buffer *buffer = kfi_buffer_of(tr);
	struct ring_buffer_event *event;
	struct userstack_entry *entry;

	event = trace_buffer_lock_reserve(buffer, TRACE_USER_STACK, sizeof(*entry), context);
	if (!event)
		return false;

	entry = ring_buffer_event_data(event);
	entry->tgid = current->tgid;
	memcpy(entry->caller, frames, sizeof(entry->caller));
	trace_buffer_unlock_commit_nostack(buffer, event);
	return true;
}

#endif /* _KFI_WRITING_H */
