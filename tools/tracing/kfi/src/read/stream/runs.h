/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the kfi tracer says of a run only after the calls that it concerns: the costs of a
 * boot run, and the functions that were pruned. The prescan collects them; see names.h.
 */
#ifndef KFI_RUNS_H
#define KFI_RUNS_H

#include "read/stream/records.h"

/**
 * struct costs - the tracer's time for a call, in picoseconds; all 0 if it is not known
 * @kept: for a kept call of depth 0
 * @level: what each level of depth adds to @kept
 * @inside: the part of @kept that is in the call's own duration
 * @dropped: for a call under mintime
 */
struct costs {
	uint32_t	kept;
	uint32_t	level;
	uint32_t	inside;
	uint32_t	dropped;
};

/**
 * struct runs - the findings of the prescan; a zeroed one is empty
 * @costs: by instance and run, the struct costs of its kfi_cost record
 * @pruned: the set of the names of pruned functions. It may be empty if there are no samples.
 */
struct runs {
	struct map	costs;
	struct map	pruned;
};

struct names;

struct costs costs_of_event(const struct event *event);
void runs_prescan(struct names *names, const struct event *event);
void runs_free(struct runs *runs);

#endif
