/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tracer's own time in any span of any task. Other directories include only this header.
 *
 * The records give that time for each call of a task. But a task that waits for another
 * is also held up by the tracer's time in the other, whose calls may be logged much later.
 * So a walk first notes when each task paid for tracing, in ledger.c. Once the trace is
 * read, waits.c finds how much of each wait that was. Tasks are known by their ids, so the
 * result also serves a later reading of the trace.
 */
#ifndef KFI_OVERHEAD_H
#define KFI_OVERHEAD_H

#include "analysis/timeline/timeline.h"

/**
 * struct overhead - the tracer's part of some time of a task, in ns
 * @running: in the task itself and its interrupts, and in the owners of locks that it spun on
 * @sleeping: in the tasks that it slept for
 * @runnable: in the tasks that had its CPU, or in the turns that its own tracing has needed
 */
struct overhead {
	uint64_t	running;
	uint64_t	sleeping;
	uint64_t	runnable;
};

static inline uint64_t overhead_sum(struct overhead overhead)
{
	return overhead.running + overhead.sleeping + overhead.runnable;
}

static inline struct overhead overhead_plus(struct overhead a, struct overhead b)
{
	return (struct overhead){
		a.running + b.running, a.sleeping + b.sleeping, a.runnable + b.runnable
	};
}

static inline struct overhead overhead_minus(struct overhead a, struct overhead b)
{
	return (struct overhead){
		excess(a.running, b.running), excess(a.sleeping, b.sleeping),
		excess(a.runnable, b.runnable),
	};
}

struct claim;

/**
 * struct overheads - the tracer's time in a trace. It starts zeroed, and the first walk that it is
 *	given to fills it in; see struct visitor.
 * @takes_claims: set by the user; see claim_add()
 * @is_on: the trace is correctable; until then every overhead is 0
 * @is_settled: the trace has been read, so the overheads of the waits are known
 * @accounts: a struct account for each id of a task
 * @grain: a shorter call counts as a part of its caller's self time. It grows with @size.
 * @size: the number of pieces and claims, which take the memory
 * @claims: the list of the claims, the latest first
 */
struct overheads {
	bool		takes_claims;
	bool		is_on;
	bool		is_settled;
	struct map	accounts;
	uint64_t	grain;
	size_t		size;
	struct claim	*claims;
};

/* Returns as much of @time as @part is of @whole, and at most all of it. */
static inline uint64_t share(uint64_t time, uint64_t part, uint64_t whole)
{
	return part >= whole ? time : (uint64_t)((double)time * (double)part / (double)whole);
}

/* waits.c; until the overheads are settled, those of waits are 0. */
struct overhead overhead_between(const struct overheads *overheads, const struct task *task,
				 uint64_t from, uint64_t to);
struct overhead overhead_of_waits(const struct overheads *overheads, const struct task *task,
				  uint64_t from, uint64_t to);
struct overhead overhead_of_call(const struct overheads *overheads, const struct task *task,
				 const struct node *node);

/* claims.c */
void claim_add(struct claim *claim, uint64_t *total, uint64_t *self);

/* ledger.c */
void overheads_free(struct overheads *overheads);

/* The rest is for the walk. */
void overheads_take_tree(struct overheads *overheads, const struct timeline *timeline,
			 const struct task *task, struct store *store, struct node_array *nodes,
			 uint32_t index);
struct claim *claim_new(struct overheads *overheads, const struct timeline *timeline,
			const struct task *task, const struct node *node, struct claim *parent);
void overheads_settle(struct overheads *overheads, const struct timeline *timeline);
void claims_pay(struct overheads *overheads);

#endif
