// SPDX-License-Identifier: GPL-2.0
/* The recorder's one loop, from switching the buffer on to switching it off */
#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "record/internal.h"

/* No descriptor signals that a trigger has fired, so the loop checks this often. */
#define TICK_MS		200

static uint64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000ULL + now.tv_nsec / NSEC_PER_MSEC;
}

static void show_progress(struct recorder *recorder, uint64_t ms)
{
	struct buffer_counts counts;

	/* The progress line would get mixed up with the command's output. */
	if ((recorder->request->command && isatty(STDOUT_FILENO)) || !progress_is_due())
		return;
	counts = instance_counts(&recorder->instance);
	progress_show("recording: %" PRIu64 " s, %" PRIu64 " records, %" PRIu64 " overwritten",
		      ms / 1000, counts.read + counts.waiting, counts.overwritten);
}

/* Whether a tracer has ended the recording. Most do that by switching the buffer off. */
static bool is_stopped(struct recorder *recorder)
{
	const struct backend *first = recorder->backends[0];

	return tracing_is(recorder->instance.handle, "tracing_on", "0") ||
	       (first->has_ended && first->has_ended(&recorder->recording));
}

/*
 * Write a marker that tells "kptrace report" which task is the recorder. This
 * is done at both ends of the recording, since a flight recorder overwrites the
 * first marker, and a buffer that a tracer has switched off refuses the last.
 */
static void mark_own_task(struct recorder *recorder)
{
	if (recorder->recording.marks_itself)
		tracing_try_write(recorder->instance.handle, "trace_marker", O_APPEND,
				  RECORDER_MARK, strlen(RECORDER_MARK));
}

static void flush_backends(struct recorder *recorder)
{
	const struct backend * const *backend = recorder->backends;

	do {
		if ((*backend)->flush)
			(*backend)->flush(&recorder->recording);
	} while (*++backend);
}

static void switch_off(struct recorder *recorder)
{
	const struct record_request *request = recorder->request;

	recorder->recording.has_seen_exit = follows_some_tasks(request) && !request->pid_count &&
					    launch_has_exited(&recorder->launch);
	mark_own_task(recorder);
	flush_backends(recorder);
	if (recorder->backends[0]->stop)
		recorder->backends[0]->stop(&recorder->recording);
	instance_switch(&recorder->instance, false);
	progress_clear();
}

static void switch_on(struct recorder *recorder)
{
	const struct record_request *request = recorder->request;

	progress_clear();
	if (ending_wait(&recorder->ending, 0))
		die("interrupted before the recording began");

	for (size_t i = 0; i < request->pid_count; i++)
		ending_add_process(&recorder->ending, recorder->processes[i].fd);
	if (request->command)
		ending_add_command(&recorder->ending, recorder->launch.name, recorder->launch.pid);
	if (!recorder->recording.stays_in_buffer)
		save_start_draining(&recorder->save);

	instance_switch(&recorder->instance, true);
	mark_own_task(recorder);
	if (recorder->backends[0]->start)
		recorder->backends[0]->start(&recorder->recording);

	/* Scripts wait for the "recording" line, so it must not come before the buffer is on. */
	if (request->command)
		launch_release(&recorder->launch);
	else
		say("recording; press Ctrl-C to stop");
}

/* Returns with the buffer switched off, and its last records still in it. */
void recorder_loop(struct recorder *recorder)
{
	/* With nothing to check, do not wake up: each wakeup would show in the trace. */
	const bool ticks = !recorder->request->ignores_freeze;
	struct ending *ending = &recorder->ending;
	uint64_t start, last_tick;

	switch_on(recorder);
	start = now_ms();
	last_tick = start;

	while (save_wait(&recorder->save, ending->fd, ticks ? TICK_MS : -1) &&
	       !ending_wait(ending, 0)) {
		if (!ticks || now_ms() - last_tick < TICK_MS)
			continue;
		last_tick = now_ms();
		show_progress(recorder, last_tick - start);
		if (is_stopped(recorder))
			break;
	}
	switch_off(recorder);
}
