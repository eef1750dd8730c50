// SPDX-License-Identifier: GPL-2.0
/* kfi why: the parts that the tracer has measured, and the chain from a wait to its root cause */
#include "tests/command.h"
#include "tests/wait_lines.h"

#define START(rest)	LINE("a-1", 0, 1.000000, "kfi_start: run=1 started_at=1000000000 "	\
			     "has_parts=1 " rest)

#define MS(number)	#number "000000"

#define BY_TASK(pid, comm, where, past)								\
	"state=D woken_by=task func=0x0 where=try_to_wake_up<" where " device=- " past		\
	" waker_cpu=0 waker_pid=" #pid " waker_comm=" comm
#define BY_TIMER(state)										\
	"state=" state " woken_by=timer func=hrtimer_wakeup where=hrtimer_wakeup<do_idle"	\
	" device=- waker_cpu=0 waker_pid=0 waker_comm=swapper/0"

#define SWITCH(time, from, state, to)								\
	LINE("t" #from "-" #from, 0, time, "sched_switch: prev_comm=t" #from " prev_pid=" #from	\
	     " prev_prio=120 prev_state=" state " ==> next_comm=t" #to " next_pid=" #to		\
	     " next_prio=120")
#define WAKING(pid)	"sched_waking: comm=t" #pid " pid=" #pid " prio=120 target_cpu=000"
#define IN_IRQ(task, time, body)	"  " task " [000] d.h.. " #time ": " body "\n"

static const json_object *slowest(const char *log)
{
	return item(run_json(why, file_of(log)), "calls", 0);
}

static void assert_chain(const json_object *call, const char *expected)
{
	assert_text(cells_of(call, "chain", "task pid kind time_ns name"), expected);
}

/* @expected is the running, interrupted, sleeping, runnable and unknown milliseconds. */
static void assert_parts(const json_object *call, const char *expected)
{
	assert_text(format("%g %g %g %g %g", (double)number_at(call, "running_ns") / 1e6,
			   (double)number_at(call, "interrupted_ns") / 1e6,
			   (double)number_at(call, "sleeping_ns") / 1e6,
			   (double)number_at(call, "runnable_ns") / 1e6,
			   (double)number_at(call, "unknown_ns") / 1e6), expected);
}

TEST(a_call_has_its_own_parts_or_else_those_of_its_callees)
{
	assert_parts(slowest(START("") CALL("a-1", 0, 1.100000, 90000, 90000, 0, "poll <-x")),
		     "90 0 0 0 0");
	assert_parts(slowest(START("") PARTS("a-1", 1.100000, 40000, 10000, 20000, 0, 5000)
			     CALL("a-1", 0, 1.100000, 40000, 40000, 1, "inner <-outer")
			     CALL("a-1", 0, 1.110000, 100000, 60000, 0, "outer <-x")),
		     "65 5 10 20 0");
}

TEST(a_sleep_that_ends_in_the_run_queue_is_not_all_sleep)
{
	const json_object *call = slowest(START("")
		WAIT("a-1", 1.214000, 1010000, 10000, 194000, BY_TIMER("S"))
		DELAY_LINE("a-1", 1.214000, 1020000, 194000, "woken", 194000,
			   "task func=0x0", 7, "rt pid=3")
		PARTS("a-1", 1.214000, 204000, 10000, 194000, 0, 0)
		CALL("a-1", 0, 1.214000, 204000, 204000, 0, "nap <-x"));

	assert_parts(call, "0 0 10 194 0");
	assert_string_equal(text_at(member(call, "cause"), "kind"), "runnable");
	assert_chain(call, "a 1 runnable 194000000 nap;rt pid=3 7 running 194000000 ;");
}

TEST(a_delay_after_a_timeout_is_the_root_cause_unless_it_is_far_shorter)
{
	assert_chain(slowest(START("") WAIT("a-1", 1.130000, 1000000, 100000, 30000, BY_TIMER("S"))
		DELAY_LINE("a-1", 1.130000, 1100000, 30000, "woken", 30000,
			   "task", 7, "r")
		PARTS("a-1", 1.130000, 130000, 100000, 30000, 0, 0)
		CALL("a-1", 0, 1.130000, 130000, 130000, 0, "nap <-x")),
		     "a 1 runnable 30000000 nap;r 7 running 30000000 ;");
	assert_chain(slowest(START("") WAIT("a-1", 1.120000, 1000000, 100000, 20000, BY_TIMER("S"))
		DELAY_LINE("a-1", 1.120000, 1100000, 20000, "woken", 20000,
			   "task", 7, "r")
		PARTS("a-1", 1.120000, 120000, 100000, 20000, 0, 0)
		CALL("a-1", 0, 1.120000, 120000, 120000, 0, "nap <-x")),
		     "a 1 sleeping 100000000 nap;");
}

TEST(the_first_call_after_a_loss_may_have_lost_its_parts)
{
	assert_parts(slowest(START("") "CPU:0 [LOST 9 EVENTS]\n"
			     CALL("a-1", 0, 1.100000, 90000, 90000, 0, "poll <-x")),
		     "0 0 0 0 90");
}

static const char relay[] = START("")
	WAIT("c-3", 1.060000, 1010000, 50000, 0, BY_TIMER("D"))
	PARTS("c-3", 1.060000, 50000, 50000, 0, 0, 0)
	CALL("c-3", 0, 1.060000, 50000, 50000, 1, "msleep <-reset_chip")
	CALL("c-3", 0, 1.061000, 52000, 2000, 0, "reset_chip <-x")
	WAIT("b-2", 1.061000, 1005000, 56000, 0, BY_TASK(3, "c", "complete<reset_chip", ""))
	PARTS("b-2", 1.062000, 58000, 56000, 0, 0, 0)
	CALL("b-2", 0, 1.062000, 58000, 58000, 0, "probe <-x")
	WAIT("a-1", 1.062000, 1002000, 60000, 0, BY_TASK(2, "b", "mutex_unlock<probe", ""))
	PARTS("a-1", 1.062000, 61000, 60000, 0, 0, 0)
	CALL("a-1", 0, 1.062000, 61000, 61000, 0, "open <-x");

TEST(why_follows_a_wait_through_several_tasks)
{
	const json_object *call = slowest(relay);

	assert_chain(call, "a 1 sleeping 60000000 open;b 2 sleeping 56000000 probe;"
			   "c 3 sleeping 50000000 reset_chip;");
	assert_string_equal(text_at(member(call, "root_cause"), "ended_by"), "timer");
	assert_text(cells_of(item(call, "chain", 2), "path", "name"), "reset_chip;msleep;");

	run(why, file_of(relay), "-n1");
	assert_output("# 4 calls in 62.000 ms, from 1.000000\n"
		      "\n1. open took 61.000 ms in a-1, from 1.001000\n61.000 ms open\n"
		      "Cause: open slept for 60.000 ms (98.4%)\n"
		      "Waited 60.000 ms for b-2, which woke it in probe\n56.000 ms probe\n"
		      "Waited 56.000 ms for c-3, which woke it in reset_chip\n"
		      "50.000 ms reset_chip > msleep\n"
		      "Root cause: c-3 slept for 50.000 ms in reset_chip, until a timer\n");
}

TEST(only_what_the_waker_did_during_the_wait_counts)
{
	assert_chain(item(run_json(why, "-t", "a", file_of(START("")
			CALL("b-2", 0, 1.100000, 99000, 99000, 1, "before <-work")
			CALL("b-2", 0, 1.130000, 30000, 30000, 1, "during <-work")
			CALL("b-2", 0, 1.131000, 130000, 1000, 0, "work <-x")
			WAIT("a-1", 1.131000, 1095000, 36000, 0, BY_TASK(2, "b", "work", ""))
			PARTS("a-1", 1.131000, 36000, 36000, 0, 0, 0)
			CALL("a-1", 0, 1.131000, 36000, 36000, 0, "flush <-x"))), "calls", 0),
		     "a 1 sleeping 36000000 flush;b 2 running 30000000 during;");
}

#define UNTRACED(past)										\
	(START("")										\
	WAIT("a-1", 1.051000, 1001000, 50000, 0, BY_TASK(9, "kw", "complete<erase<x", past))	\
	PARTS("a-1", 1.051000, 50000, 50000, 0, 0, 0)						\
	CALL("a-1", 0, 1.051000, 50000, 50000, 0, "sync <-x"))

TEST(a_waker_that_is_not_traced_has_a_name_a_place_and_a_state)
{
	assert_chain(slowest(UNTRACED("waker_awake=" MS(49))),
		     "a 1 sleeping 50000000 sync;kw 9 running 49000000 erase;");
	assert_chain(slowest(UNTRACED("waker_awake=" MS(1) " waker_slept=" MS(900))),
		     "a 1 sleeping 50000000 sync;kw 9 sleeping 49000000 erase;");
	assert_chain(slowest(UNTRACED("waker_awake=" MS(1) " waker_slept=" MS(1))),
		     "a 1 sleeping 50000000 sync;kw 9 unproven 50000000 erase;");

	run(why, file_of(UNTRACED("waker_awake=" MS(49))));
	assert_contains(outcome.out, "Waited 50.000 ms for kw-9, which woke it in erase\n");
	assert_contains(outcome.out, "use 'kfi record --all'\n");
}

#define AWAKE_FOR_LONG	"waker_awake=" MS(900) " waker_runnable=" MS(450)
#define LATELY(seen, queued, napped) \
	" waker_seen=" MS(seen) " waker_queued=" MS(queued) " waker_napped=" MS(napped)

TEST(what_a_waker_did_before_the_sleep_does_not_count)
{
	assert_chain(slowest(UNTRACED(AWAKE_FOR_LONG LATELY(50, 0, 0))),
		     "a 1 sleeping 50000000 sync;kw 9 running 50000000 erase;");
	assert_chain(slowest(UNTRACED(AWAKE_FOR_LONG LATELY(50, 45, 0))),
		     "a 1 sleeping 50000000 sync;kw 9 runnable 45000000 erase;");
}

TEST(the_naps_of_a_waker_are_no_running_time)
{
	assert_chain(slowest(UNTRACED(AWAKE_FOR_LONG LATELY(50, 0, 48))),
		     "a 1 sleeping 50000000 sync;kw 9 sleeping 48000000 erase;");
	assert_chain(slowest(UNTRACED(AWAKE_FOR_LONG LATELY(50, 3, 7))),
		     "a 1 sleeping 50000000 sync;kw 9 running 40000000 erase;");
}

TEST(what_is_known_of_a_waker_stands_for_the_rest_as_far_as_its_sums_allow)
{
	assert_chain(slowest(UNTRACED(AWAKE_FOR_LONG LATELY(10, 2, 0))),
		     "a 1 sleeping 50000000 sync;kw 9 running 40000000 erase;");
	assert_chain(slowest(UNTRACED("waker_awake=" MS(900) " waker_runnable=" MS(8)
				      LATELY(10, 8, 0))),
		     "a 1 sleeping 50000000 sync;kw 9 running 42000000 erase;");
	assert_chain(slowest(UNTRACED("waker_awake=" MS(55) " waker_runnable=" MS(45)
				      LATELY(10, 1, 0))),
		     "a 1 sleeping 50000000 sync;kw 9 runnable 40000000 erase;");
	/* An older trace */
	assert_chain(slowest(UNTRACED("waker_awake=" MS(1000) " waker_runnable=" MS(100))),
		     "a 1 sleeping 50000000 sync;kw 9 running 45000000 erase;");
}

TEST(a_wait_of_a_waker_that_the_switches_show_too_counts_once)
{
	assert_chain(slowest(START("") SWITCH(1.000500, 9, "D", 1)
		LINE("t1-1", 0, 1.001000, WAKING(9)) SWITCH(1.001000, 1, "D", 7)
		SWITCH(1.011000, 7, "S", 9) SWITCH(1.051000, 8, "D", 1)
		WAIT("t1-1", 1.051000, 1001000, 50000, 0,
		     BY_TASK(9, "t9", "erase", "waker_awake=" MS(50) " waker_runnable=" MS(10)
			     LATELY(50, 10, 0)))
		PARTS("t1-1", 1.051000, 50000, 50000, 0, 0, 0)
		CALL("t1-1", 0, 1.051000, 50000, 50000, 0, "sync <-x")),
		"t1 1 sleeping 50000000 sync;t9 9 running 40000000 erase;");
}

/* The pid filter hides that t9 woke up at 1.002, and went to sleep again after its work. */
TEST(a_waker_whose_switches_are_hidden_did_not_sleep_through_its_own_wake_up_call)
{
	assert_chain(slowest(START("") SWITCH(1.000500, 9, "D", 1) SWITCH(1.001000, 1, "D", 0)
		SWITCH(1.051000, 8, "D", 1)
		WAIT("t1-1", 1.051000, 1001000, 50000, 0,
		     BY_TASK(9, "t9", "erase", "waker_awake=" MS(49)))
		PARTS("t1-1", 1.051000, 50000, 50000, 0, 0, 0)
		CALL("t1-1", 0, 1.051000, 50000, 50000, 0, "sync <-x")
		LINE("t1-1", 0, 1.052000, WAKING(9)) SWITCH(1.053000, 1, "S", 9)),
		"t1 1 sleeping 50000000 sync;t9 9 running 49000000 erase;");
}

/* Here it hides that t9 got the CPU from t7, and left it to t8. */
TEST(nor_did_such_a_waker_wait_for_a_cpu_through_its_wake_up_call)
{
	assert_chain(slowest(START("") SWITCH(1.000500, 9, "D", 1)
		LINE("t1-1", 0, 1.000900, WAKING(9)) SWITCH(1.001000, 1, "D", 7)
		SWITCH(1.051000, 8, "D", 1)
		WAIT("t1-1", 1.051000, 1001000, 50000, 0,
		     BY_TASK(9, "t9", "erase", "waker_awake=" MS(50)))
		PARTS("t1-1", 1.051000, 50000, 50000, 0, 0, 0)
		CALL("t1-1", 0, 1.051000, 50000, 50000, 0, "sync <-x")
		SWITCH(1.053000, 1, "S", 9)),
		"t1 1 sleeping 50000000 sync;t9 9 running 50000000 erase;");
}

TEST(a_sleep_that_is_logged_late_leaves_the_later_waits_of_its_task)
{
	assert_chain(item(run_json(why, "-t", "a", file_of(START("")
			DELAY_LINE("b-2", 1.049000, 1011000, 38000, "preempted", 38000,
				   "task", 7, "r")
			WAIT("b-2", 1.051000, 1001000, 9000, 0, BY_TIMER("S"))
			WAIT("a-1", 1.051000, 1001000, 50000, 0, BY_TASK(2, "b", "work", ""))
			PARTS("a-1", 1.051000, 50000, 50000, 0, 0, 0)
			CALL("a-1", 0, 1.051000, 50000, 50000, 0, "sync <-x"))), "calls", 0),
		     "a 1 sleeping 50000000 sync;b 2 preempted 38000000 work;"
		     "r 7 running 38000000 ;");
}

TEST(a_late_timer_leads_to_whoever_held_its_cpu)
{
	const json_object *call = slowest(START("")
		WAIT("a-1", 1.052000, 1001000, 50000, 1000, BY_TIMER("S"))
		DELAY_LINE("a-1", 1.052000, 1011000, 40000, "timer", 40000,
			   "irqs_off func=flash_write", 5, "mtd")
		PARTS("a-1", 1.052000, 51000, 50000, 1000, 0, 0)
		CALL("a-1", 0, 1.052000, 51000, 51000, 0, "nap <-x"));

	assert_parts(call, "0 0 50 1 0");
	assert_chain(call, "a 1 sleeping 40000000 nap;mtd 5 running 40000000 flash_write;");
	assert_string_equal(text_at(member(call, "root_cause"), "context"), "irqs_off");
}

TEST(a_spin_is_running_time_and_leads_to_the_owner)
{
	const json_object *call = slowest(START("")
		CALL("b-2", 1, 1.030000, 28000, 28000, 0, "rehash <-x")
		LINE("a-1", 0, 1.030000,
		     "kfi_delay: since=" MS(1001) " duration=" MS(29) " reason=spin held=" MS(29)
		     " held_by=task func=0x0 holder_cpu=1 holder_pid=2 holder_comm=b")
		CALL("a-1", 0, 1.030000, 29000, 29000, 0, "mutex_lock <-x"));

	assert_parts(call, "29 0 0 0 0");
	assert_chain(call, "a 1 running 29000000 mutex_lock;b 2 running 28000000 rehash;");
}

TEST(a_wait_for_a_lock_is_that_of_the_function_that_takes_it)
{
	assert_chain(slowest(START("") PARTS("a-1", 1.050000, 49000, 49000, 0, 0, 0)
		CALL("a-1", 0, 1.050000, 49000, 49000, 2, "__mutex_lock.constprop.0 <-mutex_lock")
		CALL("a-1", 0, 1.050000, 49000, 0, 1, "mutex_lock <-rtnl_lock")
		CALL("a-1", 0, 1.050000, 49000, 0, 0, "rtnl_lock <-x")),
		     "a 1 sleeping 49000000 rtnl_lock;");
}

TEST(two_tasks_that_seem_to_wait_for_each_other_end_the_chain)
{
	assert_chain(slowest(START("")
		WAIT("b-2", 1.050000, 1001000, 49000, 0, BY_TASK(1, "a", "ping", ""))
		WAIT("a-1", 1.051000, 1001000, 50000, 0, BY_TASK(2, "b", "pong", ""))
		PARTS("a-1", 1.051000, 50000, 50000, 0, 0, 0)
		CALL("a-1", 0, 1.051000, 50000, 50000, 0, "ping <-x")),
		     "a 1 sleeping 50000000 ping;b 2 sleeping 49000000 pong;");
}

static const char idlers[] = START("all_tasks=1")
	PARTS("sshd-4", 1.900000, 899000, 899000, 0, 0, 0)
	CALL("sshd-4", 0, 1.900000, 899000, 899000, 0, "do_sys_poll <-x")
	PARTS("kw-5", 1.900000, 800000, 800000, 0, 0, 0)
	CALL("kw-5", 0, 1.900000, 800000, 800000, 0, "schedule <-worker_thread")
	PARTS("late-6", 1.910000, 709000, 700000, 9000, 0, 0)
	CALL("late-6", 0, 1.910000, 709000, 709000, 0, "do_nanosleep <-x")
	PARTS("a-1", 1.920000, 20000, 20000, 0, 0, 0)
	CALL("a-1", 0, 1.920000, 20000, 20000, 0, "pipe_read <-x");

TEST(on_a_whole_system_waiting_for_work_does_not_count)
{
	const char *path = file_of(idlers);

	assert_text(cells_of(run_json(why, path), "calls", "task"), "a;late;sshd;kw;");
	assert_text(cells_of(run_json(why, path, "-n1"), "calls", "task"), "a;");
	assert_text(cells_of(run_json(why, path, "--idle"), "calls", "task"), "sshd;kw;late;a;");
	assert_text(cells_of(run_json(why, path, "-p", "1,4"), "calls", "task"), "sshd;a;");
}

TEST(switches_and_wakeups_give_the_same_chain)
{
	const json_object *call = slowest(SWITCH(1.001000, 1, "D", 2)
		SWITCH(1.002000, 2, "S", 0)
		IN_IRQ("<idle>-0", 1.042000, "irq_handler_entry: irq=5 name=mmc0")
		IN_IRQ("<idle>-0", 1.042000, WAKING(2))
		IN_IRQ("<idle>-0", 1.042000, "irq_handler_exit: irq=5 ret=handled")
		SWITCH(1.042000, 0, "R", 2)
		CALL("t2-2", 0, 1.042500, 41000, 41000, 0, "mmc_wait <-x")
		LINE("t2-2", 0, 1.043000, WAKING(1))
		CALL("t2-2", 0, 1.043100, 200, 200, 0, "end_io <-x")
		SWITCH(1.045000, 2, "S", 1)
		CALL("t1-1", 0, 1.045500, 45000, 45000, 0, "read <-x"));
	const json_object *root = member(call, "root_cause");

	assert_parts(call, "1 0 42 2 0");
	assert_chain(call, "t1 1 sleeping 44000000 read;t2 2 sleeping 40000000 mmc_wait;");
	assert_text(format("%s %s %s", text_at(root, "ended_by"), text_at(root, "device"),
			   text_at(root, "woke_in")), "device mmc0 end_io");
}

TEST(switches_show_who_preempted_a_call)
{
	const json_object *call = slowest(SWITCH(1.001000, 1, "R+", 2)
		SWITCH(1.005000, 2, "S", 3)
		SWITCH(1.031000, 3, "S", 1)
		CALL("t1-1", 0, 1.032000, 32000, 32000, 0, "hash <-x"));

	assert_parts(call, "2 0 0 30 0");
	assert_chain(call, "t1 1 preempted 30000000 hash;t3 3 running 26000000 ;");
}

TEST(switches_show_no_wait_across_lost_records)
{
	assert_int_equal(length_of(slowest(SWITCH(1.001000, 1, "R+", 2) "CPU:0 [LOST 9 EVENTS]\n"
					   SWITCH(1.030000, 3, "S", 2) SWITCH(1.031000, 2, "S", 1)
					   CALL("t1-1", 0, 1.032000, 32000, 32000, 0, "hash <-x")),
				   "chain"), 1);
}

TEST(a_suffix_from_the_compiler_does_not_hide_a_lock_or_a_timeout)
{
	assert_chain(slowest(START("") PARTS("a-1", 1.050000, 49000, 49000, 0, 0, 0)
		CALL("a-1", 0, 1.050000, 49000, 49000, 1, "rt_spin_lock.llvm.71 <-dput")
		CALL("a-1", 0, 1.050000, 49000, 0, 0, "dput <-x")),
		     "a 1 sleeping 49000000 dput;");
	assert_chain(slowest(START("")
		WAIT_LINE("a-1", 1.130000, 1000000, 100000, 30000,
			  "timer func=process_timeout.llvm.9", NO_PAST, 0, "swapper/0")
		DELAY_LINE("a-1", 1.130000, 1100000, 30000, "woken", 30000, "task", 7, "r")
		PARTS("a-1", 1.130000, 130000, 100000, 30000, 0, 0)
		CALL("a-1", 0, 1.130000, 130000, 130000, 0, "nap <-x")),
		     "a 1 runnable 30000000 nap;r 7 running 30000000 ;");
}
