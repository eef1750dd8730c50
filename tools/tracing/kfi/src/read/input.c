// SPDX-License-Identifier: GPL-2.0
/* Opening the file of a trace. What cannot be read twice is copied to a temporary file. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "parts/parts.h"
#include "read/input.h"

#define COPY_SIZE	(64 * 1024UL)

static size_t read_some(const struct trace *trace, char *data, size_t size)
{
	ssize_t got = interrupt_read(trace->fd, data, size);

	if (got < 0)
		die("cannot read %s: %m", trace->facts.path);
	return got;
}

/* Copy the input to a temporary file, since the readers seek and read more than once. */
static void spool(struct trace *trace)
{
	char *data __free(free) = must_have(malloc(COPY_SIZE));
	int scratch = open_scratch();
	uint64_t size = 0;

	interrupt_catch();
	for (size_t got; (got = read_some(trace, data, COPY_SIZE)); size += got) {
		/* No trace begins with a block of zeros, and /dev/zero would never end. */
		if (!size && got == COPY_SIZE && !*data && !memcmp(data, data + 1, got - 1))
			die("%s is not a trace: it begins with nothing but zeros",
			    trace->facts.path);
		write_scratch(scratch, data, got, size);
		if (progress_is_due())
			progress_show("reading: %" PRIu64 " KiB", (size + got) >> 10);
	}
	trace->was_interrupted = interrupt_release();
	trace_replace_file(trace, scratch, size);
}

static bool is_same_file(const struct stat *file, const char *path)
{
	struct stat other;

	return path && !stat(path, &other) && other.st_dev == file->st_dev &&
	       other.st_ino == file->st_ino;
}

void open_input(struct trace *trace, const struct io_options *io)
{
	const char *path = io->input ?: "trace.dat";
	bool standard = !strcmp(path, "-");
	struct stat file;

	trace->facts.path = standard ? "standard input" : path;
	trace->fd = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	trace->fd = standard ? trace->fd : parts_open_instead(path, trace->fd);
	if (trace->fd < 0 && errno == ENOENT && !io->input)
		die("there is no trace.dat here; name a trace, or make one with 'kfi record'");
	if (trace->fd < 0 || fstat(trace->fd, &file))
		die("cannot read %s: %m", trace->facts.path);
	if (S_ISREG(file.st_mode) && is_same_file(&file, io->output))
		die("the output would overwrite the trace %s", io->output);

	/* The files of tracefs report no size, and change from one read to the next. */
	trace->size = file.st_size;
	if (!S_ISREG(file.st_mode) || !file.st_size || lseek(trace->fd, 0, SEEK_CUR))
		spool(trace);
}
