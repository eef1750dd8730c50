// SPDX-License-Identifier: GPL-2.0
/*
 * The files that a recorder keeps in /run, so that the next one can clean up if
 * both the recorder and its guard process are killed. @owner is the name of the
 * recorder's instance, and @kind is a STATE_* name.
 */
#include <sys/stat.h>
#include <unistd.h>

#include "record/tracefs/tracefs.h"

#define STATE_DIRECTORY	"/run/kfi"

static char *state_path(const char *owner, const char *kind)
{
	return format(STATE_DIRECTORY "/%s.%s", owner, kind);
}

/* A failure is ignored: without /run, "kfi recover" can still be given the parts by name. */
void state_save(const char *owner, const char *kind, const char *data, size_t size)
{
	char *path __free(free) = state_path(owner, kind);

	mkdir(STATE_DIRECTORY, 0700);
	write_file(path, O_CREAT | O_TRUNC, data, size);
}

/* Returns the saved bytes, which the caller frees, or NULL. @size may be NULL. */
char *state_load(const char *owner, const char *kind, size_t *size)
{
	char *path __free(free) = state_path(owner, kind);

	return read_file(path, SIZE_MAX, size);
}

void state_remove(const char *owner)
{
	static const char * const kinds[] = { STATE_PARTS, STATE_POINTS, STATE_GRAPH };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		char *path __free(free) = state_path(owner, kinds[i]);

		unlink(path);
	}
}
