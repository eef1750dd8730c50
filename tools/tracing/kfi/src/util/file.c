// SPDX-License-Identifier: GPL-2.0
/* Reading and writing whole files, and temporary files */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/file.h"

/* close(), without changing errno */
void close_quietly(int fd)
{
	int error = errno;

	close(fd);
	errno = error;
}

/**
 * read_fd - read to the end of a file
 * @fd: may be a pipe, or a file that reports no size
 * @limit: a file with more bytes than this fails with EFBIG
 * @size: receives the number of bytes, unless it is NULL
 *
 * Return: the bytes with a NUL after them, or NULL.
 */
char *read_fd(int fd, size_t limit, size_t *size)
{
	size_t used = 0, room = 0;
	char *data = NULL;
	ssize_t got;

	do {
		if (used == room) {
			room = room ? room * 2 : 4096;
			data = must_have(realloc(data, room + 1));
		}
		got = read(fd, data + used, room - used);
		if (got < 0 || (size_t)got > limit - used) {
			int error = got < 0 ? errno : EFBIG;

			free(data);
			errno = error;
			return NULL;
		}
		used += got;
	} while (got);

	data[used] = '\0';
	if (size)
		*size = used;
	return data;
}

char *read_file(const char *path, size_t limit, size_t *size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char *data;

	if (fd < 0)
		return NULL;
	data = read_fd(fd, limit, size);
	close_quietly(fd);
	return data;
}

bool write_fd(int fd, const void *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t put = write(fd, (const char *)data + done, size - done);

		if (put < 0)
			return false;
		done += put;
	}
	return true;
}

/* @flags are for open(), besides O_WRONLY. */
bool write_file(const char *path, int flags, const void *data, size_t size)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC | flags, 0600);

	if (fd < 0)
		return false;
	if (write_fd(fd, data, size))
		return !close(fd);
	close_quietly(fd);
	return false;
}

/* Prefer /var/tmp, since /tmp is often in memory. */
static const char *scratch_directory(void)
{
	const char *given = getenv("TMPDIR");

	return given && *given ? given : access("/var/tmp", W_OK) ? "/tmp" : "/var/tmp";
}

/* Returns the descriptor of an empty temporary file that is already unlinked. */
int open_scratch(void)
{
	char *path __free(free) = format("%s/kfi.XXXXXX", scratch_directory());
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd < 0 || unlink(path))
		die("cannot make a temporary file in %s: %m; set TMPDIR", scratch_directory());
	return fd;
}

void write_scratch(int fd, const void *data, size_t size, uint64_t offset)
{
	if (lseek(fd, (off_t)offset, SEEK_SET) < 0 || !write_fd(fd, data, size))
		die("cannot write a temporary file in %s: %m; set TMPDIR", scratch_directory());
}
