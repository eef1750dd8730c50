// SPDX-License-Identifier: GPL-2.0
/* From switching the buffer on to switching it off */
#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "record/recorder.h"
#include "read/read.h"
#include "util/progress.h"

/* The kernel has no descriptor that tells of a trigger, so we look this often. */
#define TICK_MS		200

/* For a step that is one long system call, and so cannot wait to see whether it is slow */
void show_phase(const char *text)
{
	if (tcgetpgrp(STDERR_FILENO) == getpgrp())
		progress_show("%s...", text);
}

/* A buffer that is being emptied is never full. */
bool stays_in_buffer(const struct recorder *recorder)
{
	return recorder->request->flight_recorder ||
	       config_has(recorder->canonical, "trigger stop full");
}

static uint64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000ULL + now.tv_nsec / NSEC_PER_MSEC;
}

static void show_progress(struct recorder *recorder, uint64_t ms)
{
	struct buffer_counts counts;

	/* The line would get mixed up with the command's own. */
	if ((recorder->request->command && isatty(STDOUT_FILENO)) || !progress_is_due())
		return;
	counts = instance_counts(&recorder->instance);
	progress_show("recording: %" PRIu64 " s, %" PRIu64 " records, %" PRIu64 " overwritten",
		      ms / 1000, counts.read + counts.waiting, counts.overwritten);
}

static bool run_is(struct recorder *recorder, const char *state)
{
	char *status __free(free) = tracing_read(recorder->instance.handle, KFI_STATUS);

	return status_is(status, "state", state);
}

static bool is_frozen(struct recorder *recorder)
{
	return tracing_is(recorder->instance.handle, "tracing_on", "0");
}

/* A last stop freezes the buffer, but a run that repeats has no freeze, and ends when full. */
static bool is_stopped(struct recorder *recorder)
{
	return is_frozen(recorder) ||
	       (config_has(recorder->canonical, "autorepeat") && run_is(recorder, "complete"));
}

/* For "kptrace report". A flight recorder loses the first mark, and a freeze the last. */
static void mark_own_task(struct recorder *recorder)
{
	if (recorder->marks_itself)
		tracing_try_write(recorder->instance.handle, "trace_marker", O_APPEND,
				  RECORDER_MARK, strlen(RECORDER_MARK));
}

static void switch_off(struct recorder *recorder)
{
	mark_own_task(recorder);
	if (recorder->request->kfi.on) {
		show_phase("unhooking the functions");
		/* A watch or a stopon only pauses the run. Its closing records need the buffer. */
		if (is_frozen(recorder) && run_is(recorder, "running")) {
			tracing_set(recorder->instance.handle, "set_event", "");
			instance_switch(&recorder->instance, true);
		}
	}
	instance_switch(&recorder->instance, false);
	progress_clear();
}

static void switch_on(struct recorder *recorder)
{
	const struct record_request *request = recorder->request;

	progress_clear();
	if (ending_wait(&recorder->ending, 0))
		die("interrupted before the recording began");

	for (size_t i = 0; i < request->pids.count; i++)
		ending_add_process(&recorder->ending, recorder->processes[i].fd);
	if (request->command)
		ending_adopt(&recorder->ending, recorder->launch.name, recorder->launch.pid);
	if (!stays_in_buffer(recorder))
		save_as_they_come(&recorder->save);

	instance_switch(&recorder->instance, true);
	mark_own_task(recorder);

	/* A script may wait for this line, so it comes only now. */
	if (request->command)
		launch_release(&recorder->launch);
	else
		say("recording; press Ctrl-C to stop");
}

/* Returns with the buffer switched off, and its last records still in it. */
void recorder_loop(struct recorder *recorder)
{
	/* kptrace goes on past a freeze, and its trace would show each time that we woke. */
	const bool ticks = recorder->request->front != FRONT_KPTRACE;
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
