// SPDX-License-Identifier: GPL-2.0
/*
 * What a hit costs, exception and all. That differs a hundredfold between bare
 * hardware, a virtual machine and an emulator, so it is measured.
 */
#include <linux/sched/clock.h>

#include "hit.h"

#define SAMPLES 8

u64 ksym_hit_ns;

static u64 time_a_store(u32 *bait)
{
	u64 start;

	guard(irqsave)();
	start = local_clock();
	WRITE_ONCE(*bait, 0);
	return local_clock() - start;
}

/* Set ksym_hit_ns, if that has not been done and a register is free. This needs ksym_lock. */
void ksym_measure_cost(void)
{
	static const struct ksym_request request = {
		.len = sizeof(u32),
		.mode = KSYM_WRITE,
		.options = { .count = true, .rate = KSYM_RATE_MAX },
	};
	static u32 bait;
	const struct ksym_range range = { (unsigned long)&bait, sizeof(bait) };
	struct ksym_watch *watch;
	u64 least = U64_MAX;

	if (ksym_hit_ns || ksym_watch_new(&request, &range, &watch))
		return;

	if (!ksym_watch_arm(watch)) {
		for (unsigned int i = 0; i < SAMPLES; i++)
			least = min_t(u64, least, time_a_store(&bait));
		ksym_watch_disarm(watch);
		WRITE_ONCE(ksym_hit_ns, least);
	}
	ksym_watch_free(watch);
}
