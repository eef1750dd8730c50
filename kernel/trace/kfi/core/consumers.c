// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps each tracer's list of consumers, and tells the tracer when it changes.
 *
 * A tracer's probes are armed while anybody wants its records. Arming sleeps,
 * patches the kernel and can fail. The hooks of TRACE_EVENT_FN() run under the
 * tracepoints' mutex and cannot do that, so the events have their own reg
 * function, which calls kfi_producer_reg().
 */
#include <linux/perf_event.h>
#include <linux/slab.h>

#include "../ftrace_hooks.h"
#include "consumers.h"
#include "enabling.h"

/* Added to only during the boot */
static LIST_HEAD(producers);

/**
 * kfi_consumer_of - look up an instance among a tracer's consumers
 * @consumers: those of a tracer. The caller holds its lock, or is an RCU reader.
 * @tr: the instance
 *
 * Return: the consumer, or NULL.
 */
struct kfi_consumer *kfi_consumer_of(const struct kfi_consumers *consumers,
				     const struct trace_array *tr)
{
	struct kfi_consumer *consumer;

	kfi_for_each_consumer(consumer, consumers) {
		if (consumer->tr == tr)
			return consumer;
	}
	return NULL;
}

/* Is any of the tracer's events enabled in the consumer's instance? */
bool kfi_consumer_has_events(const struct kfi_consumer *consumer)
{
	return memchr_inv(consumer->events, 0, sizeof(consumer->events));
}

/* The number of @call among the producer's events, or their count if it is not one */
static unsigned int event_index(const struct kfi_producer *producer,
				const struct trace_event_call *call)
{
	unsigned int i = 0;

	while (i < producer->nr_events && producer->events[i] != call)
		i++;
	return i;
}

/* The command line can enable an event before the initcall that registers its producer. */
static void list_producer(struct kfi_producer *producer)
{
	if (!producer->node.next)
		list_add_tail_rcu(&producer->node, &producers);
}

static struct kfi_producer *producer_of(const struct trace_event_call *call)
{
	struct kfi_producer *producer;

	list_for_each_entry_lockless(producer, &producers, node) {
		if (event_index(producer, call) < producer->nr_events)
			return producer;
	}
	return NULL;
}

/* @use has been cleared in @consumer, which this frees if no use is left. */
static void end_use(struct kfi_producer *producer, struct kfi_consumer *consumer, enum kfi_use use)
{
	struct trace_array *tr = consumer->tr;

	if (!consumer->selected && !kfi_consumer_has_events(consumer)) {
		list_del_rcu(&consumer->node);
		kfree_rcu(consumer, rcu);
	}
	producer->removed(tr, use);
}

/* Tell the tracer of the events that were disabled without its lock. */
static void report_disabled_events(struct kfi_producer *producer)
{
	struct kfi_consumer *consumer, *next;

	lockdep_assert_held(producer->lock);

	list_for_each_entry_safe(consumer, next, &producer->consumers->list, node) {
		/* Pairs with the release in remove_event(). */
		if (!smp_load_acquire(&consumer->stale))
			continue;
		/* The barrier keeps this store from hiding an event that is cleared meanwhile. */
		smp_store_mb(consumer->stale, false);
		end_use(producer, consumer, KFI_USE_EVENT);
	}
}

static void removal_worker(struct work_struct *work)
{
	struct kfi_producer *producer;

	list_for_each_entry_lockless(producer, &producers, node) {
		guard(mutex)(producer->lock);
		report_disabled_events(producer);
	}
}

static DECLARE_WORK(removal_work, removal_worker);

/* Find or add the consumer of @tr. Returns NULL if out of memory. */
static struct kfi_consumer *get_consumer(struct kfi_producer *producer, struct trace_array *tr)
{
	struct kfi_consumer *consumer;

	report_disabled_events(producer);
	consumer = kfi_consumer_of(producer->consumers, tr);
	if (consumer)
		return consumer;

	consumer = kzalloc(producer->consumer_size, GFP_KERNEL);
	if (consumer) {
		consumer->tr = tr;
		list_add_tail_rcu(&consumer->node, &producer->consumers->list);
	}
	return consumer;
}

static void remove_tracer(struct kfi_producer *producer, struct kfi_consumer *consumer)
{
	WRITE_ONCE(consumer->selected, false);
	end_use(producer, consumer, KFI_USE_TRACER);
	tracing_stop_cmdline_record();
}

/**
 * kfi_producer_select - the body of a tracer's ->init()
 * @producer: the tracer
 * @tr: the instance that selects it
 *
 * Return: 0 or an errno.
 */
int kfi_producer_select(struct kfi_producer *producer, struct trace_array *tr)
{
	struct kfi_consumer *consumer;
	enum kfi_error err;

	guard(mutex)(producer->lock);

	consumer = get_consumer(producer, tr);
	if (!consumer)
		return -ENOMEM;

	tracing_start_cmdline_record();
	WRITE_ONCE(consumer->selected, true);
	err = producer->added(tr, KFI_USE_TRACER);
	if (err)
		remove_tracer(producer, consumer);
	return kfi_error_to_errno(err);
}

/**
 * kfi_producer_deselect - the body of a tracer's ->reset()
 * @producer: the tracer
 * @tr: the instance that had selected it
 */
void kfi_producer_deselect(struct kfi_producer *producer, struct trace_array *tr)
{
	guard(mutex)(producer->lock);
	remove_tracer(producer, kfi_consumer_of(producer->consumers, tr));
}

static int attach_probe(struct trace_event_call *call, void *probe, void *data)
{
	return probe ? tracepoint_probe_register(call->tp, probe, data) : 0;
}

static void detach_probe(struct trace_event_call *call, void *probe, void *data)
{
	if (probe)
		tracepoint_probe_unregister(call->tp, probe, data);
}

static void set_event(struct kfi_consumer *consumer, unsigned int index,
		      struct trace_event_file *file, bool named)
{
	assign_bit(index, &consumer->named, named);
	WRITE_ONCE(consumer->events[index], file);
}

/* An event that is enabled already comes here again when it is enabled by name. */
static int add_event(struct kfi_producer *producer, struct trace_event_file *file)
{
	unsigned int index = event_index(producer, file->event_call);
	bool for_trigger = file->flags & EVENT_FILE_FL_SOFT_MODE;
	struct trace_event_file *before;
	struct kfi_consumer *consumer;
	bool was_named, attached;
	int ret;

	guard(mutex)(producer->lock);

	list_producer(producer);
	consumer = get_consumer(producer, file->tr);
	if (!consumer)
		return -ENOMEM;

	before = consumer->events[index];
	was_named = test_bit(index, &consumer->named);
	ret = before ? 0 : attach_probe(file->event_call, producer->probe, file);
	attached = !before && !ret;
	if (!ret) {
		set_event(consumer, index, file, kfi_enabling_by_name());
		ret = kfi_error_to_errno(producer->added(file->tr, for_trigger ? KFI_USE_TRIGGER :
										 KFI_USE_EVENT));
		if (!ret || for_trigger)
			return 0;
	}

	set_event(consumer, index, before, was_named);
	end_use(producer, consumer, KFI_USE_EVENT);
	if (attached)
		detach_probe(file->event_call, producer->probe, file);
	return ret;
}

/*
 * The event code waits for running hits before it frees @file, so this need not.
 * The probe goes last, since ->removed() may write closing records through it.
 */
static void remove_event(struct kfi_producer *producer, struct trace_event_file *file)
{
	unsigned int index = event_index(producer, file->event_call);

	scoped_guard(rcu) {
		struct kfi_consumer *consumer = kfi_consumer_of(producer->consumers, file->tr);

		/* kfi_producer_remove_instance() may have come first. */
		if (!consumer || !consumer->events[index])
			return;
		set_event(consumer, index, NULL, false);
		/* Whoever sees the flag must see that the event is gone. */
		smp_store_release(&consumer->stale, true);
	}

	if (producer->uses_ftrace && kfi_caller_holds_ftrace_lock()) {
		queue_work(system_unbound_wq, &removal_work);
	} else {
		guard(mutex)(producer->lock);
		report_disabled_events(producer);
	}
	detach_probe(file->event_call, producer->probe, file);
}

/**
 * kfi_producer_remove_instance - end the uses of an instance that is being removed
 * @producer: the tracer, which is no longer selected there
 * @tr: the instance
 *
 * Disabling the instance's events is not enough: the event code skips one that
 * a lack of memory has left in soft mode.
 */
void kfi_producer_remove_instance(struct kfi_producer *producer, struct trace_array *tr)
{
	struct kfi_consumer *consumer;

	guard(mutex)(producer->lock);

	consumer = kfi_consumer_of(producer->consumers, tr);
	if (!consumer)
		return;

	for (unsigned int i = 0; i < producer->nr_events; i++) {
		if (consumer->events[i])
			detach_probe(producer->events[i], producer->probe, consumer->events[i]);
		set_event(consumer, i, NULL, false);
	}
	end_use(producer, consumer, KFI_USE_EVENT);
}

#ifdef CONFIG_PERF_EVENTS
static void remove_perf(struct kfi_producer *producer, struct trace_event_call *call)
{
	clear_bit(event_index(producer, call), &producer->consumers->perf);
	producer->removed(top_trace_array(), KFI_USE_PERF);
	detach_probe(call, producer->perf_probe, call);
}

/* perf counts its own users of an event, and reports only the first and the last. */
static int add_perf(struct kfi_producer *producer, struct trace_event_call *call)
{
	int ret = attach_probe(call, producer->perf_probe, call);

	if (ret)
		return ret;

	report_disabled_events(producer);
	set_bit(event_index(producer, call), &producer->consumers->perf);
	ret = kfi_error_to_errno(producer->added(top_trace_array(), KFI_USE_PERF));
	if (ret)
		remove_perf(producer, call);
	return ret;
}

/* A child task inherits an event that has been permitted already. */
static int perf_permitted(struct trace_event_call *call, struct perf_event *event)
{
	return event->parent ? 0 : producer_of(call)->perf_permitted();
}
#endif

/**
 * kfi_producer_reg - the body of the reg function of a tracer's events
 * @producer: the tracer, which need not be registered yet
 * @call: one of its events
 * @type: what the event code or perf asks for
 * @data: the trace_event_file, if an instance asks
 *
 * Return: 0 or an errno.
 */
int kfi_producer_reg(struct kfi_producer *producer, struct trace_event_call *call,
		     enum trace_reg type, void *data)
{
	if (type == TRACE_REG_REGISTER)
		return add_event(producer, data);
	if (type == TRACE_REG_UNREGISTER)
		remove_event(producer, data);

#ifdef CONFIG_PERF_EVENTS
	/* The other requests of perf need nothing, and some come in atomic context. */
	if (type == TRACE_REG_PERF_REGISTER || type == TRACE_REG_PERF_UNREGISTER) {
		guard(mutex)(producer->lock);
		if (type == TRACE_REG_PERF_REGISTER)
			return add_perf(producer, call);
		remove_perf(producer, call);
	}
#endif
	return 0;
}

/* The event code was asked to enable @file, which is enabled already. Returns 0 or an errno. */
int kfi_event_enabled_again(struct trace_event_file *file)
{
	struct kfi_producer *producer = producer_of(file->event_call);

	return producer && kfi_enabling_by_name() ? add_event(producer, file) : 0;
}

/**
 * kfi_producer_register - make a tracer's events known, before user space runs
 * @producer: the tracer
 */
void __init kfi_producer_register(struct kfi_producer *producer)
{
#ifdef CONFIG_PERF_EVENTS
	for (unsigned int i = 0; i < producer->nr_events; i++)
		producer->events[i]->perf_perm = perf_permitted;
#endif
	list_producer(producer);
}
