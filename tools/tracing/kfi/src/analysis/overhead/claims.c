// SPDX-License-Identifier: GPL-2.0
/*
 * Correcting sums for the waits of their calls, in one reading of the trace.
 *
 * A call that has waited for another task gets a claim when it is visited. At the end of
 * the walk, the tracer's part of those waits is added to the sums that the visitor has named.
 */
#include "analysis/overhead/internal.h"

/* The sums to add to, in picoseconds; either may be NULL */
struct payee {
	uint64_t	*total;
	uint64_t	*self;
};

/**
 * struct claim - a call whose waits may have been made longer by the tracer
 * @next: the claim that was made before this one
 * @parent: the claim of its caller, or NULL
 * @task: its task
 * @start: its entry
 * @end: its return
 * @beneath: the overhead of the waits of its children
 * @payees: who gets the result
 * @payee_count: the number of @payees
 */
struct claim {
	struct claim		*next;
	struct claim		*parent;
	const struct task	*task;
	uint64_t		start;
	uint64_t		end;
	uint64_t		beneath;
	struct payee		*payees;
	size_t			payee_count;
};

static bool has_agents(struct waits waits)
{
	for (size_t i = 0; i < waits.count; i++) {
		if (waits.list[i].task &&
		    (waits.list[i].kind != WAIT_SLEEP || waits.list[i].agent == AGENT_TASK))
			return true;
	}
	return false;
}

/* Returns NULL if the call needs no claim. Then none of the calls beneath it does. */
struct claim *claim_new(struct overheads *overheads, const struct timeline *timeline,
			const struct task *task, const struct node *node, struct claim *parent)
{
	const uint64_t end = node->start + node->duration;
	struct claim *claim;

	if (node->duration < overheads->grain ||
	    !has_agents(timeline_waits(timeline, task, node->start, end)))
		return NULL;

	claim = must_have(malloc(sizeof(*claim)));
	*claim = (struct claim){
		.next = overheads->claims, .parent = parent, .task = task,
		.start = node->start, .end = end,
	};
	overheads->claims = claim;
	overheads_grow(overheads);
	return claim;
}

/* Have the overhead of the call's waits added to @total, and that in its self time to @self. */
void claim_add(struct claim *claim, uint64_t *total, uint64_t *self)
{
	claim->payees = grow_array(claim->payees, claim->payee_count, sizeof(*claim->payees));
	claim->payees[claim->payee_count++] = (struct payee){ total, self };
}

/* The list has each call after those beneath it. */
void claims_pay(struct overheads *overheads)
{
	while (overheads->claims) {
		struct claim *claim __free(free) = overheads->claims;
		const uint64_t time = overhead_sum(overhead_of_waits(overheads, claim->task,
								     claim->start, claim->end));

		if (claim->parent)
			claim->parent->beneath += time;
		for (size_t i = 0; i < claim->payee_count; i++) {
			const struct payee *payee = &claim->payees[i];

			if (payee->total)
				*payee->total += time * PSEC_PER_NSEC;
			if (payee->self)
				*payee->self += excess(time, claim->beneath) * PSEC_PER_NSEC;
		}
		overheads->claims = claim->next;
		free(claim->payees);
	}
}
