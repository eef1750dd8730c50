// SPDX-License-Identifier: GPL-2.0
/*
 * Sorting the parts of a log from pstore.
 *
 * pstore saves the kernel's log in parts, each with a header like "Oops#1 Part2".
 * Part 1 has the newest messages, and the user may have joined the files in any
 * order.
 */
#include <unistd.h>

#include "read/text/private.h"

#define COPY_SIZE	4096

/**
 * struct part - one part of the file
 * @title: a hash of "Oops#1"
 * @dump: the index of the first part in the file that belongs to the same dump
 * @number: its part number, from 1
 * @start: the offset of its header
 * @body: the offset of its messages
 * @end: the offset after its messages
 */
struct part {
	uint64_t	title;
	size_t		dump;
	uint64_t	number;
	uint64_t	start;
	uint64_t	body;
	uint64_t	end;
};

/* Assign @part to a dump. A part number that repeats begins the dump of another boot. */
static void assign_dump(struct map *dumps, struct map *seen, struct part *part, size_t index)
{
	size_t *dump = map_get(dumps, part->title, 0);

	if (!dump || map_get(seen, *dump, part->number)) {
		dump = map_get_or_make(dumps, part->title, 0, sizeof(*dump));
		*dump = index;
	}
	part->dump = *dump;
	map_put(seen, *dump, part->number, dump);
}

/* Returns the parts. The text before the first header counts as the first part. */
static struct part *find_parts(const struct trace *trace, size_t *count)
{
	struct part *parts = grow_array(NULL, 0, sizeof(*parts)), part = {};
	struct map dumps = {}, seen = {};
	struct lines lines;

	parts[0] = part;
	*count = 1;
	lines_open(&lines, trace->fd, NULL);
	for (; lines_next_as_saved(&lines); part.start = ftello(lines.file)) {
		if (!parse_pstore_header(lines.text, &part.title, &part.number))
			continue;
		part.body = ftello(lines.file);
		assign_dump(&dumps, &seen, &part, *count);
		parts[*count - 1].end = part.start;
		parts = grow_array(parts, *count, sizeof(*parts));
		parts[(*count)++] = part;
	}
	lines_close(&lines);
	parts[*count - 1].end = trace->size;
	map_free(&seen, NULL);
	map_free(&dumps, free);
	return parts;
}

static int by_age(const void *a, const void *b)
{
	const struct part *first = a, *second = b;

	return descending(second->dump, first->dump) ?: descending(first->number, second->number);
}

static uint64_t copy(const struct trace *trace, uint64_t from, uint64_t to, int fd, uint64_t size)
{
	char data[COPY_SIZE];

	while (from < to) {
		ssize_t got = pread(trace->fd, data, min_u64(sizeof(data), to - from), (off_t)from);

		if (got <= 0)
			die("cannot read %s: %m", trace->facts.path);
		write_scratch(fd, data, got, size);
		from += got;
		size += got;
	}
	return size;
}

/* Replace the file by one that has each dump in the order of time, under one header. */
void sort_pstore_parts(struct trace *trace)
{
	size_t count;
	struct part *parts __free(free) = find_parts(trace, &count);
	int scratch = open_scratch();
	uint64_t size = 0;

	qsort(parts, count, sizeof(*parts), by_age);
	for (size_t i = 0; i < count; i++) {
		const struct part *part = &parts[i];
		bool continues = i && part[-1].dump == part->dump;

		if (continues)
			trace->layout->missing_parts += part[-1].number - part->number - 1;
		size = copy(trace, continues ? part->body : part->start, part->end, scratch, size);
		if (part->end == trace->size && i + 1 < count)
			write_scratch(scratch, "\n", 1, size++);
	}
	trace_replace_file(trace, scratch, size);
}
