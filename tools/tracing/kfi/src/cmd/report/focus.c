// SPDX-License-Identifier: GPL-2.0
/* A closer look at one function: who calls it, what it calls, and how long it takes */
#include "cmd/report/report.h"

/* Prefer the call site, which names even a caller that was not hooked. Not every format has it. */
static const struct func *caller_of(const struct visit *visit)
{
	static const struct func unknown = { .name = "(unknown)" };

	if (visit->node.caller)
		return visit->node.caller;
	return visit->parent && !has_unknown_callers(visit) ? visit->parent->node.func : &unknown;
}

static void count(struct focus *focus, const struct visit *visit,
		  void (*step)(struct tally *tally, const struct visit *visit))
{
	const struct node *node = &visit->node;

	if (patterns_match(&focus->callers_of, node->func))
		step(profile_tally(&focus->callers, caller_of(visit), NULL), visit);
	if (visit->parent && patterns_match(&focus->callees_of, visit->parent->node.func))
		step(profile_tally(&focus->callees, node->func, NULL), visit);
}

/* Returns whether the call is of a function that one of the options names. */
bool focus_enter(struct focus *focus, const struct visit *visit)
{
	const struct node *node = &visit->node;
	bool is_measured = patterns_match(&focus->histogram_of, node->func);

	count(focus, visit, tally_enter_visit);
	if (is_measured && !(node->flags & CALL_UNFINISHED))
		histogram_add(&focus->histogram, node->duration);
	return is_measured || patterns_match(&focus->callers_of, node->func) ||
	       patterns_match(&focus->callees_of, node->func);
}

static void leave_tally(struct tally *tally, const struct visit *visit)
{
	tally_leave(tally, &visit->node);
}

void focus_leave(struct focus *focus, const struct visit *visit)
{
	count(focus, visit, leave_tally);
}

void focus_free(struct focus *focus)
{
	patterns_free(&focus->callers_of);
	patterns_free(&focus->callees_of);
	patterns_free(&focus->histogram_of);
	profile_free(&focus->callers);
	profile_free(&focus->callees);
}
