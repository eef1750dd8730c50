// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the waits of a task. The kfi tracer logs the long ones whole. Others are
 * put together from switches and wake-ups. KernelShark reads one CPU after another,
 * so that has to wait until the whole file is read.
 */
#include <stdlib.h>

#include "waits.h"

/* A task's last calls on a CPU may return up to this long after the record of its switch. */
#define SWITCH_MAX	1000000

/* The calls of the task, with a lane for each depth */
struct calls {
	const struct lane	*lanes;
	unsigned int		depths;
};

/* From a switch away from the task to the switch back. Without a wake-up, @runnable is @back. */
struct absence {
	int64_t		left;
	int64_t		runnable;
	int64_t		back;
	const void	*entry;
};

bool waits_add_step(struct waits *waits, struct step step)
{
	if (!make_room(&waits->steps, waits->step_count, sizeof(step)))
		return false;
	waits->steps[waits->step_count++] = step;
	return true;
}

static int by_time(const void *left, const void *right)
{
	const struct step *a = left, *b = right;

	if (a->ts != b->ts)
		return a->ts < b->ts ? -1 : 1;
	return (int)a->kind - (int)b->kind;
}

static bool is_in_a_call(struct calls calls, const struct span *wait)
{
	for (unsigned int depth = 0; depth < calls.depths; depth++) {
		if (lane_overlaps(&calls.lanes[depth], wait->start, wait->end))
			return true;
	}
	return false;
}

/* If a call returned during @absence, the task ran, and the trace lacks some of its switches. */
static bool is_disproved(struct calls calls, const struct absence *absence)
{
	for (unsigned int depth = 0; depth < calls.depths; depth++) {
		const struct lane *lane = &calls.lanes[depth];
		size_t first = lane_find(lane, 0, absence->left + SWITCH_MAX);

		if (first < lane->count && lane->spans[first].end < absence->back &&
		    !lane->spans[first].unfinished)
			return true;
	}
	return false;
}

static bool add_part(struct lane *lane, struct span part, bool counts_ns)
{
	part.unfinished = part.end == TIME_MAX;
	if (counts_ns && !part.unfinished)
		part.duration = part.end - part.start;
	return part.end <= part.start || lane_add(lane, &part);
}

/* The tracer's record of the same absence counts instead. Its times differ a little. */
static bool add_absence(struct lane *found, const struct lane *logged, struct calls calls,
			const struct absence *absence, bool counts_ns)
{
	const int64_t middle = absence->left + (absence->back - absence->left) / 2;
	const struct span asleep = {
		absence->left, absence->runnable, .entry = absence->entry, .wait = WAIT_ASLEEP
	};
	const struct span runnable = {
		absence->runnable, absence->back, .entry = absence->entry, .wait = WAIT_RUNNABLE
	};

	if (lane_overlaps(logged, middle, middle) || is_disproved(calls, absence))
		return true;
	return add_part(found, asleep, counts_ns) && add_part(found, runnable, counts_ns);
}

static bool find_absences(struct lane *found, const struct waits *waits, struct calls calls,
			  bool counts_ns)
{
	struct absence absence = {};
	bool is_out = false;

	for (size_t i = 0; i < waits->step_count; i++) {
		const struct step *step = &waits->steps[i];

		if (step->kind == STEP_WOKEN) {
			if (absence.runnable > step->ts)
				absence.runnable = step->ts;
		} else if (step->kind != STEP_RUNS) {
			absence = (struct absence){ step->ts, TIME_MAX, TIME_MAX, step->entry };
			if (step->kind == STEP_PREEMPTED)
				absence.runnable = step->ts;
			is_out = step->kind != STEP_EXITS;
		} else if (is_out) {
			absence.back = step->ts;
			if (absence.runnable > step->ts)
				absence.runnable = step->ts;
			if (!add_absence(found, &waits->lane, calls, &absence, counts_ns))
				return false;
			is_out = false;
		}
	}
	return !is_out || add_absence(found, &waits->lane, calls, &absence, counts_ns);
}

/*
 * Put the waits on the trace's clock and in order. @calls must be on that clock already.
 * Only the waits in a call are kept: with a pid filter, the trace has only some of the
 * switches of the tasks that are not traced.
 */
bool waits_finish(struct waits *waits, const struct clock_map *clock, const struct lane *calls,
		  unsigned int depths)
{
	const struct calls all = { calls, depths };
	struct lane *lane = &waits->lane, found = {};
	bool has_memory;
	size_t kept = 0;

	lane_sort(lane);
	clock_convert_lane(clock, lane);
	if (waits->step_count)
		qsort(waits->steps, waits->step_count, sizeof(*waits->steps), by_time);

	has_memory = find_absences(&found, waits, all, !clock->count || clock->rate == 1);
	for (size_t i = 0; has_memory && i < found.count; i++)
		has_memory = lane_add(lane, &found.spans[i]);
	free(found.spans);
	free(waits->steps);
	waits->steps = NULL;
	waits->step_count = 0;

	for (size_t i = 0; i < lane->count; i++) {
		if (is_in_a_call(all, &lane->spans[i]))
			lane->spans[kept++] = lane->spans[i];
	}
	lane->count = kept;
	lane_sort(lane);
	return has_memory;
}

void waits_free(struct waits *waits)
{
	free(waits->lane.spans);
	free(waits->steps);
}
