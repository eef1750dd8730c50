// SPDX-License-Identifier: GPL-2.0
/*
 * The groups of watches. A group's watches are armed for its first consumer,
 * replaced by a write, disarmed when they end, and removed with their module.
 */
#define pr_fmt(fmt) "ksym_tracer: " fmt

#include <linux/hrtimer.h>
#include <linux/hw_breakpoint.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "../arch/arch.h"
#include "../objects/objects.h"
#include "registers.h"
#include "watches.h"

DEFINE_MUTEX(ksym_lock);	/* see watches.h */
static LIST_HEAD(groups);

/* A watch can show the content of any kernel memory, so it needs privilege. */
enum kfi_error ksym_check_permission(void)
{
	if (!capable(CAP_SYS_ADMIN))
		return KFI_ERR_CAPABILITY;
	return security_locked_down(LOCKDOWN_PERF) ? KFI_ERR_LOCKDOWN : KFI_OK;
}

static bool is_at(const struct ksym_watch *watch, const struct ksym_range *range,
		  const struct ksym_path *path)
{
	const struct ksym_path *own = &watch->request.path;

	return watch->range.start == range->start && watch->range.percpu == range->percpu &&
	       own->source == path->source && own->arg == path->arg && own->mask == path->mask &&
	       own->nr_pointers == path->nr_pointers &&
	       !memcmp(own->offsets, path->offsets, sizeof(path->offsets));
}

/* The index of the watch that starts where @range does and goes on by @path, or @set->nr */
unsigned int ksym_set_find(const struct ksym_set *set, const struct ksym_range *range,
			   const struct ksym_path *path)
{
	unsigned int i = 0;

	while (i < set->nr && !is_at(set->watch[i], range, path))
		i++;
	return i;
}

void ksym_set_remove(struct ksym_set *set, unsigned int index)
{
	set->nr--;
	memmove(set->watch + index, set->watch + index + 1,
		(set->nr - index) * sizeof(*set->watch));
}

/* The watch of @set that is on the same place as @watch, or NULL */
static struct ksym_watch *counterpart(const struct ksym_set *set, const struct ksym_watch *watch)
{
	unsigned int index = ksym_set_find(set, &watch->range, &watch->request.path);

	return index < set->nr ? set->watch[index] : NULL;
}

bool ksym_set_contains(const struct ksym_set *set, const struct ksym_watch *watch)
{
	return counterpart(set, watch) == watch;
}

static unsigned int registers_of(const struct ksym_set *set)
{
	unsigned int registers = 0;

	for (unsigned int i = 0; i < set->nr; i++)
		registers += ksym_watch_registers(set->watch[i]);
	return registers;
}

/*
 * Are there enough registers if @group gets the watches of @next? Watches that
 * are idle or have ended count too, so that one group cannot keep another's
 * next recording from arming them.
 */
bool ksym_set_fits(const struct ksym_group *group, const struct ksym_set *next)
{
	unsigned int registers = registers_of(next);
	const struct ksym_group *other;

	list_for_each_entry(other, &groups, node) {
		if (other != group)
			registers += registers_of(&other->set);
	}
	return registers <= hw_breakpoint_slots(TYPE_DATA);
}

/* Give @group the watches of @next, and free those that it loses, which must not be armed. */
static void assign_set(struct ksym_group *group, const struct ksym_set *next)
{
	struct ksym_set gone = { };

	for (unsigned int i = 0; i < group->set.nr; i++) {
		if (!ksym_set_contains(next, group->set.watch[i]))
			gone.watch[gone.nr++] = group->set.watch[i];
	}

	for (unsigned int i = 0; i < ARRAY_SIZE(next->watch); i++) {
		/* ksym_buffer_freezing() reads the entries without a lock. */
		smp_store_release(&group->set.watch[i], i < next->nr ? next->watch[i] : NULL);
	}
	group->set.nr = next->nr;

	if (gone.nr && group->in_use)
		synchronize_rcu();
	while (gone.nr)
		ksym_watch_free(gone.watch[--gone.nr]);
}

/* The group behind the ksym_trace_filter of @tr, or NULL if that has never had a watch */
struct ksym_group *ksym_own_group(const struct trace_array *tr)
{
	struct ksym_group *group;

	lockdep_assert_held(&ksym_lock);

	if (tr->flags & TRACE_ARRAY_FL_GLOBAL)
		return &ksym_watches;
	list_for_each_entry(group, &groups, node) {
		if (group->tr == tr)
			return group;
	}
	return NULL;
}

void ksym_add_group(struct ksym_group *group)
{
	list_add_tail(&group->node, &groups);
	ksym_move_consumer(group);
}

/* Free the group of @tr, which is being removed and is no longer a consumer. */
void ksym_remove_group(const struct trace_array *tr)
{
	struct ksym_group *group = ksym_own_group(tr);

	if (!group)
		return;

	assign_set(group, &(struct ksym_set){ });
	list_del(&group->node);
	kfree(group);
}

static void warn_of_end(const struct ksym_watch *watch, enum ksym_note end)
{
	if (end && end != KSYM_END_LIMIT)
		pr_warn("%s %s\n", watch->pieces[0].name, ksym_note_text(end));
}

static enum kfi_error arm(struct ksym_watch *watch)
{
	static bool arch_known = KSYM_TELLS_READS;
	static bool cost_known;
	enum kfi_error err;

	arch_known = arch_known || ksym_calibrate(KSYM_EITHER, ksym_arch_calibrate);
	cost_known = cost_known || ksym_calibrate(KSYM_WRITE, ksym_guard_calibrate);

	err = ksym_watch_arm(watch);
	if (err)
		return err;
	ksym_poll_start();

	err = ksym_objects_attach(watch);
	if (err)
		ksym_watch_disarm(watch);
	return err;
}

static void disarm(struct ksym_watch *watch)
{
	if (!watch->armed)
		return;

	ksym_find_unseen(watch);
	ksym_objects_detach(watch);
	ksym_watch_disarm(watch);
	ksym_guard_disarmed(watch);
	warn_of_end(watch, ksym_watch_end(watch));
}

/* Give back the registers of the watches that have ended. */
void ksym_disarm_ended(void)
{
	struct ksym_watch *watch, *next;

	lockdep_assert_held(&ksym_lock);

	list_for_each_entry_safe(watch, next, &ksym_armed_watches, node) {
		if (ksym_watch_end(watch))
			disarm(watch);
	}
}

/*
 * A pause must end even if the CPU with the storm runs no thread. On PREEMPT_RT the timer
 * wheel, and with it delayed work, may wait for that CPU's ksoftirqd.
 */
static struct hrtimer resume_timer;

/* Resume the watches whose pause is over, and set the timer for the others. */
static void resume_paused(void)
{
	struct ksym_watch *watch;
	u64 wait = 0;

	list_for_each_entry(watch, &ksym_armed_watches, node)
		wait = min_not_zero(wait, ksym_guard_resume(watch, ksym_watch_set_enabled));
	if (wait)
		hrtimer_start(&resume_timer, wait, HRTIMER_MODE_REL_PINNED_HARD);
}

/* Does what a hit cannot, because a hit must not sleep. */
static void worker(struct work_struct *work)
{
	guard(mutex)(&ksym_lock);
	ksym_disarm_ended();
	resume_paused();
}

static DECLARE_WORK(ksym_work, worker);

static void queue_worker(struct irq_work *kick)
{
	queue_work(system_unbound_wq, &ksym_work);
}

static enum hrtimer_restart resume_is_due(struct hrtimer *timer)
{
	queue_work(system_unbound_wq, &ksym_work);
	return HRTIMER_NORESTART;
}

/* End a watch that could not be armed, when there is no caller to return an errno to. */
static void end_unarmed(struct ksym_watch *watch)
{
	ksym_end_watch(watch, KSYM_END_REGISTER, NULL);
	warn_of_end(watch, KSYM_END_REGISTER);
}

/* Disarm the watches of @group, which has lost its last consumer. */
void ksym_stop_watches(struct ksym_group *group)
{
	group->in_use = false;
	for (unsigned int i = 0; i < group->set.nr; i++)
		disarm(group->set.watch[i]);
}

/**
 * ksym_start_watches - arm every watch afresh, for the first consumer
 * @group: the watches
 * @tr: the instance whose error_log gets the reason of a failure
 * @must_succeed: end a watch that cannot be armed, and go on
 *
 * Return: KFI_OK, or why none is armed.
 */
enum kfi_error ksym_start_watches(struct ksym_group *group, struct trace_array *tr,
				  bool must_succeed)
{
	enum kfi_error denied = group->set.nr ? ksym_check_permission() : KFI_OK;

	for (unsigned int i = 0; i < group->set.nr; i++) {
		struct ksym_watch *watch = group->set.watch[i];
		enum kfi_error err = denied;

		if (!err) {
			ksym_watch_restart(watch);
			err = arm(watch);
		}
		if (!err)
			continue;

		kfi_error_log(tr, "ksym_tracer", watch->pieces[0].name, 0, err);
		if (!must_succeed) {
			ksym_stop_watches(group);
			return err;
		}
		end_unarmed(watch);
	}
	group->in_use = true;
	return KFI_OK;
}

/* A watch keeps its counts when its mode or options change, unless "count" is involved. */
static void exchange_counts(struct ksym_watch *old, struct ksym_watch *new)
{
	if (old && old->len == new->len && !old->request.options.count &&
	    !new->request.options.count) {
		swap(old->counts, new->counts);
		swap(old->unseen, new->unseen);
		ksym_guard_exchange(&old->guard, &new->guard);
	}
}

/* Take out the first @nr watches of @next, where they are new, and put the old ones back. */
static void roll_back(struct ksym_group *group, const struct ksym_set *next, unsigned int nr)
{
	for (unsigned int i = 0; i < nr; i++) {
		struct ksym_watch *watch = next->watch[i];

		if (!ksym_set_contains(&group->set, watch)) {
			disarm(watch);
			exchange_counts(counterpart(&group->set, watch), watch);
		}
	}

	for (unsigned int i = 0; i < group->set.nr && group->in_use; i++) {
		struct ksym_watch *watch = group->set.watch[i];

		if (!watch->armed && !ksym_watch_end(watch) && arm(watch))
			end_unarmed(watch);
	}
}

/**
 * ksym_replace_watches - put a set into effect whole, or change nothing
 * @group: the group whose watches it replaces
 * @next: some of the present watches, and new ones. On success it has been
 *	copied, and the watches that it leaves out have been freed.
 * @culprit: on failure, set to the new watch that could not be armed
 *
 * Return: KFI_OK, or the reason.
 */
enum kfi_error ksym_replace_watches(struct ksym_group *group, const struct ksym_set *next,
				    struct ksym_watch **culprit)
{
	/* The watches that go may hold the registers that the new ones need. */
	for (unsigned int i = 0; i < group->set.nr; i++) {
		if (!ksym_set_contains(next, group->set.watch[i]))
			disarm(group->set.watch[i]);
	}

	for (unsigned int i = 0; i < next->nr; i++) {
		struct ksym_watch *watch = next->watch[i];
		enum kfi_error err;

		if (ksym_set_contains(&group->set, watch))
			continue;

		watch->group = group;
		exchange_counts(counterpart(&group->set, watch), watch);
		err = group->in_use ? arm(watch) : ksym_watch_try(watch);
		if (err) {
			roll_back(group, next, i + 1);
			*culprit = watch;
			return err;
		}
	}

	assign_set(group, next);
	return KFI_OK;
}

#ifdef CONFIG_MODULES
static bool needs_module(const struct ksym_watch *watch, const struct module *mod)
{
	return ksym_range_in_module(&watch->range, mod) ||
	       within_module(watch->request.options.until.address, mod);
}

static void forget_module(struct ksym_group *group, const struct module *mod)
{
	struct ksym_set next = group->set;

	for (unsigned int i = next.nr; i--;) {
		struct ksym_watch *watch = next.watch[i];

		if (!needs_module(watch, mod))
			continue;

		disarm(watch);
		ksym_log_note(watch, KSYM_END_MODULE, NULL);
		warn_of_end(watch, KSYM_END_MODULE);
		ksym_set_remove(&next, i);
	}
	assign_set(group, &next);
}

/*
 * When a module is going, its exit function has run and its memory is still there.
 * A module that is coming has not run yet, so old hits in its range are of freed code.
 */
static int module_changed(struct notifier_block *block, unsigned long state, void *mod)
{
	struct ksym_group *group;

	if (state == MODULE_STATE_LIVE)
		return NOTIFY_DONE;

	guard(mutex)(&ksym_lock);

	list_for_each_entry(group, &groups, node) {
		if (state == MODULE_STATE_GOING)
			forget_module(group, mod);
		for (unsigned int i = 0; i < group->set.nr; i++)
			ksym_counts_retire(group->set.watch[i]->counts, mod);
	}
	return NOTIFY_DONE;
}
#else
#define module_changed NULL
#endif

static struct notifier_block module_notifier = {
	.notifier_call = module_changed,
};

int __init ksym_watches_init(void)
{
	list_add(&ksym_watches.node, &groups);
	/* On PREEMPT_RT, any other irq_work waits for a thread on the CPU that has the hits. */
	ksym_kick = IRQ_WORK_INIT_HARD(queue_worker);
	hrtimer_init(&resume_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	resume_timer.function = resume_is_due;
	ksym_guard_init();
	ksym_move_init();
	return ksym_registers_init() ?: register_module_notifier(&module_notifier);
}
