/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The strings, functions and tasks of a trace. Each exists once, so they can be
 * compared as pointers.
 *
 * Some facts about tasks, modules and runs are logged only after the records that
 * need them. So before its first reading, a reader makes a prescan: it passes the events
 * of the trace to names_follow_event() with @is_prescanning set.
 */
#ifndef KFI_NAMES_H
#define KFI_NAMES_H

#include "read/stream/modules.h"
#include "read/stream/runs.h"
#include "read/stream/tasks.h"

struct lh_table;

/**
 * struct names - the names of one trace; a zeroed one is empty
 * @texts: the set of all strings
 * @funcs: each struct func, by name and address
 * @by_name: for each name, the first function that has an address
 * @tasks: the tasks of the current reading
 * @modules: the history of the modules
 * @runs: what is logged late about the runs
 * @labels: the labels of the watches
 * @is_prescanning: the prescan is running
 * @is_prescanned: the prescan is done
 */
struct names {
	struct lh_table	*texts;
	struct map	funcs;
	struct map	by_name;
	struct tasks	tasks;
	struct modules	modules;
	struct runs	runs;
	struct labels	labels;
	bool		is_prescanning;
	bool		is_prescanned;
};

const char *names_text(struct names *names, const char *text);
const char *names_stable(struct names *names, const char *name);
const struct func *names_func(struct names *names, const char *name, uint64_t address);
const struct func *names_func_in(struct names *names, const char *module, uint64_t start,
				 uint64_t address);
const struct func *names_unnamed_func(struct names *names, uint64_t address);
void names_follow_event(struct names *names, const struct event *event);
void names_free(struct names *names);

/* tasks.c */
struct task *names_task(struct names *names, const char *instance, int pid, int cpu);
void names_set_comm(struct names *names, struct task *task, const char *name);

#endif
