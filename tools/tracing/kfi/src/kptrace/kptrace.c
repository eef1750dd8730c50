// SPDX-License-Identifier: GPL-2.0
/* The kptrace command */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "kptrace/health.h"
#include "kptrace/setup.h"
#include "record/recording.h"
#include "record/undo.h"
#include "system/system.h"

/* Not on the stack: the undo steps use them during exit(). */
static struct kptrace_setup setup;
static struct output output;

/* It arms the points, since until then a point that is on cannot be told from one that is off. */
static int list(void)
{
	char *points __free(free) = NULL;
	struct ending ending = {};
	bool restored;

	ending_init(&ending);
	kptrace_arm(&setup, 0);
	points = tracing_read(NULL, KPTRACE_POINTS);
	restored = undo_to(0);

	ending_allow_signals(&ending);
	fputs(points, stdout);
	return restored ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void check_points(void)
{
	char *points __free(free) = tracing_read(NULL, KPTRACE_POINTS);
	char *status __free(free) = tracing_read(NULL, KPTRACE_STATUS);

	kptrace_check_points(points, status);
}

/* The kernel's counters are read first: saving the last records would add to them. */
static uint64_t finish_recording(struct recording *recording)
{
	char *pegs __free(free) = tracing_try_read(NULL, "trace_stat/timepegs");
	char *points __free(free) = tracing_read(NULL, KPTRACE_POINTS);
	char *status __free(free) = tracing_read(NULL, KPTRACE_STATUS);
	struct buffer_counts counts = recording_save(recording);

	kptrace_warn_of_misses(points, status);
	kptrace_warn_of_losses(&counts, status, recording->flight_recorder);

	/* The table is not in the trace, and goes away with our config. Its rows are indented. */
	if (pegs && strstr(pegs, "\n "))
		fputs(pegs, stdout);
	return counts.read;
}

static int record(const struct kptrace_options *options)
{
	struct ending ending = {};
	struct recording recording = {
		.instance = &setup.instance,
		.output = &output,
		.ending = &ending,
		.command = options->command,
		.flight_recorder = options->flight_recorder,
	};
	uint64_t records;
	bool restored;

	ending_init(&ending);
	if (setup.process_fd >= 0)
		ending_add(&ending, setup.process_fd);
	output_begin(&output, options->output);
	kptrace_arm(&setup, options->buffer_kb);
	check_points();

	recording_run(&recording);
	records = finish_recording(&recording);

	/* First, so that the points are not left to slow the machine while the file is made */
	restored = undo_to(setup.undo);
	output_finish(&output);
	undo_to(0);
	say("wrote %" PRIu64 " record%s to %s", records, plural(records), options->output);
	return restored ? EXIT_SUCCESS : EXIT_FAILURE;
}

int kptrace_main(int argc, char **argv)
{
	struct kptrace_options options;
	char *error;

	if (argc > 1 && !strcmp(argv[1], "report"))
		return kptrace_report_main(argc - 1, argv + 1);

	error = kptrace_parse_options(argc, argv, &options);
	if (error)
		usage_error("%s", error);

	if (options.action == KPTRACE_HELP) {
		kptrace_show_help();
		return EXIT_SUCCESS;
	}
	if (options.action == KPTRACE_VERSION) {
		show_version();
		return EXIT_SUCCESS;
	}

	kptrace_prepare(&setup, &options);
	free(options.symbols);
	return options.action == KPTRACE_LIST ? list() : record(&options);
}
