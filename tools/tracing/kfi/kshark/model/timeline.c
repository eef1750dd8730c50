// SPDX-License-Identifier: GPL-2.0
/* Building the tracks of the tasks and the CPUs from calls, waits, context switches and flags */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "timeline.h"

static int by_key(const void *left, const void *right)
{
	int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;

	return (a > b) - (a < b);
}

const struct track *track_find(void * const *tree, int32_t key)
{
	struct track **found = tfind(&key, tree, by_key);

	return found ? *found : NULL;
}

static struct track *track_get(void **tree, int32_t key)
{
	struct track *track = (struct track *)track_find(tree, key);

	if (track)
		return track;
	track = calloc(1, sizeof(*track));
	if (!track)
		return NULL;
	track->key = key;
	if (tsearch(track, tree, by_key))
		return track;
	free(track);
	return NULL;
}

/*
 * Note that the task @pid has the CPU. It is assumed to have had it since the
 * previous record, which is exact if context switches are recorded. @sure is false
 * for an unfinished call, whose record may be written for a task that sleeps.
 */
static bool note_slice(struct timeline *timeline, const struct origin *origin, int pid, bool sure)
{
	struct span slice = { -TIME_MAX, origin->ts, .task = task_key(pid, origin->cpu) };
	struct track *cpu = track_get(&timeline->cpus, origin->cpu);

	if (!cpu)
		return false;
	if (cpu->slices.count) {
		struct span *last = &cpu->slices.spans[cpu->slices.count - 1];

		if (last->task == slice.task)
			last->end = slice.end;
		if (last->task == slice.task || !sure)
			return true;
		slice.start = last->end;
	}
	return lane_add(&cpu->slices, &slice);
}

/* @call has its start on the local clock, its duration, its text, and whether it is unfinished. */
bool timeline_add_call(struct timeline *timeline, const struct origin *origin, struct span call,
		       unsigned int depth)
{
	struct track *task;

	if (depth >= DEPTHS)
		return true;

	call.end = call.start + (int64_t)call.duration;
	call.entry = origin->entry;
	call.task = task_key(origin->pid, origin->cpu);
	task = track_get(&timeline->tasks, call.task);
	if (!task)
		return false;
	while (task->depths <= depth) {
		if (!make_room(&task->calls, task->depths, sizeof(*task->calls)))
			return false;
		task->calls[task->depths++] = (struct lane){};
	}

	return lane_add(&task->calls[depth], &call) &&
	       note_slice(timeline, origin, origin->pid, !call.unfinished) &&
	       (call.unfinished || clock_add(&timeline->clock, call.end, origin->ts));
}

/* An idle task does not wait. */
static bool add_step(struct timeline *timeline, const struct origin *origin, int pid,
		     enum step_kind kind)
{
	struct track *task;

	if (pid <= 0)
		return true;
	task = track_get(&timeline->tasks, pid);
	return task &&
	       waits_add_step(&task->waits, (struct step){ origin->ts, origin->entry, kind });
}

/* @leaving is the step of the task that wrote the record. */
bool timeline_add_switch(struct timeline *timeline, const struct origin *origin, int next_pid,
			 enum step_kind leaving)
{
	timeline->has_switches = true;
	return note_slice(timeline, origin, origin->pid, true) &&
	       note_slice(timeline, origin, next_pid, true) &&
	       add_step(timeline, origin, origin->pid, leaving) &&
	       add_step(timeline, origin, next_pid, STEP_RUNS);
}

bool timeline_add_wakeup(struct timeline *timeline, const struct origin *origin, int pid)
{
	return add_step(timeline, origin, pid, STEP_WOKEN);
}

/* Add a wait that the kfi tracer has logged. @start is on the local clock. */
bool timeline_add_wait(struct timeline *timeline, const struct origin *origin, enum wait_kind kind,
		       int64_t start, uint64_t duration)
{
	const struct span wait = {
		start, start + (int64_t)duration, duration, .entry = origin->entry, .wait = kind
	};
	struct track *task = track_get(&timeline->tasks, task_key(origin->pid, origin->cpu));

	return task && (!duration || lane_add(&task->waits.lane, &wait));
}

bool timeline_add_flag(struct timeline *timeline, const struct origin *origin,
		       enum flag_kind kind, const char *text)
{
	struct span flag = {
		origin->ts, origin->ts,
		.text = strdup(text),
		.entry = origin->entry,
		.task = task_key(origin->pid, origin->cpu),
	};
	struct track *task = track_get(&timeline->tasks, flag.task);
	struct track *cpu = track_get(&timeline->cpus, origin->cpu);

	if (!flag.text || !task || !cpu || !lane_add(&cpu->flags[kind], &flag)) {
		free((char *)flag.text);
		return false;
	}
	return lane_add(&task->flags[kind], &flag);
}

static void finish_task(const void *node, VISIT visit, void *data)
{
	struct track *task = *(struct track * const *)node;
	struct timeline *timeline = data;

	if (visit != postorder && visit != leaf)
		return;

	for (struct lane *lane = task->calls; lane < task->calls + task->depths; lane++) {
		lane_sort(lane);
		clock_convert_lane(&timeline->clock, lane);
	}
	if (!waits_finish(&task->waits, &timeline->clock, task->calls, task->depths))
		timeline->lacks_waits = true;
	for (int kind = 0; kind < FLAG_KINDS; kind++)
		lane_sort(&task->flags[kind]);
}

static bool has_calls(const struct timeline *timeline, const struct span *slice)
{
	const struct track *task = track_find(&timeline->tasks, slice->task);

	for (unsigned int depth = 0; task && depth < task->depths; depth++) {
		if (lane_overlaps(&task->calls[depth], slice->start, slice->end))
			return true;
	}
	return false;
}

/* Drop the slices that have no calls, since only the first slice in each pixel is drawn. */
static void finish_cpu(const void *node, VISIT visit, void *timeline)
{
	struct lane *slices = &(*(struct track * const *)node)->slices;
	size_t kept = 0;

	if (visit != postorder && visit != leaf)
		return;

	for (size_t i = 0; i < slices->count; i++) {
		if (has_calls(timeline, &slices->spans[i]))
			slices->spans[kept++] = slices->spans[i];
	}
	slices->count = kept;
}

/*
 * Put the calls and the waits on the trace's clock and in order. Nothing can be added
 * afterwards. Returns false, the first time only, if memory runs out for some waits.
 */
bool timeline_finish(struct timeline *timeline)
{
	if (timeline->finished)
		return true;

	clock_fit(&timeline->clock);
	twalk_r(timeline->tasks, finish_task, timeline);
	twalk_r(timeline->cpus, finish_cpu, timeline);
	free(timeline->clock.samples);
	timeline->clock = (struct clock_map){};
	timeline->finished = true;
	return !timeline->lacks_waits;
}

static void free_track(void *data)
{
	struct track *track = data;

	for (unsigned int depth = 0; depth < track->depths; depth++)
		free(track->calls[depth].spans);
	for (int kind = 0; kind < FLAG_KINDS; kind++)
		free(track->flags[kind].spans);
	waits_free(&track->waits);
	free(track->calls);
	free(track->slices.spans);
	free(track);
}

static void free_cpu(void *data)
{
	struct track *cpu = data;

	for (int kind = 0; kind < FLAG_KINDS; kind++) {
		for (size_t i = 0; i < cpu->flags[kind].count; i++)
			free((char *)cpu->flags[kind].spans[i].text);
	}
	free_track(cpu);
}

void timeline_clear(struct timeline *timeline)
{
	tdestroy(timeline->tasks, free_track);
	tdestroy(timeline->cpus, free_cpu);
	free(timeline->clock.samples);
	*timeline = (struct timeline){};
}
