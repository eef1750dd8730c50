// SPDX-License-Identifier: GPL-2.0
/*
 * Looks at the armed watches every few milliseconds, for what no exception tells: a
 * value that has changed unseen, a change of a pointer after the first, and a probe that
 * has stopped firing. The timer only reads. It wakes a worker if a value looks changed.
 */
#include <linux/rculist.h>
#include <linux/timer.h>

#include "../objects/objects.h"
#include "watches.h"

#define POLL_MS	4

/* Log what has changed unseen by now. */
void ksym_poll_now(void)
{
	struct ksym_watch *watch;

	lockdep_assert_held(&ksym_lock);

	list_for_each_entry(watch, &ksym_armed_watches, node)
		ksym_find_unseen(watch);
}

static void poll_worker(struct work_struct *work)
{
	guard(mutex)(&ksym_lock);
	ksym_poll_now();
}

static DECLARE_WORK(poll_work, poll_worker);

/* Returns true if a value may have changed. */
static bool look_at_all(void)
{
	struct ksym_watch *watch;
	bool suspect = false;

	guard(irqsave)();

	list_for_each_entry_lockless(watch, &ksym_armed_watches, node) {
		if (ksym_objects_are_cut_off(watch))
			ksym_end_watch(watch, KSYM_END_PROBE, NULL);
		if (ksym_request_has_pointer(&watch->request) && !ksym_watch_end(watch))
			ksym_object_follow(watch, NULL);
		suspect |= ksym_may_have_changed(watch);
	}
	return suspect;
}

static void poll_watches(struct timer_list *timer)
{
	if (look_at_all())
		queue_work(system_unbound_wq, &poll_work);
	if (!list_empty(&ksym_armed_watches))
		mod_timer(timer, jiffies + msecs_to_jiffies(POLL_MS));
}

static DEFINE_TIMER(ksym_poll_timer, poll_watches);

/* A watch has been armed. The timer stops by itself when none is left. */
void ksym_poll_start(void)
{
	mod_timer(&ksym_poll_timer, jiffies + msecs_to_jiffies(POLL_MS));
}
