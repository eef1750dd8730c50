// SPDX-License-Identifier: GPL-2.0
/* Adding spans to a lane, sorting it and searching it */
#include <stdlib.h>

#include "lane.h"

/* Make room for one more element in the array that @array points to, which has @count of them. */
bool make_room(void *array, size_t count, size_t size)
{
	void **elements = array, *larger;

	/* The array is full when its count is a power of two. */
	if (count & (count - 1))
		return true;
	larger = reallocarray(*elements, count ? count * 2 : 1, size);
	if (larger)
		*elements = larger;
	return larger;
}

bool lane_add(struct lane *lane, const struct span *span)
{
	if (!make_room(&lane->spans, lane->count, sizeof(*span)))
		return false;
	lane->spans[lane->count++] = *span;
	return true;
}

static int by_end(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	if (a->end != b->end)
		return a->end < b->end ? -1 : 1;
	return (a->start > b->start) - (a->start < b->start);
}

void lane_sort(struct lane *lane)
{
	if (lane->count)
		qsort(lane->spans, lane->count, sizeof(*lane->spans), by_end);
}

/* Returns the index of the first span from @first on that ends at @time or later, or the count. */
size_t lane_find(const struct lane *lane, size_t first, int64_t time)
{
	size_t past = lane->count;

	while (first < past) {
		size_t middle = first + (past - first) / 2;

		if (lane->spans[middle].end < time)
			first = middle + 1;
		else
			past = middle;
	}
	return first;
}

/* Does a span of @lane, which must be sorted, have any time from @from to @to? */
bool lane_overlaps(const struct lane *lane, int64_t from, int64_t to)
{
	size_t first = lane_find(lane, 0, from);

	return first < lane->count && lane->spans[first].start <= to;
}
