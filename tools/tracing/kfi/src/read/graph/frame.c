// SPDX-License-Identifier: GPL-2.0
/*
 * Which of the calls that function_graph logs beneath a call really ran inside it.
 *
 * The kernel raises the depth, reads the clock and writes the record in separate
 * steps, with interrupts on:
 *
 *   depth++  (A)  calltime  (B)  entry record ... rettime  (C)  exit record  (D)  depth--
 *
 * An interrupt at any of A to D is logged one level beneath the function, but only
 * one at B is part of its duration. The others belong to the function's caller.
 */
#include "read/graph/frame.h"

/* A timestamp in text is rounded by up to this much. */
#define ROUNDING		NSEC_PER_USEC

/* An interrupt at B ends at most this long before the entry record. */
#define ENTRY_DELAY_MAX		(100 * NSEC_PER_USEC)

uint64_t time_of_callees(const struct callee *callees, size_t from, size_t to)
{
	uint64_t time = 0;

	while (from < to)
		time += callees[from++].duration;
	return time;
}

static uint64_t middle_of(const struct callee *callee)
{
	return callee->start + callee->duration / 2;
}

/* Returns how many of the last callees ran at C, as far as the times show. */
static size_t count_late(const struct graph_frame *frame, const struct call *call,
			 const struct callee *callees, size_t count)
{
	bool is_exact = (call->flags & CALL_EXACT_START) && callees[count - 1].is_exact;
	uint64_t end = is_exact ? call->start + call->duration :
				  frame->start + call->duration + ROUNDING;
	uint64_t time = 0, delay = excess(call->origin.time, end);
	size_t late = 0;

	if (!is_exact && (!frame->func || frame->cpu != call->origin.cpu))
		return 0;
	for (; late < min_u64(count, INTERRUPT_CALLS_MAX); late++) {
		const struct callee *callee = &callees[count - 1 - late];

		if (callee->cpu != call->origin.cpu || middle_of(callee) <= end)
			break;
		time += callee->duration;
	}

	/*
	 * Text has only the timestamps of the records. With nosleep-time or a faster
	 * clock, those also lie further apart than the duration. So believe the result
	 * only if the late callees roughly account for the difference.
	 */
	return is_exact || (time >= delay / 3 * 2 && time <= 2 * delay) ? late : 0;
}

/* Did this callee, one of the first in its frame, run at A, or at D of the previous call? */
static bool is_early(const struct graph_frame *frame, const struct call *call,
		     const struct callee *callee, size_t index, bool overflows)
{
	bool is_leaf_line = !(call->flags & CALL_EXACT_START) && call->start == frame->start;

	if (callee->cpu != (frame->func ? frame->cpu : call->origin.cpu))
		return false;
	if (!frame->func)
		return middle_of(callee) + ROUNDING < call->start &&
		       (overflows || callee->context > call->origin.context);
	if (index >= frame->early)
		return false;
	if (is_leaf_line)
		return callee->start + callee->duration + ENTRY_DELAY_MAX < frame->start;
	return middle_of(callee) + ROUNDING < call->start;
}

/*
 * Find the callees that ran inside @call, the exit of @frame. Where the timestamps
 * do not decide, the sum does, since the callees cannot take longer than the call.
 * If the result's time still exceeds the call's duration, that duration is wrong.
 */
struct inside find_inside(const struct graph_frame *frame, const struct call *call,
			  const struct callee *callees, size_t count, bool is_timed)
{
	/* The kernel prints seven digits of a duration. */
	uint64_t room = call->duration + call->duration / 1000000;
	struct inside all = { 0, count, time_of_callees(callees, 0, count) }, inside = all;

	if (!count)
		return all;
	if (is_timed) {
		inside.to -= count_late(frame, call, callees, count);
		inside.time -= time_of_callees(callees, inside.to, count);
	}

	while (inside.from < min_u64(inside.to, INTERRUPT_CALLS_MAX) &&
	       ((inside.from < frame->early && inside.time > room) ||
		(is_timed && is_early(frame, call, &callees[inside.from], inside.from,
				      inside.time > room))))
		inside.time -= callees[inside.from++].duration;

	/* A call that changed CPU was timed with two clocks. */
	if (frame->func && frame->cpu != call->origin.cpu)
		return inside;
	while (inside.time > room && count - inside.to < INTERRUPT_CALLS_MAX)
		inside.time -= callees[--inside.to].duration;
	return inside.time > room ? all : inside;
}
