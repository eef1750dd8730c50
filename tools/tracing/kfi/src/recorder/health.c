// SPDX-License-Identifier: GPL-2.0
/* Telling the user, unasked, of whatever the trace lacks */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "kptrace/health.h"
#include "kptrace/points.h"
#include "recorder/recorder.h"
#include "util/text.h"
#include "watch/filter.h"

/* MODULE:NAME is armed when the module loads, which may be the command's job. */
static bool may_come_later(const struct point *point)
{
	return !strcmp(point->state, "missing") && *point->name != '/' && strchr(point->name, ':');
}

void recorder_check_points(void)
{
	char *points __free(free) = tracing_read(NULL, KPTRACE_POINTS);
	char *status __free(free) = tracing_read(NULL, KPTRACE_STATUS);
	char *copy __free(free) = must_have(strdup(points));
	struct point point;

	/* A config serves many kernels, but these were asked for just now. */
	for (char *rest = copy; point_next(&rest, &point);) {
		if (!strcmp(point.set, OPTIONS_SET) && point_has_failed(&point) &&
		    !may_come_later(&point))
			die("cannot trace %s: %s", point.name, point.detail);
	}
	kptrace_check_points(points, status);
}

/* Each of these returns the records that its tracer could not write. */
static uint64_t check_calls(struct recorder *recorder, const struct buffer_counts *counts)
{
	char *status __free(free) = tracing_read(recorder->instance.handle, KFI_STATUS);
	char *cause __free(free) = value_of(status, "stopped_by");

	if (cause && strcmp(cause, "none") != 0 && strcmp(cause, "tracing_on") != 0)
		say("the run was stopped by: %s", cause);
	function_warn_of_run(status);
	return excess(count_of(status, "lost"), counts->overwritten);
}

static uint64_t check_points(void)
{
	char *pegs __free(free) = tracing_try_read(NULL, "trace_stat/timepegs");
	char *points __free(free) = tracing_read(NULL, KPTRACE_POINTS);
	char *status __free(free) = tracing_read(NULL, KPTRACE_STATUS);

	kptrace_warn_of_misses(points, status);
	/* The table is not in the trace, and goes away with our config. Its rows are indented. */
	if (pegs && strstr(pegs, "\n "))
		fputs(pegs, stdout);
	return count_of(status, "lost");
}

static uint64_t check_watches(const struct recorder *recorder)
{
	char *table __free(free) = tracing_read(NULL, WATCH_COUNTS);
	char *watches __free(free) = tracing_read(NULL, WATCH_FILTER);
	int gone = (int)recorder->watches;
	struct watch_count watch;
	uint64_t lost = 0;

	/* Such a watch writes no records, so this is all that there is of it. */
	if (strstr(watches, " count"))
		fputs(table, stdout);

	for (char *rest = table; watch_count_next(&rest, &watch); lost += watch.lost) {
		say("%s had %" PRIu64 " hit%s%s", watch.name, watch.hits, plural(watch.hits),
		    watch.hits && follows_some_tasks(&recorder->options) ?
		    "; any by other tasks are recorded only with --all" : "");
		if (skip_prefix(watch.state, "disarmed"))
			warning("the watch on %s was %s", watch.name, watch.state);
		gone--;
	}
	if (gone > 0)
		warning("%d watch%s ended early, when a module was unloaded", gone,
			gone == 1 ? "" : "es");
	return lost;
}

/* Save the last records. Returns how many there are in all. */
uint64_t recorder_save(struct recorder *recorder, struct recording *recording)
{
	const struct record_options *options = &recorder->options;
	struct buffer_counts counts = instance_counts(&recorder->instance);
	uint64_t lost = 0;

	/* First, since saving would add to the counters of points and watches. */
	if (options->kfi.on)
		lost += check_calls(recorder, &counts);
	if (options->kptrace.on)
		lost += check_points();
	if (recorder->requests)
		lost += check_watches(recorder);

	/* A tracer and the buffer both count a record that the buffer refuses. */
	lost = max_u64(lost, counts.refused);
	if (!options->flight_recorder)
		lost += counts.overwritten;
	else if (counts.overwritten)
		say("the flight recorder overwrote %" PRIu64 " older records", counts.overwritten);
	if (lost)
		warning("lost %" PRIu64 " record%s; try a larger --buffer-size, or %s", lost,
			plural(lost), options->kfi.on ? "a higher --min" : "record less");
	return recording_save(recording).read;
}
