// SPDX-License-Identifier: GPL-2.0
/* The KernelShark plugin, on clocks and tasks that a guest cannot be made to have */
#include <stdio.h>

#include "kshark/model/model.h"
#include "tests/unit.h"

#define MS	INT64_C(1000000)

static struct clock_map fitted(const struct clock_sample *samples, size_t count,
			       struct clock_sample stop)
{
	struct clock_map map = { .stop = stop };

	for (size_t i = 0; i < count; i++)
		assert_true(clock_add(&map, samples[i].local, samples[i].ts));
	clock_fit(&map);
	return map;
}

TEST(kshark_follows_a_clock_that_jumps_at_a_suspend)
{
	static const struct clock_sample samples[] = {
		{ 100 * MS, 600 * MS }, { 200 * MS, 700 * MS },
		{ 300 * MS, 9800 * MS }, { 400 * MS, 9900 * MS },
	};
	struct clock_map map = fitted(samples, ARRAY_SIZE(samples), (struct clock_sample){});

	assert_int_equal(clock_convert(&map, 150 * MS), 650 * MS);
	assert_int_equal(clock_convert(&map, 350 * MS), 9850 * MS);
	assert_int_equal(clock_convert(&map, 50 * MS), 550 * MS);
	assert_int_equal(clock_convert(&map, 450 * MS), 9950 * MS);
	free(map.samples);
}

TEST(kshark_knows_the_local_clock_if_a_call_ends_after_its_timestamp)
{
	static const struct clock_sample samples[] = {
		{ 100 * MS, 102 * MS }, { 200 * MS, 200 * MS }, { 300 * MS, 300 * MS - 50000 },
		{ 400 * MS, 400 * MS }, { 500 * MS, 500 * MS },
	};
	struct clock_map map = fitted(samples, ARRAY_SIZE(samples), (struct clock_sample){});

	assert_int_equal(clock_convert(&map, 150 * MS), 150 * MS);
	free(map.samples);
}

TEST(kshark_passes_over_a_timestamp_that_was_held_up)
{
	static const struct clock_sample samples[] = {
		{ 30 * MS, 90 * MS }, { 10 * MS, 30 * MS }, { 20 * MS, 95 * MS },
	};
	struct clock_map map = fitted(samples, ARRAY_SIZE(samples), (struct clock_sample){});

	assert_int_equal(clock_convert(&map, 20 * MS), 60 * MS);
	assert_int_equal(clock_convert(&map, 40 * MS), 120 * MS);
	free(map.samples);
}

TEST(kshark_takes_the_rate_from_the_stop_if_no_call_finished)
{
	const struct clock_sample start = { 1000 * MS, 5000 * MS };
	struct clock_map cycles = fitted(&start, 1, (struct clock_sample){ 2000 * MS, 8000 * MS });
	struct clock_map late = fitted(&start, 1, (struct clock_sample){ 2000 * MS, 6030 * MS });

	assert_int_equal(clock_convert(&cycles, 1500 * MS), 6500 * MS);
	assert_int_equal(clock_convert(&late, 2000 * MS), 6000 * MS);
	free(cycles.samples);
	free(late.samples);
}

static void add_call(struct timeline *timeline, int cpu, int pid, int64_t start, int64_t end)
{
	const struct span call = { .start = start, .duration = end - start, .text = "f" };

	assert_true(timeline_add_call(timeline, &(struct origin){ end, cpu, pid, NULL }, call, 0));
}

static void add_switch(struct timeline *timeline, int cpu, int64_t time, int from, int to)
{
	assert_true(timeline_add_switch(timeline, &(struct origin){ time, cpu, from, NULL }, to,
					STEP_SLEEPS));
}

static void assert_one_box(const struct timeline *timeline, bool is_cpu, int id, int left,
			   int right)
{
	struct scene *scene = scene_choose(timeline, &(struct view){ is_cpu, id, 0, 10, 99, NULL });

	assert_int_equal(scene->calls[0].count, 1);
	assert_int_equal(scene->calls[0].boxes->left, left);
	assert_int_equal(scene->calls[0].boxes->right, right);
	scene_free(scene);
}

TEST(kshark_splits_a_call_that_migrates_between_its_cpus)
{
	struct timeline timeline = {};

	add_switch(&timeline, 0, 50, 0, 7);
	add_switch(&timeline, 0, 300, 7, 0);
	add_switch(&timeline, 1, 500, 0, 7);
	add_call(&timeline, 1, 7, 100, 800);
	timeline_finish(&timeline);

	assert_one_box(&timeline, false, 7, 10, 81);
	assert_one_box(&timeline, true, 0, 10, 31);
	assert_one_box(&timeline, true, 1, 50, 81);
	timeline_clear(&timeline);
}

static bool is_unproven(const struct timeline *timeline, bool is_cpu, int id)
{
	struct scene *scene = scene_choose(timeline, &(struct view){ is_cpu, id, 0, 10, 99, NULL });
	bool answer = scene->is_unproven;

	scene_free(scene);
	return answer;
}

TEST(kshark_shows_a_call_as_running_on_a_cpu_only_with_the_switches)
{
	struct timeline without = {}, with = {};

	add_call(&without, 0, 7, 100, 800);
	timeline_finish(&without);
	add_switch(&with, 0, 50, 0, 7);
	add_call(&with, 0, 7, 100, 800);
	timeline_finish(&with);

	assert_true(is_unproven(&without, true, 0));
	assert_false(is_unproven(&without, false, 7));
	assert_false(is_unproven(&with, true, 0));
	timeline_clear(&without);
	timeline_clear(&with);
}

TEST(kshark_keeps_the_idle_tasks_apart)
{
	struct timeline timeline = {};

	add_call(&timeline, 0, 0, 100, 400);
	add_call(&timeline, 1, 0, 200, 600);
	timeline_finish(&timeline);

	assert_one_box(&timeline, true, 0, 10, 41);
	assert_one_box(&timeline, true, 1, 20, 61);
	timeline_clear(&timeline);
}

static void leave(struct timeline *timeline, int cpu, int64_t time, enum step_kind how)
{
	assert_true(timeline_add_switch(timeline, &(struct origin){ time, cpu, 7, NULL }, 0, how));
}

static void wake(struct timeline *timeline, int cpu, int64_t time)
{
	assert_true(timeline_add_wakeup(timeline, &(struct origin){ time, cpu, 9, NULL }, 7));
}

static void log_wait(struct timeline *timeline, enum wait_kind kind, int64_t start, int64_t end)
{
	assert_true(timeline_add_wait(timeline, &(struct origin){ end, 0, 7, NULL }, kind, start,
				      end - start));
}

/* @expected has "KIND LEFT-RIGHT DURATION;" for each wait on the plot of task 7. */
static void assert_waits(struct timeline *timeline, int64_t from, int64_t step,
			 const char *expected)
{
	struct scene *scene;
	char text[256] = "";

	assert_true(timeline_finish(timeline));
	scene = scene_choose(timeline, &(struct view){ false, 7, from, step, 99, NULL });
	for (size_t i = 0; i < scene->waits.count; i++) {
		const struct box *box = &scene->waits.boxes[i];

		snprintf(strchr(text, '\0'), sizeof(text) - strlen(text), "%c %d-%d %d;",
			 "SR"[box->span->wait], box->left, box->right, (int)box->span->duration);
	}
	assert_string_equal(text, expected);
	scene_free(scene);
	timeline_clear(timeline);
}

TEST(kshark_puts_waits_together_from_cpus_that_are_read_in_turn)
{
	struct timeline timeline = {};

	add_switch(&timeline, 0, 400, 0, 7);
	leave(&timeline, 0, 500, STEP_PREEMPTED);
	add_switch(&timeline, 0, 600, 0, 7);
	leave(&timeline, 0, 650, STEP_SLEEPS);
	add_switch(&timeline, 0, 700, 0, 7);
	add_call(&timeline, 0, 7, 100, 800);
	leave(&timeline, 0, 850, STEP_SLEEPS);
	add_switch(&timeline, 0, 900, 0, 7);
	leave(&timeline, 1, 200, STEP_SLEEPS);
	wake(&timeline, 1, 300);
	wake(&timeline, 1, 350);
	assert_waits(&timeline, 0, 10, "S 20-30 100;R 30-40 100;R 50-60 100;S 65-70 50;");
}

TEST(kshark_prefers_the_tracers_record_of_a_wait)
{
	struct timeline timeline = {};

	leave(&timeline, 0, 210, STEP_SLEEPS);
	add_switch(&timeline, 0, 410, 0, 7);
	log_wait(&timeline, WAIT_ASLEEP, 200, 330);
	log_wait(&timeline, WAIT_RUNNABLE, 330, 400);
	leave(&timeline, 0, 500, STEP_PREEMPTED);
	add_switch(&timeline, 0, 520, 0, 7);
	add_call(&timeline, 0, 7, 100, 800);
	assert_waits(&timeline, 0, 10, "S 20-33 130;R 33-40 70;R 50-52 20;");
}

TEST(kshark_shows_no_wait_where_switches_are_missing)
{
	struct timeline timeline = {};

	leave(&timeline, 0, 10 * MS, STEP_SLEEPS);
	add_call(&timeline, 0, 7, 5 * MS, 20 * MS);
	add_switch(&timeline, 0, 30 * MS, 0, 7);
	leave(&timeline, 0, 40 * MS, STEP_SLEEPS);
	leave(&timeline, 0, 50 * MS, STEP_SLEEPS);
	add_switch(&timeline, 0, 60 * MS, 0, 7);
	leave(&timeline, 0, 70 * MS, STEP_EXITS);
	add_switch(&timeline, 0, 80 * MS, 0, 7);
	add_call(&timeline, 0, 7, 35 * MS, 90 * MS);
	assert_waits(&timeline, 0, MS, "S 50-60 10000000;");
}

TEST(kshark_shows_a_sleep_that_never_ended)
{
	const struct span call = { .start = 100, .duration = 9 * MS, .unfinished = true };
	struct timeline timeline = {};

	leave(&timeline, 0, 200, STEP_SLEEPS);
	assert_true(timeline_add_call(&timeline, &(struct origin){ 10 * MS, 0, 7, NULL }, call, 0));
	assert_waits(&timeline, 0, 10, "S 20-99 0;");
}

TEST(kshark_does_not_widen_short_waits)
{
	struct timeline timeline = {};

	for (int64_t time = 0; time < 9900; time += 100)
		log_wait(&timeline, WAIT_RUNNABLE, time + 1, time + 3);
	log_wait(&timeline, WAIT_ASLEEP, 449, 451);
	add_call(&timeline, 0, 7, 0, 10000);
	assert_waits(&timeline, 0, 100, "S 4-5 2;");
}

TEST(kshark_moves_a_logged_wait_to_the_clock_of_the_trace)
{
	const struct span call = { .start = 10 * MS, .duration = 80 * MS, .text = "f" };
	struct timeline timeline = {};

	log_wait(&timeline, WAIT_ASLEEP, 20 * MS, 50 * MS);
	assert_true(timeline_add_call(&timeline, &(struct origin){ 590 * MS, 0, 7, NULL }, call,
				      0));
	assert_waits(&timeline, 500 * MS, MS, "S 20-50 30000000;");
}

TEST(kshark_labels_are_printable_and_bounded)
{
	char bytes[4 * TEXT_MAX];

	memset(bytes, 0xff, sizeof(bytes));
	assert_int_equal(strlen(label_of_bytes(bytes, sizeof(bytes)).text), TEXT_MAX - 4);
	assert_string_equal(label_of_bytes("a\tb\n", 4).text, "a\\x09b");
	assert_string_equal(label_of_duration(999).text, "999 ns");
	assert_string_equal(label_of_duration(999700).text, "1.00 ms");
	assert_string_equal(label_of_duration(25147471).text, "25.1 ms");
}
