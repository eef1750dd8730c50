// SPDX-License-Identifier: GPL-2.0
/*
 * Converting from the local clock to the clock of the trace.
 *
 * Each finished call samples both clocks at its return. Interpolating between those
 * samples works for any trace clock: one with an offset, one that drifts or jumps,
 * cycles, or a count of records. The mapping never decreases, so calls still nest.
 */
#include <stdlib.h>

#include "clock.h"

/*
 * How late a timestamp may be, in ns: for the promptest record, for most records,
 * and for kfi_stop
 */
#define BEST_DELAY	100000
#define USUAL_DELAY	1000000
#define STOP_DELAY	100000000

bool clock_add(struct clock_map *map, int64_t local, int64_t ts)
{
	if (!make_room(&map->samples, map->count, sizeof(*map->samples)))
		return false;
	map->samples[map->count++] = (struct clock_sample){ local, ts };
	return true;
}

static bool is_local_clock(const struct clock_map *map)
{
	size_t prompt = 0, usual = 0;

	for (size_t i = 0; i < map->count; i++) {
		int64_t delay = map->samples[i].ts - map->samples[i].local;

		/* An interrupt just after a return can extend the call beyond its timestamp. */
		if (delay < 0)
			continue;
		prompt += delay < BEST_DELAY;
		usual += delay < USUAL_DELAY;
	}
	return prompt && usual > map->count / 2;
}

static int by_local(const void *left, const void *right)
{
	const struct clock_sample *a = left, *b = right;

	return (a->local > b->local) - (a->local < b->local);
}

/* Drop each sample whose timestamp is later than that of a later sample, since it was delayed. */
static void drop_late_samples(struct clock_map *map)
{
	size_t kept = 0;

	for (size_t i = 0; i < map->count; i++) {
		struct clock_sample next = map->samples[i];

		while (kept && map->samples[kept - 1].ts > next.ts)
			kept--;
		if (!kept || map->samples[kept - 1].local < next.local)
			map->samples[kept++] = next;
	}
	map->count = kept;
}

static bool is_in_step(struct clock_sample first, struct clock_sample last, int64_t delay)
{
	int64_t ns = last.local - first.local, ticks = last.ts - first.ts;

	return ticks > ns / 2 && llabs(ticks - ns) < delay + ns / 50;
}

/* Assume that the clock counts ns, unless it deviates by more than drift and delay can explain. */
static double rate_between(struct clock_sample first, struct clock_sample last, int64_t delay)
{
	int64_t ns = last.local - first.local, ticks = last.ts - first.ts;

	if (ns <= 0 || ticks < 0 || is_in_step(first, last, delay))
		return 1;
	return (double)ticks / (double)ns;
}

/* A clock that counts ns most of the time has only jumped, as "boot" does at a suspend. */
static double usual_rate(const struct clock_sample *first, const struct clock_sample *last)
{
	int64_t in_step = 0;

	for (const struct clock_sample *at = first; at < last; at++) {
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

	qsort(map->samples, map->count, sizeof(*map->samples), by_local);
	drop_late_samples(map);
	if (map->count > 1)
		map->rate = usual_rate(map->samples, &map->samples[map->count - 1]);
	else
		map->rate = rate_between(*map->samples, map->stop, STOP_DELAY);
}

int64_t clock_convert(const struct clock_map *map, int64_t local)
{
	const struct clock_sample *from = map->samples;
	double rate = map->rate, ticks;
	size_t count = map->count;

	if (!count)
		return local;

	/* Find the last sample that is not after @local, or else the first sample. */
	while (count > 1) {
		size_t half = count / 2;

		if (from[half].local <= local)
			from += half;
		count -= half;
	}
	if (from->local <= local && from < map->samples + map->count - 1)
		rate = (double)(from[1].ts - from->ts) /
		       (double)(from[1].local - from->local);

	ticks = rate * (double)(local - from->local);
	/* A count of records has no steady rate, and may have stood still until the stop. */
	if (local <= map->stop.local && from->ts <= map->stop.ts &&
	    ticks > (double)(map->stop.ts - from->ts))
		return map->stop.ts;
	if (ticks > (double)TIME_MAX || ticks < -(double)TIME_MAX)
		return ticks > 0 ? TIME_MAX : -TIME_MAX;
	return from->ts + (int64_t)ticks;
}

void clock_convert_lane(const struct clock_map *map, struct lane *lane)
{
	for (size_t i = 0; i < lane->count; i++) {
		lane->spans[i].start = clock_convert(map, lane->spans[i].start);
		lane->spans[i].end = clock_convert(map, lane->spans[i].end);
	}
}
