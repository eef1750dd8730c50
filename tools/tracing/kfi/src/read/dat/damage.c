// SPDX-License-Identifier: GPL-2.0
/*
 * Detecting damage in the data of a trace.dat that libtracecmd does not report.
 *
 * libtracecmd 1.3.0 to 1.5.5 treat a chunk that cannot be unpacked, or a page of an
 * impossible length, as the end of that CPU's data. They also skip a page of zeros.
 * So what the library returned is compared with the file's index. If a CPU's first
 * chunk or page is the bad one, the library refuses the whole file, and a copy
 * without that CPU is read instead.
 */
#include <unistd.h>

#include "read/dat/library.h"

#define COPY_SIZE	(1024 * 1024UL)

/* A page begins with a timestamp and a length, whose high bits flag lost records. */
#define PAGE_TIME_SIZE		8
#define PAGE_LENGTH_MASK	((1U << 27) - 1)

/* A chunk begins with its two sizes, packed and unpacked. */
#define CHUNK_COUNT_SIZE	4
#define CHUNK_HEAD_SIZE		8

/* Even an empty page from the kernel has a timestamp, so a page with neither is damaged. */
static bool are_pages_sound(const struct dat_index *index, const struct dat_extent *extent)
{
	for (uint64_t at = 0; at < extent->size; at += extent->page) {
		uint64_t page = extent->offset + at;
		uint64_t length = dat_index_number(index, page + PAGE_TIME_SIZE, index->word);

		if ((length & PAGE_LENGTH_MASK) > extent->page ||
		    (!length && !dat_index_number(index, page, PAGE_TIME_SIZE)))
			return false;
	}
	return true;
}

/* Returns the unpacked size of all chunks, or UINT64_MAX if they do not match the index. */
static uint64_t unpacked_size(const struct dat_index *index, const struct dat_extent *extent)
{
	const uint64_t end = extent->offset + extent->size;
	uint64_t chunks = dat_index_number(index, extent->offset, CHUNK_COUNT_SIZE);
	uint64_t at = extent->offset + CHUNK_COUNT_SIZE, size = 0;

	for (; chunks && at < end; chunks--) {
		uint64_t packed = dat_index_number(index, at, 4);

		if (!packed)
			return UINT64_MAX;
		size += dat_index_number(index, at + 4, 4);
		at += CHUNK_HEAD_SIZE + packed;
	}
	return chunks || at < end ? UINT64_MAX : size;
}

/* Has the library returned all of @extent? @progress is what it has returned. */
bool dat_is_read_whole(const struct dat_index *index, const struct dat_extent *extent,
		       const struct dat_progress *progress)
{
	const uint64_t page = extent->page;
	const uint64_t span =
		progress->pages ? progress->last / page - progress->first / page + 1 : 0;

	if (extent->is_compressed)
		return span >= unpacked_size(index, extent) / page;
	return progress->pages >= extent->size / page || are_pages_sound(index, extent);
}

static int copy_file(int fd)
{
	char *block __free(free) = must_have(malloc(COPY_SIZE));
	int copy = open_scratch();
	ssize_t got;

	for (off_t at = 0; (got = pread(fd, block, COPY_SIZE, at)) > 0; at += got)
		write_scratch(copy, block, got, at);
	return copy;
}

static void set_size(const struct dat_index *index, const struct dat_extent *extent, int copy,
		     uint64_t size)
{
	unsigned char bytes[8];

	for (size_t i = 0; i < sizeof(bytes); i++)
		bytes[index->big_endian ? sizeof(bytes) - 1 - i : i] = size >> 8 * i;
	write_scratch(copy, bytes, sizeof(bytes), extent->size_at);
}

static bool can_open(int fd)
{
	struct dat_file file;
	bool is_whole = dat_open(&file, fd);

	dat_close(&file);
	return is_whole;
}

/* Returns a copy of the file without the CPUs that keep the library from opening it, or -1. */
int dat_without_bad_extents(int fd)
{
	struct dat_index index;
	int copy;

	dat_index_load(&index, fd);
	if (!index.count)
		return -1;

	copy = copy_file(fd);
	for (size_t i = 0; i < index.count; i++)
		set_size(&index, &index.extents[i], copy, 0);
	if (!can_open(copy)) {
		close(copy);
		copy = -1;
	}
	for (size_t i = 0; copy >= 0 && i < index.count; i++) {
		set_size(&index, &index.extents[i], copy, index.extents[i].size);
		if (!can_open(copy))
			set_size(&index, &index.extents[i], copy, 0);
	}
	free(index.extents);
	return copy;
}
