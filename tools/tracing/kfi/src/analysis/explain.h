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
 */
struct finding {
	const struct func	*func;
	uint64_t		count;
	uint64_t		time;
};

/**
 * struct explanation - where the time of one call went
 * @steps: the heaviest path, from the call itself downwards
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

bool only_dispatches(const struct node *node);
bool only_waits(const struct func *func);
struct explanation explain(struct paths *paths, bool awake);

#endif
