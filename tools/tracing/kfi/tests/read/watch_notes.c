// SPDX-License-Identifier: GPL-2.0
/* What a report says about the ksym_note records of a trace */
#include "tests/command.h"
#include "tests/sample.h"

#define HIT		LINE("sh-10", 0, 1.000000, "state W poke old=0 new=1 (0x0 -> 0x1)")
#define NOTE(time, text) LINE("sh-10", 0, time, "ksym_note: " text)
#define PAUSE(time)	NOTE(time, "state paused: a storm of hits, in poke")
#define RESUME(time)	NOTE(time, "state resumed blind_ns=250000000")

static void assert_report(const char *trace, bool partial, const char *warning)
{
	json_object *result = run_json(report, file_of(trace));

	assert_int_equal(json_object_get_boolean(member(result, "partial")), partial);
	if (warning)
		assert_contains(outcome.err, warning);
	else
		assert_string_equal(outcome.err, "");
}

TEST(watch_notes_leave_a_whole_trace_whole)
{
	assert_report(HIT, false, NULL);
	assert_report(HIT NOTE(2.000000, "state removed: its module was unloaded"), false,
		      "the watch on state ended when its module was unloaded\n");
}

TEST(watch_notes_give_the_blind_time)
{
	const char *warning = "the watch on state was blind for 250.000 ms, in a storm of hits; ";

	assert_report(HIT PAUSE(2.000000) RESUME(2.250000), true, warning);
	assert_report(RESUME(2.250000), true, warning);
	assert_report(HIT PAUSE(2.000000) NOTE(2.250000, "state has been blind blind_ns=250000000"),
		      true, warning);
}

TEST(watch_notes_tell_of_a_pause_with_no_end)
{
	assert_report(HIT PAUSE(2.000000), true, "state was blind from 2.000000 on");
	assert_report(HIT PAUSE(2.000000) RESUME(2.250000) PAUSE(3.000000), true,
		      "state was blind for 250.000 ms, and again from 3.000000 on");
}

TEST(watch_notes_tell_of_a_watch_that_was_disarmed)
{
	assert_report(HIT NOTE(2.000000, "state disarmed: it could not get a debug register"), true,
		      "state was disarmed: it could not get a debug register; ");
}

TEST(watch_notes_are_read_as_trace_cmd_prints_them)
{
	assert_report(HIT NOTE(2.000000, "name=- reason=resume addr=0xc010 blind_ns=300000000 (x)"),
		      true, "0xc010 was blind for 300.000 ms");
	assert_report(HIT NOTE(2.000000, "name=state reason=storm ip=poke+0x4 addr=0xc010 (x)"),
		      true, "state was disarmed: a storm of hits, above its rate; ");
}
