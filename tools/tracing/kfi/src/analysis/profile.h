/* SPDX-License-Identifier: GPL-2.0 */
/* Sums of calls, by whatever the caller sorts them by: a function, or a pair of them */
#ifndef KFI_PROFILE_H
#define KFI_PROFILE_H

#include "analysis/quantiles.h"
#include "analysis/walk/walk.h"

/**
 * struct tally - the sums of one row. Times are in nanoseconds.
 * @func: what the row is called
 * @other: the rest of its key, or NULL
 * @durations: of the calls that returned, as are the next six
 * @sum: their plain sum
 * @self: that of their self times
 * @total: the sum of those that were not inside another of them
 * @sleeping: a part of @total
 * @interrupted: another
 * @unknown: the part that may have been any of those, or running
 * @overhead: the tracer's own time in @total, in picoseconds
 * @self_overhead: the same in @self
 * @uncosted: the calls for which those are not known
 * @unfinished: the calls that did not return
 * @unfinished_total: their time so far, counted as @total is
 * @open: the calls that the walk is in, of both kinds
 */
struct tally {
	const struct func	*func;
	const struct func	*other;
	struct quantiles	durations;
	uint64_t		sum;
	uint64_t		self;
	uint64_t		total;
	uint64_t		sleeping;
	uint64_t		interrupted;
	uint64_t		unknown;
	uint64_t		overhead;
	uint64_t		self_overhead;
	uint64_t		uncosted;
	uint64_t		unfinished;
	uint64_t		unfinished_total;
	unsigned int		open[2];
};

/* All zeros is an empty one. */
struct profile {
	struct map	tallies;
};

struct tally *profile_tally(struct profile *profile, const struct func *func,
			    const struct func *other);
void tally_enter(struct tally *tally, const struct node *node);
void tally_leave(struct tally *tally, const struct node *node);

/* For a visitor whose data is a profile by function */
bool profile_enter(void *profile, struct visit *visit);
void profile_leave(void *profile, struct visit *visit);

void profile_free(struct profile *profile);

#endif
