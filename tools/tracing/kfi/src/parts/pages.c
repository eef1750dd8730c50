// SPDX-License-Identifier: GPL-2.0
/*
 * Reading and editing the pages of the ring buffer, which a trace.dat stores as
 * they are. A page begins with a 64-bit timestamp and a long, the commit word,
 * which holds the number of bytes in use and two flags. The records follow.
 */
#include <event-parse.h>
#include <string.h>

#include "parts/parts.h"

/* The flags: records are missing before this page, and their count follows its last record. */
#define MISSED_EVENTS	(UINT64_C(1) << 31)
#define MISSED_STORED	(UINT64_C(1) << 30)

/* Spare bytes after a page, since kbuffer may read a record header just past the last byte. */
#define SLACK		16

/* @header_page is the text of events/header_page. Returns false if the layout is implausible. */
bool page_format_init(struct page_format *layout, unsigned int size, char *header_page)
{
	enum kbuffer_endian endian =
		tep_is_bigendian() ? KBUFFER_ENDIAN_BIG : KBUFFER_ENDIAN_LITTLE;
	struct tep_handle *tep = must_have(tep_alloc());

	tep_parse_header_page(tep, header_page, strlen(header_page), sizeof(long));
	*layout = (struct page_format){ size, tep_get_header_page_size(tep), NULL };
	tep_free(tep);
	if (size < 1024 || size > 1024 * 1024 || (layout->long_size != 4 && layout->long_size != 8))
		return false;

	layout->kbuffer = kbuffer_alloc(layout->long_size == 8 ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4,
					endian);
	must_have(layout->kbuffer);
	return true;
}

void page_format_free(struct page_format *layout)
{
	kbuffer_free(layout->kbuffer);
	layout->kbuffer = NULL;
}

/*
 * Returns an empty page, which the caller frees. The functions that walk the
 * records of a page need the spare bytes that this adds.
 */
void *page_alloc(const struct page_format *layout)
{
	return must_have(calloc(1, layout->size + SLACK));
}

size_t page_header_size(const struct page_format *layout)
{
	return sizeof(uint64_t) + layout->long_size;
}

static size_t capacity(const struct page_format *layout)
{
	return layout->size - page_header_size(layout);
}

static uint64_t get_long(const struct page_format *layout, const void *at)
{
	return layout->long_size == 8 ? *(const uint64_t *)at : *(const uint32_t *)at;
}

static void put_long(const struct page_format *layout, void *at, uint64_t value)
{
	const uint32_t word = value;

	memcpy(at, layout->long_size == 8 ? (const void *)&value : &word, layout->long_size);
}

uint64_t page_time(const void *page)
{
	return *(const uint64_t *)page;
}

size_t page_used(const struct page_format *layout, const void *page)
{
	return get_long(layout, (const uint64_t *)page + 1) & (MISSED_STORED - 1);
}

/*
 * Set the number of bytes in use, and clear the rest of the page, which may
 * still hold records that were dropped long ago.
 */
void page_set_used(const struct page_format *layout, void *page, size_t used)
{
	used = min_u64(used, capacity(layout));
	put_long(layout, (uint64_t *)page + 1, used);
	memset((char *)page + page_header_size(layout) + used, 0, capacity(layout) - used);
}

/*
 * Returns the number of records that begin in the first @bytes of the page's
 * data. @end receives the offset at which the last of them ends, and @last_time
 * its timestamp.
 */
static uint64_t walk(const struct page_format *layout, void *page, size_t bytes, size_t *end,
		     uint64_t *last_time)
{
	struct kbuffer *kbuffer = layout->kbuffer;
	unsigned long long time;
	uint64_t count = 0;

	*end = 0;
	*last_time = page_time(page);
	if (page_used(layout, page) > capacity(layout) || kbuffer_load_subbuffer(kbuffer, page))
		return 0;

	for (const void *record = kbuffer_read_event(kbuffer, &time);
	     record && (size_t)kbuffer_curr_index(kbuffer) < bytes && count < layout->size;
	     record = kbuffer_next_event(kbuffer, &time), count++) {
		*end = min_u64(kbuffer_curr_index(kbuffer) + kbuffer_curr_size(kbuffer),
			       page_used(layout, page));
		*last_time = time;
	}
	return count;
}

/* Returns the number of records. @last_time, unless NULL, receives the time of the last one. */
uint64_t page_records(const struct page_format *layout, void *page, uint64_t *last_time)
{
	uint64_t time;
	size_t end;

	return walk(layout, page, SIZE_MAX, &end, last_time ?: &time);
}

/*
 * Remove the records in the first @bytes. Each record stores its time as a
 * delta, so the page takes the timestamp of the last record that was removed.
 */
void page_drop_start(const struct page_format *layout, void *page, size_t bytes)
{
	char *data = (char *)page + page_header_size(layout);
	size_t used = page_used(layout, page), end;
	uint64_t time;

	if (!walk(layout, page, bytes, &end, &time))
		return;
	memmove(data, data + end, used - end);
	*(uint64_t *)page = time;
	page_set_used(layout, page, used - end);
}

/* Flag, as the kernel does, that @lost records are missing before this page; 0 is unknown. */
void page_mark_gap(const struct page_format *layout, void *page, uint64_t lost)
{
	uint64_t flags = MISSED_EVENTS, time;
	size_t end;

	/* Drop the padding after the last record, to make room for the count. */
	walk(layout, page, SIZE_MAX, &end, &time);
	page_set_used(layout, page, end);
	if (lost && capacity(layout) - end >= layout->long_size) {
		put_long(layout, (char *)page + page_header_size(layout) + end, lost);
		flags |= MISSED_STORED;
	}
	put_long(layout, (uint64_t *)page + 1, end | flags);
}

/* Append a record, with the time of the one before it. Returns false if it does not fit. */
bool page_add_record(const struct page_format *layout, void *page, const void *data, size_t size)
{
	/* A first word of 0 means that the second word holds the length, including itself. */
	const uint32_t header[2] = { 0, sizeof(uint32_t) + (size + 3) / 4 * 4 };
	const size_t used = page_used(layout, page), length = sizeof(uint32_t) + header[1];
	char *at = (char *)page + page_header_size(layout) + used;

	if (used + length > capacity(layout))
		return false;
	memcpy(mempcpy(at, header, sizeof(header)), data, size);
	page_set_used(layout, page, used + length);
	return true;
}
