/* SPDX-License-Identifier: GPL-2.0 */
/* Which task has a pid, and what it is called, at each point of a trace */
#ifndef KFI_TASKS_H
#define KFI_TASKS_H

#include "read/stream/records.h"

struct task_state;
struct names;

/**
 * struct tasks - the tasks of a trace; a zeroed one is empty
 * @states: every task of the current reading, indexed by id
 * @count: the number of tasks
 * @holders: by instance, pid and CPU, the task that currently has the pid
 * @running: by instance and CPU, the task that the last context switch put on the CPU
 * @records: a counter that orders the tasks by their last records
 * @exits: by instance and pid, the number of exits that the current reading has passed
 * @lookahead: by instance, pid and number of exits, what the prescan found
 * @coverage: by instance, a struct coverage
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
const struct task *event_task_on(struct names *names, const struct event *event,
				 const char *pid_field, int cpu);
const char *task_name_at(const struct task *task, uint64_t time);
char *task_label(const struct task *task);

/* For the readers, which also use the task functions in names.h */
bool task_wants_name(const struct task *task);
bool tasks_prescan_wants(const char *kind);
void tasks_prescan(struct names *names, const struct event *event);
void tasks_end_prescan(struct tasks *tasks);
void tasks_follow(struct names *names, const struct event *event);
void tasks_restart(struct tasks *tasks);
void tasks_free(struct tasks *tasks);

#endif
