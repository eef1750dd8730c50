/* SPDX-License-Identifier: GPL-2.0 */
/* Trees merged into one, with a branch for each path from a root */
#ifndef KFI_PATHS_H
#define KFI_PATHS_H

#include "analysis/walk/walk.h"

/**
 * struct branch - the calls that have one path. Times are sums of those of struct node.
 * @func: NULL for the trunk, and for a task
 * @task: for a branch that stands for a task; else NULL
 * @named_at: a time at which that task had the name that the branch is for
 * @children: in no order, until paths_sort()
 * @child_count: their number
 * @is_interrupt: it interrupted its parent
 * @has_unknown_callers: calls between it and its parent have no record
 * @count: of the calls
 * @unfinished: those of them that did not return; their time so far is in the sums
 * @total: of the durations
 * @self: see struct node, as for the rest
 * @slept: in @self
 * @preempted: in @self
 * @unproven: in @self
 * @sleeping: in @total
 * @interrupted: in @total
 * @unknown: in @total
 * @missing: in @total
 */
struct branch {
	const struct func	*func;
	const struct task	*task;
	uint64_t		named_at;
	struct branch		**children;
	size_t			child_count;
	bool			is_interrupt;
	bool			has_unknown_callers;
	uint64_t		count;
	uint64_t		unfinished;
	uint64_t		total;
	uint64_t		self;
	uint64_t		slept;
	uint64_t		preempted;
	uint64_t		unproven;
	uint64_t		sleeping;
	uint64_t		interrupted;
	uint64_t		unknown;
	uint64_t		missing;
};

/**
 * struct paths - all zeros is an empty one. It must not move once it has branches.
 * @trunk: its children are the roots
 * @by_task: or the tasks, whose children are the roots
 * @branches: all but the trunk, by parent and function
 */
struct paths {
	struct branch	trunk;
	bool		by_task;
	struct map	branches;
};

struct branch *paths_add(struct paths *paths, struct branch *parent, const struct visit *visit);
bool paths_enter(void *paths, struct visit *visit);
void paths_sort(struct paths *paths);
void paths_free(struct paths *paths);

#endif
