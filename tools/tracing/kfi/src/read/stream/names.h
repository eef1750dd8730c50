/* SPDX-License-Identifier: GPL-2.0 */
/* The functions and tasks of a trace, each made once, so that they compare as pointers */
#ifndef KFI_NAMES_H
#define KFI_NAMES_H

#include "read/stream/modules.h"
#include "read/stream/tasks.h"

struct lh_table;

/**
 * struct names - all zeros is an empty one
 * @texts: every name
 * @funcs: by name and address
 * @by_name: by name, the first function with an address
 * @tasks: of this reading
 * @modules: those that came and went
 * @is_prescanning: the events are being looked at ahead of the first reading
 * @is_prescanned: that has been done
 */
struct names {
	struct lh_table	*texts;
	struct map	funcs;
	struct map	by_name;
	struct tasks	tasks;
	struct modules	modules;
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
