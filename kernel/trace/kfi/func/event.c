// SPDX-License-Identifier: GPL-2.0
/*
 * The kfi:call event, for perf, event filters and triggers.
 *
 * It differs from other events in two ways, and both need a reg function of its
 * own. Enabling it arms an engine, which the hooks of TRACE_EVENT_FN() cannot
 * do: they hold the mutex of the tracepoints. And each instance gets the calls
 * of its own run alone; perf gets the top level's.
 */
#include <linux/perf_event.h>
#include <linux/security.h>
#include <linux/trace_events.h>

#include "../../trace.h"
#include "../../ftrace_internal.h"
#include "../ftrace_hooks.h"
#include "event.h"
#include "log.h"
#include "sequence.h"

static int kfi_event_reg(struct trace_event_call *call, enum trace_reg type, void *data);

#define trace_event_reg kfi_event_reg
#define CREATE_TRACE_POINTS
#include <trace/events/kfi.h>
#undef trace_event_reg

void kfi_fire_event(struct kfi_engine *engine, const struct kfi_call_entry *call,
		    unsigned long irq_flags)
{
	struct trace_array *tr = kfi_engine_tr(engine);
	struct trace_buffer *buffer = tr->array_buffer.buffer;
	int cpu = raw_smp_processor_id();
	unsigned long dropped = ring_buffer_dropped_events_cpu(buffer, cpu);

	if (!rcu_is_watching()) {
		kfi_count(engine, KFI_LOST);
		return;
	}

	/* The callbacks go behind lockdep's back, but what the probes call may ask it. */
	if (!irqs_disabled_flags(irq_flags))
		trace_hardirqs_off();
	trace_call(tr, call);
	if (!irqs_disabled_flags(irq_flags))
		trace_hardirqs_on();

	/* An event does not say that the buffer refused it. */
	if (kfi_logs_by_event(engine) && tracer_tracing_is_on(tr) &&
	    (!ring_buffer_record_is_on(buffer) ||
	     dropped != ring_buffer_dropped_events_cpu(buffer, cpu)))
		kfi_count(engine, KFI_LOST);
}

static void to_instance(void *data, const struct trace_array *tr, const struct kfi_call_entry *call)
{
	const struct trace_event_file *file = data;

	if (file->tr == tr)
		trace_event_raw_event_call(data, tr, call);
}

/* A boot config was meant for the boot, so the one that will replace it counts. */
static bool event_is_user(const struct kfi_instance *kfi)
{
	const enum kfi_event_mode mode = READ_ONCE(kfi->event_mode);

	if (mode == KFI_EVENT_BY_SYSTEM)
		return !kfi_config_is_default(kfi->after_boot ?: kfi->config);
	return mode == KFI_EVENT_BY_NAME;
}

/* The config, or the way in which the event is enabled, may have changed. */
void kfi_event_follow_config(struct kfi_instance *kfi)
{
	assign_bit(KFI_USER_EVENT, &kfi->users, event_is_user(kfi));
}

/* An event that was enabled with its system comes here again when it is named. */
static int add_event(struct trace_event_file *file)
{
	enum kfi_event_mode before;
	struct kfi_instance *kfi;
	int ret;

	guard(mutex)(&kfi_lock);

	kfi = kfi_instance_get(file->tr);
	if (!kfi)
		return -ENOMEM;
	if (!kfi->engine.event) {
		kfi->engine.event = file;
		event_file_get(file);
	}

	kfi_settle(kfi);
	before = kfi->event_mode;
	if (before == KFI_EVENT_OFF) {
		ret = tracepoint_probe_register(&__tracepoint_call, to_instance, file);
		if (ret)
			return ret;
	}

	WRITE_ONCE(kfi->event_mode,
		   kfi_enabling_by_name() ? KFI_EVENT_BY_NAME : KFI_EVENT_BY_SYSTEM);
	if (test_bit(KFI_USER_EVENT, &kfi->users))
		return 0;

	ret = kfi_error_to_errno(event_is_user(kfi) ? kfi_instance_use(kfi, KFI_USER_EVENT) :
						      kfi_instance_refresh(kfi));

	/*
	 * If this fails for a trigger, the core leaves the event in soft mode for
	 * good. So the trigger stays, with no run; the reason has been reported.
	 */
	if (!ret || (file->flags & EVENT_FILE_FL_SOFT_MODE))
		return 0;

	WRITE_ONCE(kfi->event_mode, before);
	kfi_settle(kfi);
	if (before == KFI_EVENT_OFF)
		tracepoint_probe_unregister(&__tracepoint_call, to_instance, file);
	return ret;
}

static int remove_user(struct trace_array *tr, enum kfi_user user, void *probe, void *data)
{
	clear_bit(user, &tr->kfi->users);

	/* ftrace holds this when it frees an enable_event command. Unhooking takes it. */
	if (mutex_is_locked(&ftrace_lock)) {
		mod_delayed_work(system_unbound_wq, &tr->kfi->engine.work, 0);
	} else {
		guard(mutex)(&kfi_lock);
		kfi_settle(tr->kfi);
	}

	tracepoint_probe_unregister(&__tracepoint_call, probe, data);
	return 0;
}

static int remove_event(struct trace_event_file *file)
{
	WRITE_ONCE(file->tr->kfi->event_mode, KFI_EVENT_OFF);
	return remove_user(file->tr, KFI_USER_EVENT, to_instance, file);
}

/* @kfi is going. The core has not disabled an event that lack of memory left in soft mode. */
void kfi_event_detach(struct kfi_instance *kfi)
{
	if (kfi->event_mode == KFI_EVENT_OFF)
		return;

	remove_event(kfi->engine.event);
	tracepoint_synchronize_unregister();
}

#ifdef CONFIG_PERF_EVENTS
static void to_perf(void *data, const struct trace_array *tr, const struct kfi_call_entry *call)
{
	if (tr->flags & TRACE_ARRAY_FL_GLOBAL)
		perf_trace_call(data, tr, call);
}

static int add_perf(struct trace_event_call *call)
{
	struct kfi_instance *kfi;
	int ret;

	guard(mutex)(&kfi_lock);

	kfi = kfi_instance_get(top_trace_array());
	ret = kfi ? tracepoint_probe_register(&__tracepoint_call, to_perf, call) : -ENOMEM;
	if (ret)
		return ret;

	kfi_settle(kfi);
	ret = kfi_error_to_errno(kfi_instance_use(kfi, KFI_USER_PERF));
	if (ret)
		tracepoint_probe_unregister(&__tracepoint_call, to_perf, call);
	return ret;
}

/* perf lets anybody count an event, but counting this one patches the kernel. */
static int perf_permitted(struct trace_event_call *call, struct perf_event *event)
{
	if (event->parent)
		return 0;
	return perf_allow_tracepoint() ?: security_locked_down(LOCKDOWN_TRACEFS);
}

static int __init kfi_event_init(void)
{
	event_call.perf_perm = perf_permitted;
	return 0;
}
early_initcall(kfi_event_init);
#endif

static int kfi_event_reg(struct trace_event_call *call, enum trace_reg type, void *data)
{
	switch (type) {
	case TRACE_REG_REGISTER:
		return add_event(data);
	case TRACE_REG_UNREGISTER:
		return remove_event(data);
#ifdef CONFIG_PERF_EVENTS
	case TRACE_REG_PERF_REGISTER:
		return add_perf(call);
	case TRACE_REG_PERF_UNREGISTER:
		return remove_user(top_trace_array(), KFI_USER_PERF, to_perf, call);
#endif
	default:
		return trace_event_reg(call, type, data);
	}
}
