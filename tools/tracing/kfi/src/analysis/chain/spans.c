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

/* Returns how much of @spans lies between @from and @to. */
uint64_t spans_overlap(const struct spans *spans, uint64_t from, uint64_t to)
{
	size_t low = 0, high = spans->count;
	uint64_t time = 0;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (spans->list[middle].end > from)
			high = middle;
		else
			low = middle + 1;
	}
	for (; low < spans->count && spans->list[low].start < to; low++)
		time += excess(min_u64(spans->list[low].end, to),
			       max_u64(spans->list[low].start, from));
	return time;
}
