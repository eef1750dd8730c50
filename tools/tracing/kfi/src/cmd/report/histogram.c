// SPDX-License-Identifier: GPL-2.0
/* How long the calls of a function took, in steps of 1, 2 and 5 */
#include <string.h>

#include "cmd/report/report.h"

#define BAR_WIDTH	40

static uint64_t start_of(unsigned int bucket)
{
	static const unsigned int steps[] = { 1, 2, 5 };
	uint64_t start;

	if (!bucket--)
		return 0;
	for (start = steps[bucket % 3]; bucket >= 3; bucket -= 3)
		start *= 10;
	return start;
}

void histogram_add(struct histogram *histogram, uint64_t ns)
{
	unsigned int bucket = 0;
	uint64_t digit = ns;

	for (; digit >= 10 && bucket + 4 < HISTOGRAM_BUCKETS; digit /= 10)
		bucket += 3;
	bucket += (digit >= 1) + (digit >= 2) + (digit >= 5);
	histogram->counts[bucket]++;
	histogram->sums[bucket] += ns;
}

/* Add a row for each bucket, from the first one in use to the last. */
void histogram_describe(const struct histogram *histogram, json_object *rows)
{
	unsigned int first = 0, end = HISTOGRAM_BUCKETS;

	while (first < end && !histogram->counts[first])
		first++;
	while (first < end && !histogram->counts[end - 1])
		end--;

	for (unsigned int bucket = first; bucket < end; bucket++) {
		json_object *row = add_object(rows, NULL);

		add_number(row, "from_ns", start_of(bucket));
		add_number(row, "below_ns", start_of(bucket + 1));
		add_number(row, "count", histogram->counts[bucket]);
		add_number(row, "sum_ns", histogram->sums[bucket]);
	}
}

/* A bar is rounded up, so that one slow call among a million shows. */
void histogram_print(json_object *rows)
{
	static const struct column columns[] = {
		{ "FROM", "from_ns", COLUMN_DURATION, false },
		{ "BELOW", "below_ns", COLUMN_DURATION, false },
		{ "COUNT", "count", COLUMN_NUMBER, false },
		{ "SUM", "sum_ns", COLUMN_DURATION, false },
		{ "CALLS", "bar", COLUMN_TEXT, false },
		{}
	};
	uint64_t most = 1;

	for (size_t i = 0; i < json_object_array_length(rows); i++)
		most = max_u64(most, number_at(json_object_array_get_idx(rows, i), "count"));
	for (size_t i = 0; i < json_object_array_length(rows); i++) {
		json_object *row = json_object_array_get_idx(rows, i);
		char bar[BAR_WIDTH + 1] = "";

		memset(bar, '#', (number_at(row, "count") * BAR_WIDTH + most - 1) / most);
		add_text(row, "bar", bar);
	}
	print_table(columns, rows);
}
