/* SPDX-License-Identifier: GPL-2.0 */
/* Pairing the entry and exit records of function_graph into calls */
#ifndef KFI_GRAPH_H
#define KFI_GRAPH_H

#include "read/emit/emit.h"

/* More than any shadow stack holds */
#define GRAPH_DEPTH_MAX	1024

/**
 * struct graph - the state of the pairing; it starts zeroed except for @trace
 * @trace: the trace that receives the calls
 * @stacks: a struct stack for each task
 * @now: the latest timestamp so far
 * @has_unknown_entries: a call was entered by a task that is not known
 * @clock_votes: the number of calls whose timestamps match their duration, minus the number of long
 *	calls whose timestamps do not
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
