// SPDX-License-Identifier: GPL-2.0
/*
 * Undoing the damage that saving a log has done to it as a whole: wrapped lines,
 * pstore's parts and repeated listings. One quick pass looks for the signs, and
 * only a log that shows them is copied or read again.
 *
 * A terminal wraps every line at the same column. So in a wrapped log no record is
 * longer than that, and a record of exactly that length continues in the next line.
 */
#include <string.h>
#include <unistd.h>

#include "read/text/private.h"

/* This many possible continuation lines show that the log is wrapped. */
#define ENOUGH_WRAPS	3

/**
 * struct signs - the signs of damage in a log
 * @widest: the length of the longest line that begins a record
 * @wraps: the number of lines that may continue a record of that length; one that clearly does
 *	counts as ENOUGH_WRAPS
 * @keeps_blanks: a wrapped line ends in a blank, so the terminal keeps trailing blanks
 * @has_parts: the log has the part headers of pstore
 * @listings: the number of listings that have a record
 */
struct signs {
	size_t		widest;
	uint64_t	wraps;
	bool		keeps_blanks;
	bool		has_parts;
	uint64_t	listings;
};

static const char *without_prefix(const char *line, struct message *message)
{
	return skip_message_prefix(skip_wall_clock(line), message);
}

static bool is_prompt(const char *line)
{
	const char *mark = strpbrk(line, "#$");

	return mark && (!mark[1] || mark[1] == ' ') && !strstr(mark, " us");
}

static bool can_continue(const struct syntax *syntax, const char *line)
{
	static const char * const starts[] = {
		"---", "CPU:", "(Overruns:", "=> ", "#####", DUMP_TITLE, "cpus=",
	};
	struct message message;
	const char *text = without_prefix(line, &message);

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++) {
		const char *at = text;

		if (scan_literal(&at, starts[i]))
			return false;
	}
	return *line && text == line && !is_prompt(line) && !syntax->begins_record(line);
}

static bool looks_continued(const char *line)
{
	return strstr(line, "<-") || strstr(line, "()") || strpbrk(line, "=|}");
}

/*
 * Is @line a record with no message in it? A message also moves the rest of a
 * record to the next line, which must not be taken for wrapping.
 */
static bool is_plain_record(const struct syntax *syntax, const char *line)
{
	struct message message;
	const char *text = without_prefix(line, &message);

	return syntax->begins_record(text) && !find_printk_time(text);
}

static void check_width(struct signs *signs, const struct syntax *syntax,
			const struct lines *lines, const char *before)
{
	if (lines->width > signs->widest && is_plain_record(syntax, lines->text)) {
		signs->widest = lines->width;
		signs->wraps = 0;
		signs->keeps_blanks = false;
	} else if (signs->widest && strlen(before) == signs->widest &&
		   lines->width <= signs->widest && lines->is_ended &&
		   can_continue(syntax, lines->text) && !find_printk_time(lines->text) &&
		   is_plain_record(syntax, before)) {
		signs->wraps += looks_continued(lines->text) ? ENOUGH_WRAPS : 1;
		signs->keeps_blanks |= before[signs->widest - 1] == ' ';
	}
}

static struct signs find_signs(const struct trace *trace, const struct syntax *syntax)
{
	char *before __free(free) = must_have(calloc(1, LINE_MAX_SIZE));
	char *first __free(free) = must_have(calloc(1, LINE_MAX_SIZE));
	struct identity identity = {};
	struct signs signs = {};
	bool has_first = false;
	struct message message;
	struct lines lines;

	lines_open(&lines, trace->fd, syntax->begins_record);
	while (lines_next_as_saved(&lines)) {
		const char *text = without_prefix(lines.text, &message);

		check_width(&signs, syntax, &lines, before);
		signs.has_parts |= is_pstore_header(lines.text);
		/* If the first record comes again with its timestamp, a new listing begins. */
		if (begins_listing(text) || (has_first && identity.time && !strcmp(text, first)))
			has_first = false;
		if (!has_first && syntax->identify && syntax->identify(text, &identity)) {
			memcpy(first, text, strlen(text) + 1);
			has_first = true;
			signs.listings++;
		}
		memcpy(before, lines.text, lines.width + 1);
	}
	lines_close(&lines);
	return signs;
}

/*
 * Does @next continue a line that is @width long and ends in @last? The terminal
 * may have dropped blanks at the break.
 */
static bool continues(const struct signs *signs, size_t width, char last, const char *next)
{
	if (width >= signs->widest || signs->keeps_blanks)
		return width == signs->widest;
	if (width + 1 == signs->widest)
		return true;
	return looks_continued(next) && last && strchr("|:0123456789", last);
}

/* Join the wrapped lines. Each continuation leaves an empty line, so that line numbers stay. */
static void unwrap(struct trace *trace, const struct syntax *syntax, const struct signs *signs)
{
	int scratch = open_scratch();
	FILE *copy = must_have(fdopen(must_dup(scratch), "w"));
	bool is_record = false, is_ended = false;
	size_t width = 0, line_ends = 0;
	struct message message;
	struct lines lines;
	char last = '\0';

	lines_open(&lines, trace->fd, syntax->begins_record);
	while (lines_next_as_saved(&lines)) {
		if ((is_record || width == signs->widest) &&
		    continues(signs, width, last, lines.text) && can_continue(syntax, lines.text)) {
			fprintf(copy, "%*s", (int)(signs->widest - width), "");
		} else {
			for (; line_ends; line_ends--)
				fputc('\n', copy);
			is_record = syntax->begins_record(without_prefix(lines.text, &message));
		}
		fputs(lines.text, copy);
		line_ends++;
		width = lines.width;
		last = lines.text[excess(width, 1)];
		is_ended = lines.is_ended;
	}
	lines_close(&lines);

	if ((is_ended && fputc('\n', copy) == EOF) || ferror(copy) || fclose(copy))
		die("cannot write a temporary file: %m");
	trace_replace_file(trace, scratch, lseek(scratch, 0, SEEK_END));
}

void text_repair(struct trace *trace)
{
	const struct syntax *syntax = trace->layout->syntax;
	struct signs signs = find_signs(trace, syntax);

	/*
	 * In a kernel log the records are short lines among longer ones, so their width
	 * proves nothing.
	 */
	trace->layout->was_wrapped = signs.wraps >= ENOUGH_WRAPS && syntax->format != FORMAT_DMESG;
	trace->layout->widest = signs.widest;
	if (trace->layout->was_wrapped)
		unwrap(trace, syntax, &signs);
	if (signs.has_parts)
		sort_pstore_parts(trace);
	if (signs.listings > 1)
		find_repeats(trace);
}
