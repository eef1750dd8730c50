// SPDX-License-Identifier: GPL-2.0
/* Parsing numbers as users type them, and the "key: value" lines of the kernel's files */
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "util/text.h"

/* The kernel converts a buffer size to bytes in a long, which may have 32 bits. */
#define SIZE_KB_MAX	(SIZE_MAX / 2 / 1024)

/* Returns what follows the digits, or NULL. Unlike strtoull(), it takes no sign or blank. */
const char *parse_digits(const char *text, uint64_t *value)
{
	char *end;

	if (!isdigit((unsigned char)*text))
		return NULL;
	errno = 0;
	*value = strtoull(text, &end, 10);
	return errno ? NULL : end;
}

bool parse_number(const char *text, uint64_t min, uint64_t max, uint64_t *value)
{
	const char *end = parse_digits(text, value);

	return end && !*end && *value >= min && *value <= max;
}

/* A number of KiB, as trace-cmd takes it, or a number and a unit: 512K, 16M, 1GiB */
bool parse_size_kb(const char *text, uint64_t *kb)
{
	static const char units[] = "kmg";
	const char *end = parse_digits(text, kb), *unit;
	unsigned int shift = 0;

	if (!end)
		return false;
	if (*end) {
		unit = strchr(units, tolower((unsigned char)*end++));
		if (!unit || (*end && strcasecmp(end, "b") != 0 && strcasecmp(end, "ib") != 0))
			return false;
		shift = 10 * (unit - units);
	}
	if (!*kb || *kb > SIZE_KB_MAX >> shift)
		return false;
	*kb <<= shift;
	return true;
}

/**
 * scan_decimal - read a number that may have a fraction, with no rounding error
 * @text: the number, which must begin with a digit
 * @unit: the value of 1, a power of ten; any finer digits are dropped
 * @value: receives the number times @unit
 *
 * Return: what follows it, or NULL if there is no number or it is too large.
 */
const char *scan_decimal(const char *text, uint64_t unit, uint64_t *value)
{
	text = parse_digits(text, value);
	if (!text || __builtin_mul_overflow(*value, unit, value))
		return NULL;
	if (*text != '.' || !isdigit((unsigned char)text[1]))
		return text;

	while (isdigit((unsigned char)*++text)) {
		unit /= 10;
		if (__builtin_add_overflow(*value, (*text - '0') * unit, value))
			return NULL;
	}
	return text;
}

/* As in kfi/config: 250ns, 500us, 2ms, 1.5s. A bare number is in @bare_unit nanoseconds. */
bool parse_time(const char *text, uint64_t bare_unit, uint64_t *ns)
{
	static const char * const units[] = { "ns", "us", "ms", "s" };
	const char *name = text + strspn(text, "0123456789.");
	uint64_t unit = *name ? 0 : bare_unit;

	for (uint64_t i = 0, size = 1; i < ARRAY_SIZE(units); i++, size *= 1000) {
		if (!strcasecmp(name, units[i]))
			unit = size;
	}
	return unit && scan_decimal(text, unit, ns) == name;
}

/* Returns the rest of @text, or NULL if it does not begin with @prefix. */
const char *skip_prefix(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) ? NULL : text + length;
}

/* Returns a copy of the next value of @key, or NULL, and moves *@text past its line. */
char *next_value(const char **text, const char *key)
{
	while (**text) {
		const char *value = skip_prefix(*text, key), *end = strchrnul(*text, '\n');

		*text = *end ? end + 1 : end;
		if (value && *value == ':') {
			value += 1 + strspn(value + 1, " \t");
			return must_have(strndup(value, end - value));
		}
	}
	return NULL;
}

char *value_of(const char *text, const char *key)
{
	return next_value(&text, key);
}

/* Returns 0 if there is no such key. */
uint64_t count_of(const char *text, const char *key)
{
	char *value __free(free) = value_of(text, key);
	uint64_t count;

	return value && parse_digits(value, &count) ? count : 0;
}
