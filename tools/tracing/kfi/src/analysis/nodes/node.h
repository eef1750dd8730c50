/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_NODE_H
#define KFI_NODE_H

#include "read/read.h"

#define NO_NODE		UINT32_MAX

/**
 * struct node - a call in its tree. Times are in nanoseconds.
 * @func: as in struct call, like the fields that are not described here
 * @caller: or NULL
 * @start: in a walk, such that calls nest and those of one task do not overlap
 * @duration: what is left after @sleeping, @interrupted and @unknown was spent running
 * @self: with @slept, @preempted and @unproven in it
 * @slept: the part of @self for which the task chose to wait
 * @preempted: the part for which it had to
 * @unproven: the part in which the trace cannot tell running from waiting
 * @sleeping: @slept, and that of the calls beneath
 * @interrupted: @preempted, that of the calls beneath, and the interrupts among them
 * @unknown: @unproven and @missing, and those of the calls beneath
 * @missing: the time of calls beneath whose records are not in the trace
 * @overhead: with CALL_COSTED, the tracer's own time in @duration, in picoseconds
 * @self_overhead: the part of that in @self
 * @cost_outside: in picoseconds too
 * @first_child: its place among the task's nodes, or NO_NODE
 * @next: the same, of the next call of its caller
 * @size: the nodes in its tree, which are those up to its own place
 * @run: its number
 * @cpu: on which it returned
 * @depth: as recorded
 * @flags: CALL_*
 * @context: an enum context
 * @may_lack_switches: even if the trace has switches, some of this call's may be missing
 * @is_wait_by_name: @slept or @preempted comes from the function's role, not from switches
 */
struct node {
	const struct func	*func;
	const struct func	*caller;
	uint64_t		start;
	uint64_t		duration;
	uint64_t		self;
	uint64_t		slept;
	uint64_t		preempted;
	uint64_t		unproven;
	uint64_t		sleeping;
	uint64_t		interrupted;
	uint64_t		unknown;
	uint64_t		missing;
	uint64_t		overhead;
	uint64_t		self_overhead;
	uint32_t		cost_outside;
	uint32_t		first_child;
	uint32_t		next;
	uint32_t		size;
	uint32_t		run;
	uint16_t		cpu;
	uint16_t		depth;
	uint16_t		flags;
	uint8_t			context;
	bool			may_lack_switches;
	bool			is_wait_by_name;
};

#endif
