/* SPDX-License-Identifier: GPL-2.0 */
/* Merging trees into one, with a branch for each call path */
#ifndef KFI_PATHS_H
#define KFI_PATHS_H

#include "analysis/walk/walk.h"

/**
 * struct branch - all calls that have the same path. The times are sums of those in struct node.
 * @func: the function; NULL for the trunk and for a task
 * @task: the task, if the branch stands for one; else NULL
 * @named_at: a time at which that task had the name that this branch stands for
 * @children: the branches beneath, unordered until paths_sort()
 * @child_count: the number of @children
 * @is_interrupt: the calls interrupted their parent
 * @has_unknown_callers: there are unrecorded calls between these and their parent
 * @has_samples: samples were taken during the calls
 * @count: the number of calls
 * @unfinished: how many of them did not return; their time so far is in the sums
 * @total: the sum of their durations
 * @self: the sum of their self times
 * @slept: the part of @self in which the task slept
 * @queued: the part of @self in which it had been woken, and waited for a CPU
 * @preempted: the part of @self in which it was preempted
 * @stolen: the part of @self that went to interrupts which have no record
 * @unproven: the part of @self that may have been running or waiting
 * @sleeping: the part of @total in which the task slept
 * @runnable: the part of @total in which it waited for a CPU
 * @interrupted: the part of @total spent in interrupts
 * @unknown: the part of @total that the trace cannot classify
 * @missing: the time of children whose records are lost
 * @overhead: the tracer's part of @total, if the calls came through explain_add()
 * @caller: likewise, the function that made those of them that have samples, if it is one
 * @samples: if the function was pruned and has no calls, the number of samples that show it
 */
struct branch {
	const struct func	*func;
	const struct task	*task;
	uint64_t		named_at;
	struct branch		**children;
	size_t			child_count;
	bool			is_interrupt;
	bool			has_unknown_callers;
	bool			has_samples;
	uint64_t		count;
	uint64_t		unfinished;
	uint64_t		total;
	uint64_t		self;
	uint64_t		slept;
	uint64_t		queued;
	uint64_t		preempted;
	uint64_t		stolen;
	uint64_t		unproven;
	uint64_t		sleeping;
	uint64_t		runnable;
	uint64_t		interrupted;
	uint64_t		unknown;
	uint64_t		missing;
	struct overhead		overhead;
	const struct func	*caller;
	uint64_t		samples;
};

/* A sample, and the branch in whose self time it was taken */
struct placed_sample {
	struct sample		sample;
	const struct branch	*branch;
};

/**
 * struct paths - a merged tree; it starts zeroed, and must not move once it has branches
 * @trunk: the top; its children are the outermost calls
 * @by_task: put a branch for each task between the trunk and the calls
 * @branches: every branch but the trunk, by parent and function
 * @samples: each struct placed_sample, by its time
 * @names: the functions of the trace, if there are @samples
 */
struct paths {
	struct branch	trunk;
	bool		by_task;
	struct map	branches;
	struct map	samples;
	struct names	*names;
};

bool only_waits(const struct func *func);
struct branch *paths_add(struct paths *paths, struct branch *parent, const struct visit *visit);
bool paths_enter(void *paths, struct visit *visit);
void paths_sort(struct paths *paths);
void paths_free(struct paths *paths);

#endif
