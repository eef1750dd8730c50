// SPDX-License-Identifier: GPL-2.0
/*
 * The recorder: any of the three tracers, into an instance of its own.
 *
 * First all is found that can be without changing anything. Then the settings
 * are written, and the tracer is selected last: that patches the kernel, which
 * is slow, and any later setting would make it do so again.
 *
 *   calls.c, points.c, watches.c   a back end for each tracer
 *   arm.c, follow.c                what they share in setting up
 *   loop.c, losses.c               the recording, and what it lacks
 *   save.c, drain.c, peek.c        from the buffer to the parts of the trace
 *   output.c, parts.c, join.c      from the parts to the file
 *   undo.c, stale.c                cleaning up, however the recorder ends
 */
#include <errno.h>
#include <stdio.h>

#include "record/recorder.h"
#include "record/task_events.h"
#include "record/undo.h"
#include "util/progress.h"

static int dry_run(struct recorder *recorder)
{
	char *listing __free(free) = NULL;
	bool restored;

	recorder_configure(recorder);
	listing = recorder_list(recorder);
	restored = undo_to(0);

	/* Only now, since a pager may keep us waiting for ever. */
	progress_clear();
	ending_allow_signals(&recorder->ending);
	fputs(listing, stdout);
	return restored ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void arm(struct recorder *recorder)
{
	char *events __free(free) = NULL;

	recorder_configure(recorder);
	follow_tasks(recorder);
	recorder_enable_events(recorder);
	task_events_enable(&recorder->instance, stays_in_buffer(recorder));

	events = tracing_read(recorder->instance.handle, "set_event");
	save_begin(&recorder->save, events);
	if (!stays_in_buffer(recorder))
		save_symbols_early(&recorder->save);

	recorder_select_tracer(recorder);
	for (size_t i = 0; recorder->backends[i]; i++) {
		if (recorder->backends[i]->check)
			recorder->backends[i]->check(recorder);
	}
}

/* Neither a trigger nor a full disk is a reason to cut the user's work short. */
static void finish_command(struct recorder *recorder, const char *why_early)
{
	const struct record_request *request = recorder->request;
	struct ending *ending = &recorder->ending;
	bool was_killed;

	if (request->command && !ending_wait(ending, 0)) {
		say("%s; waiting for %s, or for Ctrl-C", why_early, recorder->launch.name);
		ending_wait(ending, -1);
	}
	errno = request->command ? launch_error(&recorder->launch) : 0;
	if (errno) {
		say("cannot run %s: %m", recorder->launch.name);
		output_discard(&recorder->output);
		exit(EXIT_FAILURE);
	}

	was_killed = ending_settle(ending);
	for (size_t i = 0; i < request->pids.count; i++)
		was_killed |= process_tell_end(&recorder->processes[i]);
	if (was_killed && request->returns)
		say("--returns can crash a program that throws an exception or moves its stack");
}

static void account(struct recorder *recorder)
{
	const char *advice = recorder->backends[0]->advice;
	struct losses losses = {
		.counts = instance_counts(&recorder->instance),
		.is_flight_recorder = recorder->request->flight_recorder,
	};

	for (size_t i = 0; recorder->backends[i]; i++)
		recorder->backends[i]->account(recorder, &losses);
	losses_tell(&losses, advice, &recorder->output);
}

/* @untouched is the undo_depth() at which tracefs is as it was. */
static bool write_trace(struct recorder *recorder, unsigned int untouched)
{
	const struct record_request *request = recorder->request;
	struct save *save = &recorder->save;
	bool is_saved, restored;

	show_phase("writing the trace");
	is_saved = save_rest(save);
	if (!is_saved) {
		say("cannot save the records: %m");
		if (!parts_pages(&recorder->output.parts))
			output_discard(&recorder->output);
	} else {
		save_warn(save);
	}

	/* First, so that the tracers are not left to slow the machine while the file is made */
	restored = undo_to(untouched);
	is_saved = is_saved && output_finish(&recorder->output, false);
	undo_to(0);
	if (is_saved)
		say_written(save->records, request->output,
			    request->front == FRONT_RECORD ? recorder->backends[0]->reader : NULL);
	return is_saved && restored;
}

static int record(struct recorder *recorder)
{
	const struct record_request *request = recorder->request;
	unsigned int untouched;
	bool has_failed, ok;

	if (request->command)
		launch_hold(&recorder->launch, request->command, &recorder->ending.old_mask);
	output_begin(&recorder->output, request->output);
	untouched = undo_depth();

	arm(recorder);
	recorder_loop(recorder);

	/* On a disk that is filling up, the trace must not wait for the command. */
	has_failed = recorder->save.error;
	if (!has_failed)
		finish_command(recorder, "the trace is complete");
	account(recorder);
	ok = write_trace(recorder, untouched);
	if (has_failed)
		finish_command(recorder, "the recording has ended");
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Returns the exit status. @request must last until the program exits. */
int record_run(const struct record_request *request)
{
	/* Not on the stack: the undo steps use it during exit(). */
	static struct recorder recorder;

	recorder.request = request;
	recorder.save = (struct save){ .instance = &recorder.instance, .output = &recorder.output };
	recorder_prepare(&recorder);
	ending_init(&recorder.ending);
	return request->dry_run ? dry_run(&recorder) : record(&recorder);
}

void record_request_free(struct record_request *request)
{
	free(request->kfi.statements);
	free(request->kptrace.statements);
	free(request->notrace.list);
	free(request->watches.list);
	free(request->debug_files.list);
	free(request->events.list);
	free(request->pids.list);
}
