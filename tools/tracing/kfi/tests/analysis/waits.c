// SPDX-License-Identifier: GPL-2.0
/* A report says that a call ran, slept or was preempted only where the trace shows it. */
#include "tests/command.h"
#include "tests/sample.h"

#define START(rest)	LINE("x-1", 0, 1.000000, "kfi_start: run=1 started_at=1000000000 " rest)
#define SWITCH_AS(kind, cpu, time, from, state, to)					\
	LINE("x-" #from, cpu, time, kind ": prev_comm=x prev_pid=" #from		\
	     " prev_prio=120 prev_state=" state " next_comm=x next_pid=" #to " next_prio=120")
#define SWITCH(cpu, time, from, state, to)						\
	SWITCH_AS("sched_switch", cpu, time, from, state " ==>", to)

#define POLL		CALL("x-1", 0, 1.100000, 90000, 90000, 1, "poll_chip <-probe")
#define NAP		CALL("y-2", 1, 1.200000, 50, 50, 1, "schedule <-nap")
#define GRAPH		"# tracer: function_graph\n"

/* @expected is "NAME KIND NANOSECONDS", of the slowest call. */
static void assert_cause(const char *log, const char *expected)
{
	const json_object *call = item(run_json(why, file_of(log)), "calls", 0);
	const json_object *cause = member(call, "cause");

	assert_text(format("%s %s %s", text_at(cause, "name"), text_at(cause, "kind"),
			   text_at(cause, "time_ns")), expected);
	assert_int_equal(number_at(call, "running_ns") + number_at(call, "sleeping_ns") +
			 number_at(call, "runnable_ns") + number_at(call, "interrupted_ns") +
			 number_at(call, "unknown_ns"),
			 number_at(call, "duration_ns"));
}

TEST(no_report_says_that_a_filtered_call_ran)
{
	const char *path = file_of(POLL);

	assert_cause(POLL, "poll_chip unproven 90000000");
	run(why, path);
	assert_contains(outcome.out, "Cause: poll_chip took 90.000 ms (100.0%)\n");
	run(report, path);
	assert_null(strstr(outcome.out, "RUNNING"));
	assert_text(cells_of(run_json(report, path), "functions", "running_ns unknown_ns"),
		    "0 90000000;");
	assert_text(cells_of(run_json(tree, path), "calls", "unknown_ns"), "90000000;");
	assert_text(cells_of(run_json(tree, path, "--merge"), "paths", "unknown_ns"), "90000000;");
	run(flame, path);
	assert_contains(outcome.out, "itself took 90.000 ms</title>");
	assert_null(strstr(outcome.out, "running"));
	run(export, "-F", "chrome", path);
	assert_contains(outcome.out, "\"unknown_ns\":90000000");
	run(export, "-F", "csv", path);
	assert_contains(outcome.out, ",90000000,0,0\n");
}

TEST(a_call_ran_if_the_trace_has_switches_even_later_ones)
{
	assert_cause(SWITCH(0, 1.000000, 2, "S", 1) POLL, "poll_chip running 90000000");
	assert_cause(CALL("x-1", 0, 1.100000, 90000, 90000, 0, "spin <-a")
		     SWITCH(0, 1.200000, 1, "S", 2), "spin running 90000000");
}

TEST(a_call_ran_if_its_run_logs_every_call_of_the_scheduler)
{
	assert_cause(START("mintime=0 hides_calls=0 hooks_schedule=1") POLL,
		     "poll_chip running 90000000");
	assert_cause(START("mintime=0 hides_calls=0") POLL NAP, "poll_chip running 90000000");
	assert_cause(START("mintime=0 hides_calls=0 hooks_schedule=0") POLL,
		     "poll_chip unproven 90000000");
}

TEST(a_minimum_time_may_hide_many_short_sleeps_but_not_in_a_busy_wait)
{
	assert_cause(START("mintime=500000 hides_calls=1 hooks_schedule=1") POLL,
		     "poll_chip unproven 90000000");
	assert_cause(START("mintime=500000 hides_calls=1 hooks_schedule=1")
		     CALL("x-1", 0, 1.100000, 90000, 90000, 1, "delay_tsc <-probe"),
		     "delay_tsc running 90000000");
}

TEST(a_limit_on_depth_hides_the_sleep_of_the_deepest_calls_alone)
{
	assert_cause(START("mintime=0 hides_calls=1") POLL NAP, "poll_chip unproven 90000000");
	assert_cause(START("mintime=0 hides_calls=1") POLL
		     CALL("y-2", 1, 1.200000, 50, 50, 2, "schedule <-nap"),
		     "poll_chip running 90000000");
}

TEST(a_preemption_that_cannot_be_hooked_is_not_running)
{
	assert_cause(START("mintime=0 hides_calls=0 hooks_schedule=1")
		     CALL("x-1", 0, 1.099000, 2, 2, 1, "finish_task_switch.isra.0 <-__schedule")
		     CALL("x-1", 0, 1.100000, 90000, 89998, 0, "_raw_spin_unlock <-a"),
		     "_raw_spin_unlock unproven 89998000");
}

TEST(switches_prove_nothing_where_some_may_be_lost)
{
	assert_cause(SWITCH(0, 1.000000, 2, "S", 1) "CPU:0 [LOST 2 EVENTS]\n" POLL,
		     "poll_chip unproven 90000000");
	assert_cause(SWITCH(0, 1.000000, 2, "S", 1) "CPU:1 [LOST 2 EVENTS]\n" POLL,
		     "poll_chip running 90000000");
	/* The switch away from the task was on a CPU that is not traced. */
	assert_cause(SWITCH(0, 1.090000, 2, "S", 1) POLL, "poll_chip unproven 90000000");
}

TEST(the_switches_of_other_tasks_prove_nothing)
{
	assert_cause(SWITCH(0, 1.000000, 2, "S", 3) POLL, "poll_chip unproven 90000000");
	assert_cause(POLL SWITCH(0, 1.200000, 2, "S", 3), "poll_chip unproven 90000000");
}

TEST(a_switch_that_two_tracers_log_counts_once)
{
	const char *path = file_of(SWITCH(0, 1.020000, 1, "D", 2)
				   SWITCH_AS("kptrace_switch", 0, 1.020000, 1, "D", 2)
				   SWITCH(0, 1.050000, 2, "S", 1)
				   SWITCH_AS("kptrace_switch", 0, 1.050000, 2, "S", 1) POLL);

	assert_text(cells_of(run_json(report, path), "functions",
			     "running_ns sleeping_ns unknown_ns"), "60000000 30000000 0;");
}

TEST(a_chance_to_be_preempted_is_no_preemption)
{
	run(tree, file_of(GRAPH " 0)               |  outer() {\n"
			  " 0)   0.100 us    |    __cond_resched();\n"
			  " 0)   0.200 us    |    preempt_schedule();\n"
			  " 0)   1.000 us    |  }\n"));
	assert_null(strstr(outcome.out, "preempted"));
}

TEST(the_scheduler_is_known_under_its_older_names)
{
	assert_cause(GRAPH " 0)               |  pipe_wait() {\n"
		     " 0)               |    schedule() {\n"
		     " 0)   9000.0 us   |      __schedule();\n"
		     " 0)   9010.0 us   |    }\n"
		     " 0)   9020.0 us   |  }\n", "pipe_wait sleeping 9000000");
	assert_cause(GRAPH " 0)               |  copy() {\n"
		     " 0)               |    _cond_resched() {\n"
		     " 0)   9000.0 us   |      __schedule();\n"
		     " 0)   9010.0 us   |    }\n"
		     " 0)   9020.0 us   |  }\n", "copy preempted 9000000");
	assert_cause(CALL("x-1", 0, 1.100000, 9000, 9000, 0, "_cond_resched <-copy"),
		     "_cond_resched preempted 9000000");
}

TEST(schedule_on_the_way_to_user_space_is_no_sleep)
{
	assert_cause(CALL("x-1", 0, 1.100000, 9000, 9000, 0, "schedule <-exit_to_user_mode_loop"),
		     "schedule preempted 9000000");
}

TEST(the_calls_after_the_look_ahead_are_all_walked_with_its_proof)
{
	char *text __free(free) = NULL;
	size_t size;
	FILE *file = must_have(open_memstream(&text, &size));

	for (int i = 1; i <= 40000; i++) {
		fprintf(file, "x-%d [00%d] ..... 1.%06d: 2.000 2.000 0 |  f <-a\n", 1 + i % 3,
			i % 3, 4 * i);
		if (i == 30000)
			fputs(SWITCH(3, 1.120000, 8, "S", 9), file);
	}
	fclose(file);
	assert_text(cells_of(run_json(report, file_of(text)), "functions", "count running_ns"),
		    "40000 80000000;");
}
