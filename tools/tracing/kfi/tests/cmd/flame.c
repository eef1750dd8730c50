// SPDX-License-Identifier: GPL-2.0
/* kfi flame. scripts/tests/browser drives its picture in Chromium. */
#include "tests/command.h"
#include "tests/sample.h"

TEST(a_flame_graph_is_weighted_by_time_and_not_by_calls)
{
	char *text __free(free) = NULL;
	size_t size;
	FILE *file = must_have(open_memstream(&text, &size));

	fputs(CALL("x-1", 0, 2.000000, 1000000, 1000000, 0, "once <-a"), file);
	for (int i = 1; i <= 1000; i++)
		fprintf(file, "x-1 [000] ..... 3.%06d: 1.000 1.000 0 |  often <-a\n", 2 * i);
	fclose(file);

	run(flame, file_of(text));
	assert_float_equal(box_number("once", "width") / box_number("often", "width"), 1000, 0.1);
	assert_contains(outcome.out, "<title>often: 1.000 ms (0.10%) in 1000 calls;");
}

TEST(a_flame_graph_has_sleep_in_its_own_colour_or_leaves_it_out)
{
	run(flame, file_of(SAMPLE_READ));
	assert_float_equal(box_number("[sleeping]", "width"), 1180.0 * 5000 / 6100, 0.001);
	assert_float_equal(box_number("[sleeping]", "y"), box_number("schedule", "y") - 17, 0);
	assert_int_equal(box_number("[sleeping]", "fill"), 0x5b9be0);

	run(flame, file_of(SAMPLE_READ), "--running");
	assert_null(strstr(outcome.out, "[sleeping]"));
	assert_float_equal(box_number("copy", "width"), 1180.0 * 500 / 1100, 0.001);
}

TEST(a_differential_graph_shows_what_is_new_and_what_has_gone)
{
	const char *before = file_of(CALL("x-1", 0, 1.000100, 10, 10, 0, "same.isra.0 <-a")
				     CALL("x-1", 0, 1.000200, 20, 20, 0, "gone <-a"));
	const char *after = file_of(CALL("x-2", 0, 1.000100, 10, 10, 0, "same.isra.3 <-a")
				    CALL("x-2", 0, 1.000200, 70, 70, 0, "new <-a"));

	run(flame, "--by-task", before, after);
	assert_float_equal(box_number("x", "width"), 1180, 0.001);
	assert_float_equal(box_number("gone", "width"), 236, 0.001);
	assert_int_equal(box_number("gone", "fill"), 0x4f9ae6);
	assert_int_equal(box_number("same", "fill"), 0xe9e9e9);
	assert_int_equal(box_number("new", "fill"), 0xf0604d);
	assert_contains(outcome.out, "<title>all: +50.000 us (30.000 us, then 80.000 us)");
}

TEST(names_stay_text_in_a_picture)
{
	run(flame, "--by-task", "--title", "]]></script>",
	    file_of(CALL("<b>&\";=1-8", 0, 1.000200, 20, 20, 0, "f <-a")
		    CALL("\xff\033\xef\xbf\xbf-9", 0, 1.000300, 20, 20, 0, "f <-a")));
	assert_contains(outcome.out, "data-name=\"&#60;b&#62;&#38;&#34;;=1-8\"");
	assert_contains(outcome.out, "data-name=\"\\xff\\x1b&#xfffd;-9\"");
	assert_contains(outcome.out, "id=\"title\">]]&#62;&#60;/script&#62;</text>");
}
