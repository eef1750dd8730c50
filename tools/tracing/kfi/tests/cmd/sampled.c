// SPDX-License-Identifier: GPL-2.0
/* Naming a pruned function that was slow once, from samples of the stack */
#include "tests/command.h"
#include "tests/wait_lines.h"

#define START	RUN_START("a-1", 1.000000, 1000000, "now")

/* @at is in milliseconds after 1 s, with three digits. */
#define SAMPLE(task, at, duration, state, where)					\
	"  " task " [000] d.h.. 1." #at "000: kfi_sample: at=1" #at "000000 duration=" #duration \
	"000000 state=" state " where=" where "\n"

#define OUTER		"<hooked<do_syscall_64<entry_SYSCALL_64"
#define TICK(at, where)	SAMPLE("a-1", at, 4, "running", where OUTER)
#define PRUNED(name)	LINE("a-1", 0, 1.900000, "kfi_pruned: func=" name)

/* The self time of 12 ms that the ticks are in */
#define SPIKE		CALL("a-1", 0, 1.112000, 12000, 12000, 0, "hooked <-do_syscall_64")
#define LONG_SPIKE	CALL("a-1", 0, 1.136000, 36000, 36000, 0, "hooked <-do_syscall_64")

#define NAP(where, names) ""							\
	TIMED_OUT("a-1", 1.150000, 1100000, 50000)					\
	SAMPLE("a-1", 150, 50, "sleeping", where)					\
	PARTS("a-1", 1.150000, 50000, 50000, 0, 0, 0)					\
	CALL("a-1", 0, 1.150000, 50000, 50000, 1, names)				\
	CALL("a-1", 0, 1.151000, 52000, 2000, 0, "hooked <-do_syscall_64")

/* @path has the name of each step, and its samples if it is not a recorded call. */
static const json_object *assert_cause(const char *log, const char *path, const char *name)
{
	const json_object *call = item(run_json(why, file_of(log), "-t", "a"), "calls", 0);

	assert_text(cells_of(call, "path", "name samples"), path);
	assert_string_equal(text_at(member(call, "cause"), "name"), name);
	return call;
}

#define SPINNING	"" START TICK(104, "read_tsc<ktime_get<slow<outer")		\
			TICK(108, "delay_tsc<slow<outer") SPIKE

TEST(two_samples_name_the_caller_of_a_clock_or_a_delay)
{
	const json_object *call = assert_cause(SPINNING, "hooked ;outer 2;slow 2;", "slow");

	assert_string_equal(text_at(member(call, "root_cause"), "name"), "slow");
	assert_true(number_at(member(call, "root_cause"), "sampled"));
	run(why, file_of(SPINNING));
	assert_contains(outcome.out,
			"     12.000 ms  hooked > [outer] > [slow]\n"
			"   Cause: slow ran for 12.000 ms (100.0%), going by 2 samples\n\n"
			"# [name] is a pruned function");
}

TEST(a_helper_that_is_not_in_every_sample_is_short)
{
	assert_cause(START TICK(103, "helper<slow") TICK(107, "helper<slow") TICK(111, "slow")
		     SPIKE, "hooked ;slow 3;", "slow");
	assert_cause(START TICK(104, "h<slow") TICK(108, "h<slow") TICK(112, "h<slow")
		     TICK(116, "slow") TICK(120, "h<slow") TICK(124, "h<slow") TICK(128, "h<slow")
		     LONG_SPIKE, "hooked ;slow 7;", "slow");
}

TEST(one_long_call_has_its_samples_in_a_row_and_their_share_of_the_time)
{
	const json_object *call = assert_cause(START
		TICK(104, "outer") TICK(108, "outer") TICK(112, "slow<outer")
		TICK(116, "slow<outer") TICK(120, "slow<outer") TICK(124, "slow<outer")
		TICK(128, "slow<outer") TICK(132, "slow<outer") LONG_SPIKE,
		"hooked ;outer 8;slow 6;", "slow");

	assert_int_equal(number_at(member(call, "cause"), "time_ns"), 27000000);
	assert_int_equal(number_at(call, "running_ns"), 36000000);
}

TEST(three_of_five_samples_in_a_row_are_no_chance)
{
	assert_cause(START TICK(102, "outer") TICK(104, "outer") TICK(106, "slow<outer")
		     TICK(108, "slow<outer") TICK(110, "slow<outer") SPIKE,
		     "hooked ;outer 5;slow 3;", "slow");
}

TEST(only_a_function_that_was_pruned_is_named)
{
	assert_cause(START TICK(104, "memcpy<slow.cold") TICK(108, "memcpy<slow") SPIKE
		     PRUNED("slow"), "hooked ;slow 2;", "slow");
	assert_cause(START TICK(104, "short") TICK(108, "short") SPIKE PRUNED("other"),
		     "hooked ;", "hooked");
	assert_cause(START TICK(104, "kfi_entry<ftrace_caller<slow")
		     TICK(108, "kfi_entry<ftrace_caller<slow") SPIKE, "hooked ;slow 2;", "slow");
}

TEST(samples_that_are_few_or_disagree_name_nothing)
{
	assert_cause(START TICK(104, "slow") SPIKE, "hooked ;", "hooked");
	assert_cause(START TICK(104, "one") TICK(108, "other") SPIKE, "hooked ;", "hooked");
	assert_cause(START TICK(104, "slow") TICK(108, "slow") LONG_SPIKE, "hooked ;", "hooked");
	assert_cause(START TICK(090, "slow") TICK(094, "slow") SPIKE, "hooked ;", "hooked");
	assert_cause(START SAMPLE("b-2", 104, 4, "running", "slow" OUTER)
		     SAMPLE("b-2", 108, 4, "running", "slow" OUTER) SPIKE, "hooked ;", "hooked");
}

TEST(a_system_call_that_was_jumped_to_and_has_jumped_on_is_placed_too)
{
	assert_cause(START SAMPLE("a-1", 104, 4, "running", "slow<ksys_write<do_syscall_64<entry")
		     SAMPLE("a-1", 108, 4, "running", "slow<ksys_write<do_syscall_64<entry")
		     CALL("a-1", 0, 1.112000, 12000, 12000, 0,
			  "__x64_sys_write <-x64_sys_call (tail call)"),
		     "__x64_sys_write ;ksys_write 2;slow 2;", "slow");
}

TEST(a_call_that_is_not_in_the_stack_is_placed_by_its_call_site)
{
	assert_cause(START SAMPLE("a-1", 104, 4, "running", "slow<do_syscall_64<entry<0x0<0x0")
		     SAMPLE("a-1", 108, 4, "running", "slow<do_syscall_64<entry<0x0<0x0") SPIKE,
		     "hooked ;slow 2;", "slow");
	assert_cause(START SAMPLE("a-1", 104, 4, "running", "slow<kthread")
		     SAMPLE("a-1", 108, 4, "running", "slow<kthread") SPIKE, "hooked ;", "hooked");
}

#define DEEP	"slow<x<x<x<x<x<x<x<x<x<x<x<x<x<x<x<x<x<x<x<x<x<x<x"

TEST(a_stack_that_lacks_its_outer_frames_is_all_beneath_the_call)
{
	assert_cause(START SAMPLE("a-1", 104, 4, "running", DEEP)
		     SAMPLE("a-1", 108, 4, "running", DEEP) SPIKE PRUNED("slow"),
		     "hooked ;slow 2;", "slow");
}

TEST(a_sleep_is_put_down_to_the_pruned_function_that_asked_for_it)
{
	const json_object *call = assert_cause(START NAP("msleep<slow" OUTER, "msleep <-slow"),
					       "hooked ;slow 1;msleep ;", "slow");

	assert_text(cells_of(call, "chain", "name kind time_ns samples ended_by"),
		    "slow sleeping 50000000 1 timer;");
	assert_cause(START NAP("msleep<slow" OUTER, "schedule <-schedule_timeout"),
		     "hooked ;slow 1;msleep 1;schedule_timeout 1;schedule ;", "slow");
	assert_cause(START NAP("hrtimer_nanosleep" OUTER, "schedule <-do_nanosleep"),
		     "hooked ;hrtimer_nanosleep 1;do_nanosleep 1;schedule ;", "do_nanosleep");
	assert_cause(START NAP("outer" OUTER, "do_nanosleep <-outer"),
		     "hooked ;outer 1;do_nanosleep ;", "do_nanosleep");
}

TEST(naps_under_mintime_are_put_down_to_their_caller)
{
	assert_cause(START SAMPLE("a-1", 104, 1, "sleeping", "usleep_range_state<slow" OUTER)
		     TICK(108, "other") PARTS("a-1", 1.112000, 12000, 11000, 0, 0, 0) SPIKE,
		     "hooked ;slow 1;usleep_range_state 1;", "slow");
}

#define SOFTIRQ(under)	"poll<net_rx_action<handle_softirqs<irq_exit_rcu<" under

TEST(a_softirq_is_not_what_the_task_did)
{
	assert_cause(START TICK(104, SOFTIRQ("x")) TICK(108, SOFTIRQ("x")) SPIKE,
		     "hooked ;", "hooked");
	assert_cause(START TICK(104, SOFTIRQ("x")) TICK(108, SOFTIRQ("y"))
		     PARTS("a-1", 1.112000, 12000, 0, 0, 0, 11000) SPIKE,
		     "hooked ;net_rx_action 2;poll 2;", "poll");
}

TEST(the_root_cause_may_be_a_pruned_function_of_another_task)
{
	const char *path = file_of(START
		SAMPLE("b-2", 104, 4, "running", "slow<work<kthread")
		SAMPLE("b-2", 108, 4, "running", "slow<work<kthread")
		WOKEN("a-1", 1.112000, 1100000, 12000, 0, 2, "b", "complete<work")
		PARTS("a-1", 1.112000, 12000, 12000, 0, 0, 0) SPIKE
		CALL("b-2", 0, 1.113000, 13000, 13000, 0, "work <-kthread"));

	run(why, path, "-t", "a");
	assert_contains(outcome.out, "     12.000 ms  work > [slow]\n"
			"   Root cause: b-2 ran for 12.000 ms in slow, going by 2 samples\n");
}

TEST(a_report_lists_what_samples_show_in_a_self_time)
{
	assert_text(cells_of(run_json(report, file_of(SPINNING)), "sampled",
			     "name in kind time_ns samples"), "slow hooked running 12000000 2;");
	run(report, file_of(SPINNING));
	assert_contains(outcome.out, "sampled, not measured\n");

	/* The samples of a callee are not its caller's, even if the callee is not shown. */
	assert_int_equal(length_of(run_json(report, file_of(START
		TICK(104, "slow<inner") TICK(108, "slow<inner")
		CALL("a-1", 0, 1.109000, 6000, 6000, 1, "inner <-hooked")
		CALL("a-1", 0, 1.112000, 12000, 6000, 0, "hooked <-do_syscall_64")),
		"-f", "hooked"), "sampled"), 0);
}
