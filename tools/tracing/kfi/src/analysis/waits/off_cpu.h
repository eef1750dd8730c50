/* SPDX-License-Identifier: GPL-2.0 */
/* The times for which a task was off its CPU, until a call claims them */
#ifndef KFI_OFF_CPU_H
#define KFI_OFF_CPU_H

#include "analysis/nodes/nodes.h"

/**
 * struct off_cpu_span - one or more stretches off the CPU
 * @middle: of the last; a stamp is a little late, so an end could seem to be outside its call
 * @slept: their length, if the task chose to wait
 * @preempted: if it did not
 */
struct off_cpu_span {
	uint64_t	middle;
	uint64_t	slept;
	uint64_t	preempted;
};

/**
 * struct off_cpu - of one task; all zeros is none
 * @list: the oldest first
 * @count: their number
 * @is_out: the task is off its CPU
 * @is_preempted: and could run
 * @since: when it left, or came back
 * @known_from: none of its switches after this time is missing
 * @unsure_until: it has left a CPU with no switch at about this time, and may have before
 * @has_untimed: it has had a switch, with no time, since it was last outside all calls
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

/* @holders says who has each CPU. It is empty at first, and freed with map_free() and free(). */
void off_cpu_see(struct map *holders, struct off_cpu *off_cpu, const struct origin *origin,
		 uint64_t unbroken_since);
void off_cpu_switch(struct map *holders, struct off_cpu *prev, struct off_cpu *next,
		    const struct event *event);
void off_cpu_claim(struct off_cpu *off_cpu, const struct call *call, struct node *node);

#endif
