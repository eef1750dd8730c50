// SPDX-License-Identifier: GPL-2.0
/* kfi tree: the command line, and the printing that both listings share */
#include <stdarg.h>
#include <stdio.h>

#include "cmd/tree/tree.h"
#include "commands.h"
#include "write/write.h"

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

/* A line for the calls that are missing at @level; @margin is the width of the columns. */
void put_missing(int margin, unsigned int level, uint64_t ns)
{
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
		{ 'm', "merge", NULL, take_flag, &tree.merged,
		  "one branch for each path, with its time" },
		{ 0, "by-task", NULL, take_flag, &tree.by_task,
		  "the same, with a tree for each task" },
		{ 'd', "depth", "N", take_number, &tree.depth, "only N levels" },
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
	trace_close(trace);
	return EXIT_SUCCESS;
}
