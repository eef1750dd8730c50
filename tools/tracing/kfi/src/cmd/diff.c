// SPDX-License-Identifier: GPL-2.0
/* kfi diff: what changed between two traces */
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "write/write.h"

/* The measures from RUNNING on are the parts of TOTAL. */
enum measure {
	SELF, TOTAL, AVG, MAX, COUNT, RUNNING, SLEEPING, INTERRUPTED, RUNNABLE, UNKNOWN, MEASURES
};

static const char * const measure_names[] = {
	"self", "total", "avg", "max", "count", "running", "sleeping", "interrupted", "runnable",
	"unknown", NULL
};

static const char * const titles[MEASURES] = {
	"SELF", "TOTAL", "AVG", "MAX", "COUNT", "RUNNING", "SLEEPING", "INTERRUPTED", "RUNNABLE",
	"UNKNOWN"
};

/* The keys of each measure: before, after, and the change */
static const char * const keys[MEASURES][3] = {
	{ "self_before_ns", "self_after_ns", "self_change_ns" },
	{ "total_before_ns", "total_after_ns", "total_change_ns" },
	{ "avg_before_ns", "avg_after_ns", "avg_change_ns" },
	{ "max_before_ns", "max_after_ns", "max_change_ns" },
	{ "count_before", "count_after", "count_change" },
	{ "running_before_ns", "running_after_ns", "running_change_ns" },
	{ "sleeping_before_ns", "sleeping_after_ns", "sleeping_change_ns" },
	{ "interrupted_before_ns", "interrupted_after_ns", "interrupted_change_ns" },
	{ "runnable_before_ns", "runnable_after_ns", "runnable_change_ns" },
	{ "unknown_before_ns", "unknown_after_ns", "unknown_change_ns" },
};

/* The measures of one function in both traces. Functions match by name, since addresses change. */
struct change {
	const char	*name;
	uint64_t	values[2][MEASURES];
	uint64_t	sums[2];
	uint64_t	size;
};

struct diff {
	struct io_options	io;
	struct selection	selection;
	struct choice		sort;
	uint64_t		limit;
	struct trace		*traces[2];
	struct names		names;
	struct map		changes;
};

static char **read_options(struct diff *diff, int argc, char **argv)
{
	const struct option_row options[] = {
		OUTPUT_OPTION(&diff->io),
		INSTANCE_OPTION(&diff->io),
		JSON_OPTION(&diff->io),
		{ 's', "sort", "MEASURE", take_choice, &diff->sort,
		  "by the change in self (default), total, avg, max, count, runnable..." },
		{ 'n', "limit", "N", take_number, &diff->limit, "only the first N rows" },
		{}
	};
	const struct usage usage = {
		.synopsis = "kfi diff [OPTION...] BEFORE AFTER",
		.about = "Show what changed between two traces, the largest change first.",
		.options = options,
		.more_options = selection_options(&diff->selection),
		.examples = "  kfi diff -n 10 good.dat bad.dat     which functions changed\n"
			    "  kfi diff -s avg -f 'sys_*' old new  each system call, per call\n",
	};
	char **files = parse_options(&usage, argc, argv);

	if (!files[0] || !files[1] || files[2])
		usage_error("it compares two traces");
	if (!strcmp(files[0], "-") && !strcmp(files[1], "-"))
		usage_error("only one trace can be standard input");
	return files;
}

static void add_side(struct diff *diff, unsigned int side)
{
	struct profile profile = {};
	const struct visitor visitor = {
		.enter = profile_enter,
		.leave = profile_leave,
		.data = &profile,
		.selection = &diff->selection,
	};
	void **tallies __free(free) = NULL;

	selection_forget(&diff->selection);
	forest_walk(diff->traces[side], &visitor);
	selection_check(&diff->selection, diff->traces[side]);

	tallies = map_values(&profile.tallies);
	for (size_t i = 0; tallies[i]; i++) {
		const struct tally *tally = tallies[i];
		const char *name = names_stable(&diff->names, tally->func->name);
		struct change *change = map_get_or_make(&diff->changes, (uintptr_t)name, 0,
							sizeof(*change));
		uint64_t *values = change->values[side];

		change->name = name;
		change->sums[side] += tally->sum;
		values[SELF] += tally->self;
		values[TOTAL] += tally->total;
		values[RUNNING] += tally_running(tally);
		values[SLEEPING] += tally->sleeping;
		values[INTERRUPTED] += tally->interrupted;
		values[RUNNABLE] += tally->runnable;
		values[UNKNOWN] += tally->unknown;
		values[COUNT] += tally->durations.count;
		values[MAX] = max_u64(values[MAX], tally->durations.max);
		values[AVG] = change->sums[side] / (values[COUNT] ?: 1);
	}
	profile_free(&profile);
}

static int by_size(const void *a, const void *b)
{
	const struct change *first = *(struct change *const *)a,
			    *second = *(struct change *const *)b;

	return descending(first->size, second->size) ?: strcmp(first->name, second->name);
}

static void add_change(json_object *row, const struct change *change)
{
	const uint64_t *before = change->values[0], *after = change->values[1];

	add_text(row, "name", change->name);
	for (enum measure i = 0; i < MEASURES; i++) {
		add_number(row, keys[i][0], before[i]);
		add_number(row, keys[i][1], after[i]);
		add_signed(row, keys[i][2], (int64_t)(after[i] - before[i]));
	}
	add_text(row, "only", !before[COUNT] ? "after" : !after[COUNT] ? "before" : "");
}

static void add_changes(const struct diff *diff, json_object *rows)
{
	void **changes __free(free) = map_values(&diff->changes);

	for (size_t i = 0; changes[i]; i++) {
		struct change *change = changes[i];
		uint64_t before = change->values[0][diff->sort.index];
		uint64_t after = change->values[1][diff->sort.index];

		change->size = excess(before, after) + excess(after, before);
	}
	qsort(changes, diff->changes.count, sizeof(*changes), by_size);

	for (size_t i = 0; changes[i]; i++) {
		const struct change *change = changes[i];

		if (memcmp(change->values[0], change->values[1], sizeof(change->values[0])) != 0)
			add_change(add_object(rows, NULL), change);
	}
	limit_rows(rows, diff->limit);
}

/* If each change is wholly unknown time, the columns of the parts would only repeat TOTAL. */
static bool has_parts(const json_object *rows)
{
	for (size_t i = 0; i < json_object_array_length(rows); i++) {
		const json_object *row = json_object_array_get_idx(rows, i);

		for (enum measure part = RUNNING; part < UNKNOWN; part++) {
			if (json_object_get_int64(member(row, keys[part][2])))
				return true;
		}
	}
	return false;
}

static struct column change_column(enum measure measure, bool is_optional)
{
	return (struct column){ titles[measure], keys[measure][2], COLUMN_CHANGE, is_optional };
}

static void print(const struct diff *diff, const json_object *rows)
{
	enum measure first = diff->sort.index == COUNT ? SELF : diff->sort.index;
	struct column columns[16] = {
		change_column(first, false),
		{ "BEFORE", keys[first][0], COLUMN_DURATION, false },
		{ "AFTER", keys[first][1], COLUMN_DURATION, false },
		change_column(first == TOTAL ? SELF : TOTAL, false),
		{ "CALLS BEFORE", keys[COUNT][0], COLUMN_NUMBER, false },
		{ "AFTER", keys[COUNT][1], COLUMN_NUMBER, false },
	}, *next = columns;

	while (next->title)
		next++;
	for (enum measure part = RUNNING; part < MEASURES; part++) {
		if (part != first && has_parts(rows))
			*next++ = change_column(part, true);
	}
	*next++ = (struct column){ "ONLY", "only", COLUMN_TEXT, true };
	*next = (struct column){ "FUNCTION", "name", COLUMN_TEXT, false };

	trace_print_summary(diff->traces[0]);
	trace_print_summary(diff->traces[1]);
	if (json_object_array_length(rows))
		print_table(columns, rows);
	else
		puts("No function has changed.");
}

int diff_main(int argc, char **argv)
{
	struct diff diff = { .sort.names = measure_names };
	struct json_object *result __free(json) = new_result();
	char **files = read_options(&diff, argc, argv);

	for (unsigned int side = 0; side < 2; side++) {
		diff.io.input = files[side];
		diff.traces[side] = trace_open(&diff.io);
	}
	for (unsigned int side = 0; side < 2; side++) {
		add_side(&diff, side);
		trace_describe(diff.traces[side], add_object(result, side ? "after" : "before"));
	}
	add_flag(result, "partial",
		 trace_is_partial(diff.traces[0]) || trace_is_partial(diff.traces[1]));
	if (trace_facts(diff.traces[0])->mintime != trace_facts(diff.traces[1])->mintime)
		warning("the traces differ in their mintime, which moves time to the callers");
	add_changes(&diff, add_array(result, "functions"));

	redirect_output(diff.io.output);
	if (diff.io.json)
		print_json(result);
	else
		print(&diff, member(result, "functions"));

	map_free(&diff.changes, free);
	names_free(&diff.names);
	selection_free(&diff.selection);
	trace_close(diff.traces[0]);
	trace_close(diff.traces[1]);
	return EXIT_SUCCESS;
}
