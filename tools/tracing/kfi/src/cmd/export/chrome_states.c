// SPDX-License-Identifier: GPL-2.0
/*
 * Merging the turns and the waits of each task into one row of states. The two come
 * from different readings of the clock, so where they overlap, the wait counts.
 *
 * The states are written in batches, which keeps the timeline far below the size at
 * which it would drop its shortest waits.
 */
#include <stdio.h>

#include "cmd/export/chrome.h"
#include "write/write.h"

#define BATCH		65536

/* The records of one wait are logged within this time of its end, and may replace each other. */
#define SETTLED		NSEC_PER_MSEC

struct thread *chrome_thread(struct chrome *chrome, const struct task *task)
{
	struct thread *thread = map_get_or_make(&chrome->threads, task->id, 0, sizeof(*thread));

	thread->task = task;
	return thread;
}

void chrome_add_turn(struct chrome *chrome, struct thread *thread, struct turn turn)
{
	thread->turns = grow_array(thread->turns, thread->turn_count, sizeof(*thread->turns));
	thread->turns[thread->turn_count++] = turn;
	chrome->turn_count++;
}

/* Write @turn on the track of its CPU. */
void chrome_put_turn(struct chrome *chrome, const struct task *task, struct turn turn)
{
	char *label __free(free) = NULL;

	if (!chrome_selects(chrome, task, turn))
		return;
	label = chrome_label(task, turn.end);
	chrome_begin_slice(chrome, label, "cpu",
			   track_of_cpu(chrome, task->instance, turn.cpu, TRACK_CPU), turn.start,
			   turn.end);
	printf("\"pid\":%d}}", task->pid);
}

static void put_running(struct chrome *chrome, struct thread *thread, struct turn turn)
{
	turn.start = max_u64(turn.start, thread->written_to);
	if (turn.end <= turn.start)
		return;
	thread->written_to = turn.end;
	if (!chrome_selects(chrome, thread->task, turn))
		return;

	chrome_begin_slice(chrome, "Running", "state",
			   track_of_task(chrome, thread->task, TRACK_STATE), turn.start, turn.end);
	if (turn.cpu >= 0)
		printf("\"cpu\":%d", turn.cpu);
	fputs("}}", stdout);
	if (thread->is_by_calls && turn.cpu >= 0)
		chrome_put_turn(chrome, thread->task, turn);
}

static bool is_proven(const struct chrome *chrome, const struct task *task, const struct wait *wait)
{
	return !wait->is_from_switches ||
	       (coverage_has_switches(&chrome->coverage, task) &&
		!coverage_has_hole(&chrome->coverage, task->instance, -1, wait->start, wait->end));
}

/* Returns false if the trace does not prove @wait. */
static bool put_wait(struct chrome *chrome, struct thread *thread, struct wait wait,
		     bool is_unfinished)
{
	if (!is_proven(chrome, thread->task, &wait))
		return false;

	wait.start = max_u64(wait.start, thread->written_to);
	if (wait.end > wait.start) {
		chrome_put_wait(chrome, thread->task, &wait, is_unfinished);
		thread->written_to = wait.end;
	}
	return true;
}

/* Is @wait the part of an absence that comes after the wait @before? */
static bool continues(const struct wait *before, const struct wait *wait)
{
	return wait->start <= before->end && (wait->kind == WAIT_LATE || wait->kind == WAIT_QUEUED);
}

/* Write the first of @waits, with the arrow of its wake-up. */
static void put_first_wait(struct chrome *chrome, struct thread *thread, struct waits *waits)
{
	const struct wait *wait = waits->list, *last = wait, *end = wait + waits->count;

	while (last + 1 < end && continues(last, last + 1))
		last++;
	if (put_wait(chrome, thread, *wait, false) && wait->kind == WAIT_SLEEP)
		chrome_put_arrow(chrome, thread->task, wait, last->end);
	if (wait->kind == WAIT_SPIN && thread->is_by_calls)
		chrome_put_turn(chrome, thread->task,
				(struct turn){ wait->start, wait->end, wait->cpu });
	waits->list++;
	waits->count--;
}

static struct wait queued_after(const struct wait *sleep, uint64_t until)
{
	return (struct wait){
		.start = sleep->woken,
		.end = until,
		.cpu = sleep->cpu,
		.kind = WAIT_QUEUED,
		.is_from_switches = true,
	};
}

/* A record of the kfi tracer may have the same wake-up. It is then the first of @waits. */
static void put_first_wakeup(struct chrome *chrome, struct thread *thread, struct waits waits)
{
	const struct wait *sleep = &thread->first_sleep;
	const uint64_t back = thread->first_back;

	thread->first_back = 0;
	if (back && back >= sleep->woken && !(waits.count && waits.list->start < back) &&
	    put_wait(chrome, thread, queued_after(sleep, back), false))
		chrome_put_arrow(chrome, thread->task, sleep, back);
}

/* Write the wait that the task was in when the switches ended. */
static void put_last_wait(struct chrome *chrome, struct thread *thread)
{
	const uint64_t end = coverage_of_switches(&chrome->coverage, thread->task->instance).end;
	struct wait wait = thread->last_wait;
	const bool is_woken = wait.woken && wait.woken < end;

	wait.end = is_woken ? wait.woken : end;
	if (put_wait(chrome, thread, wait, !is_woken) && is_woken)
		put_wait(chrome, thread, queued_after(&wait, end), true);
}

/* Write all turns of @thread, and @waits, which are its first in the timeline. */
static void put_states(struct chrome *chrome, struct thread *thread, struct waits waits)
{
	const size_t wait_count = waits.count;

	put_first_wakeup(chrome, thread, waits);
	for (size_t i = 0; i < thread->turn_count; i++) {
		struct turn turn = thread->turns[i];

		while (waits.count && waits.list->start < turn.end) {
			put_running(chrome, thread,
				    (struct turn){ turn.start, waits.list->start, turn.cpu });
			if (thread->is_by_calls && waits.list->end > turn.start)
				turn.cpu = waits.list->cpu;
			put_first_wait(chrome, thread, &waits);
		}
		put_running(chrome, thread, turn);
	}
	while (waits.count)
		put_first_wait(chrome, thread, &waits);

	timeline_forget(&chrome->timeline, thread->task, wait_count);
	chrome->turn_count -= thread->turn_count;
	free(thread->turns);
	thread->turns = NULL;
	thread->turn_count = 0;
}

/* Leave out an absence that has only just ended, and the spins of a turn that has not ended. */
static struct waits settled_waits(const struct thread *thread, struct waits waits, uint64_t now)
{
	const struct wait *list = waits.list;
	const bool is_in_turn = thread->has_switched && !thread->is_out;
	size_t count = waits.count;

	if (count && list[count - 1].end + SETTLED > now) {
		while (--count && continues(&list[count - 1], &list[count]))
			;
	}
	while (is_in_turn && count && list[count - 1].kind == WAIT_SPIN &&
	       list[count - 1].start >= thread->last_wait.start && waits.count - count < BATCH / 4)
		count--;
	return (struct waits){ list, count };
}

static int by_task(const void *a, const void *b)
{
	return descending((*(struct thread * const *)b)->task->id,
			  (*(struct thread * const *)a)->task->id);
}

static void put_batch(struct chrome *chrome, uint64_t now, bool is_last)
{
	const struct task **tasks __free(free) = timeline_tasks(&chrome->timeline);
	void **threads __free(free) = NULL;

	for (size_t i = 0; tasks[i]; i++)
		chrome_thread(chrome, tasks[i]);
	threads = map_values(&chrome->threads);
	qsort(threads, chrome->threads.count, sizeof(*threads), by_task);

	for (size_t i = 0; threads[i]; i++) {
		struct thread *thread = threads[i];
		struct waits waits = timeline_waits(&chrome->timeline, thread->task, 0, UINT64_MAX);

		put_states(chrome, thread, is_last ? waits : settled_waits(thread, waits, now));
		if (is_last && thread->is_out)
			put_last_wait(chrome, thread);
	}
	chrome->held_back = chrome->timeline.count;
}

/* Call this after each record. */
void chrome_states_make_room(struct chrome *chrome, uint64_t now)
{
	if (chrome->timeline.count + chrome->turn_count >= chrome->held_back + BATCH)
		put_batch(chrome, now, false);
}

void chrome_states_finish(struct chrome *chrome)
{
	put_batch(chrome, 0, true);
	if (chrome->timeline.shortest)
		warning("waits of less than %s are left out: too many ended at the same time",
			show_duration(chrome->timeline.shortest).text);
	map_free(&chrome->threads, free);
	timeline_free(&chrome->timeline);
}
