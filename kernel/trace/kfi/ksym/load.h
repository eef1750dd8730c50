/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The share of a CPU that the hits in its interrupts take. If hits are dear
 * enough, a few in each timer interrupt make it as long as the tick, and tasks
 * get only slivers of time, at a rate of hits that another machine would not feel.
 */
#ifndef _KFI_KSYM_LOAD_H
#define _KFI_KSYM_LOAD_H

#include <linux/minmax.h>
#include <linux/time64.h>
#include <linux/types.h>

/* For how long a watch may keep a CPU from its tasks */
#define KSYM_STALL_NS		(5ULL * NSEC_PER_SEC)

/* A hit with a record and a stack costs a few times as much as a bare one. */
#define KSYM_COST_FACTOR	4

/**
 * struct ksym_load - of one piece on one CPU, in ns; starts as all zero
 * @since: when the adding up began
 * @last_hit: the last hit
 * @spent: the sum
 */
struct ksym_load {
	u64	since;
	u64	last_hit;
	u64	spent;
};

/* Add a hit, given the @cost of a bare one. Returns true if hits have taken two thirds. */
static inline bool ksym_load_add(struct ksym_load *load, u64 now, u64 cost)
{
	u64 period = now - load->since;
	bool swamped;

	load->spent += min(now - load->last_hit, KSYM_COST_FACTOR * cost);
	load->last_hit = now;
	if (load->since && period < KSYM_STALL_NS)
		return false;

	swamped = load->since && 3 * load->spent > 2 * period;
	load->since = now;
	load->spent = 0;
	return swamped;
}

#endif /* _KFI_KSYM_LOAD_H */
