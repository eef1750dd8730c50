// SPDX-License-Identifier: GPL-2.0
/* kfi read: save the log of a run, or of the boot, as a trace.dat or as text */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/run/run.h"
#include "commands.h"
#include "record/tasks/tasks.h"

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
		 "is still going is stopped. --text changes nothing.",
	.options = rows,
	.examples =
		"  kfi read -o boot.dat; kfi report boot.dat\n"
		"  kfi read --text > boot.txt                as \"cat trace\" shows it\n",
};

static FILE *open_log(void)
{
	int fd = tracefs_instance_file_open(run_instance.handle, "trace", O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		die("cannot open the log: %s", tracing_strerror(errno));
	return must_have(fdopen(fd, "r"));
}

/*
 * Whether the buffer has the start or stop record of a run. Counting records is
 * not enough, since other events may have been logged after the run was read.
 */
static bool log_has_a_run(void)
{
	FILE *log = open_log();
	bool found = false;
	char *line = NULL;
	size_t room;

	while (!found && getline(&line, &room, log) > 0)
		found = strstr(line, "kfi_start: ") || strstr(line, "kfi_stop: ");
	free(line);
	fclose(log);
	return found;
}

static void require_records(void)
{
	char *status __free(free) = kfi_status(&run_instance);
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

/* Warn of what the log lacks, and note it in @output unless that is NULL. */
static void warn_of_gaps(struct output *output)
{
	char *status __free(free) = kfi_status(&run_instance);
	struct losses losses = { .counts = instance_counts(&run_instance) };

	/* The buffer's counts include earlier runs, so ignore them if those have been read. */
	if (losses.counts.read)
		losses.counts = (struct buffer_counts){};
	losses_add_run(&losses, status);
	losses_report(&losses, "try a larger buffer, or a higher mintime", output);
	if (status_is(status, "stopped_by", "full"))
		warning("the run ended early, when the buffer was full");
	kfi_warn_of_run(status, output);
}

static void print_log(void)
{
	FILE *log = open_log();
	char chunk[BUFSIZ];
	size_t size;

	while ((size = fread(chunk, 1, sizeof(chunk), log)) && fwrite(chunk, size, 1, stdout))
		;
	if (ferror(log))
		die("cannot read the log: %m");
	fclose(log);
}

static bool remove_file(void *name)
{
	return !unlink(name) || errno == ENOENT;
}

/* Write the text to a temporary file, so that an earlier file is replaced only by a whole one. */
static void save_log(void)
{
	char *target __free(free) = output_target(path);
	char *draft __free(free) = format("%s" PARTS_SUFFIX, target);
	int fd = mkstemp(draft);

	if (fd < 0 || dup2(fd, STDOUT_FILENO) < 0)
		die("cannot write %s: %m", path);
	make_private(fd, 0600);
	undo_push(remove_file, draft);
	undo_guard();

	print_log();
	if (fflush(stdout) || ferror(stdout) || close(fd) || !keep_as_old(target) ||
	    rename(draft, target))
		die("cannot write %s: %m", path);
	undo_to(0);
}

static void read_text(void)
{
	struct stat file;

	require_records();
	if (!kfi_state_is(&run_instance, "complete"))
		warning("the run is not complete, so the calls that are still open are missing");
	warn_of_gaps(NULL);

	if (path && strcmp(path, "-") != 0 && (stat(path, &file) || S_ISREG(file.st_mode))) {
		save_log();
	} else {
		redirect_private(path);
		print_log();
	}
}

/* The trace.dat's header gives the machine's page size as the size of the buffer's pages. */
static void require_plain_pages(void)
{
	char *kb __free(free) = tracing_try_read(run_instance.handle, "buffer_subbuf_size_kb");

	if (kb && strtol(kb, NULL, 10) != getpagesize() / 1024)
		die("buffer_subbuf_size_kb is not the size of a page; use --text");
}

/*
 * Die after a failed save. The parts are deleted if the kernel still has the
 * records, which it does unless they had to be consumed in order to be saved.
 */
static __noreturn void give_up(struct save *save)
{
	const bool has_copy = save->peek || !save->records;

	say("cannot write %s: %m", path);
	if (!has_copy)
		exit(EXIT_FAILURE);
	output_discard(save->output);
	die("the log is still in the kernel, and can be read again");
}

static void read_binary(void)
{
	/* This is static because an undo step uses it during exit(). */
	static struct output output;
	struct save save = { .instance = &run_instance, .output = &output };
	const char *reader = kfi_reader(&run_instance);
	struct ending ending = {};

	require_records();
	require_plain_pages();
	/* Block signals, so that the records end up either in the kernel or in the file. */
	ending_init(&ending);
	output_begin(&output, path);
	save_begin(&save, NULL);
	save_open_types(&save, &(struct words){}, false);

	/*
	 * Unlike the command "stop", switching the buffer off lets no further
	 * run start. It stays off, since switching it on would prime a run.
	 */
	if (!kfi_state_is(&run_instance, "complete")) {
		warning("the run was not complete; it is stopped now, and tracing_on is 0");
		instance_switch(&run_instance, false);
	}
	warn_of_gaps(&output);

	if (!save_all_or_nothing(&save))
		give_up(&save);
	save_warn(&save);
	if (!output_finish(&output, true))
		exit(EXIT_FAILURE);
	save_end(&save, true);
	undo_to(0);
	say_written(save.records, path, reader);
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
