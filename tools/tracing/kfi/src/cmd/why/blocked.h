/* SPDX-License-Identifier: GPL-2.0 */
/* The tasks that were asleep at the stop of a run, in a call whose entry the run did not see */
#ifndef KFI_BLOCKED_H
#define KFI_BLOCKED_H

#include "write/write.h"

/**
 * struct blocked_tasks - the blocked tasks; a zeroed one is empty
 * @list: the tasks, in the order of the trace until blocked_choose() sorts them
 * @count: the length of @list
 * @left_out: the number of tasks that passed the filters but were over the limit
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
