// SPDX-License-Identifier: GPL-2.0
/* kd: the flags and the columns of the report program of KFI and KFT */
#include <string.h>

#include "cmd/kd/kd.h"
#include "commands.h"

#define SORT_KEYS	"Fctasl"

static void check_letters(const char *option, const char *given, const char *known)
{
	if (given[strspn(given, known)])
		usage_error("%s takes letters of '%s', not '%s'", option, known, given);
}

int kd_main(int argc, char **argv)
{
	struct kd kd = { .sort = "t" };
	bool is_long = false, is_tree = false;
	const struct option_row options[] = {
		{ 'n', NULL, "N", take_number, &kd.limit, "only the first N rows" },
		{ 't', NULL, "USEC", take_duration, &kd.threshold,
		  "only functions with this much time" },
		{ 'f', NULL, "COLUMNS", take_text, &kd.columns, "letters; the default is Fctal" },
		{ 'l', NULL, NULL, take_flag, &is_long, "the columns Fctalsmn; in a tree, etlp" },
		{ 's', NULL, "KEY", take_text, &kd.sort, "sort by F, c, t (default), a, s or l" },
		OUTPUT_OPTION(&kd.io),
		INSTANCE_OPTION(&kd.io),
		OPTION_HEADING("A tree"),
		{ 'c', NULL, NULL, take_flag, &is_tree, "show the calls as a tree" },
		{ 'r', NULL, NULL, take_flag, &is_tree, "the same" },
		{ 'i', NULL, NULL, take_flag, &kd.interleave, "interleave the trees by time" },
		{ 'd', NULL, "N", take_number, &kd.depth, "only N levels" },
		{ 'm', NULL, "N", take_number, &kd.name_width, "cut names to N characters" },
		{}
	};
	const struct usage usage = {
		.synopsis = "kd [OPTION...] [FILE]",
		.about = "Report on any trace as the original kd did, in microseconds.\n"
			 "Columns: F function, c count, t time, a average, r range, s sub-time, l local,\n"
			 "m largest callee, n its count, u all callees.\n"
			 "In a tree: e entry, t duration, l local, p pid.",
		.options = options,
		.examples = "  kd -n 10 kfiboot.lst    the ten functions with the most time\n"
			    "  kd -s l -l trace.dat    by local time, with each one's largest callee\n"
			    "  kd -c -l -i             every call, with other tasks where they cut in\n",
	};
	struct trace *trace;

	take_input_operand(&kd.io, parse_options(&usage, argc, argv));
	if (!kd.columns && is_tree)
		kd.columns = is_long ? KD_TREE_COLUMNS : "";
	else if (!kd.columns)
		kd.columns = is_long ? "Fctalsmn" : "Fctal";
	check_letters("-f", kd.columns, is_tree ? KD_TREE_COLUMNS : KD_TABLE_COLUMNS);
	if (kd.sort[1] || !strchr(SORT_KEYS, *kd.sort))
		usage_error("-s takes one letter of '" SORT_KEYS "', not '%s'", kd.sort);

	trace = trace_open(&kd.io);
	if (is_tree)
		kd_tree(&kd, trace);
	else
		kd_table(&kd, trace);
	trace_close(trace);
	return EXIT_SUCCESS;
}
