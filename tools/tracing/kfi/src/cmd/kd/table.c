// SPDX-License-Identifier: GPL-2.0
/* kd's table. Its Time is the plain sum, so that Local and Sub-time add up to it. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/kd/kd.h"
#include "write/write.h"

/* In the order of KD_TABLE_COLUMNS. A negative width aligns the column to the left. */
static const struct {
	const char	*title;
	int		width;
} columns[] = {
	{ "Function", -35 }, { "Count", 5 }, { "Time", 8 }, { "Average", 8 }, { "Range", 12 },
	{ "Sub-time", 8 }, { "Local", 8 }, { "Max-sub", 35 }, { "Ms count", 8 }, { "Sub list", -8 },
};

/**
 * struct row - the row of one function
 * @tally: the sums of its calls
 * @callees: the tallies of the functions that it called, the most time first
 * @callee_count: the number of @callees
 * @key: the value by which the rows are sorted
 */
struct row {
	const struct tally	*tally;
	void			**callees;
	size_t			callee_count;
	uint64_t		key;
};

struct table {
	struct profile	functions;
	struct profile	callees;
};

static bool enter(void *data, struct visit *visit)
{
	struct table *table = data;

	if (visit->parent) {
		struct tally *callee = profile_tally(&table->callees, visit->node.func,
						     visit->parent->node.func);

		/* Only plain sums are shown, so recursion need not be followed. */
		tally_enter(callee, &visit->node);
		tally_leave(callee, &visit->node);
	}
	return profile_enter(&table->functions, visit);
}

static uint64_t count_of_calls(const struct tally *tally)
{
	return tally->durations.count + tally->unfinished;
}

static uint64_t number_of(const struct row *row, char letter)
{
	const struct tally *tally = row->tally;

	switch (letter) {
	case 'c':
		return count_of_calls(tally);
	case 'n':
		return row->callee_count ? count_of_calls(row->callees[0]) : 0;
	case 't':
		return tally->sum / NSEC_PER_USEC;
	case 'a':
		return tally->sum / (tally->durations.count ?: 1) / NSEC_PER_USEC;
	case 'l':
		return tally->self / NSEC_PER_USEC;
	case 's':
		return tally->sum / NSEC_PER_USEC - tally->self / NSEC_PER_USEC;
	default:
		return 0;
	}
}

static const char *callee_name(const struct row *row, size_t index)
{
	return index < row->callee_count ? ((struct tally *)row->callees[index])->func->name : "";
}

static void print_cell(const struct row *row, char letter, int width)
{
	char *text __free(free) = NULL;
	const struct quantiles *durations = &row->tally->durations;

	if (letter == 'u') {
		for (size_t i = 0; i < row->callee_count; i++) {
			fputs(i ? "," : "", stdout);
			put_text(callee_name(row, i));
		}
		return;
	}

	if (letter == 'F' || letter == 'm')
		text = escape_text(letter == 'F' ? row->tally->func->name : callee_name(row, 0),
				   true);
	else if (letter == 'r')
		text = format("(%" PRIu64 "-%" PRIu64 ")", durations->min / NSEC_PER_USEC,
			      durations->max / NSEC_PER_USEC);
	else
		text = format("%" PRIu64, number_of(row, letter));
	printf("%*s", width, text);
}

/* If @row is NULL, print the titles or, with @rule, the dashes under them. */
static void print_line(const char *letters, const struct row *row, bool rule)
{
	for (; *letters; letters++) {
		size_t column = strchr(KD_TABLE_COLUMNS, *letters) - KD_TABLE_COLUMNS;
		int width = columns[column].width;

		if (row)
			print_cell(row, *letters, width);
		else
			printf("%-*.*s", abs(width), abs(width),
			       rule ? "-----------------------------------" :
				      columns[column].title);
		putchar(letters[1] ? ' ' : '\n');
	}
}

static int by_caller_and_time(const void *a, const void *b)
{
	const struct tally *first = *(struct tally *const *)a, *second = *(struct tally *const *)b;

	return descending(first->other->id, second->other->id) ?:
	       descending(first->sum, second->sum) ?: strcmp(first->func->name, second->func->name);
}

static int by_function(const void *a, const void *b)
{
	return descending((*(struct tally * const *)a)->func->id,
			  (*(struct tally * const *)b)->func->id);
}

/* Names sort in descending order too, as in the original kd. */
static int by_key(const void *a, const void *b)
{
	const struct row *first = a, *second = b;

	return descending(first->key, second->key) ?:
	       strcmp(second->tally->func->name, first->tally->func->name);
}

static void print_rows(const struct kd *kd, const struct table *table)
{
	void **functions __free(free) = map_values(&table->functions.tallies);
	void **callees __free(free) = map_values(&table->callees.tallies);
	size_t count = table->functions.tallies.count, next = 0;

	struct row *rows __free(free) = must_have(calloc(count + 1, sizeof(*rows)));

	qsort(functions, count, sizeof(*functions), by_function);
	qsort(callees, table->callees.tallies.count, sizeof(*callees), by_caller_and_time);
	for (size_t i = 0; i < count; i++) {
		rows[i] = (struct row){ .tally = functions[i], .callees = callees + next };
		for (const struct tally *callee; (callee = callees[next]) &&
		     callee->other == rows[i].tally->func; next++)
			rows[i].callee_count++;
		rows[i].key = number_of(&rows[i], *kd->sort);
	}
	qsort(rows, count, sizeof(*rows), by_key);

	print_line(kd->columns, NULL, false);
	print_line(kd->columns, NULL, true);
	for (size_t i = 0, shown = 0; i < count && (!kd->limit || shown < kd->limit); i++) {
		if (rows[i].tally->sum >= kd->threshold) {
			print_line(kd->columns, &rows[i], false);
			shown++;
		}
	}
}

void kd_table(const struct kd *kd, struct trace *trace)
{
	struct table table = {};
	const struct visitor visitor = { .enter = enter, .leave = profile_leave, .data = &table };

	forest_walk(trace, &visitor);
	require_calls(trace);
	redirect_output(kd->io.output);
	if (trace_is_partial(trace))
		trace_print_summary(trace);
	print_rows(kd, &table);
	profile_free(&table.functions);
	profile_free(&table.callees);
}
