// SPDX-License-Identifier: GPL-2.0
/* Opening a trace, and telling its format by its content */
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/unfinished.h"
#include "read/reader.h"
#include "util/file.h"
#include "util/interrupt.h"
#include "util/progress.h"

#define COPY_SIZE	(64 * 1024UL)

#define PIPE_FROM(program)	"; pipe it from " program ", with - for the file"
#define FOREIGN(magic, what)	{ magic, sizeof(magic) - 1, what }

static const struct {
	const char	*magic;
	size_t		size;
	const char	*what;
} foreign[] = {
	FOREIGN("\x1f\x8b", "compressed with gzip" PIPE_FROM("zcat")),
	FOREIGN("\x28\xb5\x2f\xfd", "compressed with zstd" PIPE_FROM("zstdcat")),
	FOREIGN("\3757zXZ", "compressed with xz" PIPE_FROM("xzcat")),
	FOREIGN("BZh9", "compressed with bzip2" PIPE_FROM("bzcat")),
	FOREIGN("PK\x03\x04", "a zip archive, not a trace"),
	FOREIGN("\177ELF", "an ELF file, not a trace"),
	FOREIGN("PERFILE2", "a perf.data; record with kfi or trace-cmd instead"),
};

/* Not "", which a shell makes of an unset variable */
const char *take_instance(void *target, const char *value)
{
	*(const char **)target = strcmp(value, "/") ? value : "";
	return *value ? NULL : "a name, or / for the top level";
}

/* The file may be given with or without -i. */
void take_input_operand(struct io_options *io, char **operands)
{
	if (operands[0] && (io->input || operands[1]))
		usage_error("it reads one trace; what is '%s'?", operands[!io->input]);
	if (operands[0])
		io->input = operands[0];
}

static size_t read_some(const struct trace *trace, char *data, size_t size)
{
	ssize_t got = interrupt_read(trace->fd, data, size);

	if (got < 0)
		die("cannot read %s: %m", trace->facts.path);
	return got;
}

/* Go on with a copy that has been made. */
void trace_replace_file(struct trace *trace, int fd, uint64_t size)
{
	close(trace->fd);
	trace->fd = fd;
	trace->size = size;
}

/* Readers seek, and read twice. */
static void spool(struct trace *trace)
{
	char *data __free(free) = must_have(malloc(COPY_SIZE));
	int scratch = open_scratch();
	uint64_t size = 0;

	interrupt_catch();
	for (size_t got; (got = read_some(trace, data, COPY_SIZE)); size += got) {
		/* No trace begins so, and /dev/zero has no end. */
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

/* As PowerShell saves what a command prints. The text ends at a unit that is not valid. */
static void convert_utf16(struct trace *trace)
{
	char *in __free(free) = must_have(malloc(3 * COPY_SIZE));
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	int scratch = open_scratch();
	uint64_t size = 0;

	if ((intptr_t)converter == -1)
		die("cannot convert %s from UTF-16: %m", trace->facts.path);
	for (off_t at = 0, used = 1; used; at += used) {
		char *from = in, *out = in + COPY_SIZE, *to = out;
		ssize_t got = pread(trace->fd, in, COPY_SIZE, at);
		size_t left = got > 0 ? got : 0, room = 2 * COPY_SIZE;

		iconv(converter, &from, &left, &to, &room);
		write_scratch(scratch, out, to - out, size);
		size += to - out;
		used = from - in;
	}
	iconv_close(converter);
	trace_replace_file(trace, scratch, size);
}

static bool is_same_file(const struct stat *file, const char *path)
{
	struct stat other;

	return path && !stat(path, &other) && other.st_dev == file->st_dev &&
	       other.st_ino == file->st_ino;
}

static void open_input(struct trace *trace, const struct io_options *io)
{
	const char *path = io->input ?: "trace.dat";
	bool standard = !strcmp(path, "-");
	struct stat file;

	trace->facts.path = standard ? "standard input" : path;
	trace->fd = standard ? dup(STDIN_FILENO) : open_trace_or_parts(path);
	if (trace->fd < 0 && errno == ENOENT && !io->input)
		die("there is no trace.dat here; name a trace, or make one with 'kfi record'");
	if (trace->fd < 0 || fstat(trace->fd, &file))
		die("cannot read %s: %m", trace->facts.path);
	if (S_ISREG(file.st_mode) && is_same_file(&file, io->output))
		die("the output would overwrite the trace %s", io->output);

	/* The files of tracefs have no size, and change from one reading to the next. */
	trace->size = file.st_size;
	if (!S_ISREG(file.st_mode) || !file.st_size || lseek(trace->fd, 0, SEEK_CUR))
		spool(trace);
}

static enum trace_format detect(struct trace *trace)
{
	char head[sizeof(DAT_MAGIC) - 1];
	ssize_t size = pread(trace->fd, head, sizeof(head), 0);

	if (size < 0)
		die("cannot read %s: %m", trace->facts.path);
	if (!size)
		die("%s is empty", trace->facts.path);
	if (!memcmp(head, DAT_MAGIC, size))
		return FORMAT_DAT;

	for (size_t i = 0; i < ARRAY_SIZE(foreign); i++) {
		if ((size_t)size >= foreign[i].size &&
		    !memcmp(head, foreign[i].magic, foreign[i].size))
			die("%s is %s", trace->facts.path, foreign[i].what);
	}
	if (size >= 2 && (!memcmp(head, "\xff\xfe", 2) || !memcmp(head, "\xfe\xff", 2)))
		convert_utf16(trace);
	return text_detect(trace);
}

struct trace *trace_open(const struct io_options *io)
{
	struct trace *trace = must_have(calloc(1, sizeof(*trace)));

	if (io->instance)
		trace->only_instance = names_text(&trace->names, io->instance);
	open_input(trace, io);
	trace->facts.format = detect(trace);
	if (trace->facts.format != FORMAT_DAT)
		text_mend(trace);
	return trace;
}

/* It may be read again. */
void trace_read(struct trace *trace, const struct sink *sink)
{
	struct trace_facts *facts = &trace->facts;

	names_survey(trace);
	emit_forget(trace);
	trace->sink = sink;
	if (trace->was_interrupted)
		emit_note(trace, "Ctrl-C ended the input; this is what had come by then");
	if (facts->format == FORMAT_DAT)
		dat_read(trace);
	else
		text_read(trace);
	emit_end(trace);

	if (facts->calls || facts->events)
		return;
	if (facts->damage)
		die("%s: no record can be read: %s", facts->path, facts->damage);
	if (trace->only_instance)
		die("%s has no records of the instance '%s'", facts->path,
		    *trace->only_instance ? trace->only_instance : "/");
	die("%s has no records", facts->path);
}

void trace_close(struct trace *trace)
{
	close(trace->fd);
	names_free(&trace->names);
	emit_forget(trace);
	free(trace->layout.repeats);
	free(trace);
}

const struct trace_facts *trace_facts(const struct trace *trace)
{
	return &trace->facts;
}

void trace_note_incomplete(struct trace *trace, uint64_t calls)
{
	trace->facts.incomplete = calls;
}

/* A regular file, in UTF-8 if it is text. Its position is anywhere. */
int trace_fd(const struct trace *trace)
{
	return trace->fd;
}
