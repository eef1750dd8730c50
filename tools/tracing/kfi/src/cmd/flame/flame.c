// SPDX-License-Identifier: GPL-2.0
/* kfi flame: a flame graph of one trace, or of the change between two */
#include <string.h>

#include "cmd/flame/draw.h"
#include "commands.h"
#include "write/picture/picture.h"
#include "write/write.h"

struct request {
	struct io_options	io;
	struct selection	selection;
	struct stacks		stacks;
	const char		*before;
	const char		*title;
};

static void read_options(struct request *request, int argc, char **argv)
{
	struct stacks *stacks = &request->stacks;
	const struct option_row options[] = {
		INPUT_OPTION(&request->io),
		OUTPUT_OPTION(&request->io),
		INSTANCE_OPTION(&request->io),
		{ 0, "by-task", NULL, take_flag, &stacks->by_task, "a tower for each task" },
		{ 0, "running", NULL, take_flag, &stacks->awake, "leave the time asleep out" },
		{ 0, "unfinished", NULL, take_flag, &stacks->with_unfinished,
		  "count calls that never returned too" },
		{ 0, "diff", "BEFORE", take_text, &request->before,
		  "show the change from this trace" },
		{ 0, "title", "TEXT", take_text, &request->title, "of the picture" },
		{}
	};
	const struct usage usage = {
		.synopsis = "kfi flame [OPTION...] [FILE]\n"
			    "kfi flame [OPTION...] BEFORE AFTER",
		.about = "Draw a flame graph, weighted by time, as one SVG with zoom and search.",
		.options = options,
		.more_options = selection_options(&request->selection),
		.examples = "  kfi flame -o flame.svg                    of trace.dat\n"
			    "  kfi flame --running --by-task -o cpu.svg  who uses the CPUs\n"
			    "  kfi flame good.dat bad.dat -o diff.svg    red got slower\n",
	};
	char **files = parse_options(&usage, argc, argv);

	if (!request->before && files[0] && files[1])
		request->before = *files++;
	take_input_operand(&request->io, files);
	if (request->before && !strcmp(request->before, "-") &&
	    !strcmp(request->io.input ?: "", "-"))
		usage_error("only one trace can be standard input");
	if (goes_to_terminal(request->io.output))
		usage_error("an SVG is not for a terminal; add -o flame.svg");

	stacks->is_comparison = request->before;
	stacks->with_waits = true;
}

/* Read one trace into the stacks. Returns its summary, for the caller to free. */
static char *read_side(struct request *request, unsigned int side, const char *path)
{
	struct io_options io = request->io;
	struct trace *trace;
	char *summary;

	io.input = path;
	trace = trace_open(&io);
	stacks_read(&request->stacks, side, trace, &request->selection);
	summary = trace_summary(trace);
	trace_close(trace);
	return summary;
}

int flame_main(int argc, char **argv)
{
	char *first __free(free) = NULL, *second __free(free) = NULL, *both __free(free) = NULL;
	struct request request = {};

	read_options(&request, argc, argv);
	first = read_side(&request, 0, request.before ?: request.io.input);
	if (request.before) {
		second = read_side(&request, 1, request.io.input);
		both = format("Before: %s. After: %s", first, second);
	}
	stacks_sum(&request.stacks);
	if (!request.stacks.root.width)
		die("there is no time to draw; see %s%s--unfinished",
		    selection_is_given(&request.selection) ? "the filters, " : "",
		    request.stacks.awake ? "--running, " : "");

	redirect_output(request.io.output);
	draw_flame(&request.stacks,
		   request.title ?: both ? "What changed" : "Where the time went", both ?: first);
	stacks_free(&request.stacks);
	selection_free(&request.selection);
	return EXIT_SUCCESS;
}
