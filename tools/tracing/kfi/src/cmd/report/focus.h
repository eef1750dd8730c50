/* SPDX-License-Identifier: GPL-2.0 */
/* A closer look at one function: who calls it, what it calls, and how long it takes */
#ifndef KFI_FOCUS_H
#define KFI_FOCUS_H

#include "cmd/report/histogram.h"

/**
 * struct focus - all zeros asks for nothing
 * @callers_of: as the options say, like the next two
 * @callees_of: functions
 * @histogram_of: functions
 * @callers: the calls of @callers_of, by the function that made them
 * @callees: the nearest calls beneath those of @callees_of
 * @histogram: of the calls of @histogram_of that returned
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
