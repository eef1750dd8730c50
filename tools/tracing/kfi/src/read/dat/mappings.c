// SPDX-License-Identifier: GPL-2.0
/* Undoing the mappings that a library has left behind */
#include <string.h>
#include <sys/mman.h>

#include "read/dat/library.h"

/*
 * The next line of /proc/self/maps, or false at its end. @file is what follows
 * the offset: the device, the inode and the name. It is "" unless the mapping is
 * a read-only one of a file.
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

/* Of @mappings, undo those of the file that was mapped at @address, if one was. */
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
