// SPDX-License-Identifier: GPL-2.0
/*
 * The ksym:access event, for perf, event filters and triggers.
 *
 * Only perf is served by the tracepoint. hit/log.c writes an instance's event
 * itself, because a stack or a stop follows only if the filter kept the record.
 */
#include "tracer.h"

static int ksym_event_reg(struct trace_event_call *call, enum trace_reg type, void *data)
{
	return kfi_producer_reg(&ksym_producer, call, type, data);
}

#define trace_event_reg ksym_event_reg
#define CREATE_TRACE_POINTS
#include <trace/events/ksym.h>
#undef trace_event_reg

static_assert(sizeof(struct trace_event_raw_access) == sizeof(struct ksym_access_entry));

struct trace_event_call * const ksym_event_calls[] = { &event_access };

static void fire_tracepoint(const struct ksym_access_entry *entry)
{
	trace_access(entry);
}

/* Even counting the event takes debug registers. */
static int perf_permitted(void)
{
	return kfi_error_to_errno(ksym_check_permission());
}

static int __init ksym_event_init(void)
{
	static_call_update(ksym_send_to_perf, fire_tracepoint);
	ksym_producer.perf_probe = perf_trace_access;
	ksym_producer.perf_permitted = perf_permitted;
	kfi_producer_register(&ksym_producer);
	return 0;
}
early_initcall(ksym_event_init);
