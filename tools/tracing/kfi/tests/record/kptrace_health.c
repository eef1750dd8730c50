// SPDX-License-Identifier: GPL-2.0
/* Tests of parsing kptrace/points, and of the warnings about failed points and lost records */
#include <stdio.h>

#include "record/backends/internal.h"
#include "tests/unit.h"

static FILE *real_stderr;
static char *said;

static void capture_stderr(void)
{
	static size_t size;

	real_stderr = stderr;
	stderr = open_memstream(&said, &size);
}

static char *captured(void)
{
	fclose(stderr);
	stderr = real_stderr;
	return said;
}

static char *describe_next(char **text)
{
	struct point p;

	if (!point_next(text, &p))
		return NULL;
	return format("%s|%s|%s|%s|%ju|%ju", p.set, p.name, p.state, p.detail, (uintmax_t)p.hits,
		      (uintmax_t)p.misses);
}

TEST(a_point_has_blanks_in_its_reason_and_its_name)
{
	char points[] = "# SET NAME STATE TARGET 1 2\n"
			"syscalls   sys_read   armed    sys_enter     5000000000     0\n"
			"\nuser cut armed\nuser cut armed x 1\n"
			"user /a\\040b:0x10 missing  No such file, or 2 of them   0 3\n"
			"user bare off 7 8  ";
	char *rest = points;

	assert_text(describe_next(&rest), "syscalls|sys_read|armed|sys_enter|5000000000|0");
	assert_text(describe_next(&rest), "user|/a b:0x10|missing|No such file, or 2 of them|0|3");
	assert_text(describe_next(&rest), "user|bare|off||7|8");
	assert_text(describe_next(&rest), NULL);
}

TEST(points_that_failed_and_the_kernels_warnings_are_shown)
{
	char points[] = "s a armed a 0 0\ns b off b 0 0\n"
			"s c missing Gone 0 0\ns d refused Not so 0 0\n";

	capture_stderr();
	kptrace_check_points(points, "armed: 1\nwarning_kind: empty_user_set\n"
				     "warning: set user is on and has no points; add some\n"
				     "warning: set users is on and has no points\n");
	assert_text(captured(), "kfi: warning: point c of set s is missing: Gone\n"
			     "kfi: warning: point d of set s is refused: Not so\n"
			     "kfi: warning: set users is on and has no points\n");
}

TEST(the_status_tells_what_a_point_waits_for)
{
	static const char status[] = "waiting: module options m:f\nwaiting: ftrace s a\\040b\n";
	const struct point in_module = { .set = "options", .name = "m:f" };
	const struct point other_set = { .set = "s", .name = "m:f" };
	const struct point with_blank = { .set = "s", .name = "a b" };

	assert_true(point_waits_for(&in_module, "module", status));
	assert_false(point_waits_for(&in_module, "ftrace", status));
	assert_true(point_waits_for(&with_blank, "ftrace", status));
	assert_false(point_waits_for(&other_set, "module", status));
}

TEST(a_long_list_of_points_is_cut_and_counted)
{
	static const char line[] = "s p missing Gone 0 2\n";
	char points[12 * sizeof(line)], *end = points, *text;

	for (int i = 0; i < 12; i++)
		end = stpcpy(end, line);

	capture_stderr();
	kptrace_check_points(points, "armed: 0\nwarning: none\n");
	text = captured();
	assert_string_equal(text + 10 * strlen("kfi: warning: point p of set s is missing: Gone\n"),
			    "kfi: warning: 12 points in all are missing or refused; --list shows them\n"
			    "kfi: warning: no point is armed\n");
	free(text);
}

TEST(what_the_trace_lacks_is_told_and_nothing_else)
{
	char clean[] = "s a armed a 9 0\n", missed[] = "s a armed a 9 1\ns b armed b 0 4\n";

	capture_stderr();
	kptrace_warn_of_misses(clean, "skipped: 0\ntruncated: 0\npegs_dropped: 0\n");
	losses_report(&(struct losses){ .counts.read = 9 }, "", NULL);
	assert_text(captured(), "");

	capture_stderr();
	kptrace_warn_of_misses(missed, "skipped: 5\ntruncated: 2\npegs_dropped: 3\n");
	assert_text(captured(), "kfi: warning: point a missed 1 hit\n"
			     "kfi: warning: point b missed 4 hits\n"
			     "kfi: warning: the kernel cut 2 long texts\n"
			     "kfi: warning: the table of time pegs had no room for 3 hits\n"
			     "kfi: logging was paused for 5 hits\n");
}

TEST(what_a_flight_recorder_overwrites_is_not_lost)
{
	struct buffer_counts counts = { .read = 9, .overwritten = 100, .refused = 1 };

	capture_stderr();
	losses_report(&(struct losses){ counts, 3, 0, false }, "try less", NULL);
	losses_report(&(struct losses){ counts, 0, 0, true }, "try less", NULL);
	assert_text(captured(), "kfi: warning: lost 103 records; try less\n"
			     "kfi: the flight recorder overwrote 100 older records\n"
			     "kfi: warning: lost 1 record; try less\n");
}

TEST(the_trace_is_told_of_the_losses_that_its_records_do_not_show)
{
	struct losses losses = { .counts = { .overwritten = 100, .refused = 7 } };
	struct output output = { .parts.fd = -1 };

	losses_add_run(&losses, "lost: 102\n");
	capture_stderr();
	losses_report(&losses, "try less", &output);
	assert_text(captured(), "kfi: warning: lost 107 records; try less\n");
	assert_int_equal(output.notes.count, 1);
	assert_string_equal(output.notes.list[0], "the buffer had no room for 5 records");
	output_close(&output);
}
