/* SPDX-License-Identifier: GPL-2.0 */
/* Who wants a tracer's records: instances, through the tracer or its events, and perf */
#ifndef _KFI_CONSUMERS_H
#define _KFI_CONSUMERS_H

#include <linux/rculist.h>

#include "../../trace.h"
#include "../text/text.h"

/* A tracer's events are numbered from 0, and each has a bit in a long. */
#define KFI_EVENTS_MAX	32

/**
 * enum kfi_use - a way to ask for a tracer's records
 * @KFI_USE_TRACER: the tracer is selected in current_tracer
 * @KFI_USE_EVENT: one of its events is enabled
 * @KFI_USE_TRIGGER: an event is enabled in soft mode, for a trigger or a command
 *	of set_ftrace_filter. This use stays even if ->added() fails, because the
 *	event code would leave an event that it failed to enable in soft mode for
 *	good. It ends as a %KFI_USE_EVENT.
 * @KFI_USE_PERF: perf has opened one of its events. This counts for the top level.
 */
enum kfi_use {
	KFI_USE_TRACER,
	KFI_USE_EVENT,
	KFI_USE_TRIGGER,
	KFI_USE_PERF,
};

/**
 * struct kfi_consumer - an instance that has a tracer selected, its events enabled, or both
 * @node: in the tracer's list of consumers
 * @tr: the instance
 * @selected: the tracer is the instance's current one
 * @stale: an event has been disabled, and ->removed() has yet to be called
 * @named: a bit for each of @events that was enabled by name; see enabling.c
 * @rcu: frees the consumer after its last use has ended
 * @events: the instance's file of each event that is enabled, or NULL
 *
 * An event is cleared from @events and @named without the tracer's lock.
 */
struct kfi_consumer {
	struct list_head	node;
	struct trace_array	*tr;
	bool			selected;
	bool			stale;
	unsigned long		named;
	struct rcu_head		rcu;
	struct trace_event_file	*events[KFI_EVENTS_MAX];
};

/**
 * struct kfi_consumers - all who want a tracer's records; this is all that a hit reads
 * @list: the instances. It is changed under the tracer's lock.
 * @perf: a bit for each event that perf has opened
 */
struct kfi_consumers {
	struct list_head	list;
	unsigned long		perf;
};

/* Needs the tracer's lock, or preemption off. */
#define kfi_for_each_consumer(consumer, consumers) \
	list_for_each_entry_lockless(consumer, &(consumers)->list, node)

/**
 * struct kfi_producer - a tracer, as its consumers see it
 * @consumers: where the consumers are kept
 * @lock: the tracer's mutex, which is held around @added and @removed
 * @consumer_size: of a structure that begins with a struct kfi_consumer. The
 *	rest is the tracer's, and is zero when a hit can first see the consumer.
 * @events: the tracer's events
 * @nr_events: how many there are
 * @probe: if set, is attached to an event's tracepoint for each instance that
 *	enables the event, with the trace_event_file as its data
 * @perf_probe: the same for perf, with the trace_event_call as its data
 * @uses_ftrace: @lock is held while ftrace_lock is taken
 * @added: a use has been added to @consumers; arm what it needs. It is
 *	called again when an event that is enabled already is enabled by name.
 *	On failure the use is taken back, and @removed is called.
 * @removed: a use has ended, and a consumer with none left is off the list;
 *	disarm whatever the remaining uses do not need
 * @perf_permitted: returns 0 if the current task may open the events with perf,
 *	or an errno. perf lets anybody count an event, but these arm the tracer.
 * @node: in the list of all producers
 */
struct kfi_producer {
	struct kfi_consumers		*consumers;
	struct mutex			*lock;	/* see above */
	size_t				consumer_size;
	struct trace_event_call * const	*events;
	unsigned int			nr_events;
	void				*probe;
	void				*perf_probe;
	bool				uses_ftrace;
	enum kfi_error			(*added)(struct trace_array *tr, enum kfi_use use);
	void				(*removed)(struct trace_array *tr, enum kfi_use use);
	int				(*perf_permitted)(void);
	struct list_head		node;
};

struct kfi_consumer *kfi_consumer_of(const struct kfi_consumers *consumers,
				     const struct trace_array *tr);
bool kfi_consumer_has_events(const struct kfi_consumer *consumer);

/* These take the producer's lock. */
int kfi_producer_select(struct kfi_producer *producer, struct trace_array *tr);
void kfi_producer_deselect(struct kfi_producer *producer, struct trace_array *tr);
int kfi_producer_reg(struct kfi_producer *producer, struct trace_event_call *call,
		     enum trace_reg type, void *data);
void kfi_producer_remove_instance(struct kfi_producer *producer, struct trace_array *tr);

void kfi_producer_register(struct kfi_producer *producer);

#endif /* _KFI_CONSUMERS_H */
