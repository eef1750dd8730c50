// SPDX-License-Identifier: GPL-2.0
/* Files that are truncated, damaged, or not traces at all */
#include <unistd.h>

#include "tests/command.h"
#include "tests/sample.h"

#define HEADER(kept, written)	"# entries-in-buffer/entries-written: " #kept "/" #written "\n"

static uint64_t fact(const json_object *result, const char *key)
{
	return number_at(member(result, "trace"), key);
}

TEST(a_file_that_is_no_trace_is_refused_with_the_cause)
{
	static const char * const cases[][2] = {
		{ "", "is empty" },
		{ "Dear diary,\n1 2 3\n", "is not a trace" },
		{ "\177ELF\2\1\1", "an ELF file" },
		{ "\x1f\x8b\x08", "compressed with gzip" },
		{ "PERFILE2h", "a perf.data" },
		{ "# tracer: kfi\n#\n", "has a header but no records" },
		{ "\x17\x08\x44tra", "truncated" },
		{ LINE("x-1", 0, 1.000001, "kptrace_mark: hello"), "has no calls" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		run(report, file_of(cases[i][0]));
		assert_refusal(EXIT_FAILURE, cases[i][1]);
	}
	run(report, "/nonexistent");
	assert_refusal(EXIT_FAILURE, "cannot read /nonexistent: No such file");
	run(report, "/");
	assert_refusal(EXIT_FAILURE, "Is a directory");
	run(report, "/dev/zero");
	assert_refusal(EXIT_FAILURE, "nothing but zeros");
}

TEST(text_that_is_cut_anywhere_gives_its_whole_records_as_partial)
{
	static const char text[] = HEADER(8, 8) SAMPLE_READ;
	const char *second = strchr(strchr(text, '\n') + 1, '\n') + 1;

	for (const char *end = second; end < strstr(text, "<-do_syscall_64"); end += 13) {
		const json_object *result = run_json(report, file_of_bytes(text, end - text));
		uint64_t lines = 0;

		for (const char *at = text; at < end; at++)
			lines += *at == '\n';
		assert_int_equal(fact(result, "calls"), lines - 1);
		assert_true(number_at(result, "partial"));
		assert_contains(outcome.err, "truncated");
	}
}

static void check_cuts(void (*write)(const struct model *model, FILE *file))
{
	char *data __free(free) = NULL;
	const size_t page = 4096, calls_per_page = 60;
	struct model model = { .random = 2 };
	size_t size, last = 0;

	model_make(&model);
	data = must_have(read_file(file_of_model(&model, write), SIZE_MAX, &size));
	assert_true(size > 4 * page);
	for (size_t end = 2 * page + 100; end < size; end += page) {
		const json_object *result = run_json(report, file_of_bytes(data, end));

		assert_in_range(fact(result, "calls"), last + 1, last + calls_per_page);
		last = fact(result, "calls");
		assert_true(number_at(result, "partial"));
		assert_contains(outcome.err, "the file is truncated");
	}
	assert_in_range(model.count - last, 1, calls_per_page);

	run(report, file_of_bytes(data, 700));
	assert_refusal(EXIT_FAILURE, "no record can be read: the file is truncated");
	model_free(&model);
}

TEST(a_trace_dat_that_is_cut_gives_its_whole_pages_as_partial)
{
	check_cuts(write_dat);
	check_cuts(write_own_dat);
}

TEST(a_damaged_line_is_counted_and_the_rest_is_read)
{
	const json_object *result =
		run_json(report, file_of(CALL("x-1", 0, 1.000100, 5, 5, 0, "f <-a")
					 LINE("x-1", 0, 1.000200, "5.000 5.0\xff\xfe |  f <-a")
					 CALL("x-1", 0, 1.000300, 5, 5, 0, "f <-a")));

	assert_int_equal(fact(result, "calls"), 2);
	assert_contains(outcome.err, "1 damaged line left out, the first at line 2");
}

TEST(a_loss_shows_in_the_header_or_in_the_counts_of_the_stop)
{
	const char *split =
		file_of(SAMPLE_READ LINE("sh-10", 0, 10.1,
					 "kfi_stop: kept=20 unfinished=1 too_deep=4"));

	assert_int_equal(fact(run_json(report, file_of(HEADER(8, 50) SAMPLE_READ)), "lost"), 42);
	assert_int_equal(fact(run_json(report, split), "lost"), 13);
	assert_contains(outcome.err, "lost 13 records; the result is partial");
	assert_contains(outcome.err, "4 calls nested too deep");
}

TEST(a_dump_after_a_crash_is_read_from_the_console)
{
	static const char dump[] =
		"[    5.100000] BUG: kernel NULL pointer dereference\n"
		"[    5.200000] Dumping ftrace buffer:\n"
		"[    5.200100]  sh-10  0d.... 50990us : 90.000 90.000 1 |  leaf <-top (unfinished)\n"
		"[    5.200200]  sh-10  0d.... 50991us : 100.000 10.000 0 |  top (unfinished)\n";

	assert_text(cells_of(run_json(report, file_of(dump)), "functions", "name unfinished_ns"),
		    "leaf 90000;top 100000;");
}

TEST(a_start_record_that_was_held_up_does_not_shift_the_calls)
{
	static const char text[] =
		LINE("sh-10", 0, 1.005000, "kfi_start: run=1 started_at=1000000000 mintime=0")
		LINE("sh-10", 0, 1.007000, "c0001000 c0002000 1006000000 1000000 1000000 0 0");

	run(export, "--format", "csv", file_of(text));
	assert_contains(outcome.out, "1006000000,");
}

TEST(text_in_utf16_is_read)
{
	static const char text[] = SAMPLE_READ;
	char wide[2 * sizeof(text)] = "\xff\xfe";

	for (size_t i = 0; text[i]; i++)
		wide[2 + 2 * i] = text[i];
	assert_int_equal(fact(run_json(report, file_of_bytes(wide, sizeof(wide))), "calls"), 8);
}

/* With its default options: no timestamps, and the task only in a banner */
TEST(function_graph_follows_a_task_to_another_cpu)
{
	const char *path = file_of("# tracer: function_graph\n"
				   " 0)               |  read() {\n"
				   " 0)   2.500 us    |    check();\n"
				   " 0)               |    wait() {\n"
				   " ------------------------------------------\n"
				   " 0)     sh-10      =>    <idle>-0\n"
				   " ------------------------------------------\n\n"
				   " 1)    <idle>-0    =>     sh-10\n"
				   " 1) ! 300.000 us  |    } /* wait */\n"
				   " 1) ! 310.000 us  |  } /* read */\n"
				   " 1)               |  exit() {\n");

	assert_text(cells_of(run_json(report, path), "functions", "name self_ns unfinished"),
		    "read 7500 0;wait 300000 0;check 2500 0;exit 0 1;");
}

TEST(the_output_never_replaces_the_trace)
{
	const char *path = file_of(sample);

	run(report, path, "-o", path);
	assert_refusal(EXIT_FAILURE, "would overwrite the trace");
	assert_text(read_file(path, SIZE_MAX, NULL), sample);
}

TEST(a_trace_dat_of_several_batches_loses_and_repeats_no_record)
{
	struct model model = { .count = 1000000 };
	struct model_call *calls = must_have(calloc(model.count, sizeof(*calls)));
	const char *path;

	model.by_return = must_have(calloc(model.count, sizeof(void *)));
	for (size_t i = 0; i < model.count; i++) {
		calls[i] = (struct model_call){
			.task = MODEL_CPUS, .cpu = i % 7 == 0, .start = i * NSEC_PER_MSEC,
			.duration = i, .self = i
		};
		model.by_return[i] = &calls[i];
	}
	path = file_of_model(&model, write_dat);
	free(model.by_return);
	free(calls);

	/* libtracecmd keeps 64 bytes for each mapping of a CPU that was not read to its end. */
	__lsan_disable();
	run(report, path, "--json");
	__lsan_enable();
	assert_text(cells_of(outcome_json(), "functions", "count sum_ns"), "1000000 499999500000;");
}
