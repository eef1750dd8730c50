// SPDX-License-Identifier: GPL-2.0
/*
 * Unmapping the pages that a closed handle has left mapped.
 *
 * In libtracecmd 1.3.0 to 1.5.5, tracecmd_close() frees its list of the mappings of
 * a version 6 file without unmapping them. They are found in /proc/self/maps
 * instead.
 */
#include <string.h>
#include <sys/mman.h>

#include "read/dat/library.h"

/*
 * Parse the next line of /proc/self/maps; returns false at the end. For a read-only
 * mapping of a file, @file receives the device, the inode and the name. Otherwise
 * it receives "".
 */
static bool next_mapping(const char **rest, char **start, size_t *size, const char **file)
{
	char *line;

	if (!**rest)
		return false;
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives it as text */
	*start = (char *)(uintptr_t)strtoull(*rest, &line, 16);
	*size = (uintptr_t)strtoull(line + 1, &line, 16) - (uintptr_t)*start;
	*file = skip_prefix(line, " r--p ") && strchr(line, '/') ? strchr(line + 6, ' ') : "";
	*rest = line + strlen(line) + 1;
	return true;
}

/* Returns the lines of /proc/self/maps as strings, with an empty one last. */
char *list_mappings(void)
{
	char *text __free(free) = read_file("/proc/self/maps", SIZE_MAX, NULL);
	char *lines = format("%s", text ?: "");

	for (char *end = lines; (end = strchr(end, '\n'));)
		*end++ = '\0';
	return lines;
}

/* If a file was mapped at @address, unmap every mapping of that file that @mappings lists. */
void unmap_file_of(const char *mappings, const void *address)
{
	const char *ours = "", *file;
	char *start;
	size_t size;

	for (const char *rest = mappings; next_mapping(&rest, &start, &size, &file);) {
		if ((uintptr_t)address - (uintptr_t)start < size)
			ours = file;
	}
	for (const char *rest = mappings; *ours && next_mapping(&rest, &start, &size, &file);) {
		if (!strcmp(file, ours))
			munmap(start, size);
	}
}
