// SPDX-License-Identifier: GPL-2.0
/*
 * Setting up the instance and the tracers. An instance has only one current
 * tracer, so any other tracer joins the timeline through its trace events.
 */
#include <errno.h>
#include <string.h>

#include "record/internal.h"

/* The default size of each CPU's buffer. Together they take at most a share of free memory. */
#define BUSY_BUFFER_KB		(32 * 1024UL)
#define USUAL_BUFFER_KB		(8 * 1024UL)
#define SMALLEST_BUFFER_KB	256UL
#define SHARE_OF_MEMORY		16

/* Choose the back ends, and have them check and read what they need. This changes nothing. */
void recorder_prepare(struct recorder *recorder)
{
	size_t wanted = 0;

	require_tracers(&recorder->request->options);
	recorder->instance.name = front_instance(recorder->request->front);
	for (size_t i = 0; all_backends[i]; i++) {
		if (!all_backends[i]->is_wanted(recorder->request))
			continue;
		recorder->backends[wanted++] = all_backends[i];
		all_backends[i]->prepare(&recorder->recording);
	}
	follow_prepare(recorder);
}

/* Returns the back end of the current tracer, or NULL if all of them must use their events. */
static const struct backend *choose_tracer(const struct recorder *recorder)
{
	if (recorder->backends[0]->ignores_pid_filter && recorder->request->pid_count)
		return NULL;
	return recorder->backends[0];
}

static void enable_events(struct instance *instance, const char *names)
{
	char *list __free(free) = must_have(strdup(names));

	for (char *rest = list, *name; (name = strsep(&rest, ","));) {
		char *line __free(free) = format("%s\n", name);
		char *logged = NULL;
		int error = instance_try(instance, "set_event", line, &logged);

		if (error == EINVAL && !logged)
			die("there is no event '%s'; 'trace-cmd list -e' shows those there are",
			    name);
		if (error)
			die("cannot enable %s: %s", name, logged ?: tracing_strerror(error));
	}
}

/* Returns the size of each CPU's buffer. @memory_kb is the available memory, or 0 if unknown. */
uint64_t choose_buffer_kb(bool is_busy, uint64_t memory_kb, unsigned int cpus)
{
	uint64_t wanted = is_busy ? BUSY_BUFFER_KB : USUAL_BUFFER_KB;
	uint64_t share = memory_kb / SHARE_OF_MEMORY / (cpus ?: 1);

	return memory_kb ? max_u64(min_u64(wanted, share), SMALLEST_BUFFER_KB) : wanted;
}

static void size_buffer(struct recorder *recorder)
{
	char *meminfo __free(free) = read_file("/proc/meminfo", SIZE_MAX, NULL);
	const uint64_t memory_kb = count_of(meminfo ?: "", "MemAvailable");
	struct instance *instance = &recorder->instance;

	instance_resize(instance, recorder->request->buffer_kb ?:
			choose_buffer_kb(recorder->recording.is_busy, memory_kb,
					 instance_cpus(instance)));
}

/* An undo step that runs just before the instance is removed, and saves the records still in it */
static bool save_before_removal(void *data)
{
	struct recorder *recorder = data;

	save_end(&recorder->save, false);
	return salvage(&recorder->instance, &recorder->output);
}

/*
 * Create the instance and write the settings, which arms nothing yet. Signals
 * must have been blocked with ending_init().
 */
void recorder_configure(struct recorder *recorder)
{
	const struct record_request *request = recorder->request;

	stale_take_over(request->front, request->kptrace.on, &recorder->output);
	for (size_t i = 0; recorder->backends[i]; i++) {
		if (recorder->backends[i]->claim)
			recorder->backends[i]->claim();
	}
	instance_claim(&recorder->instance);
	undo_push(save_before_removal, recorder);
	undo_guard();

	instance_create(&recorder->instance);
	for (size_t i = 0; recorder->backends[i]; i++)
		recorder->backends[i]->configure(&recorder->recording);
	if (!request->dry_run)
		size_buffer(recorder);
}

void recorder_enable_events(struct recorder *recorder)
{
	const struct record_request *request = recorder->request;
	struct instance *instance = &recorder->instance;

	for (size_t i = 0; i < request->events.count; i++)
		enable_events(instance, request->events.list[i]);
	if (request->kfi.on && !request->no_sched) {
		enable_events(instance, "sched:sched_switch");
		enable_events(instance, "sched:sched_waking");
	}
	for (size_t i = 0; recorder->backends[i]; i++) {
		if (recorder->backends[i] != choose_tracer(recorder))
			enable_events(instance, recorder->backends[i]->events);
	}
}

/* The buffer is left switched off. */
void recorder_select_tracer(struct recorder *recorder)
{
	backend_select(choose_tracer(recorder), &recorder->instance);
}
