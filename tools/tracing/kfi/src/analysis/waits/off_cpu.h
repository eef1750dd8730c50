/* SPDX-License-Identifier: GPL-2.0 */
/* The spans for which a task was off its CPU, kept until they are assigned to a call */
#ifndef KFI_OFF_CPU_H
#define KFI_OFF_CPU_H

#include "analysis/nodes/nodes.h"

/**
 * struct off_cpu_span - one span off the CPU, or several that were merged
 * @middle: the midpoint of the last span. Timestamps are a little late, so either end could seem to
 *	lie outside the call.
 * @slept: the time for which the task slept
 * @preempted: the time for which it was preempted
 */
struct off_cpu_span {
	uint64_t	middle;
	uint64_t	slept;
	uint64_t	preempted;
};

/**
 * struct off_cpu - the context switches of one task; it starts zeroed
 * @list: the spans that no call has claimed, the oldest first
 * @count: the number of spans
 * @is_out: the task is off its CPU
 * @is_preempted: it was still runnable when it left
 * @since: when it last left a CPU or came back to one
 * @known_from: none of its switches after this time is missing
 * @unsure_until: at about this time it left a CPU with no record, so earlier switches may be
 *	missing too
 * @has_untimed: it has had a switch with no timestamp since its last outermost call returned
 */
struct off_cpu {
	struct off_cpu_span	*list;
	size_t			count;
	bool			is_out;
	bool			is_preempted;
	uint64_t		since;
	uint64_t		known_from;
	uint64_t		unsure_until;
	bool			has_untimed;
};

/* @holders tracks the task on each CPU. It starts empty; free it with map_free() and free(). */
void off_cpu_see(struct map *holders, struct off_cpu *off_cpu, const struct origin *origin,
		 uint64_t unbroken_since);
void off_cpu_switch(struct map *holders, struct off_cpu *prev, struct off_cpu *next,
		    const struct event *event);
void off_cpu_claim(struct off_cpu *off_cpu, const struct call *call, struct node *node);

#endif
