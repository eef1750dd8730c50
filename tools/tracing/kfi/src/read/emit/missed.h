/* SPDX-License-Identifier: GPL-2.0 */
/* Counting what kptrace's probes missed, from the kptrace_missed records of one instance */
#ifndef KFI_MISSED_H
#define KFI_MISSED_H

#include "read/emit/emit.h"

/**
 * struct missed_counts - the counters of a kptrace_missed record
 * @calls: calls that were not seen at all
 * @returns: returns that were not seen although their entries were
 * @disarmed: points that were disarmed during the recording
 */
struct missed_counts {
	uint64_t	calls;
	uint64_t	returns;
	uint64_t	disarmed;
};

/**
 * struct missed - the totals of one instance; it starts zeroed
 * @closed: the totals up to the last closing record, after which the kernel counts from 0
 * @open: the counters since that record
 * @point: the first point that a record names
 * @has_others: other points are named too
 */
struct missed {
	struct missed_counts	closed;
	struct missed_counts	open;
	char			point[128];
	bool			has_others;
};

void missed_take(struct missed *missed, const struct event *event);
void missed_end(struct trace *trace, const struct missed *missed);

#endif
