// SPDX-License-Identifier: GPL-2.0
/*
 * The two faces of a record.
 *
 * As a kptrace:* event it has filters, triggers and perf. Enabling one arms the
 * points, and that can fail, so they have a reg function of their own. log.c
 * writes them directly, because a stack follows only if the filter kept it.
 *
 * The tracer writes a twin of the event, in the "ftrace" system: trace-cmd saves
 * those formats always, and others only if their events were asked for. The twin
 * shares the fields and the printer, so that the two cannot drift apart.
 */
#include <linux/capability.h>
#include <linux/perf_event.h>

#include "events.h"
#include "log.h"

u16 kptrace_entry_types[KPTRACE_NR_KINDS] __ro_after_init;

static struct twin {
	struct trace_event_class	class;
	struct trace_event_call		call;
} twins[KPTRACE_NR_KINDS];

static enum kptrace_kind kind_of(const struct trace_event_call *call)
{
	enum kptrace_kind kind = 0;

	while (kptrace_events[kind] != call)
		kind++;
	return kind;
}

int kptrace_event_reg(struct trace_event_call *call, enum trace_reg type, void *data)
{
	switch (type) {
	case TRACE_REG_REGISTER:
		return kfi_error_to_errno(kptrace_add_event(data, kind_of(call)));
	case TRACE_REG_UNREGISTER:
		kptrace_remove_event(data, kind_of(call));
		return 0;
#ifdef CONFIG_PERF_EVENTS
	case TRACE_REG_PERF_REGISTER:
		return kfi_error_to_errno(kptrace_add_perf(kind_of(call)));
	case TRACE_REG_PERF_UNREGISTER:
		kptrace_remove_perf(kind_of(call));
		return 0;
#endif
	default:
		return 0;
	}
}

#ifdef CONFIG_PERF_EVENTS
/* perf lets anybody count an event, but counting these slows the whole system. */
static int perf_permitted(struct trace_event_call *call, struct perf_event *event)
{
	return event->parent || perfmon_capable() ? 0 : -EPERM;
}
#endif

static int __init register_twin(struct twin *twin, const struct trace_event_call *event)
{
	twin->class.system = "ftrace";
	twin->class.fields_array = event->class->fields_array;
	twin->class.raw_init = trace_event_raw_init;
	INIT_LIST_HEAD(&twin->class.fields);

	twin->call.class = &twin->class;
	twin->call.name = event->tp->name;
	twin->call.event.funcs = event->event.funcs;
	twin->call.print_fmt = event->print_fmt;
	twin->call.flags = TRACE_EVENT_FL_IGNORE_ENABLE;
	return trace_add_event_call(&twin->call);
}

int __init kptrace_register_entries(void)
{
	guard(mutex)(&event_mutex);

	for (enum kptrace_kind kind = 0; kind < KPTRACE_NR_KINDS; kind++) {
		int ret = register_twin(&twins[kind], kptrace_events[kind]);

		if (ret < 0)
			return ret;
		kptrace_entry_types[kind] = twins[kind].call.event.type;
#ifdef CONFIG_PERF_EVENTS
		kptrace_events[kind]->perf_perm = perf_permitted;
#endif
	}
	return 0;
}
