/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of the timeline share */
#ifndef KFI_TIMELINE_INTERNAL_H
#define KFI_TIMELINE_INTERNAL_H

#include "analysis/timeline/timeline.h"

/**
 * struct task_waits - the waits of one task
 * @task: the task
 * @list: its waits, in order
 * @count: the number of waits
 * @sleep: from the scheduler's events: its last sleep, as far as it is known
 * @left_cpu: from the same: the CPU that it last left
 */
struct task_waits {
	const struct task	*task;
	struct wait		*list;
	size_t			count;
	struct wait		sleep;
	uint16_t		left_cpu;
};

/* store.c */
struct task_waits *waits_of(struct timeline *timeline, const struct task *task);
void timeline_add(struct timeline *timeline, const struct task *task, struct wait wait);

/* backtrace.c */
void backtrace_take(struct timeline *timeline, struct names *names, const char *where,
		    struct wait *sleep);

#endif
