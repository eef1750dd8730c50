// SPDX-License-Identifier: GPL-2.0
/* kptrace's part of a recording. The kernel has one config for all who use that tracer. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "record/point_health.h"
#include "record/point_list.h"
#include "record/recorder.h"
#include "record/stale.h"
#include "util/file.h"
#include "util/text.h"

static bool is_wanted(const struct record_request *request)
{
	return request->kptrace.on;
}

static void prepare(struct recorder *recorder)
{
	const struct record_request *request = recorder->request;
	struct config_text *points = &recorder->points;

	points_require();
	if (!request->kptrace.config && !request->kptrace_defaults)
		return;

	points->origin = request->kptrace.config ?: KPTRACE_CONF;
	points->bytes = read_file(points->origin, CONFIG_SIZE_MAX, &points->size);
	if (points->bytes)
		return;

	if (request->kptrace.config || errno != ENOENT)
		config_unreadable(points->origin);
	say("there is no %s; using the kernel's default sets", points->origin);
	*points = (struct config_text){ .bytes = format("%s", "") };
}

/* Our config would take their points away, and would end a pause that guards their trace. */
static void claim(struct recorder *recorder)
{
	char *status __free(free) = tracing_read(NULL, KPTRACE_STATUS);

	if (status_is(status, "state", "paused"))
		die("the tracer is in use and stopped; save that trace, then select nop");
	if (!status_is(status, "state", "idle"))
		die("the tracer is in use, and has only one config; %s",
		    "first end what has kptrace as its current_tracer, or its events on");

	recorder->points_file = points_config();
	config_save(&recorder->points_file);
}

static void configure(struct recorder *recorder)
{
	const char *statements = recorder->request->kptrace.statements ?: "";
	const struct config_text *points = &recorder->points;
	const struct config *file = &recorder->points_file;

	/* To amend an empty config would add to the default sets. */
	if (!points->bytes) {
		config_replace(file, NULL, statements, strlen(statements));
	} else {
		config_replace(file, points->origin, points->bytes, points->size);
		if (*statements)
			config_amend(file, statements);
	}
	stale_remember_points(recorder->request->front, file->saved);
}

static bool logs_switches(struct recorder *recorder, char *points)
{
	char *events __free(free) = tracing_read(recorder->instance.handle, "set_event");
	struct point point;

	while (point_next(&points, &point)) {
		if (!strcmp(point.state, "armed") && !strcmp(point.detail, "sched_switch"))
			return true;
	}
	return strstr(events, "sched:sched_switch\n");
}

static void check(struct recorder *recorder)
{
	char *points __free(free) = tracing_read(NULL, KPTRACE_POINTS);
	char *status __free(free) = tracing_read(NULL, KPTRACE_STATUS);
	char *copy __free(free) = must_have(strdup(points));

	kptrace_check_points(points, status);
	recorder->marks_itself =
		!follows_some_tasks(recorder->request) && logs_switches(recorder, copy);
}

static void account(struct recorder *recorder, struct losses *losses)
{
	char *pegs __free(free) = tracing_try_read(NULL, "trace_stat/timepegs");
	char *points __free(free) = tracing_read(NULL, KPTRACE_POINTS);
	char *status __free(free) = tracing_read(NULL, KPTRACE_STATUS);

	(void)recorder;
	kptrace_warn_of_misses(points, status);
	losses->refused += count_of(status, "lost");

	/* The table is not in the trace, and goes away with our config. Its rows are indented. */
	if (pegs && strstr(pegs, "\n "))
		fputs(pegs, stdout);
}

const struct backend points_backend = {
	.tracer = "kptrace",
	/* The whole system alone arms nothing if the config is the default. One name does. */
	.events = "kptrace:*,kptrace:kptrace_mark",
	.reader = "kptrace report",
	.advice = "try a larger --buffer-size, or fewer points",
	.is_wanted = is_wanted,
	.prepare = prepare,
	.claim = claim,
	.configure = configure,
	.check = check,
	.account = account,
};
