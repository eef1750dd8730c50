// SPDX-License-Identifier: GPL-2.0
/* The slice of one wait, with its waker or its holder, and the arrow of a wake-up */
#include <inttypes.h>
#include <stdio.h>

#include "cmd/export/chrome.h"

static const char * const state_names[] = {
	[WAIT_SLEEP] = "Sleeping",
	[WAIT_LATE] = "Sleeping (timer is late)",
	[WAIT_QUEUED] = "Runnable",
	[WAIT_PREEMPTED] = "Runnable (preempted)",
	[WAIT_SPIN] = "Running (spinning)",
};

/* With any other agent, the task of a wait is only the one that was interrupted. */
static bool is_by_task(const struct wait *wait)
{
	return wait->task && (wait->agent == AGENT_TASK || wait->agent == AGENT_IRQS_OFF);
}

static void put_backtrace(const struct backtrace *where)
{
	fputs(",\"where\":[", stdout);
	for (size_t i = 0; i < where->count; i++) {
		if (i)
			putchar(',');
		chrome_put_string(where->funcs[i]->name);
	}
	putchar(']');
}

static void put_agent(const struct wait *wait)
{
	const bool is_sleep = wait->kind == WAIT_SLEEP;

	printf("\"%s\":\"%s\"", is_sleep ? "woken_by" : "held_by", agent_names[wait->agent]);
	if (is_by_task(wait)) {
		char *label __free(free) = chrome_label(wait->task, wait->end);

		chrome_put_text(is_sleep ? "waker" : "holder", label);
	}
	if (wait->held)
		printf(",\"held_ns\":%" PRIu64, wait->held);
	if (wait->func)
		chrome_put_text("func", wait->func->name);
	if (wait->device)
		chrome_put_text("device", wait->device);
	if (wait->where)
		put_backtrace(wait->where);
}

void chrome_put_wait(struct chrome *chrome, const struct task *task, const struct wait *wait,
		     bool is_unfinished)
{
	if (!chrome_selects(chrome, task, (struct turn){ wait->start, wait->end, wait->cpu }))
		return;

	chrome_begin_slice(chrome, state_names[wait->kind], "state",
			   track_of_task(chrome, task, TRACK_STATE), wait->start, wait->end);
	if (is_unfinished)
		fputs("\"unfinished\":true", stdout);
	else
		put_agent(wait);
	if (wait->kind == WAIT_SLEEP && wait->state && wait->state != '?')
		chrome_put_text("state", (const char []){ wait->state, '\0' });
	fputs("}}", stdout);
}

/*
 * Perfetto binds an end of a flow to the slice that began last on its track, even
 * if that slice is over. So each end gets a slice of its own, with no length, which
 * nests anywhere. Among the events of one time, those with no length are sorted
 * last, and stay in the order of the file.
 */
static void put_arrow_end(struct chrome *chrome, char phase, const char *name, struct track track,
			  uint64_t time)
{
	chrome_begin_slice(chrome, name, "wakeup", track, time, time);
	fputs("}}", stdout);

	/* The name, the category and the id together identify the flow. */
	chrome_begin(chrome, phase, "wakeup", track);
	chrome_put_time("ts", time);
	printf(",\"cat\":\"wakeup\",\"id\":%" PRIu64 "%s}", chrome->arrows,
	       phase == 'f' ? ",\"bp\":\"e\"" : "");
}

static char *name_of_waker(const struct wait *sleep)
{
	if (is_by_task(sleep))
		return chrome_label(sleep->task, sleep->woken);
	return format("%s", sleep->device ?: sleep->func ? sleep->func->name :
							   agent_names[sleep->agent]);
}

static struct track track_of_waker(struct chrome *chrome, const char *instance,
				   const struct wait *sleep)
{
	if (is_by_task(sleep))
		return track_of_task(chrome, sleep->task, TRACK_STATE);
	return track_of_cpu(chrome, instance, sleep->agent_cpu,
			    sleep->agent == AGENT_SOFTIRQ ? TRACK_SOFTIRQS : TRACK_IRQS);
}

/* Write an arrow from the wake-up that ended @sleep to the time @back, when @task got a CPU. */
void chrome_put_arrow(struct chrome *chrome, const struct task *task, const struct wait *sleep,
		      uint64_t back)
{
	char *waker __free(free) = NULL, *sleeper __free(free) = NULL;
	char *from __free(free) = NULL, *to __free(free) = NULL;
	const struct turn span = { sleep->start ?: sleep->woken, sleep->woken, sleep->cpu };

	if (!sleep->agent || !chrome_selects(chrome, task, span))
		return;

	waker = name_of_waker(sleep);
	sleeper = chrome_label(task, sleep->woken);
	from = format("wakes %s", sleeper);
	to = format("woken by %s", waker);
	chrome->arrows++;
	put_arrow_end(chrome, 's', from, track_of_waker(chrome, task->instance, sleep),
		      sleep->woken);
	put_arrow_end(chrome, 'f', to, track_of_task(chrome, task, TRACK_STATE),
		      max_u64(back, sleep->woken));
}
