/* SPDX-License-Identifier: GPL-2.0 */
/* Which task has a pid, and what it is called, at each point of a trace */
#ifndef KFI_TASKS_H
#define KFI_TASKS_H

#include "read/stream/records.h"

struct task_state;
struct names;

/**
 * struct tasks - all zeros is an empty one
 * @states: every task of this reading, by id
 * @count: their number
 * @holders: by instance, pid and CPU, the task that has the pid now
 * @running: by instance and CPU, the task that the last switch there put on it
 * @records: a count that gives the order of the tasks' last records
 * @exits: by instance and pid, how many exits this reading has passed
 * @lookahead: by instance, pid and that number, what the survey found out
 * @coverage: by instance, which changes to tasks it has records of
 */
struct tasks {
	struct task_state	**states;
	size_t			count;
	struct map		holders;
	struct map		running;
	uint64_t		records;
	struct map		exits;
	struct map		lookahead;
	struct map		coverage;
};

/* For the analyses */
const struct task *event_task(struct names *names, const struct event *event,
			      const char *pid_field);
const char *task_name_at(const struct task *task, uint64_t time);
char *task_label(const struct task *task);

/* For the readers; see names.h too. */
bool task_wants_name(const struct task *task);
bool tasks_prescan_wants(const char *kind);
void tasks_prescan(struct names *names, const struct event *event);
void tasks_end_prescan(struct tasks *tasks);
void tasks_follow(struct names *names, const struct event *event);
void tasks_restart(struct tasks *tasks);
void tasks_free(struct tasks *tasks);

#endif
