// SPDX-License-Identifier: GPL-2.0
/* The set timer_events: timers that are started, and the callbacks of those that expire */
#include <linux/hrtimer.h>
#include <linux/jiffies.h>
#include <linux/sched/signal.h>
#include <trace/events/timer.h>

#include "callback.h"

static void timer_set(void *point, struct timer_list *timer, unsigned long bucket_expiry)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		kptrace_log_timer(&hit, timer, timer->function,
				  (s64)(long)(timer->expires - jiffies) * TICK_NSEC, 0);
}

static void timer_begins(void *point, struct timer_list *timer, unsigned long clock)
{
	kptrace_callback_begins(point, timer->function, timer);
}

static void timer_ends(void *point, struct timer_list *timer)
{
	kptrace_callback_ends(point, timer);
}

static void hrtimer_set(void *point, struct hrtimer *timer, enum hrtimer_mode mode, bool was_armed)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		kptrace_log_timer(&hit, timer, timer->function,
				  hrtimer_get_softexpires(timer) - hrtimer_cb_get_time(timer), 0);
}

static void hrtimer_begins(void *point, struct hrtimer *timer, ktime_t *now)
{
	kptrace_callback_begins(point, timer->function, timer);
}

static void hrtimer_ends(void *point, struct hrtimer *timer)
{
	kptrace_callback_ends(point, timer);
}

/* An interval timer has no address to identify it, so log its kind, such as ITIMER_REAL. */
static void itimer_set(void *point, int which, const struct itimerspec64 *const value,
		       unsigned long long expires)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		kptrace_log_timer(&hit, (void *)(long)which, NULL,
				  timespec64_to_ns(&value->it_value),
				  timespec64_to_ns(&value->it_interval));
}

static const struct kptrace_def defs[] = {
	{ "timer_start", KPTRACE_TIMERS, KPTRACE_HOOKS(KPTRACE_HOOK(timer_start, timer_set)) },
	{ "timer_expire", KPTRACE_TIMERS,
	  KPTRACE_HOOKS(KPTRACE_HOOK(timer_expire_entry, timer_begins),
			KPTRACE_HOOK(timer_expire_exit, timer_ends)), true },
	{ "hrtimer_start", KPTRACE_TIMERS,
	  KPTRACE_HOOKS(KPTRACE_HOOK(hrtimer_start, hrtimer_set)) },
	{ "hrtimer_expire", KPTRACE_TIMERS,
	  KPTRACE_HOOKS(KPTRACE_HOOK(hrtimer_expire_entry, hrtimer_begins),
			KPTRACE_HOOK(hrtimer_expire_exit, hrtimer_ends)), true },
	{ "do_setitimer", KPTRACE_TIMERS, KPTRACE_HOOKS(KPTRACE_HOOK(itimer_state, itimer_set)) },
	{ "it_real_fn", KPTRACE_TIMERS,
	  .symbols = { IS_ENABLED(CONFIG_POSIX_TIMERS) ? "it_real_fn" : NULL }, .nr_args = 1 },
};

const struct kptrace_table kptrace_timer_table = { defs, ARRAY_SIZE(defs) };
