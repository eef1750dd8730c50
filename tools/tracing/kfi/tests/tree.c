// SPDX-License-Identifier: GPL-2.0
/* kfi tree and kfi why */
#include "command.h"
#include "sample.h"

#define SUMMARY	"# 15 calls in 30.000 ms, from 10.000000\n"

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

TEST(why_names_who_slept_and_passes_over_idle_and_unfinished_calls)
{
	run(why, file_of(sample));
	assert_output(SUMMARY "\n1. vfs_read took 6.080 ms in sh-10, from 10.000020\n"
		      "6.080 ms vfs_read\n5.020 ms wait_disk > schedule\n"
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
