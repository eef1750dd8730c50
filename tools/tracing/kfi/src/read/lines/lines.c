// SPDX-License-Identifier: GPL-2.0
/*
 * Reading a log line by line, undoing what a serial console did to it.
 *
 * A console changes the line ends, adds stray NULs and a shell's escape sequences,
 * and prints the kernel's messages at any moment, even in the middle of a line. The
 * interrupted line then continues after the messages.
 */
#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "read/lines/lines.h"

#define BYTE_ORDER_MARK	"\xef\xbb\xbf"
#define NO_BREAK_SPACE	"\xc2\xa0"

void lines_open(struct lines *lines, int fd, bool (*begins_record)(const char *text))
{
	*lines = (struct lines){
		.file = lseek(fd, 0, SEEK_SET) ? NULL : fdopen(must_dup(fd), "r"),
		.begins_record = begins_record,
		.text = must_have(malloc(LINE_MAX_SIZE)),
		.ahead = must_have(malloc(LINE_MAX_SIZE)),
		.limit = UINT64_MAX,
	};
	if (!lines->file)
		die("cannot read the trace: %m");
}

void lines_close(struct lines *lines)
{
	if (ferror(lines->file))
		die("cannot read the trace: %m");
	fclose(lines->file);
	free(lines->text);
	free(lines->ahead);
}

/* Remove escape sequences and byte order marks, and turn no-break spaces into spaces. */
static void clean(char *text)
{
	const char *from, *after;

	text += strcspn(text, "\033\xef\xc2");
	from = text;
	while (*from) {
		after = *from == '\033' && from[1] == '[' ?
			from + 2 + strspn(from + 2, "0123456789;?") : "";
		if (isalpha((unsigned char)*after)) {
			from = after + 1;
		} else if (*from == *BYTE_ORDER_MARK && skip_prefix(from, BYTE_ORDER_MARK)) {
			from += strlen(BYTE_ORDER_MARK);
		} else if (*from == *NO_BREAK_SPACE && skip_prefix(from, NO_BREAK_SPACE)) {
			from += strlen(NO_BREAK_SPACE);
			*text++ = ' ';
		} else {
			*text++ = *from++;
		}
	}
	*text = '\0';
}

/* A line ends at LF, at CR, or at any number of CRs and an LF. */
static bool read_line(struct lines *lines, char *restrict text)
{
	uint64_t left = excess(lines->limit, lines->bytes);
	FILE *file = lines->file;
	size_t size = 0;
	int c;

	for (; (c = left ? getc_unlocked(file) : EOF) != EOF && c != '\n' && c != '\r'; left--) {
		if (c && size < LINE_MAX_SIZE - 1)
			text[size++] = (char)c;
	}
	lines->bytes = lines->limit - left + (c != EOF);
	text[size] = '\0';
	lines->is_ended = c != EOF;
	while (c == '\r') {
		c = getc_unlocked(file);
		if (c != '\r' && c != '\n')
			ungetc(c, file);
	}

	clean(text);
	lines->count++;
	return size || lines->is_ended;
}

static void drop_until(char *text, const char *rest)
{
	if (rest != text)
		memmove(text, rest, strlen(rest) + 1);
}

/* After a crash the records themselves are printed as messages. */
static bool is_wanted(const struct lines *lines, const char *text)
{
	return lines->begins_record(text) || skip_prefix(text, DUMP_TITLE);
}

/* Read the next line into @ahead, skipping the kernel's messages that are not records. */
static bool read_ahead(struct lines *lines, struct message *message)
{
	const char *text;

	do {
		if (!read_line(lines, lines->ahead))
			return false;
		drop_until(lines->ahead, skip_wall_clock(lines->ahead));
		text = skip_message_prefix(lines->ahead, message);
	} while (message->is_message && !is_wanted(lines, text));
	return true;
}

/*
 * If a message interrupted the line, replace it with the rest of the line. Returns
 * whether it did.
 */
static bool rejoin(struct lines *lines)
{
	char *cut = find_printk_time(lines->text);
	struct message message;
	bool is_record;

	if (!cut)
		return false;
	*cut = '\0';
	is_record = lines->begins_record(lines->text);
	*cut = '[';

	/* The message is the part that matters, as when a dump begins after a shell prompt. */
	if (!is_record && is_wanted(lines, skip_printk_time(cut, &message))) {
		drop_until(lines->text, skip_printk_time(cut, &lines->message));
		return false;
	}
	if (!read_ahead(lines, &message))
		return false;

	/* If both lines are records, the first one only quotes a message, as a marker may. */
	if (message.is_message || (is_record && lines->begins_record(lines->ahead))) {
		lines->has_ahead = true;
		return false;
	}
	snprintf(cut, LINE_MAX_SIZE - (cut - lines->text), "%s", lines->ahead);
	return true;
}

/* A message of several lines may have been saved as one. */
static void split_message(struct lines *lines)
{
	const char *newline = lines->message.newline;
	char *end = newline ? strstr(lines->text, newline) : NULL;

	lines->more = end ? lines->ahead : NULL;
	if (!end)
		return;
	memcpy(lines->more, end + strlen(newline), strlen(end + strlen(newline)) + 1);
	*end = '\0';
}

/* Read the next line with its prefix and blanks. Do not mix this with lines_next() on one file. */
bool lines_next_as_saved(struct lines *lines)
{
	if (lines->has_ahead)
		memcpy(lines->text, lines->ahead, strlen(lines->ahead) + 1);
	else if (!read_line(lines, lines->text))
		return false;
	lines->has_ahead = false;
	lines->number = lines->count;
	lines->width = strlen(lines->text);
	return true;
}

/* Read the next line, without its prefix and its trailing blanks. Returns false at the end. */
bool lines_next(struct lines *lines)
{
	size_t size;

	if (lines->more) {
		memcpy(lines->text, lines->more, strlen(lines->more) + 1);
	} else if (lines_next_as_saved(lines)) {
		drop_until(lines->text,
			   skip_message_prefix(skip_wall_clock(lines->text), &lines->message));
		while (!lines->message.is_message && rejoin(lines))
			;
	} else {
		return false;
	}
	split_message(lines);

	for (size = strlen(lines->text); size && isblank((unsigned char)lines->text[size - 1]);)
		lines->text[--size] = '\0';
	return true;
}
