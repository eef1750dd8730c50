/* SPDX-License-Identifier: GPL-2.0 */
/* A place that can be hit, as the hot path sees it */
#ifndef _KFI_KPTRACE_POINT_H
#define _KFI_KPTRACE_POINT_H

#include <linux/bits.h>
#include <linux/list.h>
#include <linux/percpu.h>

#include "../text/errors.h"

struct kptrace_def;
struct kptrace_item;

/* What a hit does. A point with none of these is not even counted. */
enum kptrace_duty {
	KPTRACE_LOG_ENTRY	= BIT(0),
	KPTRACE_LOG_RETURN	= BIT(1),
	KPTRACE_LOG_STACK	= BIT(2),
	KPTRACE_STARTS		= BIT(3),
	KPTRACE_STOPS		= BIT(4),
	KPTRACE_PEG_ENTRY	= BIT(5),
	KPTRACE_PEG_RETURN	= BIT(6),
	KPTRACE_SPARE_PERF	= BIT(7),	/* only ever of a hit */
};

#define KPTRACE_RETURN_DUTIES	(KPTRACE_LOG_RETURN | KPTRACE_PEG_RETURN)

/* How deep the handlers of one point can nest on a CPU and still be timed */
#define KPTRACE_NESTING		4

/**
 * struct kptrace_counts - one CPU's share of a point
 * @hits: entries
 * @returns: returns
 * @total: the time of those, in ns
 * @max: the longest
 * @misses: returns that were not seen; kprobes counts the hits that it skips
 * @open_calls: of a function, the entries less the returns that are not in its nr_open yet
 * @depth: handlers that are running, of a point that cannot sleep
 * @open: those handlers; only such a point has room for them
 */
struct kptrace_counts {
	u64		hits;
	u64		returns;
	u64		total;
	u64		max;
	unsigned long	misses;
	int		open_calls;
	unsigned int	depth;
	struct kptrace_open {
		u64		entered;
		const void	*func;
	} open[];
};

enum kptrace_source {
	KPTRACE_STATIC,		/* one of the kernel's tracepoints */
	KPTRACE_FUNCTION,	/* in a struct kptrace_function */
	KPTRACE_PROGRAM,	/* in a struct kptrace_uprobe */
};

/**
 * struct kptrace_point - a place, however many lines of the config name it
 * @duties: what a hit does now; 0 unless the plan is running
 * @name_size: that of @name, with its NUL
 * @name: what its records call it
 * @counts: allocated once it is wanted
 * @def: its row in the catalog, or NULL
 * @pegs: the pegs at its entry and at its return
 * @source: what hits it
 * @has_return: there is a return to see
 * @armed: its probe is in place
 * @has_missed: a kptrace_missed record has named it
 * @all_frees: it is an allocator, and each point that can free its memory is logged
 * @wanted: the duties that the config gives it
 * @trouble: why it cannot be armed
 * @target: what it resolved to, for people
 * @owner: the last item of the plan that names it
 * @node: in the plan
 */
struct kptrace_point {
	unsigned int			duties;
	unsigned int			name_size;
	const char			*name;
	struct kptrace_counts __percpu	*counts;
	const struct kptrace_def	*def;
	u8				pegs[2];
	enum kptrace_source		source;
	bool				has_return;
	bool				armed;
	bool				has_missed;
	bool				all_frees;
	unsigned int			wanted;
	enum kfi_error			trouble;
	const char			*target;
	const struct kptrace_item	*owner;
	struct list_head		node;
};

#endif /* _KFI_KPTRACE_POINT_H */
