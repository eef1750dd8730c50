/* SPDX-License-Identifier: GPL-2.0 */
/* A point: a place that can be hit, with its flags and its counters */
#ifndef _KFI_KPTRACE_POINT_H
#define _KFI_KPTRACE_POINT_H

#include <linux/bits.h>
#include <linux/list.h>
#include <linux/percpu.h>

#include "../../text/text.h"

struct kprobe;
struct kptrace_def;
struct kptrace_item;
struct tracepoint;

/* What a hit of a point does. With no flag set, the hit is not even counted. */
enum kptrace_flag {
	KPTRACE_LOG_ENTRY	= BIT(0),
	KPTRACE_LOG_RETURN	= BIT(1),
	KPTRACE_LOG_STACK	= BIT(2),
	KPTRACE_STARTS		= BIT(3),
	KPTRACE_STOPS		= BIT(4),
	KPTRACE_PEG_ENTRY	= BIT(5),
	KPTRACE_PEG_RETURN	= BIT(6),
	KPTRACE_SKIP_PERF	= BIT(7),	/* in a hit only: perf gets no record */
};

#define KPTRACE_RETURN_FLAGS	(KPTRACE_LOG_RETURN | KPTRACE_PEG_RETURN)

/* How deeply the handlers that one point times can nest on a CPU and still get a duration */
#define KPTRACE_NESTING		4

/**
 * struct kptrace_counts - one CPU's counters of a point
 * @hits: the number of entries
 * @returns: the number of returns
 * @total: the sum of the durations of the calls that returned, in ns
 * @max: the longest of those durations
 * @misses: the returns that were not seen. kprobes itself counts skipped entries.
 * @open_calls: for a kernel function, this CPU's entries less its returns, as far as
 *	they have not been added to the function's nr_open yet
 * @depth: for a point that times handlers which cannot sleep, such as those of
 *	interrupts, how many are in progress on this CPU
 * @open: when each of those handlers began, and its function. Only a point on
 *	tracepoints that has a return is given room for this.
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

/* A probe for one of the kernel's tracepoints. An array of them ends with an empty one. */
struct kptrace_hook {
	struct tracepoint	*tracepoint;
	void			*probe;
};

enum kptrace_source {
	KPTRACE_SOURCE_TRACEPOINT,	/* a predefined point, with hooks */
	KPTRACE_SOURCE_KPROBE,		/* the point is in a struct kptrace_function */
	KPTRACE_SOURCE_UPROBE,		/* the point is in a struct kptrace_uprobe */
};

/**
 * struct kptrace_point - one place that is probed, however many lines name it
 * @flags: what a hit does, from enum kptrace_flag; 0 unless the plan is running
 * @name_size: the size of @name, with its NUL
 * @name: what the point's records call it
 * @counts: allocated when the point is first armed
 * @def: the point's row in the catalog, or NULL if it is not predefined
 * @hooks: its probes if it is on tracepoints, or else NULL
 * @kprobe: its kprobe if it is on a kernel function, or else NULL
 * @reported_misses: how much of the nmissed of @kprobe has been logged
 * @old_misses: the nmissed of earlier registrations of @kprobe
 * @pegs: the numbers of the time pegs at its entry and at its return
 * @source: the kind of probe that hits it
 * @has_return: the probe can see a return
 * @armed: the probe is in place
 * @has_missed: a kptrace_missed record has named the point
 * @all_frees: the point is an allocator, and every point that frees its memory is
 *	logged
 * @wanted: the flags that the config gives it
 * @error: why it cannot be armed, or KFI_OK
 * @target: the symbol or the file that it resolved to, as kptrace/points shows it
 * @owner: the last item of the plan that names it
 * @node: in the plan's list of points, unless it is on tracepoints
 */
struct kptrace_point {
	unsigned int			flags;
	unsigned int			name_size;
	const char			*name;
	struct kptrace_counts __percpu	*counts;
	const struct kptrace_def	*def;
	const struct kptrace_hook	*hooks;
	const struct kprobe		*kprobe;
	unsigned long			reported_misses;
	unsigned long			old_misses;
	u8				pegs[2];
	enum kptrace_source		source;
	bool				has_return;
	bool				armed;
	bool				has_missed;
	bool				all_frees;
	unsigned int			wanted;
	enum kfi_error			error;
	const char			*target;
	const struct kptrace_item	*owner;
	struct list_head		node;
};

#endif /* _KFI_KPTRACE_POINT_H */
