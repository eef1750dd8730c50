// SPDX-License-Identifier: GPL-2.0
/* kfi boot: the command line, and where the chart and the summary are written */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cmd/boot/boot.h"
#include "commands.h"
#include "write/picture/picture.h"

#define DEFAULT_STEPS	12
#define DEFAULT_ROWS	10

struct request {
	struct io_options	io;
	bool			summary;
	uint64_t		limit;
	uint64_t		rows;
};

static void read_options(struct request *request, int argc, char **argv)
{
	const struct option_row options[] = {
		INPUT_OPTION(&request->io),
		{ 'o', "output", "FILE", take_text, &request->io.output,
		  "write the chart there, and print the summary" },
		INSTANCE_OPTION(&request->io),
		{ 's', "summary", NULL, take_flag, &request->summary, "the summary, and no chart" },
		JSON_OPTION(&request->io),
		{ 'n', "limit", "N", take_number, &request->limit,
		  "the N slowest steps and tasks (default 12; 0 is all)" },
		{ 'd', "depth", "N", take_number, &request->rows,
		  "N rows in each lane (default 10; 0 is all)" },
		{}
	};
	const struct usage usage = {
		.synopsis = "kfi boot [OPTION...] [FILE]",
		.about = "Chart a boot as an SVG, and say where it went. Boot with\n\n"
			 "  kfi=boot initcall_debug trace_event=initcall,printk:console\n\n"
			 "and save the trace with \"kfi read\". FILE may also be the output of dmesg.",
		.options = options,
		.examples = "  kfi boot -o boot.svg          the chart, and the summary\n"
			    "  kfi boot --summary --limit 0  every step, the slowest first\n",
	};

	take_input_operand(&request->io, parse_options(&usage, argc, argv));
}

static void print_summary(const struct request *request, const struct trace *trace,
			  const json_object *result)
{
	trace_print_summary(trace);
	boot_print(result, trace_facts(trace), request->limit);
}

/*
 * Draw the chart. The summary goes to standard output, or to standard error if the
 * chart is there.
 */
static void draw_and_print(const struct request *request, const struct boot *boot,
			   const struct trace *trace, const json_object *result)
{
	char *source __free(free) = trace_summary(trace);
	bool has_file = request->io.output && strcmp(request->io.output, "-") != 0;
	int other = dup(has_file ? STDOUT_FILENO : STDERR_FILENO);

	redirect_output(request->io.output);
	boot_draw(boot, source, request->rows, result);
	finish_output();

	if (other < 0 || dup2(other, fileno(stdout)) < 0)
		die("cannot print the summary: %m");
	close(other);
	print_summary(request, trace, result);
}

int boot_main(int argc, char **argv)
{
	struct json_object *result __free(json) = new_result();
	struct request request = { .limit = DEFAULT_STEPS, .rows = DEFAULT_ROWS };
	struct boot boot = {};
	struct trace *trace;

	read_options(&request, argc, argv);
	trace = trace_open(&request.io);
	boot_read_path(&boot, trace);
	boot_find_steps(&boot, trace_facts(trace));
	boot_sum_path(&boot);
	trace_end_at(trace, boot.end);
	trace_describe(trace, result);
	boot_describe(&boot, request.limit, result);
	overhead_describe_calls(trace_facts(trace), member(result, "slowest"), result);

	if (request.io.json || request.summary)
		redirect_output(request.io.output);
	if (request.io.json) {
		print_json(result);
	} else if (request.summary) {
		print_summary(&request, trace, result);
	} else if (goes_to_terminal(request.io.output)) {
		print_summary(&request, trace, result);
		say("add -o boot.svg for the chart");
	} else {
		draw_and_print(&request, &boot, trace, result);
	}

	boot_free(&boot);
	trace_close(trace);
	return EXIT_SUCCESS;
}
