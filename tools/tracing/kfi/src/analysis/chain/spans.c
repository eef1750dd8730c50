// SPDX-License-Identifier: GPL-2.0
/* Sets of spans of time */
#include "analysis/chain/chain.h"

/* Add a span that begins no earlier than the last one ends. An empty one is ignored. */
void spans_add(struct spans *spans, uint64_t start, uint64_t end)
{
	if (start >= end)
		return;

	spans->time += end - start;
	if (spans->count && spans->list[spans->count - 1].end == start) {
		spans->list[spans->count - 1].end = end;
		return;
	}
	spans->list = grow_array(spans->list, spans->count, sizeof(*spans->list));
	spans->list[spans->count++] = (struct span){ start, end };
}

/* Returns the index of the first span that ends after @from. */
static size_t first_after(const struct spans *spans, uint64_t from)
{
	size_t low = 0, high = spans->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (spans->list[middle].end > from)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* Cut the span at @index to the time from @from to @to. Returns false if it lies after that. */
static bool cut_span(const struct spans *spans, size_t index, uint64_t from, uint64_t to,
		     struct span *cut)
{
	if (index == spans->count || spans->list[index].start >= to)
		return false;
	cut->start = max_u64(spans->list[index].start, from);
	cut->end = min_u64(spans->list[index].end, to);
	return true;
}

/* Returns how much of @spans lies between @from and @to. */
uint64_t spans_overlap(const struct spans *spans, uint64_t from, uint64_t to)
{
	uint64_t time = 0;
	struct span cut;

	for (size_t i = first_after(spans, from); cut_span(spans, i, from, to, &cut); i++)
		time += excess(cut.end, cut.start);
	return time;
}

/* Returns the tracer's part of that time, if @task has spent it. */
uint64_t spans_overhead(const struct spans *spans, const struct overheads *overheads,
			const struct task *task, uint64_t from, uint64_t to)
{
	uint64_t time = 0;
	struct span cut;

	if (!overheads->is_on)
		return 0;
	for (size_t i = first_after(spans, from); cut_span(spans, i, from, to, &cut); i++)
		time += overhead_sum(overhead_between(overheads, task, cut.start, cut.end));
	return time;
}
