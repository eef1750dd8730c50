// SPDX-License-Identifier: GPL-2.0
/*
 * Repairing a truncated trace.dat, of which libtracecmd 1.3.0 to 1.5.5 read
 * nothing.
 *
 * Only the index of the CPUs' data is changed, in a copy of the file. In version 6
 * the index precedes the data, and its sizes are reduced. In version 7 it follows
 * the data, so it is lost and is rebuilt from the pages. See trace-cmd.dat.v6(5)
 * and .v7(5).
 */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "read/dat/library.h"

#define V6_INDEX	"flyrecord"
#define OPTION_HEAD	6

/* The ids of sections and options */
enum { ID_OPTIONS = 0, ID_DONE = 0, ID_BUFFER = 3 };

/**
 * struct cut_file - a truncated file and its repaired copy
 * @data: the content of the file, mapped
 * @size: the size of the file
 * @big_endian: the file is big-endian
 * @page: the size of a page
 * @copy: the descriptor of the copy, or -1 to write nothing
 */
struct cut_file {
	const unsigned char	*data;
	uint64_t		size;
	bool			big_endian;
	uint64_t		page;
	int			copy;
};

static bool has(const struct cut_file *file, uint64_t at, uint64_t size)
{
	return at <= file->size && size <= file->size - at;
}

/* Read a number from the file. Past the end it is 0. */
static uint64_t get(const struct cut_file *file, uint64_t at, unsigned int size)
{
	uint64_t value = 0;

	for (unsigned int i = 0; has(file, at, size) && i < size; i++)
		value = value << 8 | file->data[at + (file->big_endian ? i : size - 1 - i)];
	return value;
}

/* Write a number to the copy. Returns the offset after it. */
static uint64_t put(const struct cut_file *file, uint64_t at, unsigned int size, uint64_t value)
{
	unsigned char bytes[8];

	for (unsigned int i = 0; i < size; i++)
		bytes[file->big_endian ? size - 1 - i : i] = value >> 8 * i;
	if (file->copy >= 0)
		write_scratch(file->copy, bytes, size, at);
	return at + size;
}

static uint64_t put_text(const struct cut_file *file, uint64_t at, const char *text)
{
	write_scratch(file->copy, text, strlen(text) + 1, at);
	return at + strlen(text) + 1;
}

static uint64_t skip_text(const struct cut_file *file, uint64_t at)
{
	while (get(file, at++, 1))
		;
	return at;
}

static uint64_t page_up(const struct cut_file *file, uint64_t at)
{
	return (at + file->page - 1) / file->page * file->page;
}

/*
 * Each instance has an index of offsets and sizes, and the CPUs' data is
 * contiguous. Returns whether any size had to be reduced.
 */
static bool repair_v6(const struct cut_file *file)
{
	const uint64_t end = file->size / file->page * file->page;
	const unsigned char *found;
	bool cut = false;

	for (uint64_t from = 0; from < file->size &&
	     (found = memmem(file->data + from, file->size - from, V6_INDEX, sizeof(V6_INDEX)));) {
		uint64_t at = found - file->data + sizeof(V6_INDEX);

		for (from = max_u64(get(file, at, 8), at); get(file, at, 8) == page_up(file, from);
		     at += 16) {
			uint64_t offset = get(file, at, 8), size = get(file, at + 8, 8);

			from = max_u64(offset + size, offset);
			if (has(file, offset, size))
				continue;
			put(file, put(file, at, 8, min_u64(offset, end)), 8, excess(end, offset));
			cut = true;
		}
	}
	return cut;
}

/* Returns the end of one CPU's complete chunks, and corrects their count in the copy. */
static uint64_t scan_chunks(const struct cut_file *file, uint64_t start, bool *is_cut)
{
	uint64_t chunks = get(file, start, 4), at = start + 4, whole = 0;

	for (; whole < chunks && has(file, at, 8 + get(file, at, 4)) && get(file, at, 4); whole++)
		at += 8 + get(file, at, 4);
	*is_cut = whole < chunks;
	if (!whole)
		return start;
	put(file, start, 4, whole);
	return at;
}

/* Returns the end of one CPU's pages. The next CPU begins where the pages' timestamps go back. */
static uint64_t scan_pages(const struct cut_file *file, uint64_t at, uint64_t limit)
{
	for (uint64_t time = 0; at + file->page <= limit && get(file, at, 8) >= time;
	     at += file->page)
		time = get(file, at, 8);
	return at;
}

/* Write a section of options at @at, with the index of the data in @section. */
static bool write_index(const struct cut_file *file, uint64_t section, uint64_t at,
			const char *name)
{
	uint64_t declared = get(file, section + 8, 8), from = page_up(file, section + SECTION_HEAD);
	uint64_t limit = declared && has(file, section + SECTION_HEAD, declared) ?
			 section + SECTION_HEAD + declared : file->size;
	const uint64_t head = at, option = head + SECTION_HEAD;
	bool compressed = get(file, section + 2, 2) & SECTION_COMPRESSED, is_cut = false;
	uint64_t count_at, cpus = 0;

	at = put(file, option + OPTION_HEAD, 8, section);
	count_at = put(file, put_text(file, put_text(file, at, name), "local"), 4, file->page);
	for (at = count_at + 4; !is_cut && from < limit && cpus < CPUS_MAX; cpus++) {
		uint64_t end = compressed ? scan_chunks(file, from, &is_cut) :
					    scan_pages(file, from, limit);

		if (end == from)
			break;
		at = put(file, put(file, put(file, at, 4, cpus), 8, from), 8, end - from);
		from = page_up(file, end);
	}
	put(file, count_at, 4, cpus);
	put(file, put(file, option, 2, ID_BUFFER), 4, at - option - OPTION_HEAD);

	at = put(file, put(file, put(file, at, 2, ID_DONE), 4, 8), 8, 0);
	put(file, put(file, head, 8, ID_OPTIONS), 8, at - option);
	put(file, section + 8, 8, head - section - SECTION_HEAD);
	return cpus;
}

static bool has_options(const struct cut_file *file, uint64_t at)
{
	return has(file, at, SECTION_HEAD) && get(file, at, 2) == ID_OPTIONS &&
	       has(file, at + SECTION_HEAD, get(file, at + 8, 8));
}

/* Each section of options ends with the offset of the next, and the data lies between them. */
static bool repair_v7(const struct cut_file *file, uint64_t link, bool *renumbered)
{
	uint64_t end = 0, index = page_up(file, file->size);
	bool has_top = false;

	for (uint64_t at = get(file, link, 8); at > link && has_options(file, at);
	     at = get(file, link, 8)) {
		end = at + SECTION_HEAD + get(file, at + 8, 8);
		link = end - 8;
		for (at += SECTION_HEAD; at < end; at += OPTION_HEAD + get(file, at + 2, 4))
			has_top |= get(file, at, 2) == ID_BUFFER;
	}
	if (!end || (has_top && !get(file, link, 8)))
		return false;

	*renumbered = has(file, end, SECTION_HEAD) && get(file, end, 2) == ID_BUFFER &&
		      write_index(file, end, index, has_top ? "unnamed" : "");
	put(file, link, 8, *renumbered ? index : 0);
	return *renumbered || has_top;
}

/* Map the file. Returns its version or 0, and sets @header to the offset after the page size. */
static int begin(struct cut_file *file, const struct trace *trace, uint64_t *header)
{
	const uint64_t version = strlen(DAT_MAGIC);
	const void *data = mmap(NULL, trace->size, PROT_READ, MAP_PRIVATE, trace->fd, 0);

	*file = (struct cut_file){ .data = data, .copy = -1 };
	file->size = data == MAP_FAILED ? 0 : trace->size;
	*header = skip_text(file, version) + 6;
	file->big_endian = get(file, *header - 6, 1);
	file->page = get(file, *header - 4, 4);
	return file->page >= 1024 ? (int)get(file, version, 1) - '0' : 0;
}

static void finish(const struct cut_file *file)
{
	if (file->size)
		munmap((void *)file->data, file->size);
}

/*
 * Test this before the library sees the file. libtracecmd 1.3.0 to 1.5.5 crash on a
 * truncated file of version 6, since tracecmd_close() then walks a list that was
 * never initialised.
 */
bool dat_is_cut_v6(const struct trace *trace)
{
	struct cut_file file;
	uint64_t header;
	bool is_cut = begin(&file, trace, &header) == 6 && repair_v6(&file);

	finish(&file);
	return is_cut;
}

/*
 * Returns the descriptor of a repaired copy, or -1 if no records are left.
 * @renumbered is set if the real numbers of the CPUs are lost.
 */
int dat_repair(const struct trace *trace, bool *renumbered)
{
	struct cut_file file;
	uint64_t header;
	int version = begin(&file, trace, &header);
	bool repaired = false;

	if (version == 6 || version == 7) {
		file.copy = open_scratch();
		write_scratch(file.copy, file.data, file.size, 0);
		repaired = version == 6 ? repair_v6(&file) :
			   repair_v7(&file, skip_text(&file, skip_text(&file, header)), renumbered);
	}
	finish(&file);
	if (!repaired && file.copy >= 0)
		close(file.copy);
	return repaired ? file.copy : -1;
}
