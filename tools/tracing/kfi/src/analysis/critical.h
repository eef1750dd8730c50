/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The critical path of a task: for each moment, the task whose progress it depended on.
 *
 *   init      ====.......................====....====
 *   worker        ====..............=====
 *   tester            ==============
 *   the path  iiiiwwwwttttttttttttttwwwwwiiii----iiii    (- is a sleep until a timer)
 */
#ifndef KFI_CRITICAL_H
#define KFI_CRITICAL_H

#include "analysis/timeline/timeline.h"

/**
 * struct hop - a span for which the path has entered a task, and may go on from there to others
 * @task: that task
 * @start: the beginning of the span
 * @end: its end
 * @waiter: the hop of the task that waited for this one, or NULL where the path begins
 * @reason: that task's wait, or NULL
 * @depth: the number of waiters
 */
struct hop {
	const struct task	*task;
	uint64_t		start;
	uint64_t		end;
	const struct hop	*waiter;
	const struct wait	*reason;
	unsigned int		depth;
};

/**
 * struct segment - a span in which the path ends in one task
 * @hop: the hop into that task
 * @start: the beginning of the span
 * @end: its end
 * @wait: the task's wait, which leads to no other task; or NULL if the timeline shows none
 */
struct segment {
	const struct hop	*hop;
	uint64_t		start;
	uint64_t		end;
	const struct wait	*wait;
};

/**
 * struct critical_path - a path; it starts zeroed, and points into its timeline
 * @hops: the hops, by their start; each comes after its waiter
 * @hop_count: the number of @hops
 * @segments: the segments in order, which cover the time with no gap and no overlap
 * @segment_count: the number of @segments
 */
struct critical_path {
	struct hop	**hops;
	size_t		hop_count;
	struct segment	*segments;
	size_t		segment_count;
};

void critical_path_extend(struct critical_path *path, const struct timeline *timeline,
			  const struct task *task, uint64_t from, uint64_t to);
void critical_path_free(struct critical_path *path);

#endif
