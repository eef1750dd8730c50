/* SPDX-License-Identifier: GPL-2.0 */
/* Who records the hits. The points are armed while anybody does. */
#ifndef _KFI_KPTRACE_USERS_H
#define _KFI_KPTRACE_USERS_H

#include <linux/rculist.h>

#include "../../trace.h"
#include "missed.h"
#include "records.h"

/**
 * struct kptrace_user - an instance with the tracer selected, events enabled, or both
 * @node: in kptrace_users
 * @tr: the instance
 * @selected: the tracer is its current one
 * @events: its files of the events that are enabled; one may be cleared with no lock
 * @named: the kinds among those that were enabled by name, and not with their system
 * @missed: what the probes have missed while it recorded
 * @rcu: to free it
 */
struct kptrace_user {
	struct list_head	node;
	struct trace_array	*tr;
	bool			selected;
	struct trace_event_file	*events[KPTRACE_NR_KINDS];
	unsigned long		named;
	struct kptrace_missed	missed;
	struct rcu_head		rcu;
};

/* All changed under kptrace_lock, and read with preemption off */
extern struct list_head kptrace_users;
/* The kinds that perf wants */
extern unsigned long kptrace_perf_kinds;
/* Set if one instance's tracer is all there is, which is the usual case */
extern struct trace_array *kptrace_sole_tracer;

#define kptrace_for_each_user(user) list_for_each_entry_lockless(user, &kptrace_users, node)

/* These take kptrace_lock, or have a worker do so. */
enum kfi_error kptrace_add_tracer(struct trace_array *tr);
void kptrace_remove_tracer(struct trace_array *tr);
enum kfi_error kptrace_add_event(struct trace_event_file *file, enum kptrace_kind kind);
void kptrace_remove_event(struct trace_event_file *file, enum kptrace_kind kind);
enum kfi_error kptrace_add_perf(enum kptrace_kind kind);
void kptrace_remove_perf(enum kptrace_kind kind);

#endif /* _KFI_KPTRACE_USERS_H */
