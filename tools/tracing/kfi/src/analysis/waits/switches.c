// SPDX-License-Identifier: GPL-2.0
/* Context switches and wake-ups, whether the scheduler's events or kptrace logged them */
#include <string.h>

#include "analysis/waits/waits.h"

/* The low bits of sched_switch's prev_state are the state. A higher bit only marks a preemption. */
#define STATE_MASK	0xff

/* The last switch of a CPU */
struct last_switch {
	uint64_t	prev_pid;
	uint64_t	next_pid;
	bool		is_kptrace;
};

/* Is @event a switch, and one that names both tasks? */
bool switch_is_whole(const struct event *event)
{
	return is_switch(event) && event_field(event, "prev_pid") && event_field(event, "next_pid");
}

bool switch_leaves_runnable(const struct event *event)
{
	const char *letter = event_text(event, "prev_state");

	return *letter ? *letter == 'R' : !(event_number(event, "prev_state") & STATE_MASK);
}

/* Returns the state in which the task left its CPU, as ps shows it. */
char switch_state_letter(const struct event *event)
{
	const char *letter = event_text(event, "prev_state");

	if (*letter)
		return *letter;
	return "RSDTtXZPI"[__builtin_ffs((int)(event_number(event, "prev_state") & STATE_MASK))];
}

/**
 * switch_is_repeated - is this the second record of one switch?
 * @last_switches: starts empty; free it with map_free() and free()
 * @event: the next switch for which switch_is_whole() is true
 *
 * With both sched_switch and kptrace's point on, each switch is logged by both.
 */
bool switch_is_repeated(struct map *last_switches, const struct event *event)
{
	struct last_switch *last = map_get_or_make(last_switches,
						   (uintptr_t)event->origin.task->instance,
						   event->origin.cpu, sizeof(*last));
	const struct last_switch next = {
		event_number(event, "prev_pid"), event_number(event, "next_pid"),
		!strcmp(event->kind, "kptrace_switch")
	};
	bool is_repeated = next.prev_pid == last->prev_pid && next.next_pid == last->next_pid &&
			   next.is_kptrace != last->is_kptrace;

	*last = is_repeated ? (struct last_switch){} : next;
	return is_repeated;
}

/* Does the waker itself log this record of a wake-up? sched_wakeup may come from an IPI. */
bool wakeup_is_by_waker(const struct event *event)
{
	return !strcmp(event->kind, "sched_waking") ||
	       (!strcmp(event->kind, "kptrace_task") &&
		!strcmp(event_text(event, "name"), "try_to_wake_up"));
}

/* Is @event a wake-up? Its field "pid" is then the task that is woken. */
bool is_wakeup(const struct event *event)
{
	return (wakeup_is_by_waker(event) || !strcmp(event->kind, "sched_wakeup")) &&
	       event_number(event, "pid");
}
