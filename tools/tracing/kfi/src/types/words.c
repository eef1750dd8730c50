// SPDX-License-Identifier: GPL-2.0
/* The value and the error in a word, and their text */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "words.h"

/* These never reach user space, so libc does not know them. */
#define FIRST_KERNEL_ERROR	512
static const char * const kernel_errors[] = {
	"ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND", "ENOIOCTLCMD", "ERESTART_RESTARTBLOCK",
	"EPROBE_DEFER", "EOPENSTALE", "ENOPARAM", NULL, "EBADHANDLE", "ENOTSYNC", "EBADCOOKIE",
	"ENOTSUPP", "ETOOSMALL", "ESERVERFAULT", "EBADTYPE", "EJUKEBOX", "EIOCBQUEUED",
	"ERECALLCONFLICT", "ENOGRACE",
};

/* Returns the value in @word. The bits of a register above a narrow type are undefined. */
uint64_t value_in(uint64_t word, uint8_t type)
{
	const unsigned int size = type & TYPE_SIZE, unused = size && size < 8 ? 64 - 8 * size : 0;

	if ((type & TYPE_KIND) == TYPE_SIGNED)
		return (uint64_t)((int64_t)(word << unused) >> unused);
	return type == TYPE_VOID ? 0 : word << unused >> unused;
}

bool type_can_fail(uint8_t type)
{
	const unsigned int kind = type & TYPE_KIND;

	return kind == TYPE_UNKNOWN || kind == TYPE_POINTER ||
	       (kind == TYPE_SIGNED && (type & TYPE_SIZE) >= sizeof(int32_t));
}

/* Returns the errno in @word, or 0. With no size to go by, 32 bits alone are taken for an int. */
uint16_t error_in(uint64_t word, uint8_t type)
{
	const unsigned int size = type & TYPE_SIZE ?: word >> 32 ? 8 : 4;
	const uint64_t negated = -value_in(word, TYPE_SIGNED | size);

	return type_can_fail(type) && negated <= MAX_ERRNO ? negated : 0;
}

/* Returns NULL for a number that Linux does not use. */
const char *error_name(unsigned int error)
{
	const unsigned int index = error - FIRST_KERNEL_ERROR;

	if (index < sizeof(kernel_errors) / sizeof(*kernel_errors))
		return kernel_errors[index];
	return strerrorname_np((int)error);
}

/* "EINVAL", or the number if it has no name */
struct word_text show_error(uint16_t error)
{
	struct word_text shown;

	if (error_name(error))
		snprintf(shown.text, sizeof(shown.text), "%s", error_name(error));
	else
		snprintf(shown.text, sizeof(shown.text), "%u", error);
	return shown;
}

/* Signed numbers and small ones are in decimal. The rest are mostly addresses or flags. */
struct word_text show_word(uint64_t word, uint8_t type)
{
	const uint64_t value = value_in(word, type);
	struct word_text shown = { "void" };

	if (type == TYPE_VOID)
		return shown;
	if ((type & TYPE_KIND) == TYPE_SIGNED || value <= UINT16_MAX ||
	    (type == TYPE_UNKNOWN && -value <= MAX_ERRNO))
		snprintf(shown.text, sizeof(shown.text), "%" PRId64, (int64_t)value);
	else
		snprintf(shown.text, sizeof(shown.text), "0x%" PRIx64, value);
	return shown;
}

/* "-22 (EINVAL)" for an @error, with a question mark if no type has confirmed it */
struct word_text show_result(uint64_t word, uint8_t type, uint16_t error)
{
	struct word_text shown;

	if (!error)
		return show_word(word, type);
	snprintf(shown.text, sizeof(shown.text), "-%u (%s%s)", error, error_name(error) ?: "error",
		 type & TYPE_KIND ? "" : "?");
	return shown;
}

/* Returns the errno that @text names or numbers, with or without a minus sign; or 0. */
uint16_t parse_error(const char *text)
{
	unsigned long number;
	char *end;

	text += *text == '-';
	if (!strcasecmp(text, "EWOULDBLOCK"))
		text = "EAGAIN";
	else if (!strcasecmp(text, "ENOTSUP"))
		text = "EOPNOTSUPP";

	for (unsigned int error = 1; error <= MAX_ERRNO; error++) {
		if (!strcasecmp(text, error_name(error) ?: "\n"))
			return error;
	}
	number = strtoul(text, &end, 10);
	return *end || number > MAX_ERRNO ? 0 : number;
}
