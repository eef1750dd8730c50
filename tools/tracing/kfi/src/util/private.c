// SPDX-License-Identifier: GPL-2.0
/*
 * Files that only their owner may read.
 *
 * A trace holds kernel addresses and the paths of other users' files, so it is made
 * private. Under sudo the owner is the user who ran sudo.
 */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/private.h"
#include "util/text.h"

/* Returns -1, which chown() takes for "no change", if @variable has no id. */
static uint32_t id_from(const char *variable)
{
	uint64_t id;

	return parse_number(getenv(variable) ?: "", 0, UINT32_MAX, &id) ? id : UINT32_MAX;
}

/* Some file systems have neither owners nor modes, which is no reason to lose a trace. */
void make_private(int fd, unsigned int mode)
{
	fchmod(fd, mode);
	if (!geteuid() && fchown(fd, id_from("SUDO_UID"), id_from("SUDO_GID")))
		return;
}

/* Send standard output to a private file, unless @path is NULL or "-". */
void redirect_private(const char *path)
{
	struct stat file;
	int fd;

	if (!path || !strcmp(path, "-"))
		return;
	fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
	if (fd < 0 || fstat(fd, &file) || fflush(stdout) || dup2(fd, STDOUT_FILENO) < 0)
		die("cannot write %s: %m", path);
	if (S_ISREG(file.st_mode))
		make_private(fd, 0600);
	close(fd);
}

/* Rename an existing file to PATH.old. Returns false, with errno set, on failure. */
bool keep_as_old(const char *path)
{
	char *old __free(free) = format("%s.old", path);
	struct stat file;

	return stat(path, &file) || !file.st_size || !rename(path, old);
}
