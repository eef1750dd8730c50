/* SPDX-License-Identifier: GPL-2.0 */
/* Sums of calls, keyed by a function or by a pair of functions */
#ifndef KFI_PROFILE_H
#define KFI_PROFILE_H

#include "analysis/quantiles.h"
#include "analysis/walk/walk.h"

/**
 * struct tally - the sums of one row. Times are in nanoseconds.
 * @func: the function that names the row
 * @other: the second half of the key, or NULL
 * @durations: the durations of the calls that returned; the sums cover only those calls
 * @sum: the sum of the durations
 * @self: the sum of the self times
 * @total: like @sum, but a recursive call inside another call of this row adds nothing
 * @sleeping: the part of @total in which the task slept
 * @runnable: the part of @total in which it waited for a CPU
 * @interrupted: the part of @total spent in interrupts
 * @unknown: the part of @total that the trace cannot classify
 * @overhead: the tracer's own time in @total, in picoseconds; complete at the end of the walk
 * @self_overhead: the tracer's own time in @self, in picoseconds
 * @uncosted: the number of calls for which the tracer's time is not known
 * @unfinished: the number of calls that did not return
 * @unfinished_total: their time so far, counted as @total is
 * @open: how many calls of this row the walk is inside: finished ones, and unfinished ones
 */
struct tally {
	const struct func	*func;
	const struct func	*other;
	struct quantiles	durations;
	uint64_t		sum;
	uint64_t		self;
	uint64_t		total;
	uint64_t		sleeping;
	uint64_t		runnable;
	uint64_t		interrupted;
	uint64_t		unknown;
	uint64_t		overhead;
	uint64_t		self_overhead;
	uint64_t		uncosted;
	uint64_t		unfinished;
	uint64_t		unfinished_total;
	unsigned int		open[2];
};

/* A struct tally for each key. A zeroed profile is empty. */
struct profile {
	struct map	tallies;
};

/* Returns the part of the total that was spent running. */
static inline uint64_t tally_running(const struct tally *tally)
{
	return tally->total - tally->sleeping - tally->runnable - tally->interrupted -
	       tally->unknown;
}

struct tally *profile_tally(struct profile *profile, const struct func *func,
			    const struct func *other);
void tally_enter(struct tally *tally, const struct node *node);
void tally_enter_visit(struct tally *tally, const struct visit *visit);
void tally_leave(struct tally *tally, const struct node *node);

/* The callbacks of a visitor whose data is a profile by function */
bool profile_enter(void *profile, struct visit *visit);
void profile_leave(void *profile, struct visit *visit);

void profile_free(struct profile *profile);

#endif
