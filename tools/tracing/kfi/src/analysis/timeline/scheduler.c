// SPDX-License-Identifier: GPL-2.0
/*
 * The waits that context switches and wake-ups show. The task that logs a wake-up is
 * the waker, unless it is in an interrupt. If the trace also has the entries and exits
 * of handlers, they say which timer or device that was.
 */
#include <string.h>

#include "analysis/timeline/internal.h"

/* The holder of a CPU is looked for among this many of its last tasks. */
#define TURNS	64

/**
 * struct cpu_history - what has run on a CPU
 * @turns: a ring of the tasks that were switched in, and when
 * @count: the number of switches so far
 * @handlers: for each enum context, the agent, function and device that are being handled
 */
struct cpu_history {
	struct {
		const struct task	*task;
		uint64_t		since;
	} turns[TURNS];
	uint64_t	count;
	struct wait	handlers[CONTEXT_NMI + 1];
};

/* The events around a handler, and the field that names the handler */
static const struct {
	const char	*entry, *exit, *field;
	enum agent	agent;
} handler_events[] = {
	{ "hrtimer_expire_entry", "hrtimer_expire_exit", "function", AGENT_TIMER },
	{ "timer_expire_entry", "timer_expire_exit", "function", AGENT_TIMER },
	{ "irq_handler_entry", "irq_handler_exit", "name", AGENT_DEVICE },
};

static struct cpu_history *history_of(struct timeline *timeline, const struct task *task, int cpu)
{
	return map_get_or_make(&timeline->cpus, (uintptr_t)task->instance, cpu,
			       sizeof(struct cpu_history));
}

static struct wait *handler_of(struct timeline *timeline, const struct origin *origin)
{
	return &history_of(timeline, origin->task, origin->cpu)->handlers[origin->context];
}

void timeline_take_handler(struct timeline *timeline, struct names *names,
			   const struct event *event)
{
	for (size_t i = 0; i < ARRAY_SIZE(handler_events); i++) {
		const enum agent agent = handler_events[i].agent;
		const char *name;

		if (!strcmp(event->kind, handler_events[i].exit))
			*handler_of(timeline, &event->origin) = (struct wait){};
		if (strcmp(event->kind, handler_events[i].entry) != 0)
			continue;

		name = event_text(event, handler_events[i].field);
		*handler_of(timeline, &event->origin) = (struct wait){
			.agent = agent,
			.func = agent == AGENT_TIMER && *name ? names_func(names, name, 0) : NULL,
			.device = agent == AGENT_DEVICE ? names_text(names, name) : NULL,
		};
	}
}

/* @event has woken @task, and off_cpu_wake() has accepted it. */
void timeline_take_wakeup(struct timeline *timeline, const struct task *task,
			  const struct event *event)
{
	const struct origin *origin = &event->origin;
	const struct wait *handler = handler_of(timeline, origin);
	struct wait *sleep = &waits_of(timeline, task)->sleep;

	*sleep = (struct wait){
		.task = origin->task,
		.func = handler->func,
		.device = handler->device,
		.agent_cpu = origin->cpu,
		.agent = handler->agent,
		.state = sleep->state,
	};
	if (sleep->agent)
		return;

	if (origin->context == CONTEXT_TASK)
		sleep->agent = origin->task->pid ? AGENT_TASK : AGENT_UNKNOWN;
	else if (wakeup_is_by_waker(event))
		sleep->agent = origin->context == CONTEXT_SOFTIRQ ? AGENT_SOFTIRQ : AGENT_HARDIRQ;
	if (!sleep->agent)
		sleep->task = NULL;
}

/* How long @task had the CPU during @wait */
static uint64_t time_on_cpu(const struct cpu_history *history, const struct task *task,
			    const struct wait *wait)
{
	uint64_t until = wait->end, time = 0;

	for (uint64_t i = history->count; i-- && history->count - i <= TURNS;) {
		if (history->turns[i % TURNS].task == task)
			time += wait_overlap(wait, history->turns[i % TURNS].since, until);
		until = history->turns[i % TURNS].since;
		if (until <= wait->start)
			break;
	}
	return time;
}

/* Returns @wait with the task that had @cpu for most of it. */
static struct wait with_holder(const struct cpu_history *history, uint16_t cpu, struct wait wait)
{
	for (uint64_t i = history->count; i-- && history->count - i <= TURNS;) {
		const struct task *task = history->turns[i % TURNS].task;
		const uint64_t time = time_on_cpu(history, task, &wait);

		if (time > wait.held) {
			wait.task = task;
			wait.held = time;
			wait.agent = AGENT_TASK;
			wait.agent_cpu = cpu;
		}
		if (history->turns[i % TURNS].since <= wait.start)
			break;
	}
	return wait;
}

/* If a task has moved to an idle CPU, it was waiting for the one that it had left. */
static struct wait find_holder(struct timeline *timeline, const struct task_waits *waits,
			       struct wait wait)
{
	const struct wait here = with_holder(history_of(timeline, waits->task, wait.cpu), wait.cpu,
					     wait);
	struct wait there;

	if (waits->left_cpu == wait.cpu || (here.task && here.task->pid))
		return here;
	there = with_holder(history_of(timeline, waits->task, waits->left_cpu), waits->left_cpu,
			    wait);
	return there.task && there.task->pid ? there : here;
}

static void add_absence(struct timeline *timeline, const struct task *task, uint16_t cpu,
			const struct absence *absence)
{
	const struct task_waits *waits = waits_of(timeline, task);
	struct wait sleep = absence->is_woken ? waits->sleep :
						(struct wait){ .state = waits->sleep.state };
	const struct wait runnable = {
		.start = absence->runnable,
		.end = absence->back,
		.cpu = cpu,
		.kind = absence->is_preempted ? WAIT_PREEMPTED : WAIT_QUEUED,
		.is_from_switches = true,
	};

	sleep.start = absence->left;
	sleep.end = absence->runnable;
	sleep.woken = absence->runnable;
	sleep.cpu = cpu;
	sleep.is_from_switches = true;
	timeline_add(timeline, task, sleep);
	timeline_add(timeline, task, find_holder(timeline, waits, runnable));
}

/* @absence is that of @next, which this switch ends. */
void timeline_take_switch(struct timeline *timeline, const struct task *prev,
			  const struct task *next, const struct event *event,
			  const struct absence *absence)
{
	const struct origin *origin = &event->origin;
	struct cpu_history *history = history_of(timeline, prev, origin->cpu);
	struct task_waits *leaving = waits_of(timeline, prev);

	/* With a pid filter, the trace may lack the switch that gave @prev the CPU. */
	if (history->count && history->turns[(history->count - 1) % TURNS].task != prev) {
		history->count = 0;
		timeline->lacks_switches = true;
	}

	leaving->left_cpu = origin->cpu;
	leaving->sleep.state = switch_state_letter(event);
	if (next->pid && absence->back > absence->left)
		add_absence(timeline, next, origin->cpu, absence);

	history->turns[history->count % TURNS].task = next;
	history->turns[history->count++ % TURNS].since = origin->time;
	/* A timer's handler in a thread does not go on in the next task. */
	history->handlers[CONTEXT_TASK] = (struct wait){};
}
