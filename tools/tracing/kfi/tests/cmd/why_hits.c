// SPDX-License-Identifier: GPL-2.0
/* kfi why on a trace with watches */
#include "tests/command.h"
#include "tests/watch_lines.h"

TEST(why_needs_no_calls_if_there_are_watches)
{
	run(why, file_of(LINE("a-1", 0, 1.000001, "n W put old=0 new=-1 (0x0 -> 0xffff)")));
	assert_output("# 1 record in 0.000 us, from 1.000001\n\n"
		      "1. n: 0 -> -1, written by put\nIn a-1 on CPU 0, at 1.000001\n");
}

TEST(why_says_that_a_watch_had_no_hit)
{
	run(why, file_of(LABEL("dev+4,dev.state,0") LINE("a-1", 0, 1.000001, "kfree: ptr=1234")));
	assert_output("# 1 record in 0.000 us, from 1.000001\n\n"
		      "The trace has no hit on dev.state\n");
}

TEST(why_puts_the_hits_before_the_calls)
{
	run(why, file_of(LINE("a-1", 0, 1.000005, "n W put old=0 new=1")
			 CALL("a-1", 0, 1.000010, 10, 10, 0, "top <-entry")));
	assert_contains(outcome.out,
			"1. n: 0 -> 1, written by put\n   In a-1 on CPU 0, at 1.000005\n"
			"   Open calls: top\n\nThe slowest calls\n\n1. top took");
}
