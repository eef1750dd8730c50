// SPDX-License-Identifier: GPL-2.0
/*
 * How much of a call's self time its task was off the CPU.
 *
 * If the trace has the context switches, they say. A stretch belongs to the
 * innermost call around it, which is the first such call to return. Without
 * them, only the self time of the scheduler's functions is known to be a wait.
 */
#include "analysis/absence.h"

#define ABSENCES_MAX	1024

/* The low bits of sched_switch's prev_state; the next one only marks a preemption. */
#define STATE_MASK	0xff

/* @event is a switch away from the task. */
void absence_begin(struct absences *absences, const struct event *event)
{
	const char *letter = event_text(event, "prev_state");

	absences->is_out = true;
	absences->since = event->stamp.time;
	absences->is_preempted = *letter ? *letter == 'R' :
				 !(event_number(event, "prev_state") & STATE_MASK);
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

void absence_end(struct absences *absences, uint64_t time)
{
	uint64_t length = excess(time, absences->since);

	if (!absences->is_out)
		return;
	absences->is_out = false;

	if (absences->count == ABSENCES_MAX)
		merge_pairs(absences);
	absences->list = grow_array(absences->list, absences->count, sizeof(*absences->list));
	absences->list[absences->count++] = (struct absence){
		.middle = absences->since + length / 2,
		.slept = absences->is_preempted ? 0 : length,
		.preempted = absences->is_preempted ? length : 0,
	};
}

/* Set the node's @slept and @preempted. */
void absence_claim(struct absences *absences, const struct call *call, struct node *node)
{
	uint64_t start = excess(call->stamp.time, call->duration), slept = 0, preempted = 0;
	enum role role = call->func->role;

	/* The task is still out, or the record of its return to a CPU is lost. */
	if (absences->is_out && (call->flags & CALL_UNFINISHED))
		absence_end(absences, call->stamp.time);
	else if (call->stamp.time > absences->since + NSEC_PER_MSEC)
		absences->is_out = false;

	while (absences->count && absences->list[absences->count - 1].middle >= start) {
		absences->count--;
		slept += absences->list[absences->count].slept;
		preempted += absences->list[absences->count].preempted;
	}
	if (!call->depth)
		absences->count = 0;

	if (role == ROLE_IDLE || (role == ROLE_SLEEP && !slept && !preempted))
		slept = node->self;
	else if (role == ROLE_PREEMPT && !slept && !preempted)
		preempted = node->self;
	node->slept = min_u64(slept, node->self);
	node->preempted = min_u64(preempted, node->self - node->slept);
}
