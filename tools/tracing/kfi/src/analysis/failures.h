/* SPDX-License-Identifier: GPL-2.0 */
/* Following each error from its outermost call down to where it began, and grouping the paths */
#ifndef KFI_FAILURES_H
#define KFI_FAILURES_H

#include "analysis/walk/walk.h"
#include "util/map.h"

/* What became of an error, in the order in which they matter */
enum fate {
	FATE_PROBE,	/* it failed or deferred the probe of a driver */
	FATE_INITCALL,	/* it failed an initcall */
	FATE_USER,	/* a system call returned it */
	FATE_UNKNOWN,	/* the trace does not have the return of its caller */
	FATE_HANDLED,	/* its caller did not return it */
};

/**
 * struct error_turn - the calls of a function that fail after a callee, with another error
 * @is_translation: in one of them at least, that callee is known to have been the last
 */
struct error_turn {
	bool	is_translation;
};

/**
 * struct failure - a call that failed
 * @node: the call
 * @cause: the callee that returned the same error, or NULL
 * @earlier: with no @cause, a failure that may have led to this one; or NULL
 * @turn: if its caller has gone on to fail with another error, that turn; else NULL
 * @may_be_given: @earlier is not beneath the call. It came before, and with the same error.
 * @is_doubtful: the value was in a register at its entry, and may only have been left there
 */
struct failure {
	struct node		node;
	struct failure		*cause;
	struct failure		*earlier;
	struct error_turn	*turn;
	bool			may_be_given;
	bool			is_doubtful;
};

/**
 * struct failure_group - the failures that have the same error, path and fate
 * @first: the outermost call of the first of them
 * @task: the task of that one
 * @fate: what became of them
 * @count: their number
 * @last: when the last of them began
 */
struct failure_group {
	struct failure	*first;
	struct task	task;
	enum fate	fate;
	uint64_t	count;
	uint64_t	last;
};

/**
 * struct failures - what has failed in a trace
 * @groups: in the order of their fates, and then the likeliest culprit first
 * @count: their number
 * @turns: the owner of the turns that they refer to
 */
struct failures {
	struct failure_group	**groups;
	size_t			count;
	struct map		turns;
};

struct failures failures_find(struct trace *trace, struct selection *selection);
const struct failure *failure_origin(const struct failure *failure);
bool failure_is_translation(const struct failure *origin);
void failures_free(struct failures *failures);

#endif
