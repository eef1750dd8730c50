/* SPDX-License-Identifier: GPL-2.0 */
/* A call as a node in its tree */
#ifndef KFI_NODE_H
#define KFI_NODE_H

#include "read/read.h"

#define NO_NODE		UINT32_MAX

/**
 * struct node - a call in its tree. Times are in nanoseconds.
 * @func: the function that was called
 * @caller: the function with the call site, or NULL
 * @start: its entry; a walk adjusts it so that calls nest and never overlap within a task
 * @duration: its time; the part not in @sleeping, @interrupted or @unknown was spent running
 * @self: its self time, which includes @slept, @preempted and @unproven
 * @slept: the part of @self in which the task slept
 * @preempted: the part of @self in which the task was preempted
 * @unproven: the part of @self in which the trace cannot tell running from waiting
 * @sleeping: the sum of @slept over this call and the calls beneath
 * @interrupted: the same sum of @preempted, plus the interrupts among those calls
 * @unknown: the same sum of @unproven and @missing
 * @missing: the time of calls beneath whose records are not in the trace
 * @overhead: with CALL_COSTED, the tracer's own time in @duration, in picoseconds
 * @self_overhead: the part of @overhead that is in @self
 * @cost_outside: the tracer's time for this call that is in its caller's @self, in picoseconds
 * @first_child: the index of its first child in the task's array, or NO_NODE
 * @next: the index of its next sibling, or NO_NODE
 * @size: the number of nodes in its subtree, which fill the array up to its own index
 * @run: the number of its run
 * @cpu: the CPU on which it returned
 * @depth: the depth that the kernel recorded
 * @flags: CALL_*
 * @context: an enum context
 * @may_lack_switches: some context switches during this call may be missing from the trace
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
