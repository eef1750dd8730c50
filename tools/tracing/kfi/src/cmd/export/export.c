// SPDX-License-Identifier: GPL-2.0
/* kfi export: the command line, and the table of formats */
#include <stdio.h>

#include "cmd/export/export.h"
#include "commands.h"

#define DEFAULT_LIMIT	50

enum { FOLDED, CHROME, CALLGRIND, DOT, CSV, KFT, FORMATS };

static const char * const format_names[] = {
	"folded", "chrome", "callgrind", "dot", "csv", "kft", NULL
};

static void (* const writers[FORMATS])(struct export *export) = {
	export_folded, export_chrome, export_callgrind, export_dot, export_csv, export_kft,
};

/*
 * Call this before each piece of output; it returns true the first time. The file
 * is opened only then, so a trace with nothing to export leaves an existing file
 * alone.
 */
bool export_begin(struct export *export)
{
	if (export->has_begun) {
		/* If SIGPIPE is ignored, stop here once the reader of the pipe has gone. */
		if (ferror(stdout))
			finish_output();
		return false;
	}
	redirect_private(export->io.output);
	export->has_begun = true;
	return true;
}

static size_t read_options(struct export *export, int argc, char **argv)
{
	struct choice format = { format_names, FORMATS };
	struct stacks *stacks = &export->stacks;
	const struct option_row options[] = {
		{ 'F', "format", "FORMAT", take_choice, &format,
		  "folded, chrome, callgrind, dot, csv or kft" },
		INPUT_OPTION(&export->io),
		OUTPUT_OPTION(&export->io),
		INSTANCE_OPTION(&export->io),
		VMLINUX_OPTION(&export->io),
		OPTION_HEADING("For folded"),
		{ 0, "by-task", NULL, take_flag, &stacks->by_task,
		  "begin each stack with its task" },
		{ 0, "running", NULL, take_flag, &stacks->awake, "only the time on a CPU" },
		{ 0, "unfinished", NULL, take_flag, &stacks->with_unfinished,
		  "count calls that never returned too" },
		OPTION_HEADING("For dot"),
		{ 'n', "limit", "N", take_number, &export->limit,
		  "the N heaviest functions (default 50; 0 is all)" },
		{}
	};
	const struct usage usage = {
		.synopsis = "kfi export --format FORMAT [OPTION...] [FILE]",
		.about = "Write a trace in the format of another tool.",
		.options = options,
		.more_options = selection_options(&export->selection),
		.examples = "  kfi export -F chrome -o trace.json        for Perfetto\n"
			    "  kfi export -F folded -o trace.folded      for speedscope\n"
			    "  kfi export -F callgrind -o callgrind.out  for KCachegrind\n"
			    "  kfi export -F dot | dot -Tsvg >calls.svg  the call graph\n",
	};

	take_input_operand(&export->io, parse_options(&usage, argc, argv));
	if (format.index == FORMATS)
		usage_error("which --format? folded, chrome, callgrind, dot, csv or kft");
	if (format.index != FOLDED && (stacks->by_task || stacks->awake || stacks->with_unfinished))
		usage_error("--by-task, --running and --unfinished are for --format folded");
	if (format.index != DOT && export->limit != DEFAULT_LIMIT)
		usage_error("--limit is for --format dot");
	return format.index;
}

int export_main(int argc, char **argv)
{
	struct export export = { .limit = DEFAULT_LIMIT };
	size_t format = read_options(&export, argc, argv);

	export.trace = trace_open(&export.io);
	writers[format](&export);
	selection_free(&export.selection);
	free(export.io.debug_files.list);
	trace_close(export.trace);
	return EXIT_SUCCESS;
}
