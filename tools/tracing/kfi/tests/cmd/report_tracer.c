// SPDX-License-Identifier: GPL-2.0
/* What a report says of the tracer itself: its own time, and what it pruned */
#include "tests/command.h"
#include "tests/sample.h"

/* A call costs 2 us and 0.5 us for each level, of which 1 us is inside it. */
#define START(time, rest)								\
	LINE("x-1", 0, time, "kfi_start: cost_kept=2000000 cost_level=500000 "		\
	     "cost_inside=1000000 cost_dropped=700000 " rest)
#define TREE ""										\
	CALL("x-1", 0, 1.000020, 10, 10, 2, "leaf <-middle")				\
	CALL("x-1", 0, 1.000040, 35, 25, 1, "middle <-top")				\
	CALL("x-1", 0, 1.000060, 10, 10, 1, "leaf <-top")				\
	CALL("x-1", 0, 1.000100, 99, 54, 0, "top <-a")

#define assert_corrected(expected, ...)							\
	assert_text(cells_of(run_json(report, __VA_ARGS__), "functions",		\
			     "name corrected_ns corrected_self_ns"), expected)

TEST(the_correction_takes_off_each_call_beneath_by_its_depth)
{
	const char *path = file_of(START(1.000000, "run=1 hides_calls=0") TREE);

	assert_corrected("top 90000 50000;middle 31000 22000;leaf 18000 18000;", path);
	/* Calls that a filter of the report leaves out still had their cost. */
	assert_corrected("top 90000 50000;", path, "-f", "top");
	run(report, path);
	assert_contains(outcome.out, "# CORRECTED is TOTAL less the tracer's own time, about 2");
}

TEST(the_correction_counts_recursion_once_and_is_never_negative)
{
	assert_corrected("walk 15500 15500;tiny 0 0;",
			 file_of(START(1.000000, "run=1 hides_calls=0")
				 CALL("x-1", 0, 1.000020, 10, 10, 1, "walk <-walk")
				 CALL("x-1", 0, 1.000030, 19, 9, 0, "walk <-a")
				 LINE("x-1", 0, 1.000040, "0.400 0.400 0 |  tiny <-a")));
}

static void assert_not_corrected(const char *log, const char *reason)
{
	const char *path = file_of(log);

	assert_corrected("top  ;", path, "-f", "top");
	run(report, path);
	assert_contains(outcome.out, reason);
}

TEST(a_report_says_why_it_has_no_correction)
{
	assert_not_corrected(TREE, "own time: the trace does not say what a call cost\n");
	assert_not_corrected(START(1.000000, "run=1 mintime=5000 hides_calls=1") TREE
			     LINE("x-1", 0, 1.000200, "kfi_stop: kept=4 filtered_mintime=1000"),
			     "not in the trace\n# 1000 calls under mintime cost about 700");
	assert_not_corrected(START(1.000000, "run=1 hides_calls=0") TREE
			     LINE("x-1", 0, 1.000200, "kfi_stop: kept=4 too_deep=1"),
			     "own time: some hooked calls are not in the trace\n");
}

TEST(a_lost_record_takes_the_correction_from_its_callers_alone)
{
	assert_corrected("top  ;middle  ;leaf 9000 9000;",
			 file_of(START(1.000000, "run=1 hides_calls=0")
				 CALL("x-1", 0, 1.000040, 35, 25, 1, "middle <-top")
				 CALL("x-1", 0, 1.000060, 10, 10, 1, "leaf <-top")
				 CALL("x-1", 0, 1.000100, 99, 54, 0, "top <-a")));
}

TEST(each_run_has_its_own_cost)
{
	const char *path = file_of(START(1.000000, "run=1 hides_calls=0") TREE
				   START(1.000500, "run=2 mintime=5000 hides_calls=1")
				   CALL("x-1", 0, 1.000700, 100, 100, 0, "top <-a"));

	assert_corrected("top  ;", path, "-f", "top");
	assert_corrected("top 90000 50000;", path, "-f", "top", "--run", "1");
}

#define PRUNED(name)	LINE("x-1", 0, 1.000200, "kfi_pruned: func=" name)

TEST(a_report_names_what_was_pruned_once)
{
	const char *path = file_of(TREE PRUNED("c1") PRUNED("c2") PRUNED("c3") PRUNED("c4")
				   PRUNED("a1") PRUNED("a2") PRUNED("a3") PRUNED("a4") PRUNED("a1")
				   PRUNED("b1") PRUNED("b2") PRUNED("b3") PRUNED("b4"));

	assert_int_equal(length_of(member(run_json(report, path), "trace"), "pruned"), 12);
	run(report, path);
	assert_contains(outcome.out, "; 12 functions pruned\n");
	assert_contains(outcome.out, "callers\na1\na2\n");
	assert_contains(outcome.out, "\nc2\nand 2 more; --pruned lists all\n");
	run(report, path, "--pruned");
	assert_contains(outcome.out, "\nc2\nc3\nc4\n");
	run(why, path);
	assert_contains(outcome.out, "; 12 functions pruned\n");
}
