// SPDX-License-Identifier: GPL-2.0
/* Warning the user of points that could not be armed, and of hits that the trace lacks */
#include <inttypes.h>
#include <string.h>

#include "record/backends/internal.h"

/* The most points that are named. A config for an old kernel can have a hundred that are gone. */
#define POINTS_SHOWN	10

/*
 * Pass on the warnings in kptrace/status. The kind of a warning is on the line before
 * it. An empty set "user" is no fault: the installed config leaves it for the user.
 */
static void show_kernel_warnings(const char *status)
{
	const char *from = status;

	for (char *text; (text = next_value(&status, "warning")); free(text), from = status) {
		char *lines __free(free) = must_have(strndup(from, status - from));

		if (strcmp(text, "none") != 0 &&
		    !status_is(lines, "warning_kind", "empty_user_set"))
			warning("%s", text);
	}
}

/*
 * A config serves many kernels, so its points may be missing. But a point from
 * the command line must work, unless it waits for a module, which the traced
 * command may load. Any point is fatal if it fails because ftrace is switched
 * off.
 */
static void die_if_required(const struct point *point, const char *status)
{
	if (!strcmp(point->set, ATTACH_SET))
		die("cannot attach to %s: %s", point->name, point->detail);
	if ((!strcmp(point->set, OPTIONS_SET) && !point_waits_for(point, "module", status)) ||
	    point_waits_for(point, "ftrace", status))
		die("cannot trace %s: %s", point->name, point->detail);
}

/*
 * Call this before the recording, with the texts of kptrace/points, which is
 * cut up, and kptrace/status.
 */
void kptrace_check_points(char *points, const char *status)
{
	unsigned int failed = 0;
	struct point point;

	while (point_next(&points, &point)) {
		if (strcmp(point.state, "missing") != 0 && strcmp(point.state, "refused") != 0)
			continue;
		die_if_required(&point, status);
		if (++failed <= POINTS_SHOWN)
			warning("point %s of set %s is %s: %s", point.name, point.set, point.state,
				point.detail);
	}
	if (failed > POINTS_SHOWN)
		warning("%u points in all are missing or refused; --list shows them", failed);

	show_kernel_warnings(status);
	if (!count_of(status, "armed"))
		warning("no point is armed");
}

/* Call this after the recording, with the texts of the same two files. */
void kptrace_warn_of_misses(char *points, const char *status)
{
	char *state __free(free) = value_of(status, "state");
	uint64_t truncated = count_of(status, "truncated"), skipped = count_of(status, "skipped");
	uint64_t pegs_dropped = count_of(status, "pegs_dropped");
	unsigned int missing = 0;
	struct point point;

	while (point_next(&points, &point)) {
		if (point.misses && ++missing <= POINTS_SHOWN)
			warning("point %s missed %" PRIu64 " hit%s", point.name, point.misses,
				plural(point.misses));
	}
	if (missing > POINTS_SHOWN)
		warning("%u points in all missed %" PRIu64 " hits", missing,
			count_of(status, "misses"));

	if (truncated)
		warning("the kernel cut %" PRIu64 " long text%s", truncated, plural(truncated));
	if (pegs_dropped)
		warning("the table of time pegs had no room for %" PRIu64 " hit%s", pegs_dropped,
			plural(pegs_dropped));

	if (state && !strcmp(state, "paused"))
		say("logging was stopped before the end, by a stopon point or a pause");
	else if (skipped)
		say("logging was paused for %" PRIu64 " hit%s", skipped, plural(skipped));
}
