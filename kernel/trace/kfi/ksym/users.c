// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "../ftrace_hooks.h"
#include "users.h"
#include "watches.h"

LIST_HEAD(ksym_users);
bool ksym_perf_users;

/* An instance counts as a user of its first own group before it has been moved to it. */
bool ksym_has_users(const struct ksym_group *group)
{
	const struct ksym_user *user;

	lockdep_assert_held(&ksym_lock);

	list_for_each_entry(user, &ksym_users, node) {
		if (user->group == group || user->tr == group->tr)
			return true;
	}
	return ksym_perf_records(group);
}

static struct ksym_user *user_of(const struct trace_array *tr)
{
	struct ksym_user *user;

	list_for_each_entry(user, &ksym_users, node) {
		if (user->tr == tr)
			return user;
	}
	return NULL;
}

static void stop_if_unused(struct ksym_group *group)
{
	if (!ksym_has_users(group))
		ksym_stop_watches(group);
}

/* The instance of @group has got its first own watch, and leaves those of the top level. */
void ksym_move_user(struct ksym_group *group)
{
	struct ksym_user *user = user_of(group->tr);

	if (!user)
		return;

	/* ksym_buffer_freezing() follows the pointer without a lock. */
	smp_store_release(&user->group, group);
	stop_if_unused(&ksym_watches);
}

/* When this returns, no hit is using what @user no longer wants. */
static void update_user(struct ksym_user *user, bool selected, struct trace_event_file *event)
{
	bool unused = !selected && !event;

	WRITE_ONCE(user->selected, selected);
	WRITE_ONCE(user->event, event);
	if (unused)
		list_del_rcu(&user->node);
	stop_if_unused(user->group);

	synchronize_rcu();
	if (unused)
		kfree(user);
}

static void remove_user(struct ksym_user *user, const struct trace_event_file *event)
{
	if (user)
		update_user(user, event && user->selected, event ? NULL : user->event);
}

enum kfi_error ksym_add_user(struct trace_array *tr, struct trace_event_file *event)
{
	/* If it fails to enable a trigger's event, the core leaves that in soft mode for good. */
	bool must_succeed = event && (event->flags & EVENT_FILE_FL_SOFT_MODE);
	struct ksym_group *group;
	struct ksym_user *user;
	enum kfi_error err;
	bool first;

	guard(mutex)(&ksym_lock);

	group = ksym_own_group(tr) ?: &ksym_watches;
	first = !ksym_has_users(group);
	user = user_of(tr);
	if (!user) {
		user = kzalloc(sizeof(*user), GFP_KERNEL);
		if (!user)
			return KFI_ERR_NO_MEMORY;
		user->tr = tr;
		user->group = group;
		list_add_tail_rcu(&user->node, &ksym_users);
	}
	if (event)
		WRITE_ONCE(user->event, event);
	else
		WRITE_ONCE(user->selected, true);

	err = first ? ksym_start_watches(group, tr, must_succeed) : KFI_OK;
	if (err)
		remove_user(user, event);
	return err;
}

void ksym_remove_user(struct trace_array *tr, struct trace_event_file *event)
{
	guard(mutex)(&ksym_lock);
	remove_user(user_of(tr), event);
}

/* @tr is going. The core will not disable an event that lack of memory left in soft mode. */
void ksym_remove_instance(struct trace_array *tr)
{
	struct ksym_user *user;

	guard(mutex)(&ksym_lock);

	user = user_of(tr);
	if (user)
		update_user(user, false, NULL);
	ksym_remove_group(tr);
}

/* perf counts its own users, and tells of the first and the last. */
enum kfi_error ksym_add_perf_user(void)
{
	enum kfi_error err = KFI_OK;

	guard(mutex)(&ksym_lock);

	if (!ksym_has_users(&ksym_watches))
		err = ksym_start_watches(&ksym_watches, top_trace_array(), false);
	WRITE_ONCE(ksym_perf_users, !err);
	return err;
}

void ksym_remove_perf_user(void)
{
	guard(mutex)(&ksym_lock);

	WRITE_ONCE(ksym_perf_users, false);
	stop_if_unused(&ksym_watches);
}
