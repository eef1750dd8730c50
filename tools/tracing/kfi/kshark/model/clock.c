// SPDX-License-Identifier: GPL-2.0
/*
 * Each finished call reads both clocks at its return. A line through those
 * readings serves for any clock: one with an offset, one that drifts or jumps,
 * cycles, or a count of records. The line never falls, so calls still nest.
 */
#include <stdlib.h>

#include "clock.h"

/* How long after its moment a record may be stamped, in ns: at best, as a rule, and a stop */
#define BEST_DELAY	100000
#define USUAL_DELAY	1000000
#define STOP_DELAY	100000000

bool clock_add(struct clock_map *map, int64_t local, int64_t stamp)
{
	if (!make_room(&map->readings, map->count, sizeof(*map->readings)))
		return false;
	map->readings[map->count++] = (struct reading){ local, stamp };
	return true;
}

static bool is_local_clock(const struct clock_map *map)
{
	size_t prompt = 0, usual = 0;

	for (size_t i = 0; i < map->count; i++) {
		int64_t delay = map->readings[i].stamp - map->readings[i].local;

		if (delay < 0)
			return false;
		prompt += delay < BEST_DELAY;
		usual += delay < USUAL_DELAY;
	}
	return prompt && usual > map->count / 2;
}

static int by_local(const void *left, const void *right)
{
	const struct reading *a = left, *b = right;

	return (a->local > b->local) - (a->local < b->local);
}

/* A stamp that is later than that of a later moment was held up, and says nothing. */
static void drop_late_readings(struct clock_map *map)
{
	size_t kept = 0;

	for (size_t i = 0; i < map->count; i++) {
		struct reading next = map->readings[i];

		while (kept && map->readings[kept - 1].stamp > next.stamp)
			kept--;
		if (!kept || map->readings[kept - 1].local < next.local)
			map->readings[kept++] = next;
	}
	map->count = kept;
}

static bool is_in_step(struct reading first, struct reading last, int64_t delay)
{
	int64_t ns = last.local - first.local, stamps = last.stamp - first.stamp;

	return stamps > ns / 2 && llabs(stamps - ns) < delay + ns / 50;
}

/* A clock counts ns unless it strays by more than drift and a late stamp can explain. */
static double rate_between(struct reading first, struct reading last, int64_t delay)
{
	int64_t ns = last.local - first.local, stamps = last.stamp - first.stamp;

	if (ns <= 0 || stamps < 0 || is_in_step(first, last, delay))
		return 1;
	return (double)stamps / (double)ns;
}

/* One that does so for most of the time has only jumped, as "boot" does at a suspend. */
static double usual_rate(const struct reading *first, const struct reading *last)
{
	int64_t in_step = 0;

	for (const struct reading *at = first; at < last; at++) {
		if (is_in_step(at[0], at[1], 0))
			in_step += at[1].local - at->local;
	}
	if (in_step > (last->local - first->local) / 2)
		return 1;
	return rate_between(*first, *last, USUAL_DELAY);
}

/* Call this once, after the last clock_add(). */
void clock_fit(struct clock_map *map)
{
	if (!map->count || is_local_clock(map)) {
		map->count = 0;
		return;
	}

	qsort(map->readings, map->count, sizeof(*map->readings), by_local);
	drop_late_readings(map);
	if (map->count > 1)
		map->rate = usual_rate(map->readings, &map->readings[map->count - 1]);
	else
		map->rate = rate_between(*map->readings, map->stop, STOP_DELAY);
}

int64_t clock_stamp(const struct clock_map *map, int64_t local)
{
	const struct reading *from = map->readings;
	double rate = map->rate, stamps;
	size_t count = map->count;

	if (!count)
		return local;

	/* The last reading that is not after @local, or else the first */
	while (count > 1) {
		size_t half = count / 2;

		if (from[half].local <= local)
			from += half;
		count -= half;
	}
	if (from->local <= local && from < map->readings + map->count - 1)
		rate = (double)(from[1].stamp - from->stamp) /
		       (double)(from[1].local - from->local);

	stamps = rate * (double)(local - from->local);
	/* A count of records has no steady rate, and may have stood still until the stop. */
	if (local <= map->stop.local && from->stamp <= map->stop.stamp &&
	    stamps > (double)(map->stop.stamp - from->stamp))
		return map->stop.stamp;
	if (stamps > (double)TIME_MAX || stamps < -(double)TIME_MAX)
		return stamps > 0 ? TIME_MAX : -TIME_MAX;
	return from->stamp + (int64_t)stamps;
}
