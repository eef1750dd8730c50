// SPDX-License-Identifier: GPL-2.0
/*
 * kfi record: any of the three tracers, into an instance of its own.
 *
 * First all is found that can be without changing anything. Then the settings
 * are written, and the tracer is selected last: that patches the kernel, which
 * is slow, and any later setting would make it do so again.
 */
#include <stdio.h>

#include "commands.h"
#include "record/undo.h"
#include "recorder/recorder.h"
#include "util/progress.h"

/* Not on the stack: the undo steps use it during exit(). */
static struct recorder recorder = { .instance = { .name = "kfi-record" } };

static int dry_run(void)
{
	char *listing __free(free) = NULL;
	bool restored;

	recorder_configure(&recorder);
	listing = recorder_list(&recorder);
	restored = undo_to(0);

	/* Only now, since a pager may keep us waiting for ever. */
	progress_clear();
	ending_allow_signals(&recorder.ending);
	fputs(listing, stdout);
	return restored ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const char *best_reader(const struct record_options *options)
{
	if (options->kfi.on)
		return "kfi why";
	return options->kptrace.on ? "kptrace report" : "kfi report";
}

static int record(const struct record_options *options)
{
	struct recording recording = {
		.instance = &recorder.instance,
		.output = &recorder.output,
	};
	unsigned int untouched;
	uint64_t records;
	bool restored;

	if (options->command)
		launch_hold(&recorder.launch, options->command, &recorder.ending.old_mask);
	output_begin(&recorder.output, options->output);
	untouched = undo_depth();

	recorder_configure(&recorder);
	follow_tasks(&recorder);
	recorder_enable_events(&recorder);
	recorder_select_tracer(&recorder);
	if (options->kptrace.on)
		recorder_check_points();
	recorder.output.events = tracing_read(recorder.instance.handle, "set_event");

	recorder_capture(&recorder, &recording);
	records = recorder_save(&recorder, &recording);

	show_phase("writing the trace");
	restored = undo_to(untouched);
	output_finish(&recorder.output);
	undo_to(0);
	say_written(records, options->output, best_reader(options));
	return restored ? EXIT_SUCCESS : EXIT_FAILURE;
}

int record_main(int argc, char **argv)
{
	int status;

	record_parse_options(argc, argv, &recorder.options);
	recorder_prepare(&recorder);
	ending_init(&recorder.ending);
	status = recorder.options.dry_run ? dry_run() : record(&recorder.options);
	record_free_options(&recorder.options);
	return status;
}
