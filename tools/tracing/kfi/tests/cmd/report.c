// SPDX-License-Identifier: GPL-2.0
/* kfi report and kfi diff */
#include "tests/command.h"
#include "tests/wait_lines.h"

#define assert_rows(columns, expected, ...) \
	assert_text(cells_of(run_json(report, __VA_ARGS__), "functions", columns), expected)

TEST(report_counts_recursion_once)
{
	assert_rows("count total_ns sum_ns self_ns min_ns avg_ns p50_ns p99_ns max_ns",
		    "3 400000 750000 400000 100000 250000 250000 400000 400000;",
		    file_of(sample), "-f", "walk");
}

TEST(report_splits_time_into_running_sleeping_and_interrupted)
{
	assert_rows("total_ns running_ns sleeping_ns interrupted_ns",
		    "6080000 1030000 5000000 50000;", file_of(sample), "-f", "vfs_read");
}

#define SWITCH(time, from, state, to)							\
	LINE("x-" #from, 0, time, "sched_switch: prev_comm=x prev_pid=" #from		\
	     " prev_prio=120 prev_state=" state " ==> next_comm=x next_pid=" #to " next_prio=120")

TEST(report_takes_waits_from_the_switches)
{
	const char *path = file_of(SWITCH(1.001000, 10, "D", 20) SWITCH(1.004000, 20, "S", 10)
				   CALL("x-10", 0, 1.005000, 4500, 4500, 1, "poll_chip <-probe")
				   SWITCH(1.006000, 10, "R+", 20) SWITCH(1.008000, 20, "S", 10)
				   CALL("x-10", 0, 1.010000, 10000, 5500, 0, "probe <-bind"));

	assert_rows("name running_ns sleeping_ns runnable_ns",
		    "probe 5000000 3000000 2000000;poll_chip 1500000 3000000 0;", path);
}

TEST(report_keeps_unfinished_calls_out_of_the_sums)
{
	assert_rows("name count total_ns unfinished unfinished_ns",
		    "schedule 1 5000000 1 29000000;pipe_read 0 0 1 29500000;",
		    file_of(sample), "-f", "schedule,pipe_*");
}

TEST(report_sorts_and_limits)
{
	const char *path = file_of(sample);

	assert_rows("name", "do_idle;x64_sys_call;", path, "-n2");
	assert_rows("name", "do_idle;schedule;copy;", path, "-n3", "--sort", "self");
	assert_rows("name", "copy;walk;", path, "-n2", "-s", "count");
	assert_rows("name", "copy;x64_sys_call;", path, "-n2", "-s", "running");
	assert_rows("name", "copy;do_idle;", path, "-n2", "-s", "name");
}

TEST(report_filters)
{
	const char *path = file_of(sample);

	assert_rows("name count", "copy 1;walk 3;", path, "--task", "c?");
	assert_rows("name count", "copy 1;walk 3;", path, "--pid", "11-29");
	assert_rows("name count", "copy 1;", path, "--run", "2", "-f", "copy");
	assert_rows("name count", "fill 1;copy 2;tick 1;", path, "--cpu", "0", "-t", "10");
	assert_rows("name count", "fill 1;copy 2;tick 1;", path, "--under", "fill");
	assert_rows("name count", "copy 2;", path, "--from", "10.0001", "--to", "+400us");
	assert_rows("name count", "copy 2;", path, "--min", "300us", "-f", "copy");

	assert_rows("name", "", path, "--task", "nobody");
	assert_contains(outcome.err, "passes the filters");
}

TEST(report_names_functions_as_the_config_does)
{
	const char *path = file_of(CALL("x-1", 0, 1.000010, 1, 1, 0, "__arm64_sys_read <-a")
				   CALL("x-1", 0, 1.000020, 2, 2, 0, "finish.isra.0 <-a")
				   CALL("x-1", 0, 1.000030, 3, 3, 0, "ksys_read <-a"));

	assert_rows("name", "finish.isra.0;__arm64_sys_read;", path, "-f", "sys_read finish");
}

TEST(report_shows_callers_callees_and_a_histogram)
{
	const json_object *result = run_json(report, file_of(sample), "--callers", "copy",
					     "--callees", "vfs_read", "--histogram", "copy");

	assert_text(cells_of(result, "callers", "name count total_ns"),
		    "lookup 1 600000;fill 2 500000;");
	assert_text(cells_of(result, "callees", "name count total_ns"),
		    "wait_disk 1 5020000;fill 1 850000;");
	assert_text(cells_of(result, "histogram", "from_ns below_ns count"),
		    "200000 500000 2;500000 1000000 1;");

	run(report, file_of(sample), "--callers", "nothing");
	assert_refusal(EXIT_FAILURE, "that function has no calls");
}

TEST(report_prints_a_table)
{
	run(report, file_of(sample), "-f", "fill");
	assert_output("# 15 calls in 30.000 ms, from 10.000000\n"
		      "COUNT TOTAL SELF MIN AVG P50 P99 MAX RUNNING INTERRUPTED FUNCTION\n"
		      "1 850.000 us 300.000 us 850.000 us 850.000 us 850.000 us 850.000 us 850.000 us 800.000 us 50.000 us fill\n"
		      "# not corrected for the tracer's own time: the trace does not say what a call cost\n");
}

TEST(report_keeps_two_functions_of_one_name_apart)
{
	assert_rows("name address count", "twin 0xffff0200 1;twin 0xffff0100 2;",
		    file_of(CALL("x-1", 0, 1.000010, 1, 1, 0, "twin <ffff0100> <-a")
			    CALL("x-1", 0, 1.000020, 5, 5, 0, "twin <ffff0200> <-a")
			    CALL("x-1", 0, 1.000030, 1, 1, 0, "twin <ffff0100> <-a")));
}

TEST(report_sums_up_watch_hits)
{
	const json_object *result =
		run_json(report, file_of(LINE("sh-1", 0, 1.000001, "level W set old=0 new=7")
					 LINE("sh-1", 0, 1.000002, "level W set old=7 new=7")
					 LINE("cc-2", 0, 1.000003, "level W wreck old=7 new=255")));

	assert_text(cells_of(result, "watch_accessors", "watch function hits changes"),
		    "level set 2 1;level wreck 1 1;");
	assert_text(cells_of(result, "watch_values", "function value hits first_ns task"),
		    "set 7 2 1000001000 sh;wreck 255 1 1000003000 cc;");
}

TEST(percentiles_of_many_calls_are_within_one_percent)
{
	struct quantiles quantiles = {};

	for (uint64_t i = 0; i < 100000; i++)
		quantiles_add(&quantiles, (i * 7919 % 100000 + 1) * NSEC_PER_MSEC);
	assert_in_range(quantiles_get(&quantiles, 50), 49500 * NSEC_PER_MSEC,
			50500 * NSEC_PER_MSEC);
	assert_in_range(quantiles_get(&quantiles, 99), 98010 * NSEC_PER_MSEC,
			99990 * NSEC_PER_MSEC);
	quantiles_free(&quantiles);
}

TEST(wrong_usage_names_the_cause)
{
	run(report, "--sort", "size");
	assert_refusal(EXIT_USAGE, "--sort takes total, self,");
	run(report, "--min", "5 parsecs");
	assert_refusal(EXIT_USAGE, "--min takes a time");
	run(report, "--cpu", "3-1");
	assert_refusal(EXIT_USAGE, "--cpu takes numbers");
	run(report, "one", "two");
	assert_refusal(EXIT_USAGE, "what is 'two'?");
	run(diff, "one");
	assert_refusal(EXIT_USAGE, "it compares two traces");
}

TEST(diff_puts_the_largest_change_first)
{
	const char *before = file_of(CALL("x-1", 0, 1.000100, 10, 10, 1, "same <-top")
				     CALL("x-1", 0, 1.000200, 80, 80, 1, "hash.isra.0 <-top")
				     CALL("x-1", 0, 1.000300, 20, 20, 1, "gone <-top")
				     CALL("x-1", 0, 1.000400, 400, 290, 0, "top <-a"));
	const char *after = file_of(CALL("y-7", 0, 5.000100, 10, 10, 1, "same <-top")
				    CALL("y-7", 0, 5.000200, 30, 30, 1, "hash.isra.4 <-top")
				    CALL("y-7", 0, 5.000800, 500, 500, 1, "lock <-top")
				    CALL("y-7", 0, 5.000830, 830, 290, 0, "top <-a"));

	assert_text(cells_of(run_json(diff, before, after), "functions",
			     "name self_change_ns total_change_ns only"),
		    "lock 500000 500000 after;hash -50000 -50000 ;gone -20000 -20000 before;top 0 430000 ;");
	assert_text(cells_of(run_json(diff, before, after, "-s", "total", "-n2"), "functions",
			     "name"),
		    "lock;top;");
	run(diff, before, before);
	assert_contains(outcome.out, "No function has changed.");
}

TEST(report_and_diff_sort_by_the_wait_for_a_cpu)
{
	const char *before = file_of(RUN_START("x-1", 1.000000, 1000000, "user")
				     PARTS("x-1", 1.010000, 9000, 8000, 0, 0, 0)
				     CALL("x-1", 0, 1.010000, 9000, 9000, 0, "nap <-a")
				     CALL("x-1", 0, 1.020000, 1000, 1000, 0, "copy <-a"));
	const char *after = file_of(RUN_START("x-1", 1.000000, 1000000, "user")
				    PARTS("x-1", 1.030000, 29000, 28000, 0, 0, 0)
				    CALL("x-1", 0, 1.030000, 29000, 29000, 0, "nap <-a")
				    PARTS("x-1", 1.040000, 4100, 0, 3000, 3000, 100)
				    CALL("x-1", 0, 1.040000, 4100, 4100, 0, "copy <-a"));

	assert_rows("name running_ns runnable_ns", "copy 1000000 3000000;nap 1000000 0;", after,
		    "--sort", "runnable");
	run(report, after);
	assert_contains(outcome.out, "INTERRUPTED  RUNNABLE  FUNCTION\n");

	assert_text(cells_of(run_json(diff, before, after, "--sort", "runnable"), "functions",
			     "name running_change_ns sleeping_change_ns runnable_change_ns"),
		    "copy 0 0 3000000;nap 0 20000000 0;");
	run(diff, before, after, "--sort", "runnable", "--limit", "1");
	assert_output("# 2 calls of 500.000 us or more in 20.000 ms, from 1.000000\n"
		      "# 2 calls of 500.000 us or more in 40.000 ms, from 1.000000\n"
		      "RUNNABLE BEFORE AFTER TOTAL CALLS BEFORE AFTER INTERRUPTED FUNCTION\n"
		      "+3.000 ms 0.000 us 3.000 ms +3.100 ms 1 1 +100.000 us copy\n");
}
