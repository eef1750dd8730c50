/* SPDX-License-Identifier: GPL-2.0 */
/* A closer look at one function: who calls it, what it calls, and how long it takes */
#ifndef KFI_FOCUS_H
#define KFI_FOCUS_H

#include "cmd/report/histogram.h"

/**
 * struct focus - the options --callers, --callees and --histogram; a zeroed one asks for nothing
 * @callers_of: the functions whose callers are wanted
 * @callees_of: the functions whose callees are wanted
 * @histogram_of: the functions whose durations are wanted
 * @callers: the calls of @callers_of, by the function that made them
 * @callees: the children of the calls of @callees_of, by function
 * @histogram: the durations of the calls of @histogram_of that returned
 */
struct focus {
	struct patterns		callers_of;
	struct patterns		callees_of;
	struct patterns		histogram_of;
	struct profile		callers;
	struct profile		callees;
	struct histogram	histogram;
};

static inline bool focus_is_wanted(const struct focus *focus)
{
	return focus->callers_of.words.count || focus->callees_of.words.count ||
	       focus->histogram_of.words.count;
}

bool focus_enter(struct focus *focus, const struct visit *visit);
void focus_leave(struct focus *focus, const struct visit *visit);
void focus_free(struct focus *focus);

#endif
