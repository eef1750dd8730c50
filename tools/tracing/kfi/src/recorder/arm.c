// SPDX-License-Identifier: GPL-2.0
/*
 * Setting the tracers up. An instance has one current tracer, so the others
 * join its timeline through their trace events.
 */
#include <errno.h>
#include <string.h>

#include "record/undo.h"
#include "recorder/recorder.h"
#include "util/file.h"
#include "util/text.h"
#include "watch/filter.h"
#include "watch/request.h"

static void prepare_watches(struct recorder *recorder)
{
	const struct record_options *options = &recorder->options;
	const struct debug_search search = { .files = options->debug_files, .for_here = true };

	filter_require();
	for (size_t i = 0; i < options->watches.count; i++) {
		char *earlier __free(free) = recorder->requests;
		char *request __free(free) = NULL;
		char *error;

		/* A plain name needs no DWARF, but that knows its size. */
		error = watch_request(options->watches.list[i], &search, search.files.count,
				      &request);
		if (error)
			die("%s", error);
		recorder->requests = format("%s%s", earlier ?: "", request);
	}
}

static void prepare_points(struct recorder *recorder)
{
	const struct record_options *options = &recorder->options;
	struct kptrace_setup *setup = &recorder->kptrace;
	char *statements = options->kptrace.statements ?: "";

	kptrace_init(setup);
	if (options->kptrace.config || options->kptrace_defaults) {
		kptrace_read_config(setup, options->kptrace.config);
		setup->amendment = statements;
	} else {
		/* To amend an empty config would add to the default sets. */
		setup->text = statements;
		setup->size = strlen(statements);
		setup->amendment = "";
	}
}

/* Find all that is needed, and change nothing yet. */
void recorder_prepare(struct recorder *recorder)
{
	recorder->canonical = "";
	if (recorder->options.kfi.on)
		calls_prepare(recorder);
	if (recorder->options.watches.count)
		prepare_watches(recorder);
	if (recorder->options.kptrace.on)
		prepare_points(recorder);
	follow_prepare(recorder);
}

static const char *choose_tracer(const struct record_options *options)
{
	if (options->kfi.on)
		return "kfi";
	if (options->kptrace.on)
		return "kptrace";
	/* The pid filters apply to its event, and not to the tracer. */
	return follows_some_tasks(options) ? "nop" : "ksym_tracer";
}

static void enable_events(struct instance *instance, const char *names)
{
	char *list __free(free) = must_have(strdup(names));

	for (char *rest = list, *name; (name = strsep(&rest, ","));) {
		char *line __free(free) = format("%s\n", name);
		char *reason = instance_try(instance, "set_event", line);

		if (reason && !strcmp(reason, strerror(EINVAL)))
			die("there is no event '%s'; 'trace-cmd list -e' shows those there are",
			    name);
		if (reason)
			die("cannot enable %s: %s", name, reason);
	}
}

static uint64_t available_memory_kb(void)
{
	char *meminfo __free(free) = read_file("/proc/meminfo", SIZE_MAX, NULL);

	return count_of(meminfo ?: "", "MemAvailable");
}

static void size_buffer(struct recorder *recorder)
{
	struct instance *instance = &recorder->instance;

	instance_resize(instance, recorder->options.buffer_kb ?:
			choose_buffer_kb(recorder->canonical, available_memory_kb(),
					 instance_cpus(instance)));
}

/* This arms nothing yet. Signals must be held back; see ending_init(). */
void recorder_configure(struct recorder *recorder)
{
	const struct record_options *options = &recorder->options;
	struct instance *instance = &recorder->instance;

	if (!tracing_lock("instances"))
		die("another kfi record is running");
	instance_remove_stale(instance);

	if (recorder->requests)
		filter_claim();
	if (options->kptrace.on)
		kptrace_claim(&recorder->kptrace);
	instance_claim(instance);
	undo_guard();

	instance_create(instance, 0);
	if (options->kfi.on)
		calls_configure(recorder);
	if (recorder->requests)
		recorder->watches = filter_replace(recorder->requests);
	if (options->kptrace.on)
		kptrace_configure(&recorder->kptrace);
	if (!options->dry_run)
		size_buffer(recorder);
}

void recorder_enable_events(struct recorder *recorder)
{
	const struct record_options *options = &recorder->options;
	struct instance *instance = &recorder->instance;
	const char *tracer = choose_tracer(options);

	for (size_t i = 0; i < options->events.count; i++)
		enable_events(instance, options->events.list[i]);
	if (options->kfi.on && !options->no_sched)
		enable_events(instance, "sched:sched_switch");
	if (recorder->requests && strcmp(tracer, "ksym_tracer") != 0)
		enable_events(instance, "ksym:access");
	if (options->kptrace.on && strcmp(tracer, "kptrace") != 0)
		enable_events(instance, "kptrace:*");
}

/* The buffer is left switched off. */
void recorder_select_tracer(struct recorder *recorder)
{
	if (recorder->options.kfi.on)
		show_phase("hooking the functions");
	instance_set_tracer(&recorder->instance, choose_tracer(&recorder->options));
}
