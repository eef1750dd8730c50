/* SPDX-License-Identifier: GPL-2.0 */
/* The losses that kptrace and ksym_tracer report in their records; private to this directory */
#ifndef KFI_EMIT_LOSSES_H
#define KFI_EMIT_LOSSES_H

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

/* missed.c */
void missed_take(struct missed *missed, const struct event *event);
void missed_end(struct trace *trace, const struct missed *missed);

/* watches.c: @watches is for one instance. It starts empty, and watch_notes_end() frees it. */
void watch_notes_take(struct trace *trace, struct map *watches, const struct event *event);
void watch_notes_end(struct trace *trace, struct map *watches);

#endif
