/* SPDX-License-Identifier: GPL-2.0 */
/* The predefined points. To add one, add a row to a table in sets/. */
#ifndef _KFI_KPTRACE_CATALOG_H
#define _KFI_KPTRACE_CATALOG_H

#include <linux/tracepoint.h>

#include "config/config.h"
#include "records.h"

/* A probe for one of the kernel's tracepoints. A list of them ends with an empty one. */
struct kptrace_hook {
	struct tracepoint	*tracepoint;
	void			*probe;
};

/* The probe's prototype is checked as register_trace_*() would check it. */
#define KPTRACE_HOOK(event, function) {					\
	&__tracepoint_##event,						\
	(char *)(function) +						\
	0 * sizeof(check_trace_callback_type_##event((typeof(function) *)NULL), 0)	\
}

#define KPTRACE_HOOKS(hooks...)	((const struct kptrace_hook []){ hooks, { } })

/* What a function's entry leaves for its return */
struct kptrace_call {
	u64		entered;
	/* Only for a row with log_return() */
	unsigned long	call_site;
	unsigned long	args[KPTRACE_NR_ARGS];
};

/**
 * struct kptrace_def - a predefined point
 * @name: what a config calls it; NULL for a gap in a table
 * @set: where "*" finds it
 * @hooks: its probes, if it is built on tracepoints. They are given the point.
 *	Rows that follow one another can share them; they are then given the
 *	first of an array of points.
 * @has_return: those probes see a return too
 * @symbols: if it is a function, the names that this has in different kernels
 * @nr_args: of a function or a system call
 * @log_entry: logs a function's entry in place of a kptrace_call, and makes it
 *	a point with no return
 * @log_return: logs its return in place of a kptrace_return
 * @freed_by: of an allocator, the rows that log the frees of its memory
 * @paths: of a system call, the arguments that are paths, from 1
 * @quirk: of a system call
 *
 * A row with neither hooks nor symbols is not in this kernel.
 */
struct kptrace_def {
	const char			*name;
	enum kptrace_set_id		set;
	const struct kptrace_hook	*hooks;
	bool				has_return;
	const char			*symbols[2];
	u8				nr_args;
	void				(*log_entry)(struct kptrace_hit *hit,
						     const unsigned long *args);
	void				(*log_return)(struct kptrace_hit *hit,
						      const struct kptrace_call *call, long ret);
	const char			*freed_by[2];
	u8				paths[2];
	enum {
		KPTRACE_EXECS = 1,	/* if it succeeds, its arguments are gone */
		KPTRACE_BY_NAME,	/* no program makes it, so no glob finds it */
		KPTRACE_NAMELESS,	/* it stands for many calls, so "sys_*" finds it */
	} quirk;
};

struct kptrace_table {
	const struct kptrace_def	*defs;
	unsigned int			nr;
};

/* sets/ */
extern const struct kptrace_table kptrace_block_table, kptrace_irq_table, kptrace_lock_table,
	kptrace_memory_table, kptrace_network_table, kptrace_syscall_table, kptrace_task_table,
	kptrace_timer_table;
void kptrace_fill_syscall_table(void);

/* catalog.c. The rows of all tables are numbered in one sequence. */
unsigned int kptrace_nr_defs(void);
const struct kptrace_def *kptrace_def(unsigned int index);
int kptrace_find_def(const char *name);

/* aliases.c */
int kptrace_find_def_or_alias(const char *name);

#endif /* _KFI_KPTRACE_CATALOG_H */
