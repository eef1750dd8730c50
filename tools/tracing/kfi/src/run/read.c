// SPDX-License-Identifier: GPL-2.0
/* kfi read: save the log of a run, that of the boot included */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "record/recording.h"
#include "record/undo.h"
#include "run/run.h"
#include "show/style.h"
#include "util/text.h"

static const char *path;
static bool text;

static const struct option_row rows[] = {
	OPTION_INSTANCE,
	{ 'o', "output", "FILE", take_text, &path, "write this, not " DEFAULT_TRACE },
	{ 't', "text", NULL, take_flag, &text, "print the log as text, and leave it there" },
	{}
};

static const struct usage usage = {
	.synopsis = "kfi read [OPTION...]",
	.about = "Move the log of a run, or of a boot with kfi=boot, to a trace.dat. A run that\n"
		 "is still going is stopped. --text changes nothing, and needs no trace-cmd.",
	.options = rows,
	.examples =
		"  kfi read -o boot.dat; kfi report boot.dat\n"
		"  kfi read --text > boot.txt                on a target with no trace-cmd\n",
};

static FILE *open_log(void)
{
	int fd = tracefs_instance_file_open(run_instance.handle, "trace", O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		die("cannot open the log: %s", tracing_strerror(errno));
	return must_have(fdopen(fd, "r"));
}

/* Other events may have gone on since the run was read, so to count records is not enough. */
static bool log_has_a_run(void)
{
	char *line __free(free) = NULL;
	FILE *log = open_log();
	bool found = false;
	size_t room;

	while (!found && getline(&line, &room, log) > 0)
		found = strstr(line, "kfi_start: ") || strstr(line, "kfi_stop: ");
	fclose(log);
	return found;
}

static void require_records(void)
{
	char *status __free(free) = run_status();
	struct buffer_counts counts = instance_counts(&run_instance);

	if (status_is(status, "state", "idle"))
		die("there is no run to read; 'kfi prime' begins one, and so does kfi=boot");
	if (status_is(status, "state", "running"))
		return;

	if (counts.read && !log_has_a_run())
		die("the run has been read already, which took its records out of the kernel");
	if (status_is(status, "started_by", "none") && (!counts.waiting || !log_has_a_run()))
		die("there is nothing to read: the run has not started");
	if (!counts.waiting)
		die("there is nothing to read: the log is empty");
}

static void warn_of_gaps(void)
{
	char *status __free(free) = run_status();
	struct buffer_counts counts = instance_counts(&run_instance);
	uint64_t lost = count_of(status, "lost");

	/* The status has neither earlier runs, nor what was overwritten after the stop. */
	if (!counts.read)
		lost = max_u64(lost, counts.overwritten + counts.refused);
	if (lost)
		warning("lost %" PRIu64 " record%s; try a larger buffer, or a higher mintime", lost,
			plural(lost));
	if (status_is(status, "stopped_by", "full"))
		warning("the run ended early, when the buffer was full");
	function_warn_of_run(status);
}

static void read_text(void)
{
	char chunk[BUFSIZ];
	size_t size;
	FILE *log;

	require_records();
	if (!run_state_is("complete"))
		warning("the run is not complete, so the calls that are still open are missing");
	warn_of_gaps();

	log = open_log();
	if (path)
		redirect_output(path);
	while ((size = fread(chunk, 1, sizeof(chunk), log)) && fwrite(chunk, size, 1, stdout))
		;
	if (ferror(log))
		die("cannot read the log: %m");
	fclose(log);
}

/* "trace-cmd restore" takes the buffer's pages for the machine's. */
static void require_plain_pages(void)
{
	char *kb __free(free) = tracing_try_read(run_instance.handle, "buffer_subbuf_size_kb");

	if (kb && strtol(kb, NULL, 10) != getpagesize() / 1024)
		die("buffer_subbuf_size_kb is not the size of a page; use --text");
}

static void read_binary(void)
{
	/* Not on the stack: an undo step uses it during exit(). */
	static struct output output = { .all_events = true };
	struct recording recording = { .instance = &run_instance };
	struct ending ending = {};
	unsigned int undo;
	uint64_t records;

	require_records();
	require_plain_pages();
	/* Records that have left the buffer must reach the file, so signals wait. */
	ending_init(&ending);
	output_begin(&output, path);
	undo = undo_depth();

	/* Unlike "stop", this lets no other run follow. To switch it on again would prime one. */
	if (!run_state_is("complete")) {
		warning("the run was not complete; it is stopped now, and tracing_on is 0");
		instance_switch(&run_instance, false);
	}
	warn_of_gaps();

	records = instance_counts(&run_instance).read;
	recording.drain = drain_open(&run_instance, &output);
	records = recording_save(&recording).read - records;
	if (!undo_to(undo))
		exit(EXIT_FAILURE);
	output_finish(&output);
	undo_to(0);
	say_written(records, path, "kfi why");
}

int read_main(int argc, char **argv)
{
	run_parse_options(&usage, argc, argv);
	run_open();
	if (text) {
		read_text();
	} else {
		path = path ?: DEFAULT_TRACE;
		read_binary();
	}
	return EXIT_SUCCESS;
}
