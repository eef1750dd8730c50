// SPDX-License-Identifier: GPL-2.0
/*
 * How much of a call's self time its task was off the CPU.
 *
 * The context switches say. A stretch belongs to the innermost call around it,
 * which is the first such call to return.
 */
#include "analysis/waits/off_cpu.h"
#include "analysis/waits/switches.h"

#define ABSENCES_MAX	1024

/* A task's last records on a CPU follow the record of its switch by no more than this. */
#define SWITCH_MAX	NSEC_PER_MSEC

/* The task that was last seen on a CPU, and when */
struct holder {
	struct absences	*task;
	uint64_t	time;
};

static struct holder *holder_of(struct map *holders, const struct stamp *stamp)
{
	return map_get_or_make(holders, (uintptr_t)stamp->task->instance, stamp->cpu,
			       sizeof(struct holder));
}

/*
 * The task has written a record on a CPU that has lost none since @unbroken_since.
 * If another task had that CPU, a switch is not in the trace, as when the events
 * have a narrower pid filter than the calls.
 */
void absence_see(struct map *holders, struct absences *absences, const struct stamp *stamp,
		 uint64_t unbroken_since)
{
	struct holder *holder = holder_of(holders, stamp);

	if (absences->is_out && stamp->time <= absences->since + SWITCH_MAX)
		return;

	if (unbroken_since > absences->since)
		absences->known_from = max_u64(absences->known_from, unbroken_since);
	if (holder->task && holder->task != absences && holder->time >= unbroken_since) {
		holder->task->doubted_until = stamp->time;
		absences->known_from = stamp->time;
	}
	*holder = (struct holder){ absences, stamp->time };
}

/* @event is a switch away from the task. */
static void absence_begin(struct absences *absences, const struct event *event)
{
	if (absences->is_out)
		absences->known_from = event->stamp.time;
	absences->is_out = true;
	absences->since = event->stamp.time;
	absences->is_preempted = switch_leaves_runnable(event);
}

/* No call has claimed so many, so they are very likely of one call, or of none. */
static void merge_pairs(struct absences *absences)
{
	absences->count /= 2;
	for (size_t i = 0; i < absences->count; i++) {
		const struct absence *pair = &absences->list[2 * i];

		absences->list[i] = (struct absence){
			pair[1].middle, pair[0].slept + pair[1].slept,
			pair[0].preempted + pair[1].preempted
		};
	}
}

static void add_absence(struct absences *absences, uint64_t length)
{
	if (absences->count == ABSENCES_MAX)
		merge_pairs(absences);
	absences->list = grow_array(absences->list, absences->count, sizeof(*absences->list));
	absences->list[absences->count++] = (struct absence){
		.middle = absences->since + length / 2,
		.slept = absences->is_preempted ? 0 : length,
		.preempted = absences->is_preempted ? length : 0,
	};
}

static void absence_end(struct absences *absences, uint64_t time)
{
	if (absences->is_out)
		add_absence(absences, excess(time, absences->since));
	else
		absences->known_from = time;
	absences->is_out = false;
	absences->since = time;
}

void absence_switch(struct map *holders, struct absences *prev, struct absences *next,
		    const struct event *event)
{
	absence_begin(prev, event);
	absence_end(next, event->stamp.time);
	*holder_of(holders, &event->stamp) = (struct holder){ next, event->stamp.time };
}

/* Set the node's @slept, @preempted and @may_lack_switches. */
void absence_claim(struct absences *absences, const struct call *call, struct node *node)
{
	uint64_t start = excess(call->stamp.time, call->duration), slept = 0, preempted = 0;

	/* The task is still out, or the record of its return to a CPU is lost. */
	if (absences->is_out && (call->flags & CALL_UNFINISHED)) {
		absence_end(absences, call->stamp.time);
	} else if (absences->is_out && call->stamp.time > absences->since + SWITCH_MAX) {
		absences->is_out = false;
		absences->known_from = call->stamp.time;
	}

	while (absences->count && absences->list[absences->count - 1].middle >= start) {
		absences->count--;
		slept += absences->list[absences->count].slept;
		preempted += absences->list[absences->count].preempted;
	}
	node->slept = min_u64(slept, node->self);
	node->preempted = min_u64(preempted, node->self - node->slept);
	node->may_lack_switches = start < absences->known_from || absences->has_untimed ||
				  call->stamp.task->pid == PID_UNKNOWN;
	if (!call->depth) {
		absences->count = 0;
		absences->has_untimed = false;
	}
}
