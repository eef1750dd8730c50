// SPDX-License-Identifier: GPL-2.0
/*
 * The ksym:access event, for perf, event filters and triggers.
 *
 * Enabling it arms the watches, and that can fail, so it has a reg function of
 * its own. Only perf is served by the tracepoint. An instance's event is
 * written by log.c, because a stack or a stop follows only if the filter kept it.
 */
#include <linux/perf_event.h>
#include <linux/trace_events.h>

#include "log.h"
#include "users.h"
#include "watches.h"

static int ksym_event_reg(struct trace_event_call *call, enum trace_reg type, void *data);

#define trace_event_reg ksym_event_reg
#define CREATE_TRACE_POINTS
#include <trace/events/ksym.h>
#undef trace_event_reg

static_assert(sizeof(struct trace_event_raw_access) == sizeof(struct ksym_access_entry));

void ksym_tell_perf(const struct ksym_hit *hit)
{
	struct ksym_access_entry entry;

	ksym_fill_record(&entry, hit);
	trace_access(&entry);
}

static int add_perf_user(struct trace_event_call *call)
{
	int ret = trace_event_reg(call, TRACE_REG_PERF_REGISTER, NULL);

	if (ret)
		return ret;

	ret = kfi_error_to_errno(ksym_add_perf_user());
	if (ret)
		trace_event_reg(call, TRACE_REG_PERF_UNREGISTER, NULL);
	return ret;
}

static int ksym_event_reg(struct trace_event_call *call, enum trace_reg type, void *data)
{
	struct trace_event_file *file = data;

	switch (type) {
	case TRACE_REG_REGISTER:
		return kfi_error_to_errno(ksym_add_user(file->tr, file));
	case TRACE_REG_UNREGISTER:
		ksym_remove_user(file->tr, file);
		return 0;
	case TRACE_REG_PERF_REGISTER:
		return add_perf_user(call);
	case TRACE_REG_PERF_UNREGISTER:
		ksym_remove_perf_user();
		fallthrough;
	default:
		return trace_event_reg(call, type, data);
	}
}

/* perf lets anybody count an event, but counting this one takes the debug registers. */
static int perf_permitted(struct trace_event_call *call, struct perf_event *event)
{
	return event->parent ? 0 : kfi_error_to_errno(ksym_check_permission());
}

static int __init ksym_event_init(void)
{
	event_access.perf_perm = perf_permitted;
	return 0;
}
early_initcall(ksym_event_init);
