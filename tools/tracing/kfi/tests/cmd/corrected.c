// SPDX-License-Identifier: GPL-2.0
/* Taking the tracer's own time off under a mintime: in a call, and through its waits */
#include "tests/command.h"
#include "tests/wait_lines.h"

/* A dropped call costs 1 us. A kept one costs 1 ps, so that the expected times are round. */
#define COSTS		"cost_kept=1 cost_level=0 cost_inside=0 cost_dropped=1000000"
#define NO_COSTS	"cost_kept=0 cost_level=0 cost_inside=0 cost_dropped=0"

#define START_WITH(costs, rest)								\
	LINE("a-1", 0, 1.000000, "kfi_start: run=1 block=1 started_at=1000000000 "	\
	     "started_by=start_kernel mintime=500000 " costs				\
	     " hides_calls=1 hooks_schedule=1 has_parts=1 all_tasks=0" rest)
#define START		START_WITH(COSTS, " counts_dropped=1")

#define DROPPED(task, time, duration, calls)						\
	LINE(task, 0, time, "kfi_dropped: calls=" #calls " duration=" #duration "000")

#define NESTED ""									\
	DROPPED("a-1", 1.090000, 80000, 75000)						\
	CALL("a-1", 0, 1.090000, 80000, 80000, 1, "parse <-top")			\
	DROPPED("a-1", 1.110000, 20000, 1000)						\
	CALL("a-1", 0, 1.110000, 20000, 20000, 1, "crunch <-top")			\
	DROPPED("a-1", 1.120000, 120000, 18000)						\
	CALL("a-1", 0, 1.120000, 120000, 20000, 0, "top <-x")

/* a sleeps for b, which has slept for c. The call of c began before either sleep. */
#define CHAINED ""									\
	WOKEN("b-2", 1.160000, 1100000, 60000, 0, 3, "c", "complete<test")		\
	PARTS("b-2", 1.160000, 60000, 60000, 0, 0, 0)					\
	CALL("b-2", 0, 1.160000, 60000, 60000, 1, "schedule <-probe")			\
	WOKEN("a-1", 1.200000, 1100000, 100000, 0, 2, "b", "complete<probe")		\
	PARTS("a-1", 1.200000, 100000, 100000, 0, 0, 0)					\
	CALL("a-1", 0, 1.200000, 100000, 100000, 1, "schedule <-flush")			\
	CALL("a-1", 0, 1.200000, 100000, 0, 0, "flush <-x")				\
	DROPPED("b-2", 1.200000, 100000, 30000)						\
	CALL("b-2", 0, 1.200000, 100000, 40000, 0, "probe <-kthread")			\
	DROPPED("c-3", 1.220000, 160000, 80000)						\
	CALL("c-3", 0, 1.220000, 160000, 160000, 0, "test <-kthread")

#define assert_rows(expected, ...)							\
	assert_text(cells_of(run_json(report, __VA_ARGS__), "functions",		\
			     "name corrected_ns corrected_self_ns"), expected)

#define assert_calls(expected, ...)							\
	assert_text(cells_of(run_json(why, __VA_ARGS__), "calls",			\
			     "name duration_ns corrected_ns overhead_ns"), expected)

#define NESTED_ROWS	"top 26000000 2000000;parse 5000000 5000000;crunch 19000000 19000000;"

TEST(dropped_calls_come_off_the_self_time_of_their_nearest_kept_caller)
{
	const char *path = file_of(START NESTED);

	assert_rows(NESTED_ROWS, path);
	assert_int_equal(number_at(member(outcome_json(), "trace"), "events"), 1);
	assert_null(member(member(outcome_json(), "overhead"), "not_corrected"));
}

TEST(a_count_finds_its_call_past_an_interrupt_and_no_other)
{
	assert_rows("f 7000000 7000000;irq 500000 500000;", file_of(START
		DROPPED("a-1", 1.010000, 10000, 3000)
		DROPPED("b-2", 1.010000, 1000, 500)
		CALL("b-2", 0, 1.010000, 1000, 1000, 0, "irq <-x")
		CALL("a-1", 0, 1.010000, 10000, 10000, 0, "f <-x")));
	assert_rows("f 10000000 10000000;", file_of(START
		DROPPED("a-1", 1.010000, 9000, 3000) DROPPED("b-2", 1.010000, 10000, 3000)
		CALL("a-1", 0, 1.010000, 10000, 10000, 0, "f <-x")));
}

TEST(a_count_that_may_be_lost_or_have_wrapped_corrects_nothing)
{
	assert_rows("f  ;", file_of(START "CPU:0 [LOST 9 EVENTS]\n"
				    CALL("a-1", 0, 1.010000, 10000, 10000, 0, "f <-x")));
	/* 2^32 calls of 1 us take 4295 s. Only the time awake counts. */
	assert_rows("f  ;top  ;", file_of(START
		DROPPED("a-1", 4296.000000, 4295000000, 7)
		CALL("a-1", 0, 4296.000000, 4295000000, 4295000000, 1, "f <-top")
		CALL("a-1", 0, 4296.000000, 4295000000, 0, 0, "top <-x")));
	assert_rows("f 4294999993000 4294999993000;", file_of(START
		DROPPED("a-1", 4296.000000, 4295000000, 7)
		PARTS("a-1", 4296.000000, 4295000000, 1000000, 0, 0, 0)
		CALL("a-1", 0, 4296.000000, 4295000000, 4295000000, 0, "f <-x")));
}

TEST(the_late_costs_of_a_boot_also_correct_the_calls_before_them)
{
	assert_rows("setup 6000000 6000000;later 1000000 1000000;",
		    file_of(START_WITH(NO_COSTS, " counts_dropped=1")
			    DROPPED("a-1", 1.010000, 10000, 4000)
			    CALL("a-1", 0, 1.010000, 10000, 10000, 0, "setup <-start_kernel")
			    LINE("a-1", 0, 1.011000, "kfi_cost: run=1 " COSTS)
			    DROPPED("a-1", 1.020000, 5000, 4000)
			    CALL("a-1", 0, 1.020000, 5000, 5000, 0, "later <-x")));
}

TEST(why_names_the_function_that_is_slow_without_the_tracer)
{
	const char *path = file_of(START NESTED
				   CALL("a-1", 0, 1.200000, 30000, 30000, 0, "plain <-x"));
	const json_object *call;

	assert_calls("plain 30000000 30000000 0;top 120000000 26000000 94000000;", path);
	call = item(outcome_json(), "calls", 1);
	assert_text(cells_of(call, "path", "name time_ns corrected_ns"),
		    "top 120000000 26000000;crunch 20000000 19000000;");
	assert_int_equal(number_at(call, "running_ns"), 120000000);

	run(why, path);
	assert_contains(outcome.out,
			"2. top took 120.000 ms (26.000 ms corrected) in a-1, from 1.000000\n"
			"     26.000 ms  top\n"
			"     19.000 ms  crunch\n"
			"   Time: 26.000 ms running, 94.000 ms in the tracer\n"
			"   Cause: crunch ran for 19.000 ms (73.1%)\n\n"
			"# ranks, paths and causes leave out the tracer's own time\n");
}

TEST(a_sleep_is_corrected_through_the_chain_of_its_wakers)
{
	const char *path = file_of(START CHAINED);
	const json_object *call;

	/* The tracer had 30 ms of b, and half of the 60 ms for which b waited for c. */
	assert_calls("flush 100000000 40000000 60000000;", path, "-t", "a");
	call = item(outcome_json(), "calls", 0);
	assert_int_equal(number_at(call, "sleeping_ns"), 100000000);
	assert_int_equal(number_at(member(call, "overhead"), "sleeping_ns"), 60000000);
	assert_text(cells_of(call, "chain", "name time_ns corrected_ns"),
		    "flush 100000000 40000000;probe 60000000 30000000;test 60000000 30000000;");

	assert_rows("flush 40000000 0;schedule 40000000 40000000;", path, "-t", "a");
	assert_text(cells_of(run_json(report, path, "--callers", "schedule"), "callers",
			     "name corrected_ns"), "flush 40000000;probe 30000000;");
}

TEST(a_call_whose_wait_was_the_tracers_gives_up_its_place)
{
	assert_calls("plain 50000000 50000000 0;",
		     file_of(START CHAINED
			     CALL("a-1", 0, 1.300000, 50000, 50000, 0, "plain <-x")),
		     "-t", "a", "-n", "1");
}

TEST(a_sleep_that_a_timer_ended_is_not_corrected)
{
	assert_calls("nap 100000000 100000000 0;", file_of(START
		DROPPED("b-2", 1.200000, 100000, 90000)
		CALL("b-2", 0, 1.200000, 100000, 100000, 0, "work <-x")
		WAIT_LINE("a-1", 1.200000, 1100000, 100000, 0,
			  "timer func=process_timeout where=- device=-", NO_PAST, 2, "b")
		PARTS("a-1", 1.200000, 100000, 100000, 0, 0, 0)
		CALL("a-1", 0, 1.200000, 100000, 100000, 0, "nap <-x")), "-t", "a");
}

TEST(a_wait_for_a_cpu_is_corrected_for_as_long_as_the_holder_had_it)
{
	assert_calls("f 100000000 55000000 45000000;", file_of(START
		DROPPED("b-2", 1.200000, 100000, 90000)
		CALL("b-2", 0, 1.200000, 100000, 100000, 0, "work <-x")
		DELAY_LINE("a-1", 1.200000, 1100000, 100000, "preempted", 50000, "task", 2, "b")
		PARTS("a-1", 1.200000, 100000, 0, 100000, 100000, 0)
		CALL("a-1", 0, 1.200000, 100000, 100000, 0, "f <-x")), "-t", "a");
}

TEST(a_task_that_takes_turns_waits_as_much_less_as_it_would_have_run)
{
	/* The tracer has 3/4 of a, and so of its wait. Its time in b does not lengthen a turn. */
	assert_calls("f 28000000 7000000 21000000;", file_of(START
		DELAY_LINE("a-1", 1.128000, 1120000, 8000, "preempted", 8000, "task", 2, "b")
		DROPPED("a-1", 1.128000, 28000, 15000)
		PARTS("a-1", 1.128000, 28000, 0, 8000, 8000, 0)
		CALL("a-1", 0, 1.128000, 28000, 28000, 0, "f <-x")
		DELAY_LINE("b-2", 1.132000, 1128000, 4000, "preempted", 4000, "task", 1, "a")
		DROPPED("b-2", 1.132000, 12000, 1000)
		PARTS("b-2", 1.132000, 12000, 0, 4000, 4000, 0)
		CALL("b-2", 0, 1.132000, 12000, 12000, 0, "work <-x")), "-t", "a");
}

TEST(tasks_that_seem_to_wait_for_each_other_correct_nothing)
{
	assert_calls("f 100000000 100000000 0;", file_of(START
		WOKEN("b-2", 1.200000, 1100000, 100000, 0, 1, "a", "f")
		WOKEN("a-1", 1.200000, 1100000, 100000, 0, 2, "b", "g")
		PARTS("a-1", 1.200000, 100000, 100000, 0, 0, 0)
		CALL("a-1", 0, 1.200000, 100000, 100000, 0, "f <-x")));
}

TEST(the_chain_follows_a_sleep_that_outweighs_the_corrected_work)
{
	const json_object *call = item(run_json(why, file_of(START
		TIMED_OUT("a-1", 1.030000, 1000000, 30000)
		PARTS("a-1", 1.030000, 30000, 30000, 0, 0, 0)
		CALL("a-1", 0, 1.030000, 30000, 30000, 1, "msleep <-f")
		DROPPED("a-1", 1.100000, 100000, 65000)
		CALL("a-1", 0, 1.100000, 100000, 70000, 0, "f <-x"))), "calls", 0);

	assert_string_equal(text_at(member(call, "cause"), "kind"), "sleeping");
	assert_string_equal(text_at(member(call, "root_cause"), "ended_by"), "timer");
}

TEST(why_says_why_it_has_no_correction_unless_the_trace_is_old)
{
	const char *path = file_of(START_WITH(COSTS, " counts_dropped=0")
				   CALL("a-1", 0, 1.010000, 10000, 10000, 0, "f <-x"));

	assert_calls("f 10000000 10000000 0;", path);
	assert_null(member(item(outcome_json(), "calls", 0), "overhead"));
	run(why, path);
	assert_contains(outcome.out, "\n# not corrected for the tracer's own time: calls under");
	assert_contains(outcome.out, "mintime are not in the trace, and were not counted\n");

	run(why, file_of(LINE("a-1", 0, 1.000000, "kfi_start: cost_kept=9000 cost_inside=5000")
			 CALL("a-1", 0, 1.010000, 10000, 10000, 0, "f <-x")));
	assert_null(strstr(outcome.out, "corrected"));
}

TEST(a_boot_ranks_its_steps_by_their_corrected_times)
{
	const char *path = file_of(START
		DROPPED("init-1", 1.250000, 250000, 210000)
		CALL("init-1", 0, 1.250000, 250000, 250000, 1, "acpi_init <-do_one_initcall")
		CALL("init-1", 0, 1.250000, 250000, 0, 0, "do_one_initcall <-kernel_init")
		WOKEN("init-1", 1.350000, 1250000, 100000, 0, 2, "b", "complete<unpack")
		PARTS("init-1", 1.350000, 100000, 100000, 0, 0, 0)
		CALL("init-1", 0, 1.350000, 100000, 100000, 2, "schedule <-key_init")
		CALL("init-1", 0, 1.350000, 100000, 0, 1, "key_init <-do_one_initcall")
		CALL("init-1", 0, 1.350000, 100000, 0, 0, "do_one_initcall <-kernel_init")
		CALL("init-1", 0, 1.410000, 60000, 60000, 1, "rtc_init <-do_one_initcall")
		CALL("init-1", 0, 1.410000, 60000, 0, 0, "do_one_initcall <-kernel_init")
		DROPPED("b-2", 1.450000, 200000, 160000)
		CALL("b-2", 0, 1.450000, 200000, 200000, 0, "unpack <-kthread (unfinished)"));

	assert_text(cells_of(run_json(boot, path), "slowest", "name duration_ns corrected_ns"),
		    "rtc_init 60000000 60000000;acpi_init 250000000 40000000;"
		    "key_init 100000000 20000000;");
	assert_int_equal(number_at(item(outcome_json(), "steps", 0), "corrected_ns"), 40000000);
	run(boot, path, "--summary");
	assert_contains(outcome.out, "DURATION  CORRECTED");
	assert_contains(outcome.out, "key_init  b-2 ran for 20.000 ms in unpack\n");
}

TEST(a_step_that_cannot_be_corrected_keeps_its_duration)
{
	const json_object *step = item(run_json(boot, file_of(waiting_boot)), "slowest", 0);

	assert_int_equal(number_at(step, "corrected_ns"), 570000000);
	assert_null(member(step, "overhead"));
}
