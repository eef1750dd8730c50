// SPDX-License-Identifier: GPL-2.0
/* kfi report: the time of each function */
#include <stdio.h>
#include <string.h>

#include "cmd/report/report.h"
#include "commands.h"

/* The number of findings about watches, unless --limit is given */
#define DEFAULT_FINDINGS	5

static const char * const sort_names[] = {
	"total", "self", "count", "sum", "min", "avg", "max", "p50", "p99", "running", "sleeping",
	"interrupted", "runnable", "unknown", "corrected", "unfinished", "name", NULL
};

static const struct column columns[] = {
	{ "COUNT", "count", COLUMN_NUMBER, false },
	{ "TOTAL", "total_ns", COLUMN_DURATION, false },
	{ "SELF", "self_ns", COLUMN_DURATION, false },
	{ "MIN", "min_ns", COLUMN_DURATION, false },
	{ "AVG", "avg_ns", COLUMN_DURATION, false },
	{ "P50", "p50_ns", COLUMN_DURATION, false },
	{ "P99", "p99_ns", COLUMN_DURATION, false },
	{ "MAX", "max_ns", COLUMN_DURATION, false },
	{ "RUNNING", "running_ns", COLUMN_DURATION, true },
	{ "SLEEPING", "sleeping_ns", COLUMN_DURATION, true },
	{ "INTERRUPTED", "interrupted_ns", COLUMN_DURATION, true },
	{ "RUNNABLE", "runnable_ns", COLUMN_DURATION, true },
	{ "UNKNOWN", "unknown_ns", COLUMN_DURATION, true },
	{ "CORRECTED", "corrected_ns", COLUMN_DURATION, true },
	{ "UNFINISHED", "unfinished", COLUMN_NUMBER, true },
	{ "SO FAR", "unfinished_ns", COLUMN_DURATION, true },
	{ "FUNCTION", "name", COLUMN_TEXT, false },
	{ "ADDRESS", "address", COLUMN_TEXT, true },
	{}
};

struct report {
	struct io_options	io;
	struct selection	selection;
	struct choice		sort;
	uint64_t		limit;
	bool			all_pruned;
	struct trace		*trace;
	struct profile		profile;
	struct overheads	overheads;
	struct map		suspects;
	struct focus		focus;
	struct watches		watches;
	struct hits		hits;
};

static void read_options(struct report *report, int argc, char **argv)
{
	const struct option_row options[] = {
		INPUT_OPTION(&report->io),
		OUTPUT_OPTION(&report->io),
		INSTANCE_OPTION(&report->io),
		JSON_OPTION(&report->io),
		{ 's', "sort", "COLUMN", take_choice, &report->sort,
		  "total (default), self, count, avg, max, p99, running, name..." },
		{ 'n', "limit", "N", take_number, &report->limit, "only the first N rows" },
		{ 0, "pruned", NULL, take_flag, &report->all_pruned, "name all that was pruned" },
		OPTION_HEADING("One function"),
		{ 0, "callers", "GLOB", take_word, &report->focus.callers_of.words,
		  "its calls, by the function that made them" },
		{ 0, "callees", "GLOB", take_word, &report->focus.callees_of.words,
		  "the nearest calls beneath it" },
		{ 0, "histogram", "GLOB", take_word, &report->focus.histogram_of.words,
		  "how long its calls took" },
		{}
	};
	const struct usage usage = {
		.synopsis = "kfi report [OPTION...] [FILE]",
		.about = "Show the hits of watches, and the count and the times of each function.\n"
			 "FILE is a trace.dat, the text of tracefs, or an old KFI or KFT log.",
		.options = options,
		.more_options = selection_options(&report->selection),
		.examples = "  kfi report -s self -n 20            where the time itself went\n"
			    "  kfi report -s running -t find       what one task did on the CPU\n"
			    "  kfi report -s runnable              what waited for a CPU\n"
			    "  kfi report --callers schedule       who waits\n"
			    "  kfi report --histogram sys_read     how long reads take\n"
			    "  kfi report --json console.log       for a script\n",
	};

	take_input_operand(&report->io, parse_options(&usage, argc, argv));
}

static bool enter(void *data, struct visit *visit)
{
	struct report *report = data;

	if (!focus_is_wanted(&report->focus) || focus_enter(&report->focus, visit))
		profile_enter(&report->profile, visit);
	return true;
}

static void leave(void *data, struct visit *visit)
{
	struct report *report = data;

	if (focus_is_wanted(&report->focus))
		focus_leave(&report->focus, visit);
	if (visit->state)
		profile_leave(&report->profile, visit);
	if (visit->state && visit->samples.count)
		suspects_add(&report->suspects, trace_names(report->trace), visit);
}

static void take_event(void *data, const struct event *event)
{
	struct report *report = data;
	struct watch_record hit;

	if (focus_is_wanted(&report->focus))
		return;
	hits_take_event(&report->hits, event);
	if (watch_record_of(trace_names(report->trace), event, &hit) && hit.kind == WATCH_HIT &&
	    selection_has_event(&report->selection, &event->origin,
				trace_facts(report->trace)->first))
		watches_add(&report->watches, &hit);
}

static void take_gap(void *data, const struct gap *gap)
{
	hits_take_gap(&((struct report *)data)->hits, gap);
}

static void add_table(const struct report *report, const struct profile *profile,
		      json_object *result, const char *key)
{
	const char *name = sort_names[report->sort.index];

	char *sort_key __free(free) = format("%s%s", name, strcmp(name, "count") ? "_ns" : "");
	json_object *rows = profile_rows(profile, trace_facts(report->trace), result, key);

	/* Break ties in running time by the unknown time, which may have been running. */
	sort_rows(rows, strcmp(name, "name") ? sort_key : NULL,
		  strcmp(name, "running") ? NULL : "unknown_ns", "name");
	limit_rows(rows, report->limit);
}

static void describe(const struct report *report, json_object *result)
{
	const struct focus *focus = &report->focus;

	trace_describe(report->trace, result);
	if (!focus_is_wanted(focus))
		hits_describe_watches(&report->hits, result);
	add_table(report, &report->profile, result, "functions");
	tracer_describe(trace_facts(report->trace), result);
	suspects_describe(&report->suspects, result);
	if (focus->callers_of.words.count)
		add_table(report, &focus->callers, result, "callers");
	if (focus->callees_of.words.count)
		add_table(report, &focus->callees, result, "callees");
	if (focus->histogram_of.words.count)
		histogram_describe(&focus->histogram, add_array(result, "histogram"));
	watches_describe(&report->watches, result, report->limit);
}

static void print_focus_heading(const char *what, const struct patterns *patterns)
{
	char *heading __free(free) = format("%s %s%s", what, patterns->words.list[0],
					    patterns->words.count > 1 ? " and the others" : "");

	print_heading(heading);
}

static void explain_unknown(const json_object *rows)
{
	for (size_t i = 0; i < json_object_array_length(rows); i++) {
		if (number_at(json_object_array_get_idx(rows, i), "unknown_ns")) {
			print_comment("UNKNOWN is time that the calls took, at work or waiting");
			return;
		}
	}
}

static void print(const struct report *report, json_object *result)
{
	trace_print_summary(report->trace);
	hits_print(result);
	if (trace_facts(report->trace)->calls) {
		if (trace_has_watches(report->trace) && !focus_is_wanted(&report->focus))
			print_heading("Functions");
		print_table(columns, member(result, "functions"));
		explain_unknown(member(result, "functions"));
		tracer_print_cost(result);
	}

	if (member(result, "callers")) {
		print_focus_heading("Callers of", &report->focus.callers_of);
		print_table(columns, member(result, "callers"));
	}
	if (member(result, "callees")) {
		print_focus_heading("Callees of", &report->focus.callees_of);
		print_table(columns, member(result, "callees"));
	}
	if (member(result, "histogram")) {
		print_focus_heading("Durations of", &report->focus.histogram_of);
		histogram_print(member(result, "histogram"));
	}
	watches_print(result);
	suspects_print(result);
	tracer_print_pruned(result, report->all_pruned);
}

static bool only_watches(const struct report *report)
{
	return !trace_facts(report->trace)->calls && trace_has_watches(report->trace);
}

int report_main(int argc, char **argv)
{
	struct json_object *result __free(json) = new_result();
	struct report report = { .sort.names = sort_names, .overheads.takes_claims = true };
	const struct visitor visitor = {
		.enter = enter,
		.leave = leave,
		.event = take_event,
		.gap = take_gap,
		.data = &report,
		.selection = &report.selection,
		.overheads = &report.overheads,
	};

	read_options(&report, argc, argv);
	report.trace = trace_open(&report.io);
	hits_begin(&report.hits, report.trace, &report.selection);
	forest_walk(report.trace, &visitor);
	hits_rank(&report.hits, report.limit ?: DEFAULT_FINDINGS);
	/* A trace of watches with no hits is a result too, since a watch may have been paused. */
	if (!report.watches.accessors.count && !only_watches(&report))
		selection_check(&report.selection, report.trace);
	if (focus_is_wanted(&report.focus) && !report.profile.tallies.count)
		die("that function has no calls in %s; 'kfi report' lists those that have",
		    trace_facts(report.trace)->path);

	describe(&report, result);
	hits_find_history(&report.hits);
	hits_describe_findings(&report.hits, result);
	redirect_output(report.io.output);
	if (report.io.json)
		print_json(result);
	else
		print(&report, result);

	hits_free(&report.hits);
	watches_free(&report.watches);
	overheads_free(&report.overheads);
	map_free(&report.suspects, free);
	focus_free(&report.focus);
	profile_free(&report.profile);
	selection_free(&report.selection);
	trace_close(report.trace);
	return EXIT_SUCCESS;
}
