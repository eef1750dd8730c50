// SPDX-License-Identifier: GPL-2.0
/* Reading and adding the fields of an event, and recognising some kinds of event */
#include <string.h>

#include "read/stream/records.h"

const struct field *event_field(const struct event *event, const char *name)
{
	for (size_t i = 0; i < event->count; i++) {
		if (!strcmp(event->fields[i].name, name))
			return &event->fields[i];
	}
	return NULL;
}

const char *event_text(const struct event *event, const char *name)
{
	const struct field *field = event_field(event, name);

	return field && field->text ? field->text : "";
}

uint64_t event_number(const struct event *event, const char *name)
{
	const struct field *field = event_field(event, name);

	return field ? field->number : 0;
}

/* Add a field. The strings are not copied, and fields beyond FIELDS_MAX are dropped. */
void event_add(struct event *event, const char *name, const char *text, uint64_t number)
{
	if (event->count < FIELDS_MAX)
		event->fields[event->count++] = (struct field){ name, text, number };
}

bool is_code_field(const char *name)
{
	return !strcmp(name, "func") || !strcmp(name, "call_site") || !strcmp(name, "ip") ||
	       !strcmp(name, "function") || !strcmp(name, "origin");
}

bool is_wait_record(const struct event *event)
{
	return !strcmp(event->kind, "kfi_wait") || !strcmp(event->kind, "kfi_delay");
}

bool is_sample(const struct event *event)
{
	return !strcmp(event->kind, "kfi_sample");
}

/* Read a kfi_parts record, or a kfi:call event. */
struct call_parts parts_of_event(const struct event *event)
{
	return (struct call_parts){
		event_number(event, "sleeping"), event_number(event, "runnable"),
		event_number(event, "preempted"), event_number(event, "interrupted"),
	};
}

/* Both kinds of switch have the fields prev_comm, prev_pid, prev_state, next_comm and next_pid. */
bool is_switch(const struct event *event)
{
	return !strcmp(event->kind, "sched_switch") || !strcmp(event->kind, "kptrace_switch");
}

bool is_recorder_mark(const struct event *event)
{
	const char *rest = strcmp(event->kind, "print") ? NULL :
			   skip_prefix(event_text(event, "buf"), RECORDER_MARK);

	return rest && (!*rest || *rest == '\n');
}
