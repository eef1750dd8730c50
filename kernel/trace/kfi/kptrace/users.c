// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "../../trace.h"
#include "../../ftrace_internal.h"
#include "../ftrace_hooks.h"
#include "engine.h"
#include "users.h"

LIST_HEAD(kptrace_users);
unsigned long kptrace_perf_kinds __read_mostly;
struct trace_array *kptrace_sole_tracer __read_mostly;

static struct kptrace_user *user_of(const struct trace_array *tr)
{
	struct kptrace_user *user;

	list_for_each_entry_rcu(user, &kptrace_users, node, lockdep_is_held(&kptrace_lock)) {
		if (user->tr == tr)
			return user;
	}
	return NULL;
}

static struct kptrace_user *get_user_of(struct trace_array *tr)
{
	struct kptrace_user *user = user_of(tr);

	if (!user) {
		user = kzalloc(sizeof(*user), GFP_KERNEL);
		if (!user)
			return NULL;
		user->tr = tr;
		list_add_tail_rcu(&user->node, &kptrace_users);
	}
	return user;
}

static bool has_events(const struct kptrace_user *user)
{
	return memchr_inv(user->events, 0, sizeof(user->events));
}

static bool wants_defaults(void)
{
	const struct kptrace_user *user;

	list_for_each_entry(user, &kptrace_users, node) {
		if (user->selected || READ_ONCE(user->named))
			return true;
	}
	return kptrace_perf_kinds;
}

static void choose_sole_tracer(void)
{
	struct kptrace_user *user = list_first_entry_or_null(&kptrace_users, typeof(*user), node);
	bool sole = list_is_singular(&kptrace_users) && user->selected && !has_events(user) &&
		    !kptrace_perf_kinds;

	WRITE_ONCE(kptrace_sole_tracer, sole ? user->tr : NULL);
}

/*
 * Somebody wants less than before. The core waits for running hits before it
 * frees an event's file or an instance, so there is no need to here.
 */
static void after_removal(void)
{
	struct kptrace_user *user, *next;

	list_for_each_entry_safe(user, next, &kptrace_users, node) {
		if (user->selected || has_events(user))
			continue;
		list_del_rcu(&user->node);
		kfree_rcu(user, rcu);
	}

	choose_sole_tracer();
	if (list_empty(&kptrace_users) && !kptrace_perf_kinds)
		kptrace_stop();
	else if (!wants_defaults())
		kptrace_start(top_trace_array(), false);
}

static void catch_up(struct work_struct *work)
{
	guard(mutex)(&kptrace_lock);
	after_removal();
}

static DECLARE_WORK(removal_work, catch_up);

static enum kfi_error after_addition(struct trace_array *tr)
{
	choose_sole_tracer();
	return kptrace_start(tr, wants_defaults());
}

enum kfi_error kptrace_add_tracer(struct trace_array *tr)
{
	struct kptrace_user *user;
	enum kfi_error err;

	guard(mutex)(&kptrace_lock);

	user = get_user_of(tr);
	if (!user)
		return KFI_ERR_NO_MEMORY;

	WRITE_ONCE(user->selected, true);
	err = after_addition(tr);
	if (err) {
		WRITE_ONCE(user->selected, false);
		after_removal();
	}
	return err;
}

void kptrace_remove_tracer(struct trace_array *tr)
{
	scoped_guard(mutex, &kptrace_lock) {
		struct kptrace_user *user = user_of(tr);

		if (user)
			WRITE_ONCE(user->selected, false);
		after_removal();
	}

	/* The next tracer must find no record of ours. */
	synchronize_rcu();
}

/* An event that was enabled with its system comes here again when it is named. */
enum kfi_error kptrace_add_event(struct trace_event_file *file, enum kptrace_kind kind)
{
	struct trace_event_file *before;
	struct kptrace_user *user;
	enum kfi_error err;

	guard(mutex)(&kptrace_lock);

	user = get_user_of(file->tr);
	if (!user)
		return KFI_ERR_NO_MEMORY;

	before = user->events[kind];
	assign_bit(kind, &user->named, kfi_enabling_by_name());
	WRITE_ONCE(user->events[kind], file);
	err = after_addition(file->tr);

	/* If it fails to enable a trigger's event, the core leaves that in soft mode for good. */
	if (!err || (file->flags & EVENT_FILE_FL_SOFT_MODE))
		return KFI_OK;

	clear_bit(kind, &user->named);
	WRITE_ONCE(user->events[kind], before);
	after_removal();
	return err;
}

void kptrace_remove_event(struct trace_event_file *file, enum kptrace_kind kind)
{
	scoped_guard(rcu) {
		struct kptrace_user *user = user_of(file->tr);

		if (user) {
			clear_bit(kind, &user->named);
			WRITE_ONCE(user->events[kind], NULL);
		}
	}

#ifdef CONFIG_DYNAMIC_FTRACE
	/* ftrace holds this when it frees an enable_event command. Removing a kprobe takes it. */
	if (mutex_is_locked(&ftrace_lock)) {
		queue_work(system_unbound_wq, &removal_work);
		return;
	}
#endif
	catch_up(&removal_work);
}

/* @tr is going. The core will not disable an event that lack of memory left in soft mode. */
void kptrace_remove_instance(struct trace_array *tr)
{
	struct kptrace_user *user;

	guard(mutex)(&kptrace_lock);

	user = user_of(tr);
	if (!user)
		return;

	for (enum kptrace_kind kind = 0; kind < KPTRACE_NR_KINDS; kind++)
		WRITE_ONCE(user->events[kind], NULL);
	after_removal();
}

/* perf counts its own users of an event, and tells of the first and the last. */
enum kfi_error kptrace_add_perf(enum kptrace_kind kind)
{
	enum kfi_error err;

	guard(mutex)(&kptrace_lock);

	set_bit(kind, &kptrace_perf_kinds);
	err = after_addition(top_trace_array());
	if (err) {
		clear_bit(kind, &kptrace_perf_kinds);
		after_removal();
	}
	return err;
}

void kptrace_remove_perf(enum kptrace_kind kind)
{
	guard(mutex)(&kptrace_lock);

	clear_bit(kind, &kptrace_perf_kinds);
	after_removal();
}
