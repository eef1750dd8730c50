// SPDX-License-Identifier: GPL-2.0
/*
 * The recorder's back end for kptrace. Unlike the other tracers, kptrace has one
 * config for the whole system, so the user's config is saved and later restored.
 */
#include <errno.h>
#include <string.h>

#include "record/backends/internal.h"

static struct config config = { .file = KPTRACE_CONFIG, .status = KPTRACE_STATUS };

/* The config file that the options amend: its name, and its contents or NULL */
static const char *base_path;
static char *base;
static size_t base_size;

static bool is_wanted(const struct record_request *request)
{
	return request->kptrace.on;
}

static void prepare(struct recording *recording)
{
	const struct record_request *request = recording->request;

	kptrace_require();
	if (!request->kptrace.config && !request->kptrace_defaults)
		return;

	base_path = request->kptrace.config ?: KPTRACE_CONF;
	base = read_file(base_path, CONFIG_SIZE_MAX, &base_size);
	if (base)
		return;

	if (request->kptrace.config || errno != ENOENT)
		config_unreadable(base_path);
	say("there is no %s; using the kernel's default sets", base_path);
	base_path = NULL;
	base = "";
}

/*
 * Refuse if anyone else uses the tracer. A new config would remove their points, and
 * would end a pause that keeps their trace from being overwritten.
 */
static void claim(void)
{
	char *status __free(free) = tracing_read(NULL, KPTRACE_STATUS);

	if (status_is(status, "state", "paused"))
		die("the tracer is in use and stopped; save that trace, then select nop");
	if (!status_is(status, "state", "idle"))
		die("the tracer is in use, and has only one config; %s",
		    "first end what has kptrace as its current_tracer, or its events on");
	config_save(&config);
}

/* Keep the earlier config and ours in /run, for repair(). */
static void save_state(const char *owner)
{
	char *ours __free(free) = tracing_read(NULL, KPTRACE_CONFIG);
	char *both __free(free) = format("%s%c%s", config.saved, '\0', ours);

	state_save(owner, STATE_POINTS, both, strlen(config.saved) + 1 + strlen(ours));
}

/* Restore the config that a killed recorder replaced, unless another has been written since. */
static void repair(const char *owner)
{
	char *now __free(free) = tracing_try_read(NULL, KPTRACE_CONFIG);
	struct config earlier = config;
	size_t size = 0;

	earlier.saved = state_load(owner, STATE_POINTS, &size);
	if (earlier.saved && now && strlen(earlier.saved) < size &&
	    !strcmp(now, earlier.saved + strlen(earlier.saved) + 1))
		config_restore(&earlier);
	else
		free(earlier.saved);
}

static void configure(struct recording *recording)
{
	const char *statements = recording->request->kptrace.statements ?: "";

	/* An empty config means the default sets, so amending one would add to those. */
	if (!base) {
		config_replace(&config, NULL, statements, strlen(statements));
	} else {
		config_replace(&config, base_path, base, base_size);
		if (*statements)
			config_amend(&config, statements);
	}
	save_state(recording->instance->name);
}

/* Whether a point or an event logs context switches. @points is cut up. */
static bool logs_switches(struct recording *recording, char *points)
{
	char *events __free(free) = tracing_read(recording->instance->handle, "set_event");
	struct point point;

	while (point_next(&points, &point)) {
		if (!strcmp(point.state, "armed") && !strcmp(point.detail, "sched_switch"))
			return true;
	}
	return strstr(events, "sched:sched_switch\n");
}

static void check(struct recording *recording)
{
	char *points __free(free) = tracing_read(NULL, KPTRACE_POINTS);
	char *status __free(free) = tracing_read(NULL, KPTRACE_STATUS);
	char *copy __free(free) = must_have(strdup(points));

	kptrace_check_points(points, status);
	recording->marks_itself =
		!follows_some_tasks(recording->request) && logs_switches(recording, copy);
}

static void account(struct recording *recording, struct losses *losses)
{
	char *pegs __free(free) = tracing_try_read(NULL, "trace_stat/timepegs");
	char *points __free(free) = tracing_read(NULL, KPTRACE_POINTS);
	char *status __free(free) = tracing_read(NULL, KPTRACE_STATUS);

	(void)recording;
	kptrace_warn_of_misses(points, status);
	losses->refused += count_of(status, "lost");

	/*
	 * The table of time pegs is not in the trace, and disappears with our config.
	 * Print it if it has any rows, which are the indented lines.
	 */
	if (pegs && strstr(pegs, "\n "))
		fputs(pegs, stdout);
}

static void list(struct recording *recording, FILE *out)
{
	char *points __free(free) = tracing_read(NULL, KPTRACE_POINTS);
	struct point point;

	(void)recording;
	for (char *rest = points; point_next(&rest, &point);) {
		if (strcmp(point.state, "off") != 0)
			fprintf(out, "point %s %s %s %s\n", point.set, point.name, point.state,
				point.detail);
	}
}

const struct backend kptrace_backend = {
	.tracer = "kptrace",
	/* Enabling the whole system does not arm the default config; naming one event does. */
	.events = "kptrace:*,kptrace:kptrace_mark",
	.reader = "kptrace report",
	.advice = "try a larger --buffer-size, or fewer points",
	.is_wanted = is_wanted,
	.prepare = prepare,
	.claim = claim,
	.configure = configure,
	.check = check,
	.account = account,
	.list = list,
	.repair = repair,
};
