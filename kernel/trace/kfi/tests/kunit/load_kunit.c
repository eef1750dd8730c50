// SPDX-License-Identifier: GPL-2.0
/* Tests of the storm guard's estimate of the load, on simulated machines */
#include <kunit/test.h>
#include <linux/time64.h>

#include "../../ksym/hit/hit.h"

#define TICK	(4 * NSEC_PER_MSEC)

/**
 * struct ticks - a CPU whose every tick has some hits
 * @hits: the hits in each tick
 * @gap: the time from one of them to the next
 * @cost: the cost of a bare hit
 * @overloaded_in: the second, from 0, in which the load is found too high; -1 for never
 */
static const struct ticks {
	unsigned int	hits;
	u64		gap;
	u64		cost;
	int		overloaded_in;
} machines[] = {
	/* Hardware, and an emulator that can keep up */
	{ 13,	2 * NSEC_PER_USEC,	1500,			-1 },
	{ 13,	100 * NSEC_PER_USEC,	40 * NSEC_PER_USEC,	-1 },
	/* An emulator that cannot */
	{ 13,	280 * NSEC_PER_USEC,	100 * NSEC_PER_USEC,	3 },
	/* As many hits as far apart, but cheap: the time between them is not load. */
	{ 13,	280 * NSEC_PER_USEC,	1500,			-1 },
	/* Just under a half, three quarters, and all of the time */
	{ 950,	2 * NSEC_PER_USEC,	1500,			-1 },
	{ 1500,	2 * NSEC_PER_USEC,	1500,			5 },
	{ 1999,	2 * NSEC_PER_USEC,	1500,			3 },
};

static int second_of_overload(const struct ticks *ticks)
{
	const u64 start = 1000 * NSEC_PER_SEC;
	struct ksym_load load = { };

	for (u64 tick = 0; tick < 11 * NSEC_PER_SEC; tick += TICK) {
		for (unsigned int i = 0; i < ticks->hits; i++) {
			if (ksym_load_add(&load, start + tick + i * ticks->gap, ticks->cost))
				return tick / NSEC_PER_SEC;
		}
	}
	return -1;
}

static void swamping(struct kunit *test)
{
	for (size_t i = 0; i < ARRAY_SIZE(machines); i++)
		KUNIT_EXPECT_EQ_MSG(test, second_of_overload(&machines[i]),
				    machines[i].overloaded_in, "machine %zu", i);
}

/* Returns the hits of a burst that are taken before the load is too high. */
static unsigned int burst(struct ksym_load *load, u64 *now, unsigned int hits, u64 cost)
{
	unsigned int taken = 0;

	while (taken < hits && !ksym_load_add(load, *now += cost, cost))
		taken++;
	return taken;
}

static void a_pause_earns_its_length(struct kunit *test)
{
	const u64 cost = 100 * NSEC_PER_USEC;
	u64 now = 1000 * NSEC_PER_SEC;
	struct ksym_load load = { };

	KUNIT_EXPECT_EQ(test, burst(&load, &now, 12000, cost), 12000);
	now += 2 * NSEC_PER_SEC;
	KUNIT_EXPECT_EQ(test, burst(&load, &now, 100000, cost), 30001);
	now += 250 * NSEC_PER_MSEC;
	KUNIT_EXPECT_EQ(test, burst(&load, &now, 100000, cost), 2496);
}

static struct kunit_case load_tests[] = {
	KUNIT_CASE(swamping),
	KUNIT_CASE(a_pause_earns_its_length),
	{ }
};

static struct kunit_suite load_suite = {
	.name		= "kfi_watch_load",
	.test_cases	= load_tests,
};

kunit_test_suite(load_suite);
