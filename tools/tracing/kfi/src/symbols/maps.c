// SPDX-License-Identifier: GPL-2.0
/* Parsing /proc/PID/maps for the files that a process has mapped as code */
#include <string.h>
#include <sys/sysmacros.h>

#include "symbols/maps.h"

static bool take_field(char **text, int base, char separator, uint64_t *value)
{
	char *end;

	*value = strtoull(*text, &end, base);
	if (end == *text || *end != separator)
		return false;
	*text = end + 1;
	return true;
}

/* START-END PERMISSIONS OFFSET MAJOR:MINOR INODE   PATH */
static bool parse_code_line(char *line, struct mapping *mapping)
{
	uint64_t offset, major, minor;

	if (!take_field(&line, 16, '-', &mapping->start) ||
	    !take_field(&line, 16, ' ', &mapping->end) ||
	    strcspn(line, " ") != 4 || line[2] != 'x')
		return false;

	line += 4;
	if (!take_field(&line, 16, ' ', &offset) || !take_field(&line, 16, ':', &major) ||
	    !take_field(&line, 16, ' ', &minor) || !take_field(&line, 10, ' ', &mapping->inode))
		return false;

	mapping->device = makedev(major, minor);
	mapping->path = line + strspn(line, " ");
	return mapping->inode && *mapping->path == '/';
}

/**
 * maps_parse - list each file that has an executable mapping, once
 * @text: the content of the maps file; it is modified, and the paths point into it
 * @mappings: receives an array to free
 *
 * Return: its length.
 */
size_t maps_parse(char *text, struct mapping **mappings)
{
	struct mapping *list = NULL, next;
	size_t count = 0, i;

	for (char *line; (line = strsep(&text, "\n"));) {
		if (!parse_code_line(line, &next))
			continue;
		for (i = 0; i < count; i++) {
			if (list[i].device == next.device && list[i].inode == next.inode)
				break;
		}
		if (i == count) {
			list = grow_array(list, count, sizeof(*list));
			list[count++] = next;
		}
	}
	*mappings = list;
	return count;
}
