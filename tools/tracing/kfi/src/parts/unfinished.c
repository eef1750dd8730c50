// SPDX-License-Identifier: GPL-2.0
/* Reading a trace that is still in parts, since its recorder was killed or is still at work */
#include <errno.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "parts/parts.h"

/* Returns a joined copy, or -1 if @directory has no parts with records. */
static int open_parts(const char *directory)
{
	const char *note = NOTE_NOT_FINISHED;
	struct parts parts;
	int copy = -1;

	if (parts_adopt(&parts, directory) && parts_scan(&parts)) {
		if (join_is_planned(&parts))
			die("%s is not joined yet; if no recorder is at it, run: kfi recover %s",
			    directory, directory);
		if (parts_pages(&parts))
			copy = open_scratch();
		if (copy >= 0 && (!join_copy(&parts, &(struct words){ &note, 1 }, copy) ||
				  lseek(copy, 0, SEEK_SET)))
			die("cannot copy %s to a temporary file: %m", directory);
	}
	parts_close(&parts);
	return copy;
}

/* Open the directory of parts for the trace @path. Returns -1 unless there is exactly one. */
static int open_parts_of(const char *path)
{
	char *pattern __free(free) = must_have(malloc(2 * strlen(path) + sizeof(".??????")));
	char *end = pattern;
	glob_t found;
	int copy = -1;

	for (const char *from = path; *from; *end++ = *from++) {
		if (strchr("*?[\\", *from))
			*end++ = '\\';
	}
	memcpy(end, ".??????", sizeof(".??????"));

	if (glob(pattern, GLOB_ONLYDIR, NULL, &found))
		return -1;
	if (found.gl_pathc == 1)
		copy = open_parts(found.gl_pathv[0]);
	globfree(&found);
	return copy;
}

/*
 * Given the result @fd of open(@path), returns the descriptor to read the trace
 * from. If @path is a directory of parts, or does not exist but has one, that
 * is a joined copy. Otherwise it is @fd, with errno preserved.
 */
int parts_open_instead(const char *path, int fd)
{
	int error = errno, copy = -1;
	struct stat file;

	if (fd < 0 && error == ENOENT)
		copy = open_parts_of(path);
	else if (fd >= 0 && !fstat(fd, &file) && S_ISDIR(file.st_mode))
		copy = open_parts(path);

	if (copy >= 0 && fd >= 0)
		close(fd);
	errno = error;
	return copy >= 0 ? copy : fd;
}
