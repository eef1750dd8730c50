// SPDX-License-Identifier: GPL-2.0
/* What the formats of text and the code that drives them both need to know about a log's lines */
#include <ctype.h>

#include "read/text/formats/formats.h"

/*
 * Is the current line as long as the longest record, so that a terminal may have
 * cut it? A trailing blank may have been dropped.
 */
bool ends_at_edge(const struct text *text)
{
	size_t widest = text->trace->layout->widest;

	return text->lines.width == widest || text->lines.width + 1 == widest;
}

static int by_line(const void *number, const void *element)
{
	const struct repeat *repeat = element;
	uint64_t line = *(const uint64_t *)number;

	return (line > repeat->to) - (line < repeat->from);
}

/* The general path of next_line(), for a log that has repeats */
bool next_unrepeated_line(const struct trace *trace, struct lines *lines)
{
	const struct text_layout *layout = trace->layout;

	while (lines_next(lines)) {
		if (!bsearch(&lines->number, layout->repeats, layout->repeat_count,
			     sizeof(struct repeat), by_line))
			return true;
	}
	return false;
}

/* Parse a line such as "Oops#1 Part2". @title receives a hash of "Oops#1", and @number the 2. */
bool parse_pstore_header(const char *line, uint64_t *title, uint64_t *number)
{
	const char *at = line;
	uint64_t count;

	while (isalpha((unsigned char)*at))
		at++;
	if (at == line || *at++ != '#' || !scan_number(&at, &count) || !scan_literal(&at, "Part") ||
	    !scan_number(&at, number) || !is_at_end(at))
		return false;
	*title = count << 8 | (unsigned char)*line;
	return true;
}

bool is_pstore_header(const char *line)
{
	uint64_t title, number;

	return parse_pstore_header(line, &title, &number);
}

/* Is this the first line of "trace", a dump, "trace-cmd report", a KFT log or a pstore part? */
bool begins_listing(const char *line)
{
	return *line != ' ' &&
	       (skip_prefix(line, "# tracer:") || skip_prefix(line, DUMP_TITLE) ||
		skip_prefix(line, "cpus=") || skip_prefix(line, "Kernel Instrumentation Run") ||
		is_pstore_header(line));
}

uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 29;
}

uint64_t hash_text(const char *text, size_t size)
{
	uint64_t hash = 1;

	while (size--)
		hash = hash_mix(hash, (unsigned char)*text++);
	return hash;
}
