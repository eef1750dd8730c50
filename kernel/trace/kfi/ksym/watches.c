// SPDX-License-Identifier: GPL-2.0
/* The life of the watches: armed for the first user, replaced, ended, removed with a module */
#define pr_fmt(fmt) "ksym_tracer: " fmt

#include <linux/irq_work.h>
#include <linux/security.h>

#include "hit.h"
#include "log.h"
#include "users.h"
#include "watches.h"

DEFINE_MUTEX(ksym_lock);	/* see watches.h */
struct ksym_set ksym_watches;

/* A watch shows the content of any kernel memory. */
enum kfi_error ksym_check_permission(void)
{
	if (!capable(CAP_SYS_ADMIN))
		return KFI_ERR_CAPABILITY;
	return security_locked_down(LOCKDOWN_PERF) ? KFI_ERR_LOCKDOWN : KFI_OK;
}

/* The index of the watch that starts where @range does, or @set->nr */
unsigned int ksym_set_find(const struct ksym_set *set, const struct ksym_range *range)
{
	unsigned int i = 0;

	while (i < set->nr && (set->watch[i]->range.start != range->start ||
			       set->watch[i]->range.percpu != range->percpu))
		i++;
	return i;
}

void ksym_set_remove(struct ksym_set *set, unsigned int index)
{
	set->nr--;
	memmove(set->watch + index, set->watch + index + 1,
		(set->nr - index) * sizeof(*set->watch));
}

/* The watch of @set at the place of @watch, or NULL */
static struct ksym_watch *counterpart(const struct ksym_set *set, const struct ksym_watch *watch)
{
	unsigned int index = ksym_set_find(set, &watch->range);

	return index < set->nr ? set->watch[index] : NULL;
}

bool ksym_set_contains(const struct ksym_set *set, const struct ksym_watch *watch)
{
	return counterpart(set, watch) == watch;
}

static void tell_of_end(const struct ksym_watch *watch, enum ksym_end end)
{
	if (end && end != KSYM_END_LIMIT)
		pr_warn("%s %s\n", watch->pieces[0].name, ksym_end_text(end));
}

static enum kfi_error arm(struct ksym_watch *watch)
{
	ksym_measure_cost();
	return ksym_watch_arm(watch);
}

static void disarm(struct ksym_watch *watch)
{
	if (!ksym_watch_is_armed(watch))
		return;

	ksym_watch_disarm(watch);
	tell_of_end(watch, ksym_watch_end(watch));
}

/* Give back the registers of the watches that have ended. */
void ksym_settle(void)
{
	lockdep_assert_held(&ksym_lock);

	for (unsigned int i = 0; i < ksym_watches.nr; i++) {
		if (ksym_watch_end(ksym_watches.watch[i]))
			disarm(ksym_watches.watch[i]);
	}
}

static void worker(struct work_struct *work)
{
	guard(mutex)(&ksym_lock);
	ksym_settle();
}

static DECLARE_WORK(ksym_work, worker);

static void pass_on(struct irq_work *kick)
{
	queue_work(system_unbound_wq, &ksym_work);
}

static DEFINE_IRQ_WORK(ksym_kick, pass_on);

/* Any context */
void ksym_kick_worker(void)
{
	irq_work_queue(&ksym_kick);
}

/* For a watch that could not be armed, and that nobody can be told of by an errno */
static void give_up(struct ksym_watch *watch)
{
	ksym_end_watch(watch, KSYM_END_REGISTER, NULL);
	tell_of_end(watch, KSYM_END_REGISTER);
}

void ksym_stop_watches(void)
{
	for (unsigned int i = 0; i < ksym_watches.nr; i++)
		disarm(ksym_watches.watch[i]);
}

/**
 * ksym_start_watches - arm every watch afresh, for the first user
 * @tr: whose error_log gets the reason of a failure
 * @must_succeed: end a watch that cannot be armed, and go on
 *
 * Return: KFI_OK, or why none is armed.
 */
enum kfi_error ksym_start_watches(struct trace_array *tr, bool must_succeed)
{
	enum kfi_error denied = ksym_watches.nr ? ksym_check_permission() : KFI_OK;

	for (unsigned int i = 0; i < ksym_watches.nr; i++) {
		struct ksym_watch *watch = ksym_watches.watch[i];
		enum kfi_error err = denied;

		if (!err) {
			ksym_watch_restart(watch);
			err = arm(watch);
		}
		if (!err)
			continue;

		kfi_error_log(tr, "ksym_tracer", watch->pieces[0].name, 0, err);
		if (!must_succeed) {
			ksym_stop_watches();
			return err;
		}
		give_up(watch);
	}
	return KFI_OK;
}

/* A change of mode or conditions goes on counting. "count" asks a new question. */
static void exchange_counts(struct ksym_watch *old, struct ksym_watch *new)
{
	if (old && old->range.len == new->range.len && !old->request.options.count &&
	    !new->request.options.count)
		swap(old->counts, new->counts);
}

/* Take out the first @nr watches of @next, where they are new, and put the old ones back. */
static void roll_back(const struct ksym_set *next, unsigned int nr)
{
	for (unsigned int i = 0; i < nr; i++) {
		struct ksym_watch *watch = next->watch[i];

		if (!ksym_set_contains(&ksym_watches, watch)) {
			disarm(watch);
			exchange_counts(counterpart(&ksym_watches, watch), watch);
		}
	}

	for (unsigned int i = 0; i < ksym_watches.nr && ksym_has_users(); i++) {
		struct ksym_watch *watch = ksym_watches.watch[i];

		if (!ksym_watch_is_armed(watch) && !ksym_watch_end(watch) && arm(watch))
			give_up(watch);
	}
}

/**
 * ksym_replace_watches - put a set into effect whole, or change nothing
 * @next: some of the present watches, and new ones. On success it has been
 *	copied, and the watches that it leaves out have been freed.
 * @culprit: on failure, set to the new watch that could not be armed
 *
 * Return: KFI_OK, or the reason.
 */
enum kfi_error ksym_replace_watches(const struct ksym_set *next, struct ksym_watch **culprit)
{
	/* Those that go may hold the registers that the new ones need. */
	for (unsigned int i = 0; i < ksym_watches.nr; i++) {
		if (!ksym_set_contains(next, ksym_watches.watch[i]))
			disarm(ksym_watches.watch[i]);
	}

	for (unsigned int i = 0; i < next->nr; i++) {
		struct ksym_watch *watch = next->watch[i];
		enum kfi_error err;

		if (ksym_set_contains(&ksym_watches, watch))
			continue;

		exchange_counts(counterpart(&ksym_watches, watch), watch);
		err = ksym_has_users() ? arm(watch) : ksym_watch_try(watch);
		if (err) {
			roll_back(next, i + 1);
			*culprit = watch;
			return err;
		}
	}

	for (unsigned int i = 0; i < ksym_watches.nr; i++) {
		if (!ksym_set_contains(next, ksym_watches.watch[i]))
			ksym_watch_free(ksym_watches.watch[i]);
	}
	ksym_watches = *next;
	return KFI_OK;
}

#ifdef CONFIG_MODULES
/* The module's exit function has run, and its memory is still there. */
static int module_changed(struct notifier_block *block, unsigned long state, void *mod)
{
	if (state != MODULE_STATE_GOING)
		return NOTIFY_DONE;

	guard(mutex)(&ksym_lock);

	for (unsigned int i = ksym_watches.nr; i--;) {
		struct ksym_watch *watch = ksym_watches.watch[i];

		if (!ksym_range_in_module(&watch->range, mod)) {
			ksym_counts_retire(watch->counts, mod);
			continue;
		}

		disarm(watch);
		ksym_log_note(watch, KSYM_END_MODULE, NULL);
		tell_of_end(watch, KSYM_END_MODULE);
		ksym_set_remove(&ksym_watches, i);
		ksym_watch_free(watch);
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
	ksym_pulse_init();
	return ksym_registers_init() ?: register_module_notifier(&module_notifier);
}
