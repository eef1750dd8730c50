/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The catalog of predefined points. Each file of this directory has a table of points
 * and the probes that log them. To add a point, add a row to a table.
 */
#ifndef _KFI_KPTRACE_SETS_H
#define _KFI_KPTRACE_SETS_H

#include "../log/log.h"

/* A struct kptrace_hook */
#define KPTRACE_HOOK(event, function)	\
	{ &__tracepoint_##event, KFI_CHECKED_PROBE(event, function) }

#define KPTRACE_HOOKS(hooks...)	((const struct kptrace_hook []){ hooks, { } })

/* What the entry of a kernel function saves for its return */
struct kptrace_call {
	u64		entered;
	/* These are saved only if the point has a log_return(). */
	unsigned long	call_site;
	unsigned long	args[KPTRACE_NR_ARGS];
};

/**
 * struct kptrace_def - a predefined point: a row of the catalog
 * @name: what a config calls the point; NULL for a gap in a table
 * @set: the set in which "*" finds it
 * @hooks: its probes, if it is on tracepoints. Their data is the struct kptrace_point.
 *	Consecutive rows can share their hooks, whose data is then the first of an array of
 *	points.
 * @has_return: those probes see a return too
 * @symbols: if it is on a function, the names that the function has in different
 *	kernels
 * @nr_args: the number of arguments of a function or a system call
 * @log_entry: if set, logs a function's entry instead of a kptrace_call record. The
 *	point then has no return.
 * @log_return: if set, logs a function's return instead of a kptrace_return record
 * @freed_by: for an allocator, the names of the points that log the frees of its
 *	memory
 * @paths: for a system call, which arguments are paths, counted from 1
 * @quirk: what is special about a system call
 *
 * A row with neither hooks nor symbols stands for a point that this kernel lacks.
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
		KPTRACE_EXECS = 1,	/* after a success, the memory of its arguments is gone */
		KPTRACE_BY_NAME,	/* no program calls it itself, so no glob matches it */
		KPTRACE_NAMELESS,	/* it stands for many calls, and "sys_*" matches it */
	} quirk;
};

struct kptrace_table {
	const struct kptrace_def	*defs;
	unsigned int			nr;
};

/* One for each file of points */
extern const struct kptrace_table kptrace_block_table;
extern const struct kptrace_table kptrace_irq_table;
extern const struct kptrace_table kptrace_lock_table;
extern const struct kptrace_table kptrace_memory_table;
extern const struct kptrace_table kptrace_network_table;
extern const struct kptrace_table kptrace_syscall_table;
extern const struct kptrace_table kptrace_task_table;
extern const struct kptrace_table kptrace_timer_table;

/* catalog.c. The rows of all tables are numbered in one sequence. */
unsigned int kptrace_nr_defs(void);
const struct kptrace_def *kptrace_def(unsigned int index);
int kptrace_find_def(const char *name);

/* aliases.c */
int kptrace_find_alias(const char *name);

#endif /* _KFI_KPTRACE_SETS_H */
