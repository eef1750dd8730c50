// SPDX-License-Identifier: GPL-2.0
/*
 * The kfi:call event, for perf, event filters and triggers.
 *
 * Unlike other events, it gives each instance only the calls of that instance's own
 * run, and perf those of the top level's. So it has probes of its own.
 */
#include <linux/perf_event.h>
#include <linux/security.h>

#include "internal.h"

static int kfi_event_reg(struct trace_event_call *call, enum trace_reg type, void *data)
{
	return kfi_producer_reg(&kfi_producer, call, type, data);
}

#define trace_event_reg kfi_event_reg
#define CREATE_TRACE_POINTS
#include <trace/events/kfi.h>
#undef trace_event_reg

static void fire_event(struct kfi_engine *engine, const struct kfi_call_entry *call,
		       const struct kfi_parts *parts, unsigned long irq_flags)
{
	struct trace_array *tr = kfi_engine_tr(engine);
	struct trace_buffer *buffer = tr->array_buffer.buffer;
	int cpu = raw_smp_processor_id();
	unsigned long dropped = ring_buffer_dropped_events_cpu(buffer, cpu);

	if (!rcu_is_watching()) {
		kfi_count(engine, KFI_LOST);
		return;
	}

	/* The hot path has not told lockdep that interrupts are off, but a probe may check that. */
	if (!irqs_disabled_flags(irq_flags))
		trace_hardirqs_off();
	trace_call(tr, call, parts);
	if (!irqs_disabled_flags(irq_flags))
		trace_hardirqs_on();

	/* The event code does not report that the buffer has refused a record. */
	if (kfi_logs_by_event(engine) && tracer_tracing_is_on(tr) &&
	    (!ring_buffer_record_is_on(buffer) ||
	     dropped != ring_buffer_dropped_events_cpu(buffer, cpu)))
		kfi_count(engine, KFI_LOST);
}

static void to_instance(void *data, const struct trace_array *tr, const struct kfi_call_entry *call,
			const struct kfi_parts *parts)
{
	const struct trace_event_file *file = data;

	if (file->tr == tr)
		trace_event_raw_event_call(data, tr, call, parts);
}

#ifdef CONFIG_PERF_EVENTS
/* One of the present users in perf lacks CAP_PERFMON, so none of them is given values. */
static bool perf_lacks_privilege;

static void to_perf(void *data, const struct trace_array *tr, const struct kfi_call_entry *call,
		    const struct kfi_parts *parts)
{
	struct kfi_call_entry plain;

	if (!(tr->flags & TRACE_ARRAY_FL_GLOBAL))
		return;

	if (READ_ONCE(perf_lacks_privilege)) {
		memcpy_and_pad(&plain, sizeof(plain), call, KFI_CALL_SIZE, 0);
		plain.flags &= KFI_CALL_UNFINISHED | KFI_CALL_TAIL;
		call = &plain;
	}
	perf_trace_call(data, tr, call, parts);
}

/* Counting this event patches the kernel, so it takes more than counting other events does. */
static int perf_permitted(void)
{
	const int ret = perf_allow_tracepoint() ?: security_locked_down(LOCKDOWN_TRACEFS);

	/* The caller holds event_mutex, and has not counted this user yet. */
	if (!ret && (!event_call.perf_refcount || !perf_lacks_privilege))
		WRITE_ONCE(perf_lacks_privilege, !perfmon_capable());
	return ret;
}
#endif

static enum kfi_error use_added(struct trace_array *tr, enum kfi_use use)
{
	/* No initcall can do this, since the command line may enable the event earlier. */
	if (use != KFI_USE_TRACER)
		static_call_update(kfi_fire_event, fire_event);
	return kfi_use_added(tr, use);
}

static struct trace_event_call * const events[] = { &event_call };

struct kfi_producer kfi_producer = {
	.consumers	= &kfi_consumers,
	.lock		= &kfi_lock,
	.consumer_size	= sizeof(struct kfi_consumer),
	.uses_ftrace	= true,
	.added		= use_added,
	.removed	= kfi_use_removed,
	.events		= events,
	.nr_events	= ARRAY_SIZE(events),
	.probe		= to_instance,
#ifdef CONFIG_PERF_EVENTS
	.perf_probe	= to_perf,
	.perf_permitted	= perf_permitted,
#endif
};

static int __init kfi_event_init(void)
{
	kfi_producer_register(&kfi_producer);
	return 0;
}
early_initcall(kfi_event_init);
