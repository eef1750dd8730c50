// SPDX-License-Identifier: GPL-2.0
/* kfi why: which calls it chooses, and which cause it names */
#include "tests/command.h"
#include "tests/sample.h"

TEST(why_names_who_slept_and_passes_over_idle_and_unfinished_calls)
{
	run(why, file_of(sample));
	assert_output(SUMMARY "\n1. vfs_read took 6.080 ms in sh-10, from 10.000020\n"
		      "6.080 ms vfs_read\n5.020 ms wait_disk > schedule\n"
		      "Time: 1.030 ms running, 5.000 ms asleep\n"
		      "Cause: wait_disk slept for 5.000 ms (82.2%)\n"
		      "\n2. copy took 600.000 us in cc-20, from 10.007400\n600.000 us copy\n"
		      "Cause: copy ran for 600.000 us (100.0%)\n"
		      "\n3. walk took 400.000 us in cc-20, from 10.006900\n"
		      "400.000 us walk\n250.000 us walk\n"
		      "Cause: walk ran for 150.000 us (37.5%)\n"
		      "Over all paths: walk itself took 400.000 us (100.0%) in 3 calls\n"
		      "\n# 2 calls never returned; see --unfinished\n");
}

TEST(why_can_leave_sleep_out)
{
	run(why, file_of(sample), "--running", "-n1", "--pid", "10");
	assert_output(SUMMARY
		      "\n1. vfs_read took 6.080 ms (1.080 ms awake) in sh-10, from 10.000020\n"
		      "1.080 ms vfs_read\n850.000 us fill\n500.000 us copy (2 calls)\n"
		      "Cause: copy ran for 500.000 us (46.3%) in 2 calls\n");
}

static void assert_cause(const json_object *result, const char *name, const char *kind,
			 uint64_t time)
{
	const json_object *cause = member(item(result, "calls", 0), "cause");

	assert_string_equal(text_at(cause, "name"), name);
	assert_string_equal(text_at(cause, "kind"), kind);
	assert_int_equal(number_at(cause, "time_ns"), time);
}

TEST(why_finds_where_a_task_is_stuck)
{
	assert_cause(run_json(why, file_of(sample), "--unfinished"), "pipe_read", "sleeping",
		     29000000);
}

TEST(why_weighs_many_short_calls_against_one_long)
{
	const char *path = file_of(CALL("x-1", 0, 1.000100, 40, 40, 1, "often <-top")
				   CALL("x-1", 0, 1.000200, 70, 70, 1, "once <-top")
				   CALL("x-1", 0, 1.000250, 40, 40, 1, "often <-top")
				   CALL("x-1", 0, 1.000260, 200, 50, 0, "top <-a"));

	assert_cause(run_json(why, path), "often", "unproven", 80000);
}

TEST(why_stops_where_the_time_is_spread_thin)
{
	char *text __free(free) = format("%s", "");

	for (int i = 1; i <= 9; i++) {
		char *before __free(free) = text;

		text = format("%sx-1 [000] ..... 1.0000%d0: 10.000 10.000 1 |  f%d <-top\n%s",
			      before, i, i,
			      i < 9 ? "" : CALL("x-1", 0, 1.000095, 95, 5, 0, "top <-a"));
	}
	assert_cause(run_json(why, file_of(text)), "top", "spread", 95000);
}

TEST(why_blames_an_interrupt_or_a_loss_where_that_took_the_time)
{
	assert_cause(run_json(why, file_of("x-1 [000] ..s.. 1.000190: 90.000 90.000 1 |  poll <-a\n"
					   CALL("x-1", 0, 1.000200, 100, 10, 0, "top <-a"))),
		     "poll", "interrupted", 90000);
	assert_cause(run_json(why, file_of(CALL("x-1", 0, 1.000200, 100, 10, 0, "top <-a"))),
		     "top", "unknown", 90000);
}
