// SPDX-License-Identifier: GPL-2.0
/* Telling the user, unasked, of whatever the trace will lack */
#include <inttypes.h>
#include <string.h>

#include "record/point_health.h"
#include "record/point_list.h"
#include "record/request.h"
#include "util/text.h"

/* A config for an old kernel can have a hundred points that are gone. */
#define POINTS_SHOWN	10

/* No fault: the shipped config leaves that set for the user to fill. */
#define USER_SET_EMPTY	"set user is on and has no points"

static void show_kernel_warnings(const char *status)
{
	for (char *text; (text = next_value(&status, "warning")); free(text)) {
		if (strcmp(text, "none") != 0 && !skip_prefix(text, USER_SET_EMPTY))
			warning("%s", text);
	}
}

/* A config serves many kernels, but the command line's points were asked for just now. */
static void refuse_if_asked_for(const struct point *point)
{
	/* To load the module may be the command's job. */
	const bool may_come_later = skip_prefix(point->detail, "Waiting for its module");

	if (!strcmp(point->set, ATTACH_SET))
		die("cannot attach to %s: %s", point->name, point->detail);
	if ((!strcmp(point->set, OPTIONS_SET) && !may_come_later) ||
	    strstr(point->detail, "kernel.ftrace_enabled"))
		die("cannot trace %s: %s", point->name, point->detail);
}

/* Before the recording. The texts are kptrace/points, which is cut up, and kptrace/status. */
void kptrace_check_points(char *points, const char *status)
{
	unsigned int failed = 0;
	struct point point;

	while (point_next(&points, &point)) {
		if (!point_has_failed(&point))
			continue;
		refuse_if_asked_for(&point);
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

/* After the recording, with the same two files */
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
