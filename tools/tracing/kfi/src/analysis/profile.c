// SPDX-License-Identifier: GPL-2.0
/* Sums of calls, keyed by a function or by a pair of functions */
#include "analysis/profile.h"

struct tally *profile_tally(struct profile *profile, const struct func *func,
			    const struct func *other)
{
	struct tally *tally = map_get(&profile->tallies, (uintptr_t)func, (uintptr_t)other);

	if (!tally) {
		tally = map_get_or_make(&profile->tallies, (uintptr_t)func, (uintptr_t)other,
					sizeof(*tally));
		tally->func = func;
		tally->other = other;
	}
	return tally;
}

void tally_enter(struct tally *tally, const struct node *node)
{
	bool is_outermost = !tally->open[node->flags & CALL_UNFINISHED]++;

	if (node->flags & CALL_UNFINISHED) {
		tally->unfinished++;
		tally->unfinished_total += is_outermost ? node->duration : 0;
		return;
	}

	quantiles_add(&tally->durations, node->duration);
	tally->sum += node->duration;
	tally->self += node->self;
	tally->self_overhead += node->self_overhead;
	tally->uncosted += !(node->flags & CALL_COSTED);
	if (is_outermost) {
		tally->overhead += node->overhead;
		tally->total += node->duration;
		tally->sleeping += node->sleeping;
		tally->runnable += node->runnable;
		tally->interrupted += node->interrupted;
		tally->unknown += node->unknown;
	}
}

/* The same, and also count the tracer's part of its waits if the walk takes claims. */
void tally_enter_visit(struct tally *tally, const struct visit *visit)
{
	if (visit->claim && !(visit->node.flags & CALL_UNFINISHED))
		claim_add(visit->claim, tally->open[0] ? NULL : &tally->overhead,
			  &tally->self_overhead);
	tally_enter(tally, &visit->node);
}

void tally_leave(struct tally *tally, const struct node *node)
{
	tally->open[node->flags & CALL_UNFINISHED]--;
}

bool profile_enter(void *profile, struct visit *visit)
{
	visit->state = profile_tally(profile, visit->node.func, NULL);
	tally_enter_visit(visit->state, visit);
	return true;
}

void profile_leave(void *profile, struct visit *visit)
{
	(void)profile;
	tally_leave(visit->state, &visit->node);
}

static void free_tally(void *data)
{
	struct tally *tally = data;

	quantiles_free(&tally->durations);
	free(tally);
}

void profile_free(struct profile *profile)
{
	map_free(&profile->tallies, free_tally);
}
