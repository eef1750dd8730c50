// SPDX-License-Identifier: GPL-2.0
/* Writing the records that are rare, or that are stacks. Preemption must be off. */
#include "writing.h"

/**
 * kfi_begin_entry - reserve a record of a tracer's own, and fill in its header
 * @buffer: from kfi_buffer_of()
 * @type: the type of the entry
 * @size: of the record, with its header
 * @context: from tracing_gen_ctx()
 *
 * Return: the record, for kfi_commit_entry() to finish, or NULL if it is refused.
 */
void *kfi_begin_entry(struct trace_buffer *buffer, int type, size_t size, unsigned int context)
{
	struct ring_buffer_event *event = trace_buffer_lock_reserve(buffer, type, size, context);

	return event ? ring_buffer_event_data(event) : NULL;
}

/**
 * kfi_write_stack - write ftrace's own record of a stack, which every tool knows
 * @tr: the instance
 * @frames: the return addresses, innermost first
 * @nr: how many there are
 * @context: from tracing_gen_ctx()
 *
 * Return: false if the record is refused.
 */
bool kfi_write_stack(struct trace_array *tr, const unsigned long *frames, unsigned int nr,
		     unsigned int context)
{
	struct trace_buffer *buffer = kfi_buffer_of(tr);
	struct stack_entry *entry;

	entry = kfi_begin_entry(buffer, TRACE_STACK, struct_size(entry, caller, nr), context);
	if (!entry)
		return false;

	entry->size = nr;
	memcpy(entry->caller, frames, flex_array_size(entry, caller, nr));
	kfi_commit_entry(buffer);
	return true;
}

/**
 * kfi_write_user_stack - the same for the current task's stack in user space
 * @tr: the instance
 * @frames: the return addresses, innermost first; those that are unused are 0
 * @context: from tracing_gen_ctx()
 *
 * Return: false if the record is refused.
 */
bool kfi_write_user_stack(struct trace_array *tr, const unsigned long frames[FTRACE_STACK_ENTRIES],
			  unsigned int context)
{
	struct trace_buffer *buffer = kfi_buffer_of(tr);
	struct userstack_entry *entry;

	entry = kfi_begin_entry(buffer, TRACE_USER_STACK, sizeof(*entry), context);
	if (!entry)
		return false;

	entry->tgid = current->tgid;
	memcpy(entry->caller, frames, sizeof(entry->caller));
	kfi_commit_entry(buffer);
	return true;
}
