// SPDX-License-Identifier: GPL-2.0
/*
 * The lines of a log, as they were before a serial console had them.
 *
 * A console changes the line ends, adds stray NULs and a shell's escape
 * sequences, and prints the kernel's messages at any moment, even in the middle
 * of a line. The line then goes on after them.
 */
#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "trace/lines.h"
#include "util/text.h"

#define BYTE_ORDER_MARK	"\xef\xbb\xbf"
#define NO_BREAK_SPACE	"\xc2\xa0"

void lines_open(struct lines *lines, int fd, bool (*begins_record)(const char *text))
{
	*lines = (struct lines){
		.file = lseek(fd, 0, SEEK_SET) ? NULL : fdopen(dup(fd), "r"),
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

static int next_byte(struct lines *lines)
{
	return lines->bytes++ < lines->limit ? getc_unlocked(lines->file) : EOF;
}

static void clean(char *text)
{
	const char *from = text, *after;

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
static bool read_line(struct lines *lines, char *text)
{
	size_t size = 0;
	int c;

	while ((c = next_byte(lines)) != EOF && c != '\n' && c != '\r') {
		if (c && size < LINE_MAX_SIZE - 1)
			text[size++] = (char)c;
	}
	text[size] = '\0';
	lines->is_ended = c != EOF;
	while (c == '\r') {
		c = next_byte(lines);
		if (c != '\r' && c != '\n')
			ungetc(c, lines->file);
	}

	clean(text);
	lines->count++;
	return size || lines->is_ended;
}

/* Returns what follows "[   12.345678]" and any "[  T42]", or NULL if @text does not begin so. */
static const char *skip_printk_stamp(const char *text)
{
	size_t blanks, digits;

	if (*text++ != '[')
		return NULL;
	blanks = strspn(text, " ");
	digits = strspn(text + blanks, "0123456789");
	text += blanks + digits;
	if (!digits || *text != '.' || strspn(text + 1, "0123456789") != 6 || text[7] != ']')
		return NULL;

	text += 8;
	if (*text == '[' && text[1 + strspn(text + 1, " TC0123456789")] == ']')
		text = strchr(text, ']') + 1;
	return text + (*text == ' ');
}

static char *find_printk(char *text)
{
	for (; (text = strchr(text, '[')); text++) {
		if (skip_printk_stamp(text))
			return text;
	}
	return NULL;
}

/* Cut a message out of the line, and put the line's rest in its place. */
static bool rejoin(struct lines *lines)
{
	char *message = find_printk(lines->text);

	if (!message)
		return false;
	do {
		if (!read_line(lines, lines->ahead))
			return false;
	} while (skip_printk_stamp(lines->ahead) &&
		 !lines->begins_record(skip_printk_stamp(lines->ahead)));

	/* If both are records, the first has quoted a message, as a mark may. */
	*message = '\0';
	if (lines->begins_record(lines->text) && lines->begins_record(lines->ahead)) {
		*message = '[';
		lines->has_ahead = true;
		return false;
	}
	snprintf(message, LINE_MAX_SIZE - (message - lines->text), "%s", lines->ahead);
	return true;
}

/* Returns false at the end. Blanks at the end of a line are dropped. */
bool lines_next(struct lines *lines)
{
	const char *dumped;
	size_t size;

	if (lines->has_ahead)
		memcpy(lines->text, lines->ahead, strlen(lines->ahead) + 1);
	else if (!read_line(lines, lines->text))
		return false;
	lines->has_ahead = false;
	lines->number = lines->count;

	/* After a crash the records themselves are printed as messages. */
	dumped = skip_printk_stamp(lines->text);
	if (dumped) {
		memmove(lines->text, dumped, strlen(dumped) + 1);
	} else {
		while (rejoin(lines))
			;
	}

	for (size = strlen(lines->text); size && isblank((unsigned char)lines->text[size - 1]);)
		lines->text[--size] = '\0';
	return true;
}
