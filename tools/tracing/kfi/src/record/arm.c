// SPDX-License-Identifier: GPL-2.0
/*
 * Setting the tracers up. An instance has one current tracer, so the others
 * join its timeline through their trace events.
 */
#include <errno.h>
#include <string.h>

#include "record/recorder.h"
#include "record/stale.h"
#include "record/undo.h"
#include "util/file.h"
#include "util/text.h"

/* The first that is wanted is the instance's tracer. */
static const struct backend * const backends[BACKENDS] = {
	&calls_backend, &points_backend, &watches_backend,
};

/* Find all that is needed, and change nothing yet. */
void recorder_prepare(struct recorder *recorder)
{
	size_t wanted = 0;

	recorder->canonical = "";
	recorder->instance.name = front_instance(recorder->request->front);
	for (size_t i = 0; i < BACKENDS; i++) {
		if (!backends[i]->is_wanted(recorder->request))
			continue;
		recorder->backends[wanted++] = backends[i];
		backends[i]->prepare(recorder);
	}
	follow_prepare(recorder);
}

/* Returns NULL for none. The pid filters apply to ksym_tracer's event, and not to the tracer. */
static const struct backend *choose_tracer(const struct recorder *recorder)
{
	if (recorder->backends[0] == &watches_backend && follows_some_tasks(recorder->request))
		return NULL;
	return recorder->backends[0];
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

	instance_resize(instance, recorder->request->buffer_kb ?:
			choose_buffer_kb(recorder->canonical, available_memory_kb(),
					 instance_cpus(instance)));
}

/* Its instance goes next, so the records must not be left in it. */
static bool save_before_removal(void *data)
{
	struct recorder *recorder = data;

	save_end(&recorder->save, false);
	return salvage(&recorder->instance, &recorder->output);
}

/* This arms nothing yet. Signals must be held back; see ending_init(). */
void recorder_configure(struct recorder *recorder)
{
	const struct record_request *request = recorder->request;

	stale_take_over(request->front, request->kptrace.on, &recorder->output);
	for (size_t i = 0; recorder->backends[i]; i++) {
		if (recorder->backends[i]->claim)
			recorder->backends[i]->claim(recorder);
	}
	instance_claim(&recorder->instance);
	undo_push(save_before_removal, recorder);
	undo_guard();

	instance_create(&recorder->instance, 0);
	for (size_t i = 0; recorder->backends[i]; i++)
		recorder->backends[i]->configure(recorder);
	if (!request->dry_run)
		size_buffer(recorder);
}

void recorder_enable_events(struct recorder *recorder)
{
	const struct record_request *request = recorder->request;
	struct instance *instance = &recorder->instance;

	for (size_t i = 0; i < request->events.count; i++)
		enable_events(instance, request->events.list[i]);
	if (request->kfi.on && !request->no_sched)
		enable_events(instance, "sched:sched_switch");
	for (size_t i = 0; recorder->backends[i]; i++) {
		if (recorder->backends[i] != choose_tracer(recorder))
			enable_events(instance, recorder->backends[i]->events);
	}
}

/* The buffer is left switched off. */
void recorder_select_tracer(struct recorder *recorder)
{
	const struct backend *backend = choose_tracer(recorder);

	if (backend == &calls_backend)
		show_phase("hooking the functions");
	instance_set_tracer(&recorder->instance, backend ? backend->tracer : "nop");
}
