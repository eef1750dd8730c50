// SPDX-License-Identifier: GPL-2.0
/* The recorder's back end for the kfi tracer, which records function calls */
#include <string.h>

#include "record/backends/internal.h"

/* The contents of the user's config file, in any encoding, or NULL */
static char *user_config;
static size_t user_config_size;

/* The config as the kernel gives it back */
static char *canonical;

static bool is_wanted(const struct record_request *request)
{
	return request->kfi.on && tracing_has(KFI_CONFIG);
}

static void prepare(struct recording *recording)
{
	const char *path = recording->request->kfi.config;

	/* All instances share this option, so switching it on would fill the user's own buffer. */
	if (tracing_is(NULL, "options/kfi-log", "0"))
		die("the tracer would write no records; first write 1 to %s/options/kfi-log",
		    tracefs_tracing_dir());
	if (path)
		user_config = config_load(path, &user_config_size);
}

/* These two files of the top level apply to every instance. */
static void warn_of_global_filters(void)
{
	char *roots __free(free) = tracing_try_read(NULL, "set_graph_function");

	if (roots && *roots && *roots != '#')
		warning("set_graph_function is not empty, and acts as --under");
	if (!config_has(canonical, "filter mintime") && !tracing_is(NULL, "tracing_thresh", "0"))
		warning("tracing_thresh is set, and acts as --min; --min 0 overrides it");
}

/*
 * Have the calls under mintime counted, so that reports can take their cost off. A kernel that
 * would refuse the statement is known by its records, since a refusal stays in error_log.
 */
static void count_dropped(const struct recording *recording, const struct config *config)
{
	const bool on = !recording->request->no_dropped;

	char *record __free(free) = tracing_try_read(NULL, "events/ftrace/kfi_dropped/format");
	char *changed __free(free) = NULL;

	if (!record)
		return;
	changed = config_with_dropped(canonical, !tracing_is(NULL, "tracing_thresh", "0"), on);
	if (!changed)
		return;

	/* An amendment reaches only the last block. */
	if (strstr(canonical, "\nend\nbegin\n"))
		config_replace(config, NULL, changed, strlen(changed));
	else
		config_amend(config, on ? "option dropped\n" : "option nodropped\n");
}

static void configure(struct recording *recording)
{
	const struct record_request *request = recording->request;
	struct instance *instance = recording->instance;
	const struct config config = kfi_config(instance);

	/* A call's start is timed with this clock, so other records can be placed inside a call. */
	tracing_set(instance->handle, "trace_clock", "local");

	if (user_config)
		config_replace(&config, request->kfi.config, user_config, user_config_size);
	if (request->kfi.statements)
		config_amend(&config, request->kfi.statements);
	for (size_t i = 0; i < request->notrace.count; i++)
		leave_unhooked(instance, request->notrace.list[i]);

	canonical = tracing_read(instance->handle, KFI_CONFIG);
	recording->is_busy = config_is_busy(canonical);
	recording->reader = kfi_reader(instance);
	/* A buffer that is being drained would never become full. */
	recording->stays_in_buffer |= config_has(canonical, "trigger stop full");

	count_dropped(recording, &config);
	/* Have the last stop switch the buffer off, before other events overwrite the run. */
	if (!config_has(canonical, "autorepeat"))
		config_amend(&config, "freeze\n");

	kfi_warn_of_config(instance);
	warn_of_global_filters();
}

/* A run that repeats does not switch the buffer off, but is complete once the buffer is full. */
static bool has_ended(struct recording *recording)
{
	return config_has(canonical, "autorepeat") && kfi_state_is(recording->instance, "complete");
}

/*
 * If a watch or a stopon point has switched the buffer off, the run is only paused.
 * It needs the buffer for its closing records, so switch that on again, for the
 * tracer alone.
 */
static void stop(struct recording *recording)
{
	struct instance *instance = recording->instance;

	show_phase("unhooking the functions");
	if (tracing_is(instance->handle, "tracing_on", "0") && kfi_state_is(instance, "running")) {
		tracing_set(instance->handle, "set_event", "");
		instance_switch(instance, true);
	}
}

static void account(struct recording *recording, struct losses *losses)
{
	char *status __free(free) = kfi_status(recording->instance);
	char *cause __free(free) = value_of(status, "stopped_by");

	if (cause && strcmp(cause, "none") != 0 && strcmp(cause, "tracing_on") != 0)
		say("the run was stopped by: %s", cause);
	kfi_warn_of_run(status, recording->output);
	losses_add_run(losses, status);
}

static void list_hooks(struct recording *recording, FILE *out)
{
	list_lines(out, "config", format("%s", canonical));
	list_hooked_functions(out, &kfi_backend, recording->instance,
			      config_hooks_all(canonical) && !recording->request->notrace.count);
}

const struct backend kfi_backend = {
	.tracer = "kfi",
	.events = "kfi:call",
	.reader = "kfi why",
	.advice = "try a larger --buffer-size, or a higher --min",
	.is_slow_to_select = true,
	.is_wanted = is_wanted,
	.prepare = prepare,
	.configure = configure,
	.has_ended = has_ended,
	.stop = stop,
	.account = account,
	.list_hooks = list_hooks,
};
