/* SPDX-License-Identifier: GPL-2.0 */
/* Following one call down to where its time went */
#ifndef KFI_EXPLAIN_H
#define KFI_EXPLAIN_H

#include "analysis/paths.h"

/**
 * struct finding - time that is put down to one function
 * @func: the function, or NULL if there is no finding
 * @count: the number of calls that the time is from
 * @time: in ns
 * @corrected: the same without the tracer's part
 * @samples: if @func is known only from samples, their number; else 0
 */
struct finding {
	const struct func	*func;
	uint64_t		count;
	uint64_t		time;
	uint64_t		corrected;
	uint64_t		samples;
};

/**
 * struct sources - what explains the calls of a trace, besides their own records
 * @overheads: the tracer's own time, which a walk fills in
 * @names: the functions of the trace, for the frames of samples
 */
struct sources {
	struct overheads	overheads;
	struct names		*names;
};

/**
 * struct explanation - where the time of one call went
 * @steps: the heaviest path, from the call itself downwards, with the functions that samples show
 * @step_count: the number of steps, at least 1
 * @kind: how the time of @cause was spent, such as "running" or "sleeping"
 * @cause: the largest part of the last step's time
 * @most_self: the function with the most self time over all paths, if it outweighs the last step
 */
struct explanation {
	const struct branch	**steps;
	size_t			step_count;
	const char		*kind;
	struct finding		cause;
	struct finding		most_self;
};

/* Returns the time of a branch, without its sleep if @awake is set. */
static inline uint64_t time_in(const struct branch *branch, bool awake)
{
	return branch->total - (awake ? branch->sleeping : 0);
}

/* The same without the tracer's part */
static inline uint64_t corrected_in(const struct branch *branch, bool awake)
{
	return excess(time_in(branch, awake),
		      overhead_sum(branch->overhead) - (awake ? branch->overhead.sleeping : 0));
}

bool only_dispatches(const struct node *node);
struct branch *explain_add(struct paths *paths, struct branch *parent, const struct visit *visit,
			   const struct sources *sources);
void explain_add_sample(struct paths *paths, struct branch *branch, const struct visit *visit,
			const struct sample *sample, struct names *names);
struct explanation explain(struct paths *paths, bool awake);

#endif
