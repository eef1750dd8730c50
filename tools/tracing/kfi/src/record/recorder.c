// SPDX-License-Identifier: GPL-2.0
/*
 * The recorder. It records with any mix of the three tracers, on one timeline, in a
 * tracefs instance of its own, and leaves the system as it found it.
 *
 *   kfi record   kptrace        the front ends in cmd/ fill in one request/
 *         |         |
 *         v         v
 *         recorder.c  ------>  tasks/      the command, processes and signals
 *              |
 *              v
 *          backends/  ------>  watch/      C expressions as watches
 *    kfi or function_graph,
 *    kptrace, ksym_tracer
 *              |
 *              v
 *            save/    ------>  ../parts/   the pieces of a trace.dat
 *              |
 *              v
 *          tracefs/                        files, instances and undo steps
 *
 * Calls go only down and to the right, and may skip a layer.
 *
 * A recording goes through these stages:
 *
 *   prepare     Read the user's files and find the processes; change nothing.
 *   configure   Clean up after a killed recorder (stale.c), create the instance,
 *               and write each tracer's settings (setup.c).
 *   arm         Set the pid filters (follow.c), enable the events, and select the
 *               tracer. That comes last because it patches the kernel, which is
 *               slow, and a later setting would make it do so again.
 *   loop        Switch the buffer on, save pages until the end, and switch it
 *               off (loop.c).
 *   account     Add up what the buffer and the tracers have lost.
 *   write       Save the last pages, restore tracefs, and join the trace.dat.
 *
 * Each change to the system first pushes an undo step (tracefs/undo.c). So any
 * stage may simply die(): tracefs is restored and the records so far are saved.
 */
#include <errno.h>

#include "record/internal.h"

static void arm(struct recorder *recorder)
{
	char *events __free(free) = NULL;

	recorder_configure(recorder);
	follow_tasks(recorder);
	recorder_enable_events(recorder);
	task_events_enable(&recorder->instance, recorder->recording.stays_in_buffer);

	events = tracing_read(recorder->instance.handle, "set_event");
	save_begin(&recorder->save, events);
	save_open_types(&recorder->save, &recorder->request->debug_files,
			recorder->request->kptrace.on);
	if (!recorder->recording.stays_in_buffer)
		save_symbols_early(&recorder->save);

	recorder_select_tracer(recorder);
	for (size_t i = 0; recorder->backends[i]; i++) {
		if (recorder->backends[i]->check)
			recorder->backends[i]->check(&recorder->recording);
	}
}

/*
 * Wait for the command and report how it and the followed processes ended. A
 * trigger or a full disk ends the recording, but is no reason to cut the user's
 * command short.
 */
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

	was_killed = ending_stop_command(ending);
	for (size_t i = 0; i < request->pid_count; i++)
		was_killed |= process_report_exit(&recorder->processes[i]);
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
		recorder->backends[i]->account(&recorder->recording, &losses);
	losses_report(&losses, advice, &recorder->output);
}

/* @untouched is the undo_depth() at which tracefs is restored but the output is still open. */
static bool write_trace(struct recorder *recorder, unsigned int untouched)
{
	const struct record_request *request = recorder->request;
	const char *reader = recorder->recording.reader ?: recorder->backends[0]->reader;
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

	/* Restore tracefs first, so that no tracer slows the machine while the file is joined. */
	restored = undo_to(untouched);
	is_saved = is_saved && output_finish(&recorder->output, false);
	undo_to(0);
	if (is_saved)
		say_written(save->records, request->output,
			    request->suggests_reader ? reader : NULL);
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

	/* If the disk is filling up, write the trace before waiting for the command. */
	has_failed = recorder->save.error;
	if (!has_failed)
		finish_command(recorder, "the trace is complete");
	account(recorder);
	ok = write_trace(recorder, untouched);
	if (has_failed)
		finish_command(recorder, "the recording has ended");
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Record, and return the exit status. @request must stay valid until the program exits. */
int record_run(const struct record_request *request)
{
	/* This is static because the undo steps use it during exit(). */
	static struct recorder recorder;

	recorder.request = request;
	recorder.save = (struct save){ .instance = &recorder.instance, .output = &recorder.output };
	recorder.recording = (struct recording){
		.request = request,
		.instance = &recorder.instance,
		.output = &recorder.output,
		.stays_in_buffer = request->flight_recorder,
	};
	recorder_prepare(&recorder);
	ending_init(&recorder.ending);
	return request->dry_run ? recorder_dry_run(&recorder) : record(&recorder);
}
