// SPDX-License-Identifier: GPL-2.0
/* The critical path, on timelines that are built by hand */
#include <inttypes.h>
#include <stdio.h>

#include "analysis/critical.h"
#include "analysis/timeline/internal.h"
#include "tests/unit.h"

#define TASKS	100

static struct task tasks[TASKS];
static struct timeline timeline;

/* The index of a task is its pid, so the first is an idle task. */
static const struct task *task(int pid)
{
	tasks[pid].pid = pid;
	return &tasks[pid];
}

static struct wait wait_for(int pid, enum wait_kind kind, uint64_t start, uint64_t end)
{
	return (struct wait){
		.start = start, .end = end, .woken = end, .held = end - start, .task = task(pid),
		.kind = kind, .agent = AGENT_TASK,
	};
}

static void sleeps(int pid, uint64_t start, uint64_t end, int waker)
{
	timeline_add(&timeline, task(pid), wait_for(waker, WAIT_SLEEP, start, end));
}

/* Returns "PID:START-END " for each segment of task 1, with a "w" for a wait. Ends the timeline. */
static char *path_until(uint64_t end)
{
	struct critical_path path = {};
	char *text;
	size_t size;
	FILE *file = must_have(open_memstream(&text, &size));

	critical_path_extend(&path, &timeline, task(1), 0, end);
	for (size_t i = 0; i < path.segment_count; i++) {
		const struct segment *at = &path.segments[i];

		fprintf(file, "%d%s:%" PRIu64 "-%" PRIu64 " ", at->hop->task->pid,
			at->wait ? "w" : "", at->start, at->end);
	}
	fclose(file);
	critical_path_free(&path);
	timeline_free(&timeline);
	return text;
}

TEST(a_critical_path_has_only_what_the_waker_did_during_the_sleep)
{
	sleeps(1, 20, 80, 2);
	sleeps(2, 10, 40, 3);
	sleeps(2, 79, 95, 3);
	sleeps(3, 0, 30, 0);
	assert_text(path_until(100), "1:0-20 3w:20-30 3:30-40 2:40-79 3:79-80 1:80-100 ");
}

TEST(a_critical_path_ends_at_a_timer_and_not_in_the_task_that_it_interrupted)
{
	struct wait timer = wait_for(2, WAIT_SLEEP, 20, 80);

	timer.agent = AGENT_TIMER;
	timeline_add(&timeline, task(1), timer);
	assert_text(path_until(50), "1:0-20 1w:20-50 ");
}

TEST(a_critical_path_does_not_go_round_a_circle)
{
	sleeps(1, 10, 90, 2);
	sleeps(2, 20, 80, 3);
	sleeps(3, 30, 70, 1);
	sleeps(3, 72, 75, 3);
	assert_text(path_until(100),
		    "1:0-10 2:10-20 3:20-30 3w:30-70 3:70-72 3w:72-75 3:75-80 2:80-90 1:90-100 ");
}

TEST(a_critical_path_has_a_limit_on_its_hops)
{
	for (int pid = 1; pid + 1 < TASKS; pid++)
		sleeps(pid, 0, 100, pid + 1);
	assert_text(path_until(100), "65w:0-100 ");
}

TEST(a_critical_path_does_not_enter_a_waker_before_it_existed)
{
	struct wait sleep = wait_for(2, WAIT_SLEEP, 10, 90);

	sleep.past.awake = 30;
	timeline_add(&timeline, task(1), sleep);
	assert_text(path_until(100), "1:0-10 1w:10-60 2:60-90 1:90-100 ");
}

TEST(the_holder_of_a_cpu_gets_only_the_time_for_which_it_ran)
{
	struct wait queued = wait_for(2, WAIT_QUEUED, 10, 90);

	queued.held = 40;
	timeline_add(&timeline, task(1), queued);
	sleeps(2, 60, 80, 3);
	assert_text(path_until(100), "1:0-10 1w:10-30 2:30-60 1w:60-80 2:80-90 1:90-100 ");
}
