// SPDX-License-Identifier: GPL-2.0
/*
 * How much of a call's self time its task was off the CPU.
 *
 * The context switches give the spans off the CPU. A span belongs to the innermost
 * call around it, which is the first such call to return.
 */
#include "analysis/waits/waits.h"

#define SPANS_MAX	1024

/* A task's last records on a CPU may follow the record of its switch by up to this time. */
#define SWITCH_MAX	NSEC_PER_MSEC

/* The task that was last seen on a CPU, and when */
struct holder {
	struct off_cpu	*task;
	uint64_t	time;
};

static struct holder *holder_of(struct map *holders, const struct origin *origin)
{
	return map_get_or_make(holders, (uintptr_t)origin->task->instance, origin->cpu,
			       sizeof(struct holder));
}

/*
 * Note that a task wrote a record on a CPU that has lost no records since
 * @unbroken_since. If another task was last seen on that CPU, the trace lacks a
 * switch. That happens when the events have a narrower pid filter than the calls.
 */
void off_cpu_see(struct map *holders, struct off_cpu *off_cpu, const struct origin *origin,
		 uint64_t unbroken_since)
{
	struct holder *holder = holder_of(holders, origin);

	if (off_cpu->is_out && origin->time <= off_cpu->since + SWITCH_MAX)
		return;

	if (unbroken_since > off_cpu->since)
		off_cpu->known_from = max_u64(off_cpu->known_from, unbroken_since);
	if (holder->task && holder->task != off_cpu && holder->time >= unbroken_since) {
		holder->task->unsure_until = origin->time;
		off_cpu->known_from = origin->time;
	}
	*holder = (struct holder){ off_cpu, origin->time };
}

/* @event is a switch away from the task. */
static void switch_out(struct off_cpu *off_cpu, const struct event *event)
{
	if (off_cpu->is_out)
		off_cpu->known_from = event->origin.time;
	off_cpu->is_out = true;
	off_cpu->since = event->origin.time;
	off_cpu->is_preempted = switch_leaves_runnable(event);
	/* Another CPU can wake a task that is just about to leave. An older wake-up is spent. */
	if (off_cpu->woken + SWITCH_MAX < off_cpu->since)
		off_cpu->woken = 0;
}

/* @event wakes the task. Returns false if it is the second record of one wake-up. */
bool off_cpu_wake(struct off_cpu *off_cpu, const struct event *event)
{
	if (off_cpu->woken && !wakeup_is_by_waker(event) &&
	    (off_cpu->woken >= off_cpu->since ||
	     event->origin.time <= off_cpu->woken + SWITCH_MAX))
		return false;
	off_cpu->woken = event->origin.time;
	return true;
}

/* Halve the list. So many unclaimed spans very likely belong to one call, or to none. */
static void merge_pairs(struct off_cpu *off_cpu)
{
	off_cpu->count /= 2;
	for (size_t i = 0; i < off_cpu->count; i++) {
		const struct off_cpu_span *pair = &off_cpu->list[2 * i];

		off_cpu->list[i] = (struct off_cpu_span){
			pair[1].middle, pair[0].slept + pair[1].slept,
			pair[0].queued + pair[1].queued, pair[0].preempted + pair[1].preempted
		};
	}
}

static void add_span(struct off_cpu *off_cpu, const struct absence *absence)
{
	const uint64_t runnable = absence->back - absence->runnable;

	if (off_cpu->count == SPANS_MAX)
		merge_pairs(off_cpu);
	off_cpu->list = grow_array(off_cpu->list, off_cpu->count, sizeof(*off_cpu->list));
	off_cpu->list[off_cpu->count++] = (struct off_cpu_span){
		.middle = absence->left + (absence->back - absence->left) / 2,
		.slept = absence->runnable - absence->left,
		.queued = absence->is_preempted ? 0 : runnable,
		.preempted = absence->is_preempted ? runnable : 0,
	};
}

static struct absence absence_until(const struct off_cpu *off_cpu, uint64_t time)
{
	struct absence absence = {
		.left = off_cpu->since,
		.runnable = off_cpu->since,
		.back = max_u64(time, off_cpu->since),
		.is_preempted = off_cpu->is_preempted,
		.is_woken = off_cpu->woken && !off_cpu->is_preempted,
	};

	if (absence.is_woken)
		absence.runnable = min_u64(max_u64(off_cpu->woken, absence.left), absence.back);
	else if (!absence.is_preempted)
		absence.runnable = absence.back;
	return absence;
}

static struct absence switch_in(struct off_cpu *off_cpu, uint64_t time)
{
	struct absence absence = {};

	if (off_cpu->is_out) {
		absence = absence_until(off_cpu, time);
		add_span(off_cpu, &absence);
	} else {
		off_cpu->known_from = time;
	}
	off_cpu->is_out = false;
	off_cpu->since = time;
	off_cpu->woken = 0;
	return absence;
}

/* Returns the absence of @next, which has ended. */
struct absence off_cpu_switch(struct map *holders, struct off_cpu *prev, struct off_cpu *next,
			      const struct event *event)
{
	switch_out(prev, event);
	*holder_of(holders, &event->origin) = (struct holder){ next, event->origin.time };
	return switch_in(next, event->origin.time);
}

/* Assign the spans inside @call to it: set the node's own waits, and @may_lack_switches. */
void off_cpu_claim(struct off_cpu *off_cpu, const struct call *call, struct node *node)
{
	uint64_t start = excess(call->origin.time, call->duration);
	uint64_t slept = 0, queued = 0, preempted = 0;

	/* Either the task is still off its CPU, or the record of its return to one is lost. */
	if (off_cpu->is_out && (call->flags & CALL_UNFINISHED)) {
		switch_in(off_cpu, call->origin.time);
	} else if (off_cpu->is_out && call->origin.time > off_cpu->since + SWITCH_MAX) {
		off_cpu->is_out = false;
		off_cpu->known_from = call->origin.time;
	}

	while (off_cpu->count && off_cpu->list[off_cpu->count - 1].middle >= start) {
		off_cpu->count--;
		slept += off_cpu->list[off_cpu->count].slept;
		queued += off_cpu->list[off_cpu->count].queued;
		preempted += off_cpu->list[off_cpu->count].preempted;
	}
	node->slept = min_u64(slept, node->self);
	node->queued = min_u64(queued, node->self - node->slept);
	node->preempted = min_u64(preempted, node->self - node->slept - node->queued);
	node->may_lack_switches = start < off_cpu->known_from || off_cpu->has_untimed ||
				  call->origin.task->pid == PID_UNKNOWN;
	if (!call->depth) {
		off_cpu->count = 0;
		off_cpu->has_untimed = false;
	}
}
