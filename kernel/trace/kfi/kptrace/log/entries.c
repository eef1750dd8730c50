// SPDX-License-Identifier: GPL-2.0
/*
 * Registers the formats of the entries that the tracer itself writes.
 *
 * Each kind of record is defined once, as a kptrace:* event. The tracer's entry is
 * a copy of that event in the "ftrace" system, because trace-cmd always saves those
 * formats, and others only if their events were asked for. The copy shares the
 * event's fields and print function, so that the two cannot drift apart.
 */
#include "internal.h"

u16 kptrace_entry_types[KPTRACE_NR_KINDS] __ro_after_init;

static struct entry_format {
	struct trace_event_class	class;
	struct trace_event_call		call;
} formats[KPTRACE_NR_KINDS];

static int __init register_format(struct entry_format *format, const struct trace_event_call *event)
{
	format->class.system = "ftrace";
	format->class.fields_array = event->class->fields_array;
	format->class.raw_init = trace_event_raw_init;
	INIT_LIST_HEAD(&format->class.fields);

	format->call.class = &format->class;
	format->call.name = event->tp->name;
	format->call.event.funcs = event->event.funcs;
	format->call.print_fmt = event->print_fmt;
	format->call.flags = TRACE_EVENT_FL_IGNORE_ENABLE;
	return trace_add_event_call(&format->call);
}

int __init kptrace_register_entries(void)
{
	guard(mutex)(&event_mutex);

	for (enum kptrace_kind kind = 0; kind < KPTRACE_NR_KINDS; kind++) {
		int ret = register_format(&formats[kind], kptrace_events[kind]);

		if (ret < 0)
			return ret;
		kptrace_entry_types[kind] = formats[kind].call.event.type;
	}
	return 0;
}
