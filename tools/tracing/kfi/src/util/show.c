// SPDX-License-Identifier: GPL-2.0
/* Durations, timestamps and untrusted names, formatted for a person to read */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "util/show.h"

/* Format a duration in the unit that suits it, rounded down to three decimals: "1.234 ms" */
struct shown show_duration(uint64_t ns)
{
	static const char * const units[] = { "us", "ms", "s" };
	struct shown shown;
	size_t unit = 0;

	for (; ns >= 1000000 && unit + 1 < ARRAY_SIZE(units); unit++)
		ns /= 1000;
	snprintf(shown.text, sizeof(shown.text), "%" PRIu64 ".%03u %s", ns / 1000,
		 (unsigned int)(ns % 1000), units[unit]);
	return shown;
}

struct shown show_change(int64_t ns)
{
	struct shown shown;

	snprintf(shown.text, sizeof(shown.text), "%s%.30s", ns < 0 ? "-" : ns ? "+" : "",
		 show_duration(ns < 0 ? -(uint64_t)ns : (uint64_t)ns).text);
	return shown;
}

/* Format a timestamp in seconds, as ftrace does. */
struct shown show_timestamp(uint64_t ns)
{
	struct shown shown;

	snprintf(shown.text, sizeof(shown.text), "%" PRIu64 ".%06u", ns / NSEC_PER_SEC,
		 (unsigned int)(ns % NSEC_PER_SEC / NSEC_PER_USEC));
	return shown;
}

/* Decode one UTF-8 character into @code. Returns its length, or 0 if the bytes are not valid. */
static size_t decode(const unsigned char *text, uint32_t *code)
{
	static const uint32_t lowest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t length = __builtin_clz(~((uint32_t)*text << 24));

	*code = *text & (0x7f >> length);
	if (!length)
		return 1;
	if (length == 1 || length > 4)
		return 0;

	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (text[i] & 0x3f);
	}
	if (*code < lowest[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

static char *escape(const char *text, bool controls, const char *special)
{
	char *result = must_have(malloc(4 * strlen(text) + 1)), *out = result;

	while (*text) {
		uint32_t code;
		size_t length = decode((const unsigned char *)text, &code);

		if (!length || strchr(special, *text) ||
		    (controls && (code < ' ' || (code >= 0x7f && code < 0xa0)))) {
			out += sprintf(out, "\\x%02x", (unsigned char)*text++);
		} else {
			out = mempcpy(out, text, length);
			text += length;
		}
	}
	*out = '\0';
	return result;
}

/*
 * Returns a copy of @text for the caller to free. Bytes that are not UTF-8 become
 * \xNN, and so do control characters if @controls is true.
 */
char *escape_text(const char *text, bool controls)
{
	return escape(text, controls, "");
}

/* Like escape_text() with @controls, and the characters in @special are escaped too. */
char *escape_also(const char *text, const char *special)
{
	return escape(text, true, special);
}
