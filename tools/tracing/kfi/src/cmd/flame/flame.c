// SPDX-License-Identifier: GPL-2.0
/* kfi flame: a flame graph of one trace, or of the change between two */
#include <string.h>

#include "cmd/boot/boot.h"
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
	bool			only_waits;
	bool			all_tasks;
	enum flame_kind		kind;
};

static const char * const titles[] = {
	[FLAME_ALL] = "Where the time went",
	[FLAME_WAITS] = "Where tasks waited, and for whom",
	[FLAME_BOOT] = "The critical path of the boot",
};

static void read_options(struct request *request, int argc, char **argv)
{
	struct stacks *stacks = &request->stacks;
	const struct option_row options[] = {
		INPUT_OPTION(&request->io),
		OUTPUT_OPTION(&request->io),
		INSTANCE_OPTION(&request->io),
		{ 0, "by-task", NULL, take_flag, &stacks->by_task, "a tower for each task" },
		{ 0, "running", NULL, take_flag, &stacks->awake, "only the time on a CPU" },
		{ 0, "waits", NULL, take_flag, &request->only_waits,
		  "only the time off the CPU, with the waker on top" },
		{ 0, "all-tasks", NULL, take_flag, &request->all_tasks,
		  "for a boot: every task, not the critical path" },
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
		.about = "Draw a flame graph, weighted by time, as one SVG with zoom and search.\n"
			 "The graph of a boot is that of its critical path.",
		.options = options,
		.more_options = selection_options(&request->selection),
		.examples = "  kfi flame -o flame.svg                    of trace.dat\n"
			    "  kfi flame --running --by-task -o cpu.svg  who uses the CPUs\n"
			    "  kfi flame --waits -o waits.svg            who waits for whom\n"
			    "  kfi flame good.dat bad.dat -o diff.svg    red got slower\n",
	};
	char **files = parse_options(&usage, argc, argv);

	if (!request->before && files[0] && files[1])
		request->before = *files++;
	take_input_operand(&request->io, files);
	if (request->before && !strcmp(request->before, "-") &&
	    !strcmp(request->io.input ?: "", "-"))
		usage_error("only one trace can be standard input");
	if (request->only_waits && stacks->awake)
		usage_error("--waits and --running exclude each other");
	if (goes_to_terminal(request->io.output))
		usage_error("an SVG is not for a terminal; add -o flame.svg");

	stacks->is_comparison = request->before;
	stacks->with_waits = true;
	request->kind = request->only_waits ? FLAME_WAITS : FLAME_ALL;
	request->all_tasks |= request->before || stacks->by_task || stacks->awake ||
			      selection_is_given(&request->selection);
}

/* Most of the time of all tasks in a boot is that of threads which wait for work. */
static void prefer_critical_path(struct request *request, struct trace *trace)
{
	struct boot boot = { .is_quiet = true };

	if (!request->stacks.is_boot || request->all_tasks || trace_facts(trace)->untimed)
		return;

	boot_read_path(&boot, trace);
	if (boot.slice_count) {
		stacks_free(&request->stacks);
		request->stacks = (struct stacks){ .with_waits = true };
		request->kind = FLAME_BOOT;
		boot_add_stacks(&boot, &request->stacks);
		trace_end_at(trace, boot.end);
	}
	boot_free(&boot);
}

/* Read one trace into the stacks. Returns its summary, for the caller to free. */
static char *read_side(struct request *request, unsigned int side, const char *path)
{
	struct io_options io = request->io;
	struct trace *trace;
	char *summary;

	io.input = path;
	trace = trace_open(&io);
	if (request->only_waits)
		stacks_read_waits(&request->stacks, side, trace, &request->selection);
	else
		stacks_read(&request->stacks, side, trace, &request->selection);
	prefer_critical_path(request, trace);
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
		die("%s to draw; see %s%s--unfinished",
		    request.only_waits ? "the trace shows no wait" : "there is no time",
		    selection_is_given(&request.selection) ? "the filters, " : "",
		    request.stacks.awake ? "--running, " : "");

	redirect_output(request.io.output);
	draw_flame(&request.stacks, request.kind,
		   request.title ?: both ? "What changed" : titles[request.kind], both ?: first);
	stacks_free(&request.stacks);
	selection_free(&request.selection);
	return EXIT_SUCCESS;
}
