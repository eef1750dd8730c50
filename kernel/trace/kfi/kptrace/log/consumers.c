// SPDX-License-Identifier: GPL-2.0
/*
 * kptrace's side of the list of consumers, which core/ keeps. Each change of the
 * list is reduced to two facts: whether records can take the fast path, and what
 * the consumers want to have armed.
 */
#include <linux/capability.h>

#include "../../ftrace_hooks.h"
#include "internal.h"

DEFINE_MUTEX(kptrace_lock);	/* see log.h */
struct kfi_consumers kptrace_consumers = { LIST_HEAD_INIT(kptrace_consumers.list) };
struct trace_array *kptrace_exclusive_instance __read_mostly;

static_assert(KPTRACE_NR_KINDS <= KFI_EVENTS_MAX);

/*
 * The only call from this directory to a higher one. It is NULL early in the boot,
 * when the command line and bootconfig add consumers before probes can be armed.
 */
static kptrace_demand_fn demand_hook __ro_after_init;

static enum kptrace_demand current_demand(void)
{
	const struct kfi_consumer *consumer;

	kfi_for_each_consumer(consumer, &kptrace_consumers) {
		if (consumer->selected || READ_ONCE(consumer->named))
			return KPTRACE_DEMAND_ANY;
	}
	if (kptrace_consumers.perf)
		return KPTRACE_DEMAND_ANY;
	return list_empty(&kptrace_consumers.list) ? KPTRACE_DEMAND_NONE : KPTRACE_DEMAND_CUSTOM;
}

/* From now on @hook follows the demand. It is first called for the consumers so far. */
void __init kptrace_set_demand_hook(kptrace_demand_fn hook)
{
	guard(mutex)(&kptrace_lock);

	demand_hook = hook;
	hook(top_trace_array(), current_demand());
}

static void update_exclusive_instance(void)
{
	struct list_head *list = &kptrace_consumers.list;
	struct kfi_consumer *first = list_first_entry_or_null(list, struct kfi_consumer, node);
	bool exclusive = list_is_singular(list) && first->selected &&
			 !kfi_consumer_has_events(first) && !kptrace_consumers.perf;

	WRITE_ONCE(kptrace_exclusive_instance, exclusive ? first->tr : NULL);
}

static enum kfi_error use_added(struct trace_array *tr, enum kfi_use use)
{
	update_exclusive_instance();
	return demand_hook ? demand_hook(tr, current_demand()) : KFI_OK;
}

/* This need not wait for running hits: ftrace does, before it frees an instance or an event. */
static void use_removed(struct trace_array *tr, enum kfi_use use)
{
	enum kptrace_demand demand = current_demand();

	update_exclusive_instance();
	if (demand_hook && demand != KPTRACE_DEMAND_ANY)
		demand_hook(top_trace_array(), demand);
}

/* Even counting one of the events arms the points, which slows the whole system. */
static int perf_permitted(void)
{
	return perfmon_capable() ? 0 : -EPERM;
}

/* It has no probes for the events' tracepoints, since write.c writes the events directly. */
struct kfi_producer kptrace_producer = {
	.consumers	= &kptrace_consumers,
	.lock		= &kptrace_lock,
	.consumer_size	= sizeof(struct kptrace_consumer),
	.events		= kptrace_events,
	.nr_events	= KPTRACE_NR_KINDS,
	.uses_ftrace	= true,
	.added		= use_added,
	.removed	= use_removed,
	.perf_permitted	= perf_permitted,
};

int kptrace_event_reg(struct trace_event_call *call, enum trace_reg type, void *data)
{
	return kfi_producer_reg(&kptrace_producer, call, type, data);
}

/* ftrace is removing the instance @tr. */
void kptrace_remove_instance(struct trace_array *tr)
{
	kfi_producer_remove_instance(&kptrace_producer, tr);
}

/* Would a record reach anybody: perf, or an instance whose buffer is on? */
bool kptrace_anybody_records(void)
{
	const struct kfi_consumer *consumer;

	kfi_for_each_consumer(consumer, &kptrace_consumers) {
		if (tracer_tracing_is_on(consumer->tr))
			return true;
	}
	return READ_ONCE(kptrace_consumers.perf);
}

/* Does any consumer use set_event_pid? */
bool kptrace_anybody_filters_pids(void)
{
	const struct kfi_consumer *consumer;

	kfi_for_each_consumer(consumer, &kptrace_consumers) {
		if (rcu_access_pointer(consumer->tr->filtered_pids))
			return true;
	}
	return false;
}
