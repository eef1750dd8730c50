/* SPDX-License-Identifier: GPL-2.0 */
/* The tasks that were asleep at the stop of a run, in no call that it had seen begin */
#ifndef KFI_BLOCKED_H
#define KFI_BLOCKED_H

#include "write/write.h"

/**
 * struct blocked_tasks - all zeros is none
 * @list: in the order of the trace, until they have been chosen from
 * @count: of those
 * @left_out: those that were chosen, and were over the limit
 */
struct blocked_tasks {
	struct blocked_task	*list;
	size_t			count;
	size_t			left_out;
};

void blocked_take_event(struct blocked_tasks *tasks, const struct event *event);
void blocked_choose(struct blocked_tasks *tasks, struct selection *selection,
		    const struct trace *trace, size_t limit);
void blocked_describe(const struct blocked_tasks *tasks, json_object *array);
void blocked_print(const json_object *array, size_t left_out);
void blocked_free(struct blocked_tasks *tasks);

#endif
