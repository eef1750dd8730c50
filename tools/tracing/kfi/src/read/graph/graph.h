/* SPDX-License-Identifier: GPL-2.0 */
/* Making calls of function_graph's entries and exits */
#ifndef KFI_GRAPH_H
#define KFI_GRAPH_H

#include "read/emit/emit.h"

/* More than any shadow stack holds */
#define GRAPH_DEPTH_MAX	1024

/**
 * struct graph - zeros but for @trace is a new one
 * @trace: where the calls go
 * @stacks: of each task
 * @now: the latest time so far
 * @has_unknown_entries: a call was entered by a task that is not known
 * @clock_votes: the calls whose timestamps match their duration, less the long ones whose do not
 */
struct graph {
	struct trace	*trace;
	struct map	stacks;
	uint64_t	now;
	bool		has_unknown_entries;
	int64_t		clock_votes;
};

void graph_enter(struct graph *graph, const struct call *entry);
bool graph_leave(struct graph *graph, struct call *call);
void graph_note_overruns(struct graph *graph, const struct task *task, uint64_t count);
void graph_finish(struct graph *graph);

#endif
