/* SPDX-License-Identifier: GPL-2.0 */
/* How failures.c hands over the failures that it has found, to be counted and ranked */
#ifndef KFI_FAILURE_GROUPS_H
#define KFI_FAILURE_GROUPS_H

#include "analysis/failures.h"

/**
 * struct grouping - the groups of a trace that is being read
 * @found: the groups so far
 * @by_key: the same groups, by their path and fate
 */
struct grouping {
	struct failures	found;
	struct lh_table	*by_key;
};

struct grouping grouping_begin(void);
struct error_turn *grouping_turn(struct grouping *grouping, const struct node *callee,
				 const struct node *caller);
void grouping_add(struct grouping *grouping, struct failure *failure, struct task task,
		  enum fate fate);
struct failures grouping_end(struct grouping *grouping);
void failure_free(struct failure *failure);

#endif
