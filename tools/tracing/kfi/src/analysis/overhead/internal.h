/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of the overheads share. Times are in nanoseconds. */
#ifndef KFI_OVERHEAD_INTERNAL_H
#define KFI_OVERHEAD_INTERNAL_H

#include "analysis/overhead/overhead.h"

/**
 * struct piece - a span in which the tracer's time is taken to be spread evenly, except for waits
 * @start: its beginning
 * @end: its end
 * @sum: the tracer's time in it and in the earlier pieces of the task
 */
struct piece {
	uint64_t	start;
	uint64_t	end;
	uint64_t	sum;
};

/**
 * struct hold - a wait of the timeline, with the sums over it and the earlier ones of the task
 * @start: its beginning
 * @end: its end
 * @held: for how long @agent had the CPU or the lock
 * @agent: the account of the task whose overhead has made it longer, or NULL
 * @kind: an enum wait_kind
 * @is_turn: the task was preempted by one that takes turns with it on the CPU
 * @of_turn: if so, the tracer's part of the wait
 * @waited: the sum of the lengths
 * @sum: the sum of the overheads, once the hold is settled
 */
struct hold {
	uint64_t		start;
	uint64_t		end;
	uint64_t		held;
	const struct account	*agent;
	enum wait_kind		kind;
	bool			is_turn;
	uint64_t		of_turn;
	uint64_t		waited;
	struct overhead		sum;
};

/**
 * struct account - the tracer's time in one task
 * @pieces: the spans in which the task was in calls, in order and apart
 * @piece_count: the number of @pieces
 * @holds: its waits, in order and apart
 * @hold_count: the number of @holds
 * @settled: how many of @holds have their @sum
 */
struct account {
	struct piece	*pieces;
	size_t		piece_count;
	struct hold	*holds;
	size_t		hold_count;
	size_t		settled;
};

/* ledger.c */
struct account *account_of(struct overheads *overheads, const struct task *task);
void overheads_grow(struct overheads *overheads);

#endif
