// SPDX-License-Identifier: GPL-2.0
/*
 * Finding each CPU's data in a trace.dat; see trace-cmd.dat.v6(5) and .v7(5).
 *
 * libtracecmd 1.3.0 to 1.5.5 have no public function for this, so the headers are
 * parsed here too.
 */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "read/dat/index.h"

enum { OPTION_DONE = 0, OPTION_BUFFER = 3 };

/**
 * struct cursor - a position in the file; reading past the end gives zeros
 * @index: the index that is being filled in
 * @at: the offset of the next byte
 * @end: the size of the file
 */
struct cursor {
	struct dat_index	*index;
	uint64_t		at;
	uint64_t		end;
};

uint64_t dat_index_number(const struct dat_index *index, uint64_t at, unsigned int size)
{
	unsigned char bytes[8];
	uint64_t value = 0;

	if (pread(index->fd, bytes, size, (off_t)at) != (ssize_t)size)
		return 0;
	for (unsigned int i = 0; i < size; i++)
		value = value << 8 | bytes[index->big_endian ? i : size - 1 - i];
	return value;
}

static void skip(struct cursor *cursor, uint64_t size)
{
	cursor->at += min_u64(size, excess(cursor->end, cursor->at));
}

static uint64_t take(struct cursor *cursor, unsigned int size)
{
	uint64_t value = dat_index_number(cursor->index, cursor->at, size);

	skip(cursor, size);
	return value;
}

/* Skip a NUL-terminated string. Returns false if it is empty. */
static bool skip_text(struct cursor *cursor)
{
	bool has_any = false;

	while (take(cursor, 1))
		has_any = true;
	return has_any;
}

static bool take_label(struct cursor *cursor, const char word[10])
{
	char found[10];

	if (pread(cursor->index->fd, found, sizeof(found), (off_t)cursor->at) != sizeof(found) ||
	    memcmp(found, word, sizeof(found)) != 0)
		return false;
	skip(cursor, sizeof(found));
	return true;
}

/* Read the offset and the size of @extent, whose other members are set, and add it to the index. */
static void take_extent(struct cursor *cursor, struct dat_extent extent)
{
	struct dat_index *index = cursor->index;

	extent.offset = take(cursor, 8);
	extent.size_at = cursor->at;
	extent.size = take(cursor, 8);
	if (!extent.size || !extent.page)
		return;
	index->extents = grow_array(index->extents, index->count, sizeof(extent));
	index->extents[index->count++] = extent;
}

static void skip_formats(struct cursor *cursor)
{
	for (uint64_t count = take(cursor, 4); count && cursor->at < cursor->end; count--)
		skip(cursor, take(cursor, 8));
}

static void take_flyrecord(struct cursor *cursor, int instance, uint64_t cpus)
{
	if (!take_label(cursor, "flyrecord"))
		return;
	for (int cpu = 0; cpu < (int)min_u64(cpus, CPUS_MAX); cpu++)
		take_extent(cursor, (struct dat_extent){
			.instance = instance, .cpu = cpu, .page = cursor->index->page
		});
}

static void load_v6(struct cursor *cursor)
{
	uint64_t cpus, id;

	/* Skip header_page and header_event, ftrace's formats, and the formats of each system. */
	for (int i = 0; i < 2; i++) {
		skip_text(cursor);
		skip(cursor, take(cursor, 8));
	}
	skip_formats(cursor);
	for (uint64_t count = take(cursor, 4); count && cursor->at < cursor->end; count--) {
		skip_text(cursor);
		skip_formats(cursor);
	}

	/* Skip the symbols, the formats of trace_printk(), and the names of the tasks. */
	skip(cursor, take(cursor, 4));
	skip(cursor, take(cursor, 4));
	skip(cursor, take(cursor, 8));
	cpus = take(cursor, 4);

	for (bool more = take_label(cursor, "options  "); more && (id = take(cursor, 2));) {
		uint64_t size = take(cursor, 4);
		struct cursor buffer = *cursor;

		skip(cursor, size);
		if (id != OPTION_BUFFER)
			continue;
		buffer.at = take(&buffer, 8);
		take_flyrecord(&buffer, cursor->index->instances++, cpus);
	}
	take_flyrecord(cursor, -1, cpus);
}

static void take_v7_buffer(struct cursor *cursor)
{
	const uint64_t section = take(cursor, 8);
	const uint64_t flags = dat_index_number(cursor->index, section + 2, 2);
	struct dat_extent extent = {
		.instance = skip_text(cursor) ? cursor->index->instances++ : -1,
		.is_compressed = flags & SECTION_COMPRESSED,
	};

	/* Skip the name of the clock. */
	skip_text(cursor);
	extent.page = take(cursor, 4);
	for (uint64_t cpus = min_u64(take(cursor, 4), CPUS_MAX); cpus; cpus--) {
		extent.cpu = (int)take(cursor, 4);
		take_extent(cursor, extent);
	}
}

/* Each section of options ends with the offset of the next one. */
static void load_v7(struct cursor *cursor)
{
	uint64_t section, id;

	/* Skip the name and the version of the compression. */
	skip_text(cursor);
	skip_text(cursor);

	while ((section = take(cursor, 8)) >= cursor->at && section < cursor->end &&
	       !(dat_index_number(cursor->index, section + 2, 2) & SECTION_COMPRESSED)) {
		cursor->at = section + SECTION_HEAD;
		while ((id = take(cursor, 2)) != OPTION_DONE) {
			uint64_t size = take(cursor, 4);
			struct cursor option = *cursor;

			skip(cursor, size);
			if (id == OPTION_BUFFER)
				take_v7_buffer(&option);
		}
		skip(cursor, 4);
	}
}

/*
 * Parse the headers of the file, leaving out what cannot be parsed. The caller
 * frees the extents.
 */
void dat_index_load(struct dat_index *index, int fd)
{
	struct cursor cursor = { index, strlen(DAT_MAGIC), 0 };
	struct stat file;
	uint64_t version;

	*index = (struct dat_index){ .fd = fd };
	cursor.end = fstat(fd, &file) ? 0 : file.st_size;
	version = take(&cursor, 1);
	skip_text(&cursor);
	index->big_endian = take(&cursor, 1);
	index->word = take(&cursor, 1) == 4 ? 4 : 8;
	index->page = take(&cursor, 4);

	if (version == '6')
		load_v6(&cursor);
	else if (version == '7')
		load_v7(&cursor);
}
