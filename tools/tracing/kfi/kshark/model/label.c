// SPDX-License-Identifier: GPL-2.0
/* Formatting names and durations as printable ASCII */
#include <stdio.h>
#include <string.h>

#include "label.h"

/* Copy @bytes up to a NUL, without a final newline. Unprintable bytes become \xNN. */
struct label label_of_bytes(const char *bytes, size_t size)
{
	struct label label = {};
	size_t length = 0;

	size = strnlen(bytes, size);
	if (size && bytes[size - 1] == '\n')
		size--;

	for (size_t i = 0; i < size && length + sizeof("\\xNN") <= TEXT_MAX; i++) {
		unsigned char byte = bytes[i];

		if (byte >= ' ' && byte <= '~')
			label.text[length++] = (char)byte;
		else
			length += sprintf(label.text + length, "\\x%02x", byte);
	}
	return label;
}

struct label label_of_duration(uint64_t ns)
{
	static const char * const units[] = { "ns", "us", "ms", "s" };
	double value = (double)ns;
	struct label label;
	int unit = 0, decimals = 0;

	for (; value >= 999.5 && unit < 3; unit++)
		value /= 1000;
	if (unit)
		decimals = (value < 99.95) + (value < 9.995);
	snprintf(label.text, TEXT_MAX, "%.*f %s", decimals, value, units[unit]);
	return label;
}
