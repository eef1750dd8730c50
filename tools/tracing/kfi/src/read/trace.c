// SPDX-License-Identifier: GPL-2.0
/* Opening a trace with the reader that fits its content, and reading it into a sink */
#include <string.h>

#include "read/dat/dat.h"
#include "read/input.h"
#include "read/text/text.h"

/* The first reader whose magic matches is used. The last one has no magic. */
static const struct reader * const readers[] = {
	&dat_reader,
	&text_reader,
};

#define MAGIC_SIZE_MAX	16

#define PIPE_FROM(program)	"; pipe it from " program ", with - for the file"
#define FOREIGN(magic, what)	{ magic, sizeof(magic) - 1, what }

/* Files that users often give by mistake, and what to tell them */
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

static const struct reader *find_reader(const struct trace *trace)
{
	char head[MAGIC_SIZE_MAX];
	ssize_t size = pread(trace->fd, head, sizeof(head), 0);
	const struct reader * const *reader = readers;

	if (size < 0)
		die("cannot read %s: %m", trace->facts.path);
	if (!size)
		die("%s is empty", trace->facts.path);

	for (size_t i = 0; i < ARRAY_SIZE(foreign); i++) {
		if ((size_t)size >= foreign[i].size &&
		    !memcmp(head, foreign[i].magic, foreign[i].size))
			die("%s is %s", trace->facts.path, foreign[i].what);
	}

	/* A file that ends inside a magic goes to that reader, which reports the damage. */
	while ((*reader)->magic &&
	       memcmp(head, (*reader)->magic, min_u64(size, strlen((*reader)->magic))) != 0)
		reader++;
	return *reader;
}

struct trace *trace_open(const struct io_options *io)
{
	struct trace *trace = must_have(calloc(1, sizeof(*trace)));

	if (io->instance)
		trace->only_instance = names_text(&trace->names, io->instance);
	open_input(trace, io);
	trace->reader = find_reader(trace);
	trace->types = types_new();
	for (size_t i = 0; i < io->debug_files.count; i++)
		types_add_file(trace->types, io->debug_files.list[i]);
	trace->reader->open(trace);
	return trace;
}

/* Pass every record to @sink. A trace may be read any number of times. */
void trace_read(struct trace *trace, const struct sink *sink)
{
	struct trace_facts *facts = &trace->facts;

	if (trace->reader->prescan)
		trace->reader->prescan(trace);
	trace->names.modules.now = 0;
	tasks_restart(&trace->names.tasks);
	emit_forget(trace);
	trace->sink = sink;
	if (trace->was_interrupted)
		emit_note(trace, "Ctrl-C ended the input; this is what had come by then");
	trace->reader->read(trace);
	emit_end(trace);

	if (facts->calls || facts->events)
		return;
	if (facts->damage)
		die("%s: no record can be read: %s", facts->path, facts->damage);
	if (trace->only_instance)
		die("%s has no records of the instance '%s'", facts->path,
		    *trace->only_instance ? trace->only_instance : "/");
	if (trace_has_watches(trace))
		die("%s has no records: no hit of a watch was logged", facts->path);
	die("%s has no records", facts->path);
}

void trace_close(struct trace *trace)
{
	if (trace->reader->close)
		trace->reader->close(trace);
	close(trace->fd);
	names_free(&trace->names);
	types_free(trace->types);
	map_free(&trace->prototypes, free);
	emit_forget(trace);
	free(trace);
}

const struct trace_facts *trace_facts(const struct trace *trace)
{
	return &trace->facts;
}

struct names *trace_names(struct trace *trace)
{
	return &trace->names;
}

/* After a reading: was the trace recorded with a watch, even if that logged nothing? */
bool trace_has_watches(const struct trace *trace)
{
	return trace->facts.watch_events || trace->names.labels.first;
}

/* Returns the prototype of @func, or NULL. It lives as long as the trace. */
const struct prototype *trace_prototype(struct trace *trace, const struct func *func)
{
	return emit_prototype(trace, func);
}

void trace_note_incomplete(struct trace *trace, uint64_t calls)
{
	trace->facts.incomplete = calls;
}

/*
 * After a reading, shorten the trace's time span to end at @time, for a report on
 * its first part.
 */
void trace_end_at(struct trace *trace, uint64_t time)
{
	trace->facts.last = max_u64(trace->facts.first, min_u64(trace->facts.last, time));
}
