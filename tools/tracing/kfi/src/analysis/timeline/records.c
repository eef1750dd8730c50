// SPDX-License-Identifier: GPL-2.0
/*
 * The waits that the kfi tracer has logged. A kfi_wait record is a sleep and the
 * wait for a CPU after it. The kfi_delay records that follow it, or stand alone, say
 * who held a CPU or a lock.
 */
#include <string.h>

#include "analysis/timeline/internal.h"

const char * const agent_names[] = {
	[AGENT_UNKNOWN] = "unknown", [AGENT_TASK] = "task", [AGENT_IRQS_OFF] = "irqs_off",
	[AGENT_TIMER] = "timer", [AGENT_DEVICE] = "device", [AGENT_SOFTIRQ] = "softirq",
	[AGENT_HARDIRQ] = "hardirq",
};

static const char * const reason_names[] = {
	[WAIT_LATE] = "timer", [WAIT_QUEUED] = "woken", [WAIT_PREEMPTED] = "preempted",
	[WAIT_SPIN] = "spin",
};

/* Returns the index of @name, or 0 if it is not in the table. */
static uint8_t index_of(const char * const *table, size_t count, const char *name)
{
	while (--count && strcmp(table[count], name) != 0)
		;
	return count;
}

/* Read what both records have. The last three parameters are names of fields. */
static struct wait read_agent(struct names *names, const struct event *event, const char *by,
			      const char *pid, const char *cpu)
{
	const char *func = event_text(event, "func");
	struct wait wait = {
		.start = event_number(event, "start"),
		.cpu = event->origin.cpu,
		.agent_cpu = event_number(event, cpu),
		.agent = index_of(agent_names, ARRAY_SIZE(agent_names), event_text(event, by)),
	};

	if (wait.agent)
		wait.task = event_task_on(names, event, pid, wait.agent_cpu);
	if (*func && strcmp(func, "0x0") != 0)
		wait.func = names_func(names, func, 0);
	return wait;
}

static struct waker_past read_past(const struct event *event)
{
	struct waker_past past = {
		.awake = event_number(event, "waker_awake"),
		.runnable = event_number(event, "waker_runnable"),
		.slept = event_number(event, "waker_slept"),
		.seen = event_number(event, "waker_seen"),
		.queued = event_number(event, "waker_queued"),
		.napped = event_number(event, "waker_napped"),
	};

	/* Older traces only tell of the whole time awake. */
	if (!past.seen) {
		past.seen = past.awake;
		past.queued = past.runnable;
	}
	return past;
}

static void take_wait(struct timeline *timeline, struct names *names, const struct event *event)
{
	struct wait sleep = read_agent(names, event, "woken_by", "waker_pid", "waker_cpu");

	sleep.kind = WAIT_SLEEP;
	sleep.end = sleep.start + event_number(event, "sleeping");
	sleep.woken = sleep.end;
	sleep.state = *event_text(event, "state");
	sleep.past = read_past(event);
	if (sleep.agent == AGENT_DEVICE)
		sleep.device = names_text(names, event_text(event, "device"));
	backtrace_take(timeline, names, event_text(event, "where"), &sleep);
	timeline_add(timeline, event->origin.task, sleep);

	timeline_add(timeline, event->origin.task, (struct wait){
		.start = sleep.end,
		.end = sleep.end + event_number(event, "runnable"),
		.cpu = sleep.cpu,
		.kind = WAIT_QUEUED,
	});
}

static void take_delay(struct timeline *timeline, struct names *names, const struct event *event)
{
	struct wait delay = read_agent(names, event, "held_by", "holder_pid", "holder_cpu");

	delay.kind = index_of(reason_names, ARRAY_SIZE(reason_names), event_text(event, "reason"));
	if (!delay.kind)
		return;
	delay.end = delay.start + event_number(event, "duration");
	delay.held = event_number(event, "held");
	timeline_add(timeline, event->origin.task, delay);
}

/* is_wait_record() must be true of @event. */
void timeline_take_record(struct timeline *timeline, struct names *names, const struct event *event)
{
	if (!strcmp(event->kind, "kfi_wait"))
		take_wait(timeline, names, event);
	else
		take_delay(timeline, names, event);
}

void timeline_take_start(struct timeline *timeline, const struct event *start)
{
	timeline->has_short_waits = event_number(start, "has_parts") &&
				    event_number(start, "hooks_schedule") &&
				    event_number(start, "mintime") <= WAIT_MIN;
}
