// SPDX-License-Identifier: GPL-2.0
/* kptrace report, on logs whose numbers can be worked out by hand */
#include "cmd/kptrace_report/system.h"
#include "tests/command.h"

#define AT(task, cpu, ms)	"  " task " [00" #cpu "] ..... 1." #ms "000: kptrace_"
#define LINE(ms, task)		"     1." #ms "000   0  " task "                    "
#define SWITCH(prev, pid, state, next, next_pid)					\
	"switch: prev_comm=" prev " prev_pid=" #pid " prev_prio=120 prev_state=" state	\
	" next_comm=" next " next_pid=" #next_pid " next_prio=120\n"

#define FIRST_HALF									\
	AT("a-1", 0, 000) "mark: 100% \"x\" pid=3\n"					\
	AT("a-1", 0, 010) SWITCH("a", 1, "R+", "b c", 2)				\
	AT("<idle>-0", 1, 020) SWITCH("swapper/1", 0, "R", "a", 1)
#define SECOND_HALF									\
	AT("<...>-2", 0, 040) SWITCH("b c", 2, "S", "swapper/0", 0)			\
	AT("a-1", 1, 100) "mark: -\n"

static const char calls[] =
	AT("a-1", 0, 000) "syscall: sys_openat args={0x3,0x1f,0x0,0x0,0x0,0x0} nr=257 path=/a b\n"
	AT("a-1", 0, 001) "syscall_return: sys_openat ret=-2 duration=1000 path=/a b\n"
	AT("a-1", 0, 002) "syscall_return: sys_openat ret=3 duration=5000\n"
	AT("b-2", 0, 003) "syscall_return: sys_newfstat ret=-4096 duration=2000\n"
	AT("b-2", 0, 004) "irq: virtio0 req irq=24\n"
	AT("b-2", 0, 005) "irq_return: virtio0 req irq=24 ret=1 duration=700\n"
	AT("b-2", 0, 006) "softirq_return: RCU irq=9 ret=1 duration=900\n"
	AT("b-2", 0, 007) "syscall: sys_exit_group args={0x0,0x0,0x0,0x0,0x0,0x0} nr=231\n";

/* @keys are "TABLE KEY...", and @expected has those values, with a ";" after each row. */
static void assert_rows(const char *log, const char *options, const char *keys,
			const char *expected, const char *message)
{
	char *words __free(free) = format("--json %s", options);
	char *table __free(free) = must_have(strndup(keys, strcspn(keys, " ")));

	run_words(kptrace_report_main, words, log);
	assert_said(message);
	assert_text(cells_of(outcome_json(), table, strchr(keys, ' ') + 1), expected);
}

TEST(kptrace_report_shares_out_all_of_each_cpus_time)
{
	char *saved __free(free) = as_on_windows(FIRST_HALF SECOND_HALF);
	const char *log = FIRST_HALF SECOND_HALF;
	const char *keys = "tasks task cpu cpu_percent switches preempted";
	const char *all = "a  90.0 1 1;<idle> 0 60.0 0 0;b c  30.0 1 0;<idle> 1 20.0 1 1;";

	assert_rows(log, "", keys, all, NULL);
	assert_rows(saved, "", keys, all, NULL);
	assert_rows(log, "--pid 1 --cpu 1", "tasks cpu_ns switches", "80000000 0;", NULL);
	assert_rows(log, "", "marks time_ns text", "1000000000 100% \"x\" pid=3;1100000000 ;",
		    NULL);
}

TEST(kptrace_report_gives_nobody_the_time_of_a_gap_or_a_pause)
{
	assert_rows(FIRST_HALF "CPU:0 [LOST 5 EVENTS]\n" SECOND_HALF, "--pid 1,2",
		    "tasks pid cpu_ns", "1 90000000;2 0;", "lost 5 records");
	assert_rows(FIRST_HALF AT("a-1", 1, 025) "pause: -\n" AT("a-1", 1, 035) "restart: -\n"
		    SECOND_HALF, "--pid 1,2", "tasks pid cpu_ns", "1 80000000;2 15000000;", NULL);
}

TEST(kptrace_report_keeps_two_tasks_of_one_pid_apart)
{
	assert_rows(FIRST_HALF SECOND_HALF
		    AT("a-1", 1, 101) "task: sched_process_fork comm=a pid=2 parent=1\n"
		    AT("a-1", 1, 102) SWITCH("a", 1, "S", "new", 2) AT("new-2", 1, 107) "mark: -\n",
		    "--pid 2", "tasks task cpu_ns", "b c 30000000;new 5000000;", NULL);
}

TEST(kptrace_report_counts_system_calls_as_strace_does)
{
	const char *keys = "syscalls name count errors unfinished total_ns percent";

	assert_rows(calls, "", keys,
		    "openat 2 1 0 6000 75.0;fstat 1 0 0 2000 25.0;exit_group 0 0 1 0 0.0;",
		    NULL);
	assert_rows(calls, "--task a", keys, "openat 2 1 0 6000 100.0;", NULL);
	assert_rows(calls, "-n 1", "syscalls avg_ns max_ns", "3000 5000;", NULL);
	assert_rows(calls, "--task z", keys, "", "no record");
	assert_rows(calls, "", "interrupts type name irq count total_ns",
		    "softirq RCU 9 1 900;irq virtio0 req 24 1 700;", NULL);
	assert_rows(AT("a-1", 0, 000) "syscall_return: sys_read ret=-1\n", "", keys, "",
		    "1 incomplete record");
}

TEST(kptrace_report_begins_a_program_at_its_exec)
{
	static const char log[] =
		AT("a-1", 0, 000) "syscall: sys_execve args={0x0} nr=59 path=/no/a\n"
		AT("a-1", 0, 000) "syscall_return: sys_execve ret=-2 duration=1\n"
		AT("a-1", 0, 000) "syscall: sys_execve args={0x0} nr=59 path=/bin/a\n"
		AT("a-1", 0, 001) "task: sched_process_exec comm=a pid=1 old_pid=1 text=/bin/a\n"
		AT("a-1", 0, 001) "syscall_return: sys_execve ret=0 duration=1\n";

	assert_rows(log, "--task a", "syscalls count errors unfinished", "1 0 0;", NULL);
	assert_rows(log, "--pid 1", "syscalls count errors unfinished", "2 1 0;", NULL);
}

TEST(kptrace_report_lists_what_is_not_freed)
{
	static const char log[] =
		AT("a-1", 0, 000) "memory: kmalloc ptr=a0 bytes=10 gfp=0x0 call_site=f+0x1/0x9\n"
		AT("a-1", 0, 001) "memory: kmalloc ptr=b0 bytes=20 gfp=0x0 call_site=f+0x5/0x9\n"
		AT("a-1", 0, 002) "memory: kmalloc ptr=b0 bytes=40 gfp=0x0 call_site=f+0x5/0x9\n"
		AT("a-1", 0, 003) "memory: kmem_cache_alloc ptr=c0 bytes=8 gfp=0x0 call_site=g\n"
		AT("a-1", 0, 004) "memory: alloc_pages ptr=c0 bytes=4096 gfp=0x0 call_site=0x0\n"
		AT("a-1", 0, 005) "memory: vmalloc ptr=00 bytes=99999 gfp=0x0 call_site=failed\n"
		AT("b-2", 0, 006) "memory: kfree ptr=c0 bytes=0 gfp=0x0 call_site=h\n"
		AT("b-2", 0, 007) "memory: kfree ptr=d0 bytes=0 gfp=0x0 call_site=h\n";

	assert_rows(log, "--pid 1", "allocations allocator caller count bytes oldest_ns",
		    "alloc_pages  1 4096 1004000000;kmalloc f 2 50 1000000000;", NULL);
}

#define ALLOCATE(ms, ptr, rest)								\
	AT("a-1", 0, ms) "memory: kmalloc ptr=" ptr " bytes=8 " rest "call_site=f\n"
#define THREE_AND_TWO_FREES ""								\
	ALLOCATE(000, "a0", "all_frees=1 ") ALLOCATE(001, "b0", "all_frees=1 ")		\
	ALLOCATE(002, "c0", "all_frees=1 ")						\
	AT("b-2", 0, 003) "memory: kmem_cache_free_bulk ptr=a0 bytes=0 call_site=g\n"	\
	AT("b-2", 0, 004) "memory: kfree_rcu ptr=b0 bytes=0 call_site=g\n"

TEST(kptrace_report_calls_an_allocation_outstanding_only_if_it_would_see_the_free)
{
	const char *keys = "allocations count unproven";

	assert_rows(THREE_AND_TWO_FREES, "", keys, "1 0;", NULL);
	run_words(kptrace_report_main, "", THREE_AND_TWO_FREES);
	assert_contains(outcome.out, "Allocations outstanding");

	assert_rows(THREE_AND_TWO_FREES "CPU:0 [LOST 5 EVENTS]\n", "", keys, "1 1;",
		    "lost 5 records");
	assert_rows(ALLOCATE(000, "a0", ""), "", keys, "1 1;", NULL);
	run_words(kptrace_report_main, "", ALLOCATE(000, "a0", ""));
	assert_null(strstr(outcome.out, "outstanding"));
}

TEST(kptrace_report_has_each_switch_once)
{
	static const char log[] =
		"  a-1 [000] ..... 1.000000: sched_" SWITCH("a", 1, "S ==>", "b", 2)
		AT("a-1", 0, 000) SWITCH("a", 1, "S", "b", 2)
		"  b-2 [000] ..... 1.010000: sched_" SWITCH("b", 2, "S ==>", "a", 1)
		AT("b-2", 0, 010) SWITCH("b", 2, "S", "a", 1);

	assert_rows(log, "--log", "records pid kind", "1 kptrace_switch;2 kptrace_switch;", NULL);
	assert_rows(log, "", "tasks task cpu_ns switches", "b 10000000 1;a 0 1;", NULL);
}

TEST(kptrace_report_leaves_out_the_recorder_but_not_its_interrupts)
{
	static const char log[] =
		"  kptrace-9 [000] ..... 1.000000: tracing_mark_write: " RECORDER_MARK "\n"
		AT("kptrace-9", 0, 001) "syscall_return: sys_splice ret=0 duration=1000\n"
		"  kptrace-9 [000] d.h.. 1.002000: kptrace_irq_return: eth0 irq=5 duration=700\n"
		AT("kptrace-9", 0, 003) SWITCH("kptrace", 9, "S", "a", 1)
		AT("a-1", 0, 007) "syscall_return: sys_read ret=0 duration=1000\n";

	assert_rows(log, "", "syscalls name", "read;", NULL);
	assert_rows(log, "", "interrupts name", "eth0;", NULL);
	assert_rows(log, "", "tasks task cpu_ns", "a 4000000;", NULL);
	assert_int_equal(number_at(outcome_json(), "recorder_cpu_ns"), 2000000);
	assert_rows(log, "--log", "records kind",
		    "kptrace_irq_return;kptrace_switch;kptrace_syscall_return;", NULL);
}

TEST(kptrace_report_has_no_time_for_a_task_whose_switches_a_filter_hid)
{
	assert_rows(AT("a-1", 0, 000) SWITCH("a", 1, "S", "b", 2)
		    AT("c-3", 0, 010) SWITCH("c", 3, "S", "a", 1) AT("a-1", 0, 030) "mark: -\n",
		    "", "tasks task cpu_ns", "a 20000000;c ;", NULL);
	assert_true(number_at(outcome_json(), "lacks_switches"));
}

TEST(kptrace_report_prints_the_log_in_words)
{
	static const char words[] =
		"#        TIME CPU  TASK-PID               WHAT\n"
		LINE(000, "a-1") "> openat(3, 0x1f, O_RDONLY) \"/a b\"\n"
		LINE(001, "a-1") "< openat = -2 (No such file or directory) \"/a b\" in 1.000 us\n"
		LINE(002, "a-1") "< openat = 3 in 5.000 us\n"
		LINE(003, "b-2") "< fstat = 0xfffffffffffff000 in 2.000 us\n"
		LINE(004, "b-2") "> irq 24 virtio0 req\n"
		LINE(005, "b-2") "< irq 24 virtio0 req in 0.700 us\n";

	assert_outcome(run_words(kptrace_report_main, "--log --to +5ms", calls), 0, words, NULL);
	assert_rows(calls, "--log --from 1.006", "records pid kind",
		    "2 kptrace_softirq_return;2 kptrace_syscall;", NULL);
}

TEST(kptrace_report_refuses_another_tracers_log)
{
	assert_outcome(run_words(kptrace_report_main, "", "1 2 3 f g\n"), 1, "",
		       "has no records of kptrace");
}
