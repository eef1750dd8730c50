/* SPDX-License-Identifier: GPL-2.0 */
/* Who records the hits. A group of watches is armed while anybody records it. */
#ifndef _KFI_KSYM_USERS_H
#define _KFI_KSYM_USERS_H

#include <linux/rculist.h>

#include "../../trace.h"
#include "watches.h"

/**
 * struct ksym_user - an instance with the tracer selected, the event enabled, or both
 * @node: in ksym_users
 * @tr: the instance
 * @group: the watches that it records
 * @selected: the tracer is its current one
 * @event: its file of the event, while that is enabled
 */
struct ksym_user {
	struct list_head	node;
	struct trace_array	*tr;
	struct ksym_group	*group;
	bool			selected;
	struct trace_event_file	*event;
};

/* Changed under ksym_lock, and read with preemption off */
extern struct list_head ksym_users;
extern bool ksym_perf_users;

#define ksym_for_each_user(user) list_for_each_entry_lockless(user, &ksym_users, node)

/* perf records the watches of the top level. */
static __always_inline bool ksym_perf_records(const struct ksym_group *group)
{
	return READ_ONCE(ksym_perf_users) && group == &ksym_watches;
}

/* An event's triggers run while its buffer is off, and one of them may switch that on. */
static __always_inline bool ksym_anybody_records(const struct ksym_group *group)
{
	const struct ksym_user *user;

	ksym_for_each_user(user) {
		const struct trace_event_file *event = READ_ONCE(user->event);

		if (READ_ONCE(user->group) != group)
			continue;
		if (!READ_ONCE(user->tr->buffer_disabled) ||
		    (event && (READ_ONCE(event->flags) & EVENT_FILE_FL_TRIGGER_MODE)))
			return true;
	}
	return ksym_perf_records(group);
}

/* These need ksym_lock. */
bool ksym_has_users(const struct ksym_group *group);
void ksym_move_user(struct ksym_group *group);

/* These take ksym_lock. @event is NULL for the tracer. */
enum kfi_error ksym_add_user(struct trace_array *tr, struct trace_event_file *event);
void ksym_remove_user(struct trace_array *tr, struct trace_event_file *event);
enum kfi_error ksym_add_perf_user(void);
void ksym_remove_perf_user(void);

#endif /* _KFI_KSYM_USERS_H */
