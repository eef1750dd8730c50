// SPDX-License-Identifier: GPL-2.0
/*
 * Making a truncated trace.dat fit for libtracecmd, which refuses all of one.
 *
 * Only the index of the CPUs' data is touched, in a copy. In version 6 it comes
 * before the data, and is shortened. In version 7 it comes after, so it has
 * gone, and is made anew from the pages. See trace-cmd.dat.v6(5) and .v7(5).
 */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "read/dat/library.h"

#define V6_INDEX	"flyrecord"
#define SECTION_HEAD	16
#define OPTION_HEAD	6
#define CPUS_MAX	8192

/* The ids of sections and options */
enum { ID_OPTIONS = 0, ID_DONE = 0, ID_BUFFER = 3 };

/**
 * struct mend - a file and its copy
 * @data: the file
 * @size: its bytes
 * @big_endian: its byte order
 * @page: the size of one
 * @copy: the descriptor, or -1 to change nothing
 */
struct mend {
	const unsigned char	*data;
	uint64_t		size;
	bool			big_endian;
	uint64_t		page;
	int			copy;
};

static bool has(const struct mend *mend, uint64_t at, uint64_t size)
{
	return at <= mend->size && size <= mend->size - at;
}

/* Past the end there are zeros. */
static uint64_t get(const struct mend *mend, uint64_t at, unsigned int size)
{
	uint64_t value = 0;

	for (unsigned int i = 0; has(mend, at, size) && i < size; i++)
		value = value << 8 | mend->data[at + (mend->big_endian ? i : size - 1 - i)];
	return value;
}

/* Returns the place after it. */
static uint64_t put(const struct mend *mend, uint64_t at, unsigned int size, uint64_t value)
{
	unsigned char bytes[8];

	for (unsigned int i = 0; i < size; i++)
		bytes[mend->big_endian ? size - 1 - i : i] = value >> 8 * i;
	if (mend->copy >= 0)
		write_scratch(mend->copy, bytes, size, at);
	return at + size;
}

static uint64_t put_text(const struct mend *mend, uint64_t at, const char *text)
{
	write_scratch(mend->copy, text, strlen(text) + 1, at);
	return at + strlen(text) + 1;
}

static uint64_t skip_text(const struct mend *mend, uint64_t at)
{
	while (get(mend, at++, 1))
		;
	return at;
}

static uint64_t page_up(const struct mend *mend, uint64_t at)
{
	return (at + mend->page - 1) / mend->page * mend->page;
}

/* Each instance has an index of offsets and sizes, one CPU's data right after another's. */
static bool mend_v6(const struct mend *mend)
{
	const uint64_t end = mend->size / mend->page * mend->page;
	const unsigned char *found;
	bool cut = false;

	for (uint64_t from = 0; from < mend->size &&
	     (found = memmem(mend->data + from, mend->size - from, V6_INDEX, sizeof(V6_INDEX)));) {
		uint64_t at = found - mend->data + sizeof(V6_INDEX);

		for (from = max_u64(get(mend, at, 8), at); get(mend, at, 8) == page_up(mend, from);
		     at += 16) {
			uint64_t offset = get(mend, at, 8), size = get(mend, at + 8, 8);

			from = max_u64(offset + size, offset);
			if (has(mend, offset, size))
				continue;
			put(mend, put(mend, at, 8, min_u64(offset, end)), 8, excess(end, offset));
			cut = true;
		}
	}
	return cut;
}

/* Returns the end of the whole chunks of one CPU, whose number is corrected. */
static uint64_t scan_chunks(const struct mend *mend, uint64_t start, bool *is_cut)
{
	uint64_t chunks = get(mend, start, 4), at = start + 4, whole = 0;

	for (; whole < chunks && has(mend, at, 8 + get(mend, at, 4)) && get(mend, at, 4); whole++)
		at += 8 + get(mend, at, 4);
	*is_cut = whole < chunks;
	if (!whole)
		return start;
	put(mend, start, 4, whole);
	return at;
}

/* Returns the end of one CPU's pages. Each begins with a time, which goes back at the next CPU. */
static uint64_t scan_pages(const struct mend *mend, uint64_t at, uint64_t limit)
{
	for (uint64_t time = 0; at + mend->page <= limit && get(mend, at, 8) >= time;
	     at += mend->page)
		time = get(mend, at, 8);
	return at;
}

/* Write a section of options at @at, with the index of the data in @section. */
static bool write_index(const struct mend *mend, uint64_t section, uint64_t at, const char *name)
{
	uint64_t declared = get(mend, section + 8, 8), from = page_up(mend, section + SECTION_HEAD);
	uint64_t limit = declared && has(mend, section + SECTION_HEAD, declared) ?
			 section + SECTION_HEAD + declared : mend->size;
	const uint64_t head = at, option = head + SECTION_HEAD;
	bool compressed = get(mend, section + 2, 2) & 1, is_cut = false;
	uint64_t count_at, cpus = 0;

	at = put(mend, option + OPTION_HEAD, 8, section);
	count_at = put(mend, put_text(mend, put_text(mend, at, name), "local"), 4, mend->page);
	for (at = count_at + 4; !is_cut && from < limit && cpus < CPUS_MAX; cpus++) {
		uint64_t end = compressed ? scan_chunks(mend, from, &is_cut) :
					    scan_pages(mend, from, limit);

		if (end == from)
			break;
		at = put(mend, put(mend, put(mend, at, 4, cpus), 8, from), 8, end - from);
		from = page_up(mend, end);
	}
	put(mend, count_at, 4, cpus);
	put(mend, put(mend, option, 2, ID_BUFFER), 4, at - option - OPTION_HEAD);

	at = put(mend, put(mend, put(mend, at, 2, ID_DONE), 4, 8), 8, 0);
	put(mend, put(mend, head, 8, ID_OPTIONS), 8, at - option);
	put(mend, section + 8, 8, head - section - SECTION_HEAD);
	return cpus;
}

static bool has_options(const struct mend *mend, uint64_t at)
{
	return has(mend, at, SECTION_HEAD) && get(mend, at, 2) == ID_OPTIONS &&
	       has(mend, at + SECTION_HEAD, get(mend, at + 8, 8));
}

/* Each section of options ends with the place of the next, and the data lies between them. */
static bool mend_v7(const struct mend *mend, uint64_t link, bool *renumbered)
{
	uint64_t end = 0, index = page_up(mend, mend->size);
	bool has_top = false;

	for (uint64_t at = get(mend, link, 8); at > link && has_options(mend, at);
	     at = get(mend, link, 8)) {
		end = at + SECTION_HEAD + get(mend, at + 8, 8);
		link = end - 8;
		for (at += SECTION_HEAD; at < end; at += OPTION_HEAD + get(mend, at + 2, 4))
			has_top |= get(mend, at, 2) == ID_BUFFER;
	}
	if (!end || (has_top && !get(mend, link, 8)))
		return false;

	*renumbered = has(mend, end, SECTION_HEAD) && get(mend, end, 2) == ID_BUFFER &&
		      write_index(mend, end, index, has_top ? "unnamed" : "");
	put(mend, link, 8, *renumbered ? index : 0);
	return *renumbered || has_top;
}

/* Returns the version, or 0. Sets @header to the place after the size of a page. */
static int begin(struct mend *mend, const struct trace *trace, uint64_t *header)
{
	const uint64_t version = strlen(DAT_MAGIC);
	const void *data = mmap(NULL, trace->size, PROT_READ, MAP_PRIVATE, trace->fd, 0);

	*mend = (struct mend){ .data = data, .copy = -1 };
	mend->size = data == MAP_FAILED ? 0 : trace->size;
	*header = skip_text(mend, version) + 6;
	mend->big_endian = get(mend, *header - 6, 1);
	mend->page = get(mend, *header - 4, 4);
	return mend->page >= 1024 ? (int)get(mend, version, 1) - '0' : 0;
}

static void finish(const struct mend *mend)
{
	if (mend->size)
		munmap((void *)mend->data, mend->size);
}

/* The library crashes on such a file, where it only refuses one of version 7. */
bool dat_is_cut_v6(const struct trace *trace)
{
	struct mend mend;
	uint64_t header;
	bool is_cut = begin(&mend, trace, &header) == 6 && mend_v6(&mend);

	finish(&mend);
	return is_cut;
}

/* Returns a copy that has some records, or -1. @renumbered: the numbers of its CPUs are made up */
int dat_mend(const struct trace *trace, bool *renumbered)
{
	struct mend mend;
	uint64_t header;
	int version = begin(&mend, trace, &header);
	bool mended = false;

	if (version == 6 || version == 7) {
		mend.copy = open_scratch();
		write_scratch(mend.copy, mend.data, mend.size, 0);
		mended = version == 6 ? mend_v6(&mend) :
			 mend_v7(&mend, skip_text(&mend, skip_text(&mend, header)), renumbered);
	}
	finish(&mend);
	if (!mended && mend.copy >= 0)
		close(mend.copy);
	return mended ? mend.copy : -1;
}
