// SPDX-License-Identifier: GPL-2.0
/* kfi tree: the listing of calls, and the tree merged by path */
#include "tests/command.h"
#include "tests/wait_lines.h"

TEST(tree_lists_calls_in_the_order_of_entry)
{
	run(tree, file_of(sample), "--depth", "3", "--pid", "10,30");
	assert_string_equal(outcome.out, SUMMARY
			    "        ENTRY CPU    DURATION        SELF  FUNCTION\n\nsh-10\n"
			    "    10.000010   1    6.100 ms   20.000 us  x64_sys_call\n"
			    "    10.000020   1    6.080 ms  210.000 us    vfs_read\n"
			    "    10.000050   0  850.000 us  300.000 us      fill\n"
			    "    10.000990   1    5.020 ms   20.000 us      wait_disk\n\ndd-30\n"
			    "    10.000500   0   29.500 ms  500.000 us  pipe_read (unfinished)\n"
			    "    10.001000   0   29.000 ms   29.000 ms    schedule (slept 29.000 ms) (unfinished)\n");
}

TEST(tree_merges_by_path)
{
	run(tree, file_of(sample), "--merge", "--under", "fill,walk");
	assert_output(SUMMARY "TOTAL SHARE SELF COUNT FUNCTION\n"
		      "850.000 us 68.0% 300.000 us 1 fill\n"
		      "500.000 us 40.0% 500.000 us 2 copy\n"
		      "50.000 us 4.0% 50.000 us 1 tick (interrupt)\n"
		      "400.000 us 32.0% 150.000 us 1 walk\n"
		      "250.000 us 20.0% 150.000 us 1 walk\n"
		      "100.000 us 8.0% 100.000 us 1 walk\n");
	assert_text(cells_of(run_json(tree, file_of(sample), "--by-task"), "paths",
			     "task total_ns"),
		    "dd 29500000;<idle> 13000000;sh 6100000;cc 1000000;");
}

TEST(tree_marks_what_it_cannot_know)
{
	const char *path = file_of(CALL("x-1", 0, 1.000100, 50, 50, 2, "leaf <-middle")
				   "CPU:0 [LOST 3 EVENTS]\n"
				   CALL("x-1", 0, 1.000400, 400, 100, 0, "top <-a"));
	const json_object *top = item(run_json(tree, path), "calls", 0);

	assert_int_equal(number_at(top, "missing_ns"), 250000);
	assert_text(cells_of(top, "children", "name unknown_callers"), "leaf true;");

	run(tree, path);
	assert_output("# 2 calls in 400.000 us, from 1.000000; partial, 3 lost\n"
		      "ENTRY CPU DURATION SELF FUNCTION\n\nx-1\n"
		      "1.000000 0 400.000 us 100.000 us top\n"
		      "1.000050 0 50.000 us 50.000 us ... leaf\n"
		      "... 250.000 us in calls whose records are lost\n\n"
		      "... 3 records lost on CPU 0 before 1.000100\n");
	assert_contains(outcome.err, "lost 3 records; the result is partial");
}

TEST(a_tree_goes_by_the_name_that_its_task_had_at_its_end)
{
	const char *path =
		file_of(CALL("cat-7", 0, 1.000100, 50, 50, 0, "sys_dup <-a")
			CALL("cat-7", 0, 1.000300, 20, 20, 1, "open_exec <-sys_execve")
			LINE("cat-7", 0, 1.000350, "task_rename: pid=7 oldcomm=sh newcomm=cat")
			CALL("cat-7", 0, 1.000400, 200, 180, 0, "sys_execve <-a"));

	assert_text(cells_of(run_json(tree, path), "calls", "task name"),
		    "sh sys_dup;cat sys_execve;");
	assert_text(cells_of(run_json(tree, path, "--by-task"), "paths", "task total_ns"),
		    "cat 200000;sh 50000;");
	assert_text(cells_of(run_json(why, path), "calls", "task name"),
		    "cat sys_execve;sh sys_dup;");
	assert_text(cells_of(run_json(report, path, "--task", "cat"), "functions", "name"),
		    "sys_execve;open_exec;");
	run(export, "-F", "folded", "--by-task", "--task", "sh", path);
	assert_string_equal(outcome.out, "sh-7;sys_dup 50000\n");
}

TEST(a_task_name_stays_text)
{
	const char *path =
		file_of(CALL("\033]0;\"\\\xff\xc3\xa9-7", 0, 1.000100, 50, 50, 0, "f <-a"));

	assert_text(cells_of(run_json(tree, path), "calls", "task"), "\033]0;\"\\\\xff\xc3\xa9;");
	run(tree, path);
	assert_contains(outcome.out, "\n\\x1b]0;\"\\\\xff\xc3\xa9-7\n");
}

TEST(tree_has_the_parts_of_each_call_and_branch)
{
	const char *path =
		file_of(RUN_START("x-1", 1.000000, 1000000, "user")
			PARTS("x-1", 1.008000, 7000, 4000, 2000, 0, 0)
			CALL("x-1", 0, 1.008000, 7000, 7000, 1, "lock <-top")
			PARTS("x-1", 1.010000, 10000, 4000, 2700, 700, 50)
			CALL("x-1", 0, 1.010000, 10000, 3000, 0, "top <-a"));
	const char *keys = "running_ns sleeping_ns interrupted_ns runnable_ns unknown_ns";

	assert_text(cells_of(run_json(tree, path), "calls", keys),
		    "3250000 4000000 50000 2700000 0;");
	assert_text(cells_of(run_json(tree, path, "--merge"), "paths", keys),
		    "3250000 4000000 50000 2700000 0;");

	run(tree, path);
	assert_contains(outcome.out,
			"top (preempted for 700.000 us) (interrupted for 50.000 us)\n");
	assert_contains(outcome.out, "lock (slept 4.000 ms) (waited for a CPU for 2.000 ms)\n");
	run(tree, path, "--merge", "--parts", "--func", "lock");
	assert_output("# 2 calls of 500.000 us or more in 10.000 ms, from 1.000000\n"
		      "TOTAL SHARE SELF COUNT RUNNING SLEEPING INTERRUPTED RUNNABLE UNKNOWN FUNCTION\n"
		      "7.000 ms 100.0% 7.000 ms 1 1.000 ms 4.000 ms - 2.000 ms - lock (slept 4.000 ms) (waited for a CPU for 2.000 ms)\n");
}
