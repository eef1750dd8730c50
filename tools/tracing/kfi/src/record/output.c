// SPDX-License-Identifier: GPL-2.0
/*
 * Having trace-cmd make a trace.dat of the saved pages.
 *
 * "trace-cmd restore" files them as the top-level buffer, so viewers show no
 * instance. The parts are kept beside the result, since /tmp may be RAM, and
 * an earlier file is replaced only by a complete one.
 */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/kallsyms.h"
#include "record/launch.h"
#include "record/output.h"
#include "record/tracing.h"
#include "record/undo.h"
#include "util/file.h"

static int remove_part(const char *path, const struct stat *file, int type, struct FTW *place)
{
	(void)file, (void)type, (void)place;
	return remove(path);
}

static bool remove_parts(void *data)
{
	struct output *output = data;

	/* Its links into tracefs must not be followed. */
	if (!output->keep && nftw(output->folder, remove_part, 2, FTW_DEPTH | FTW_PHYS))
		warning("cannot remove %s: %m", output->folder);
	return true;
}

/* Whatever would stop the file from being written is found now, not after the recording. */
void output_begin(struct output *output, const char *path)
{
	char *trace_cmd __free(free) = find_program("trace-cmd");
	struct stat file;

	if (!trace_cmd)
		die("trace-cmd is not in PATH; it is needed to write %s", path);
	if (!stat(path, &file) && !S_ISREG(file.st_mode))
		die("cannot write %s: it is not a regular file", path);

	/* It must not look like an option to trace-cmd. */
	output->path = realpath(path, NULL) ?: format("%s%s", *path == '-' ? "./" : "", path);
	output->folder = format("%s.XXXXXX", output->path);
	if (!mkdtemp(output->folder))
		die("cannot write %s: %m", path);
	undo_push(remove_parts, output);
}

/* The zeros keep the order under a glob. */
static char *cpu_path(const struct output *output, unsigned int cpu)
{
	return format("%s/cpu%04u", output->folder, cpu);
}

/* Returns the open file for the next CPU's pages. */
int output_add_cpu(struct output *output)
{
	char *path __free(free) = cpu_path(output, output->cpus++);
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd < 0)
		die("cannot create %s: %m", path);
	return fd;
}

/*
 * What it prints is shown only if it fails. It inherits the blocked signals, so
 * a second Ctrl-C costs neither the trace nor the kptr_restrict that it changes.
 */
static bool run_trace_cmd(const char * const *args)
{
	char *printed __free(free) = NULL;
	int log = memfd_create("trace-cmd", MFD_CLOEXEC), status = -1;
	posix_spawn_file_actions_t actions;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	if (log >= 0) {
		posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
		posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
	}
	errno = posix_spawnp(&pid, args[0], &actions, NULL, (char **)args, environ);
	if (errno || waitpid(pid, &status, 0) < 0)
		say("cannot run trace-cmd: %m");
	posix_spawn_file_actions_destroy(&actions);

	if (log >= 0) {
		if (status && !lseek(log, 0, SEEK_SET))
			printed = read_fd(log, SIZE_MAX, NULL);
		for (char *rest = printed, *line; (line = strsep(&rest, "\n"));) {
			if (*line)
				say("trace-cmd: %s", line);
		}
		close(log);
	}
	return !status;
}

static bool link_part(const struct output *output, const char *part)
{
	char *target __free(free) = format("%s/%s", tracefs_tracing_dir(), part);
	char *link __free(free) = format("%s/%s", output->folder, part);

	return !symlink(target, link);
}

/* @events has lines of SYSTEM:EVENT. */
static bool link_events(const struct output *output, const char *events)
{
	char *lines __free(free) = must_have(strdup(events));
	bool ok = true;

	for (char *rest = lines, *event; ok && (event = strsep(&rest, "\n")) && *event;) {
		char *folder __free(free) = NULL;
		char *part __free(free) = NULL;
		const char *system = strsep(&event, ":");

		folder = format("%s/events/%s", output->folder, system);
		part = format("events/%s/%s", system, event ?: "");
		ok = (!mkdir(folder, 0700) || errno == EEXIST) && link_part(output, part);
	}
	return ok;
}

/*
 * Make the folder look like a tracefs that has only the events that were on.
 * The formats of all events would add megabytes, and seconds to each reading.
 */
static bool link_tracefs(const struct output *output)
{
	static const char * const needed[] = {
		"events/ftrace", "events/header_event", "events/header_page",
		"printk_formats", "saved_cmdlines",
	};
	char *events __free(free) = format("%s/events", output->folder);
	bool ok = !mkdir(events, 0700);

	for (size_t i = 0; ok && i < ARRAY_SIZE(needed); i++)
		ok = link_part(output, needed[i]);
	return ok && link_events(output, output->events ?: "");
}

/* The event formats, the symbols and the names of the tasks */
static bool write_head(const struct output *output, const char *head)
{
	char *symbols __free(free) = format("%s/kallsyms", output->folder);
	const char * const args[] = {
		"trace-cmd", "restore", "-c", "-k", symbols, "-o", head,
		/* FAT has no links. Then the real tracefs will do. */
		!output->all_events && link_tracefs(output) ? "-t" : NULL, output->folder, NULL
	};

	if (!kallsyms_save(symbols)) {
		say("cannot write %s: %m", symbols);
		return false;
	}
	return run_trace_cmd(args);
}

static bool join_parts(const struct output *output, const char *head, const char *whole)
{
	const char * const options[] = { "trace-cmd", "restore", "-i", head, "-o", whole };
	size_t count = ARRAY_SIZE(options);
	const char **args = must_have(calloc(count + output->cpus + 1, sizeof(*args)));
	bool ok;

	memcpy(args, options, sizeof(options));
	for (unsigned int cpu = 0; cpu < output->cpus; cpu++)
		args[count + cpu] = cpu_path(output, cpu);
	ok = run_trace_cmd(args);
	for (unsigned int cpu = 0; cpu < output->cpus; cpu++)
		free((char *)args[count + cpu]);
	free(args);
	return ok;
}

/* The files of output_add_cpu() must be complete. */
void output_finish(struct output *output)
{
	char *head __free(free) = format("%s/head", output->folder);
	char *whole __free(free) = format("%s/whole", output->folder);

	if (!write_head(output, head))
		die("could not write %s", output->path);

	if (join_parts(output, head, whole)) {
		if (!rename(whole, output->path))
			return;
		say("cannot rename %s: %m", whole);
	}

	/* The disk may have no room for both copies, and what was recorded may never recur. */
	unlink(whole);
	output->keep = true;
	say("could not write %s, but its parts are kept in %s", output->path, output->folder);
	die("to join them, run there: trace-cmd restore -i head -o FILE cpu*");
}
