// SPDX-License-Identifier: GPL-2.0
/*
 * The directory of parts, and the files in it. It is made beside the trace and
 * not in /tmp, which may be in RAM.
 *
 * Under sudo, the directory belongs to the user while root works in it. To keep
 * that safe, its files are opened only relative to its descriptor, and no link
 * is followed.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "parts/parts.h"

/* The temporary name of a part while part_write() fills it */
#define PART_NEW	"new"

struct part_name cpu_part(unsigned int cpu)
{
	struct part_name name;

	snprintf(name.text, sizeof(name.text), "cpu%04u", cpu);
	return name;
}

/* Whether @error means a full disk, an exceeded quota, or a limit on the size of a file */
bool is_out_of_room(int error)
{
	return error == ENOSPC || error == EDQUOT || error == EFBIG;
}

static bool open_directory(struct parts *parts, bool is_new)
{
	struct stat directory;

	parts->fd = open(parts->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (parts->fd < 0)
		return false;
	if (is_new)
		make_private(parts->fd, 0700);
	if (fstat(parts->fd, &directory))
		return false;
	parts->uid = directory.st_uid;
	parts->gid = directory.st_gid;
	return true;
}

/* Create an empty directory of parts for the trace called @trace. */
bool parts_make(struct parts *parts, const char *trace)
{
	*parts = (struct parts){ .path = format("%s" PARTS_SUFFIX, trace), .fd = -1 };
	return mkdtemp(parts->path) && open_directory(parts, true);
}

/* Open a directory that another process made. Call parts_close() even if this fails. */
bool parts_adopt(struct parts *parts, const char *path)
{
	*parts = (struct parts){ .path = realpath(path, NULL), .fd = -1 };
	return parts->path && open_directory(parts, false);
}

/* Set @parts->cpus and @parts->layout from the files in the directory. */
bool parts_scan(struct parts *parts)
{
	char *formats __free(free) = NULL;
	size_t size;

	for (parts->cpus = 0; part_exists(parts, cpu_part(parts->cpus).text); parts->cpus++)
		;
	/* Once the join has begun the formats may be truncated, and are no longer needed. */
	if (parts->layout.kbuffer || part_exists(parts, PART_INDEX))
		return true;

	formats = part_read(parts, PART_FORMATS, &size);
	if (!formats)
		return false;
	errno = EINVAL;
	return header_page_format(formats, size, &parts->layout);
}

void parts_close(struct parts *parts)
{
	if (parts->fd >= 0)
		close_quietly(parts->fd);
	page_format_free(&parts->layout);
	free(parts->path);
	*parts = (struct parts){ .fd = -1 };
}

/* Remove the parts and the directory. If it holds any other file, it stays and this fails. */
bool parts_remove(const struct parts *parts)
{
	static const char * const names[] = {
		PART_WHOLE, PART_FORMATS, PART_NAMES, PART_NOTES, PART_CLOCK, PART_SPARE, PART_NEW,
		PART_INDEX,
	};

	for (unsigned int cpu = 0; !unlinkat(parts->fd, cpu_part(cpu).text, 0); cpu++)
		;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		part_remove(parts, names[i]);
	return !rmdir(parts->path) || errno == ENOENT;
}

/* Returns the free bytes on the disk, or UINT64_MAX if the file system does not tell. */
uint64_t parts_room(const struct parts *parts)
{
	struct statvfs disk;

	if (fstatvfs(parts->fd, &disk) || !disk.f_blocks)
		return UINT64_MAX;
	return (uint64_t)disk.f_bavail * disk.f_frsize;
}

uint64_t parts_pages(const struct parts *parts)
{
	uint64_t pages = 0;

	for (unsigned int cpu = 0; cpu < parts->cpus; cpu++)
		pages += part_pages(parts, cpu);
	return pages;
}

/* Create or replace a part. Returns a descriptor for writing, or -1. */
int part_create(const struct parts *parts, const char *name)
{
	int fd;

	part_remove(parts, name);
	fd = openat(parts->fd, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	/* Only root can change the owner, so a failure is normal unless a quota caused it. */
	if (fd >= 0 && fchown(fd, parts->uid, parts->gid) && errno == EDQUOT) {
		close_quietly(fd);
		return -1;
	}
	return fd;
}

/* Returns a descriptor, or -1. Anything but a regular file with one link is refused. */
int part_open(const struct parts *parts, const char *name, int flags)
{
	int fd = openat(parts->fd, name, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat file;

	if (fd < 0 || (!fstat(fd, &file) && S_ISREG(file.st_mode) && file.st_nlink <= 1))
		return fd;
	close(fd);
	errno = EINVAL;
	return -1;
}

char *part_read(const struct parts *parts, const char *name, size_t *size)
{
	int fd = part_open(parts, name, O_RDONLY);
	char *data;

	if (fd < 0)
		return NULL;
	data = read_fd(fd, SIZE_MAX, size);
	close_quietly(fd);
	return data;
}

/* Replace a part atomically: after a failure it has its old contents. */
bool part_write(const struct parts *parts, const char *name, const void *data, size_t size)
{
	int fd = part_create(parts, PART_NEW);

	if (fd < 0)
		return false;
	if (!write_fd(fd, data, size))
		close_quietly(fd);
	else if (!close(fd) && !renameat(parts->fd, PART_NEW, parts->fd, name))
		return true;
	part_remove(parts, PART_NEW);
	return false;
}

bool part_truncate(const struct parts *parts, const char *name, uint64_t size)
{
	int fd = part_open(parts, name, O_WRONLY);
	bool ok = fd >= 0 && !ftruncate(fd, (off_t)size);

	if (fd >= 0)
		close_quietly(fd);
	return ok;
}

/* This preserves errno. */
void part_remove(const struct parts *parts, const char *name)
{
	int error = errno;

	unlinkat(parts->fd, name, 0);
	errno = error;
}

/* This preserves errno. */
bool part_exists(const struct parts *parts, const char *name)
{
	const int error = errno;
	struct stat file;
	const bool exists = !fstatat(parts->fd, name, &file, AT_SYMLINK_NOFOLLOW);

	errno = error;
	return exists;
}

/* Returns 0 for a part that does not exist. */
uint64_t part_size(const struct parts *parts, const char *name)
{
	struct stat file;

	return fstatat(parts->fd, name, &file, AT_SYMLINK_NOFOLLOW) ? 0 : file.st_size;
}

/* Count the complete pages of a CPU. A full disk or a kill may have cut the last one short. */
uint64_t part_pages(const struct parts *parts, unsigned int cpu)
{
	return parts->layout.size ? part_size(parts, cpu_part(cpu).text) / parts->layout.size : 0;
}

/* Call @take for each page that has been saved, or for just the last of each CPU. */
void parts_each_page(const struct parts *parts, bool only_last, page_fn take, void *data)
{
	void *page __free(free) = page_alloc(&parts->layout);
	const ssize_t size = parts->layout.size;

	for (unsigned int cpu = 0; cpu < parts->cpus; cpu++) {
		int fd = part_open(parts, cpu_part(cpu).text, O_RDONLY);
		uint64_t at = only_last ? excess(part_pages(parts, cpu), 1) : 0;

		if (fd < 0)
			continue;
		for (; pread(fd, page, size, (off_t)(at * size)) == size; at++)
			take(&parts->layout, page, data);
		close(fd);
	}
}

static void count_records(const struct page_format *layout, void *page, void *count)
{
	*(uint64_t *)count += page_records(layout, page, NULL);
}

/* Count the saved records. This is slow, since it reads every page. */
uint64_t parts_records(const struct parts *parts)
{
	uint64_t count = 0;

	parts_each_page(parts, false, count_records, &count);
	return count;
}
