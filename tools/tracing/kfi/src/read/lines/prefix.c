// SPDX-License-Identifier: GPL-2.0
/*
 * Skipping the prefixes that a terminal, the kernel and a logger put before a line:
 *
 *   [2026-03-01 12:00:00.123] ...			a terminal program, or dmesg -T
 *   <0>[   29.540925][  T128] ...			pstore, dmesg -r, a console
 *   kern  :emerg : [   29.540925] ...			dmesg -x
 *   0,927,29540925,-;...				/dev/kmsg, netconsole
 *   Mar  1 12:00:00 board kernel: [   29.540925] ...	syslog, journalctl
 */
#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "read/lines/lines.h"

#define DIGITS		"0123456789"
#define DATE_SIZE_MAX	40
#define TAG_COLUMN_MAX	128
#define KERNEL_TAG	" kernel:"

static const char *skip_blank(const char *text)
{
	return text + (*text == ' ');
}

/* Returns the first colon of "12:00", if only a date comes before it; else NULL. */
static const char *find_time_of_day(const char *text)
{
	const char *at = text;

	while (at - text < DATE_SIZE_MAX &&
	       (isalnum((unsigned char)*at) || (*at && strchr(" -/", *at))))
		at++;
	return at > text && *at == ':' && isdigit((unsigned char)at[-1]) &&
	       strspn(at + 1, DIGITS) == 2 ? at : NULL;
}

const char *skip_wall_clock(const char *text)
{
	struct message message;
	const char *end;

	if (*text != '[') {
		end = isalnum((unsigned char)*text) ? find_time_of_day(text) : NULL;
		if (!end || end[3] != ':')
			return text;
		end += strspn(end, DIGITS ":.,+-Z");
		return *end == ' ' ? end + 1 : text;
	}

	end = memchr(text, ']', strnlen(text, DATE_SIZE_MAX));
	if (!end || skip_printk_time(text, &message) != text)
		return text;
	/* Some terminals print the seconds since the start, or since the previous line. */
	if (find_time_of_day(text + 1) ||
	    (text + 1 + strspn(text + 1, DIGITS " .+<>") == end && memchr(text, '.', end - text)))
		return skip_blank(end + 1);
	return text;
}

/* "[  T128]" for a task, "[    C0]" for an interrupt */
static const char *skip_caller(const char *text, struct message *message)
{
	const char *kind = *text == '[' ? text + 1 + strspn(text + 1, " ") : "", *end;
	uint64_t number;

	end = *kind == 'T' || *kind == 'C' ? parse_digits(kind + 1, &number) : NULL;
	if (!end || *end != ']')
		return text;
	message->is_message = true;
	message->pid = *kind == 'T' && number <= INT_MAX ? (int)number : 0;
	return end + 1;
}

/* Skip "[   12.345678]", which may include the delta of dmesg -d and be followed by the caller. */
const char *skip_printk_time(const char *text, struct message *message)
{
	const char *start = *text == '[' ? text + 1 + strspn(text + 1, " ") : "";
	const char *end = start + strspn(start, DIGITS);

	if (end == start || *end != '.' || strspn(end + 1, DIGITS) != 6)
		return text;
	end += 7;
	if (skip_prefix(end, " <"))
		end += strspn(end, DIGITS " .<>");
	if (*end != ']' || !scan_decimal(start, NSEC_PER_SEC, &message->time))
		return text;

	message->is_message = true;
	message->has_time = true;
	return skip_blank(skip_caller(end + 1, message));
}

/* Returns the first printk timestamp anywhere in @text, or NULL. */
char *find_printk_time(const char *text)
{
	struct message message;

	for (char *at = strchr(text, '['); at; at = strchr(at + 1, '[')) {
		if (skip_printk_time(at, &message) != at)
			return at;
	}
	return NULL;
}

static const char *skip_level(const char *text, struct message *message)
{
	uint64_t level;
	const char *end = *text == '<' ? parse_digits(text + 1, &level) : NULL;

	if (end && *end == '>') {
		message->is_message = true;
		return end + 1;
	}
	end = skip_prefix(text, "kern  :");
	end = end ? strstr(end, ": ") : NULL;
	if (!end)
		return text;
	message->is_message = true;
	return skip_wall_clock(end + 2);
}

static const char *skip_printk_prefix(const char *text, struct message *message)
{
	const char *end;

	text = skip_printk_time(skip_level(text, message), message);
	end = skip_caller(text, message);
	return end == text ? text : skip_blank(end);
}

/* "LEVEL,NUMBER,MICROSECONDS,FLAGS;" */
static const char *skip_kmsg_header(const char *text, struct message *message)
{
	const char *at = text, *end;
	uint64_t number = 0;

	for (int i = 0; i < 3; i++) {
		at = parse_digits(at, &number);
		if (!at || *at++ != ',')
			return text;
	}
	end = at + strcspn(at, "; ");
	if (*end != ';')
		return text;
	*message = (struct message){ true, true, number * NSEC_PER_USEC, 0, "\\x0a" };
	return end + 1;
}

/*
 * Skip a logger's prefix, which ends in "kernel:". A record that only quotes such a
 * prefix has ": " or a bar before it.
 */
static const char *skip_logger_tag(const char *text, struct message *message)
{
	size_t size = isalnum((unsigned char)*text) ? strnlen(text, TAG_COLUMN_MAX) : 0;
	const char *tag = memmem(text, size, KERNEL_TAG, strlen(KERNEL_TAG));

	if (!tag || memchr(text, '|', tag - text) || memmem(text, tag - text + 1, ": ", 2))
		return text;
	message->is_message = true;
	message->newline = "#012";
	return skip_printk_prefix(skip_blank(tag + strlen(KERNEL_TAG)), message);
}

/* Skip any prefix of a kernel message. Call skip_wall_clock() first. */
const char *skip_message_prefix(const char *text, struct message *message)
{
	const char *end;

	*message = (struct message){};
	if (*text == ' ')
		return text;
	end = skip_kmsg_header(text, message);
	return end != text ? end : skip_logger_tag(skip_printk_prefix(text, message), message);
}
