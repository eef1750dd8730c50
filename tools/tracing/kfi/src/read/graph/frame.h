/* SPDX-License-Identifier: GPL-2.0 */
/* An open call of function_graph, and the calls that are logged inside it */
#ifndef KFI_GRAPH_FRAME_H
#define KFI_GRAPH_FRAME_H

#include "read/stream/stream.h"

/* An interrupt is a few calls in a row. At most this many are taken out of either end of a call. */
#define INTERRUPT_CALLS_MAX	16UL

/**
 * struct callee - a call that has returned, while its caller is still open
 * @start: when it was entered
 * @duration: its duration
 * @cpu: the CPU on which it returned
 * @context: an enum context
 * @is_exact: @start is the calltime that the kernel recorded
 */
struct callee {
	uint64_t	start;
	uint64_t	duration;
	uint16_t	cpu;
	uint8_t		context;
	bool		is_exact;
};

/**
 * struct graph_frame - an open call
 * @func: the function, or NULL if there was no entry record
 * @start: the time of its entry, or of the first record beneath it
 * @first: the index of its first callee in the task's list
 * @early: how many of its callees were logged before its entry
 * @cpu: the CPU of its entry record
 * @unsure: records have been lost since it began
 */
struct graph_frame {
	const struct func	*func;
	uint64_t		start;
	size_t			first;
	size_t			early;
	uint16_t		cpu;
	bool			unsure;
};

/**
 * struct inside - the range of a frame's callees that really ran inside the call
 * @from: the index of the first
 * @to: the index after the last
 * @time: the sum of their durations
 */
struct inside {
	size_t		from;
	size_t		to;
	uint64_t	time;
};

uint64_t time_of_callees(const struct callee *callees, size_t from, size_t to);
struct inside find_inside(const struct graph_frame *frame, const struct call *call,
			  const struct callee *callees, size_t count, bool is_timed);

#endif
