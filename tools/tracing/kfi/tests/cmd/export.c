// SPDX-License-Identifier: GPL-2.0
/* kfi export. scripts/tests/consumers gives the files to the real tools. */
#include <inttypes.h>

#include "tests/command.h"
#include "tests/sample.h"

#define SEEDS	12

static const char odd[] =
	"           a b-1-7 [000] ..... 1.000100: 10.000 10.000 0 |  f <-a\n"
	"        <b>&\";=1-8 [000] ..... 1.000200: 20.000 20.000 0 |  f <-a\n"
	"          =1+\xff\xfe-9 [000] ..... 1.000300: 30.000 30.000 0 |  f <-a\n"
	LINE("a b-1-7", 0, 1.000400, "kptrace_mark: ")
	LINE("a b-1-7", 0, 1.000500, "kptrace_mark: \"\\\xff")
	LINE("a b-1-7", 0, 1.000600, "level W set old=0 new=7");

static json_object *chrome_of(const char *path)
{
	run(export, "--format", "chrome", path);
	return outcome_json();
}

TEST(folded_stacks_have_self_times_in_nanoseconds)
{
	run(export, "--format", "folded", file_of(sample), "--pid", "20,30");
	assert_string_equal(outcome.out,
			    "copy 600000\nwalk 150000\nwalk;walk 150000\nwalk;walk;walk 100000\n");
	run(export, "-F", "folded", file_of(sample), "--pid", "30", "--unfinished", "--by-task");
	assert_string_equal(outcome.out,
			    "dd-30;pipe_read 500000\ndd-30;pipe_read;schedule 29000000\n");
	run(export, "-F", "folded", file_of(sample), "--under", "wait_disk", "--running");
	assert_string_equal(outcome.out, "wait_disk 20000\n");
}

TEST(folded_totals_are_the_self_times_of_the_report)
{
	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		struct model model = { .random = seed };
		uint64_t self[MODEL_FUNCS] = {};
		const json_object *report;
		const char *path;

		model_make(&model);
		path = file_of_model(&model, write_dat);
		run(export, "-F", "folded", path);
		for (char *rest = outcome.out, *line; *(line = strsep(&rest, "\n"));)
			self[strtoul(strrchr(line, 'f') + 1, NULL, 10)] +=
				strtoull(strchr(line, ' '), NULL, 10);

		report = run_json(report, path);
		for (unsigned int func = 0; func < MODEL_FUNCS; func++) {
			char *name __free(free) = format("f%u", func);

			assert_int_equal(self[func], number_at(row_named(report, "functions", name),
							       "self_ns"));
		}
		model_free(&model);
	}
}

static uint64_t time_at(const json_object *event, const char *key)
{
	uint64_t ns;

	assert_true(parse_time(text_at(event, key), NSEC_PER_USEC, &ns));
	return ns;
}

/* Check that of any two slices on a track, the later begins after the earlier or lies inside it. */
static void assert_nested(const json_object *result, const struct model *model)
{
	struct map tracks = {};
	size_t slices = 0;

	for (size_t i = 0; i < length_of(result, "traceEvents"); i++) {
		const json_object *event = item(result, "traceEvents", i);
		struct { uint64_t last, open, ends[16]; } *track;
		uint64_t start;

		if (!member(member(event, "args"), "self_ns"))
			continue;
		track = map_get_or_make(&tracks, number_at(event, "tid"), 0, sizeof(*track));
		start = time_at(event, "ts");
		assert_true(start >= track->last);
		track->last = start;
		while (track->open && track->ends[track->open - 1] <= start)
			track->open--;
		track->ends[track->open] = start + time_at(event, "dur");
		assert_true(!track->open ||
			    track->ends[track->open] <= track->ends[track->open - 1]);
		track->open++;
		slices++;
	}
	assert_int_equal(slices, model->count);
	map_free(&tracks, free);
}

TEST(chrome_slices_nest_on_every_track_even_from_rounded_timestamps)
{
	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		struct model model = { .random = seed };
		const char *path;

		model_make(&model);
		path = file_of_model(&model, seed % 3 ? write_columns : write_dat);
		assert_nested(chrome_of(path), &model);
		model_free(&model);
	}
}

TEST(chrome_has_a_track_for_each_idle_cpu)
{
	const char *path = file_of(CALL("<idle>-0", 0, 1.000100, 50, 50, 0, "do_idle <-a")
				   CALL("<idle>-0", 1, 1.000120, 50, 50, 0, "do_idle <-a"));
	const json_object *result = chrome_of(path);

	assert_int_not_equal(number_at(item(result, "traceEvents", 0), "tid"),
			     number_at(item(result, "traceEvents", 1), "tid"));
	assert_contains(outcome.out, "\"args\":{\"name\":\"<idle>-0 of CPU 1\"}");
}

TEST(chrome_has_marks_counters_and_odd_names_as_text)
{
	char *events __free(free) =
		cells_of(chrome_of(file_of(odd)), "traceEvents", "ph name ts args");

	assert_contains(events, "i mark 1000400.000 { \"text\": \"\" };");
	assert_contains(events, "i \"\\\\xff 1000500.000 ");
	assert_contains(events, "i level W by set 1000600.000 ");
	assert_contains(events, "C level 1000600.000 { \"value\": 7 };");
	assert_contains(events, "M thread_name  { \"name\": \"a b-1\" };");
	assert_contains(events, "M thread_name  { \"name\": \"<b>&\\\";=1\" };");
}

TEST(odd_names_stay_text_in_csv_and_folded_stacks)
{
	run(export, "-F", "csv", file_of(odd));
	assert_string_equal(strchr(outcome.out, '\n') + 1,
			    "\"a b-1\",\"\",\"f\",\"a\",7,0,0,0,1000090000,10000,10000,0,0,0,0,10000,0,0\n"
			    "\"<b>&\"\";=1\",\"\",\"f\",\"a\",8,0,0,0,1000180000,20000,20000,0,0,0,0,20000,0,0\n"
			    "\"'=1+\\xff\\xfe\",\"\",\"f\",\"a\",9,0,0,0,1000270000,30000,30000,0,0,0,0,30000,0,0\n");
	run(export, "-F", "folded", "--by-task", file_of(odd));
	assert_string_equal(outcome.out,
			    "<b>&\"\\x3b=1-8;f 20000\n=1+\\xff\\xfe-9;f 30000\na b-1-7;f 10000\n");
}

TEST(a_kft_log_reads_back_as_the_trace_that_it_came_from)
{
	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		const char *columns = "name count total_ns self_ns unfinished unfinished_ns";
		struct model model = { .random = seed, .unit = NSEC_PER_USEC };
		const char *path;
		char *rows;

		model_make(&model);
		path = file_of_model(&model, write_raw);
		rows = cells_of(run_json(report, path), "functions", columns);
		run(export, "-F", "kft", path);
		path = file_of(outcome.out);
		assert_text(cells_of(run_json(report, path), "functions", columns), rows);
		free(rows);
		model_free(&model);
	}
}

TEST(export_refuses_what_it_cannot_do)
{
	run(export, file_of(sample));
	assert_refusal(EXIT_USAGE, "which --format?");
	run(export, "-F", "xls");
	assert_refusal(EXIT_USAGE, "--format takes folded, chrome,");
	run(export, "-F", "csv", "--by-task");
	assert_refusal(EXIT_USAGE, "are for --format folded");
	run(export, "-F", "csv", file_of(LINE("x-1", 0, 1.000001, "kptrace_mark: hello")));
	assert_refusal(EXIT_FAILURE, "has no calls");
}
