// SPDX-License-Identifier: GPL-2.0
/* kfi tree: the command line, and the printing that both listings share */
#include <stdarg.h>
#include <stdio.h>

#include "cmd/tree/tree.h"
#include "commands.h"

/* The width of the five columns of --parts */
#define PARTS_WIDTH	60

void put_time(uint64_t ns)
{
	printf(ns < NSEC_PER_SEC ? "%11s " : "%10s  ", show_duration(ns).text);
}

void put_name(unsigned int level, bool has_unknown_callers, const char *name)
{
	printf(" %*s%s", 2 * (int)level, "", has_unknown_callers ? GAP_MARK : "");
	put_text(name);
}

void put_note(bool applies, const char *text, ...)
{
	va_list args;

	if (!applies)
		return;
	printf(" %s(", style(STYLE_FAINT));
	va_start(args, text);
	vprintf(text, args);
	va_end(args);
	printf(")%s", style(STYLE_PLAIN));
}

/* The notes on the parts of a self time in which the call did not run */
void put_waits(uint64_t slept, uint64_t queued, uint64_t preempted, uint64_t stolen)
{
	put_note(slept, "slept %s", show_duration(slept).text);
	put_note(queued, "waited for a CPU for %s", show_duration(queued).text);
	put_note(preempted, "preempted for %s", show_duration(preempted).text);
	put_note(stolen, "interrupted for %s", show_duration(stolen).text);
}

static uint64_t running_in(struct time_parts parts)
{
	return parts.total - parts.sleeping - parts.interrupted - parts.runnable - parts.unknown;
}

/* End the line of titles, which is in the faint style. */
void put_last_titles(const struct tree_options *options)
{
	if (options->with_parts)
		printf("%11s %11s %11s %11s %11s ", "RUNNING", "SLEEPING", "INTERRUPTED",
		       "RUNNABLE", "UNKNOWN");
	printf(" FUNCTION%s\n", style(STYLE_PLAIN));
}

void put_parts(const struct tree_options *options, struct time_parts parts)
{
	const uint64_t times[] = {
		running_in(parts), parts.sleeping, parts.interrupted, parts.runnable, parts.unknown
	};

	for (size_t i = 0; options->with_parts && i < ARRAY_SIZE(times); i++) {
		if (times[i])
			put_time(times[i]);
		else
			printf("%11s ", "-");
	}
}

void add_parts(json_object *object, struct time_parts parts)
{
	add_number(object, "sleeping_ns", parts.sleeping);
	add_number(object, "interrupted_ns", parts.interrupted);
	add_number(object, "unknown_ns", parts.unknown);
	add_number(object, "runnable_ns", parts.runnable);
	add_number(object, "running_ns", running_in(parts));
}

/* A line for the calls that are missing at @level; @margin is the width of the usual columns. */
void put_missing(const struct tree_options *options, int margin, unsigned int level, uint64_t ns)
{
	margin += options->with_parts ? PARTS_WIDTH : 0;
	printf("%*s %s" GAP_MARK "%s in calls whose records are lost%s\n",
	       margin + 2 * (int)level, "", style(STYLE_BAD),
	       show_duration(ns).text, style(STYLE_PLAIN));
}

int tree_main(int argc, char **argv)
{
	struct tree_options tree = {};
	const struct option_row options[] = {
		INPUT_OPTION(&tree.io),
		OUTPUT_OPTION(&tree.io),
		INSTANCE_OPTION(&tree.io),
		JSON_OPTION(&tree.io),
		VMLINUX_OPTION(&tree.io),
		{ 'm', "merge", NULL, take_flag, &tree.merged,
		  "one branch for each path, with its time" },
		{ 0, "by-task", NULL, take_flag, &tree.by_task,
		  "the same, with a tree for each task" },
		{ 'd', "depth", "N", take_number, &tree.depth, "only N levels" },
		{ 0, "parts", NULL, take_flag, &tree.with_parts,
		  "columns for running, sleeping, interrupted and runnable" },
		{}
	};
	const struct usage usage = {
		.synopsis = "kfi tree [OPTION...] [FILE]",
		.about = "Show the calls in the order of their entry, each under its caller, or\n"
			 "merged by path. Three dots mark what the trace cannot tell.",
		.options = options,
		.more_options = selection_options(&tree.selection),
		.examples = "  kfi tree --min 1ms              every call of 1 ms or more\n"
			    "  kfi tree -m -u sys_openat -d 4  where opening files takes time\n"
			    "  kfi tree --from 12.3 --to 12.4  what happened then\n",
	};
	struct trace *trace;

	take_input_operand(&tree.io, parse_options(&usage, argc, argv));
	trace = trace_open(&tree.io);
	if (tree.merged || tree.by_task)
		list_paths(&tree, trace);
	else
		list_calls(&tree, trace);

	selection_free(&tree.selection);
	free(tree.io.debug_files.list);
	trace_close(trace);
	return EXIT_SUCCESS;
}
