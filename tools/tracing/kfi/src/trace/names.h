/* SPDX-License-Identifier: GPL-2.0 */
/* The functions and tasks of a trace, each made once, so that they compare as pointers */
#ifndef KFI_NAMES_H
#define KFI_NAMES_H

#include "trace/stream.h"
#include "util/map.h"

struct lh_table;

/**
 * struct names - all zeros is an empty one
 * @texts: every name
 * @funcs: by name and address
 * @namesakes: by name, the first function with an address
 * @tasks: by instance, pid and CPU
 */
struct names {
	struct lh_table	*texts;
	struct map	funcs;
	struct map	namesakes;
	struct map	tasks;
};

const char *names_text(struct names *names, const char *text);
const char *names_stable(struct names *names, const char *name);
const struct func *names_func(struct names *names, const char *name, uint64_t address);
const struct func *names_unnamed_func(struct names *names, uint64_t address);
struct task *names_task(struct names *names, const char *instance, int pid, int cpu);
void names_call_task(struct names *names, struct task *task, const char *name);
void names_free(struct names *names);

#endif
