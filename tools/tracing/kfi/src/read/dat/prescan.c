// SPDX-License-Identifier: GPL-2.0
/*
 * A fast prescan of a trace.dat from our own recorder, straight from its pages.
 *
 * libtracecmd 1.3.0 to 1.5.5 allocate a struct tep_record for every record, and a
 * prescan through the library takes nearly half as long as a report. Our own files
 * are not compressed and have no options that shift timestamps, so their pages can
 * be parsed directly.
 */
#include <kbuffer.h>
#include <unistd.h>

#include "read/dat/library.h"

/* A multiple of every page size */
#define BLOCK_SIZE	(1024 * 1024UL)

/* kbuffer may read the header of a record that begins at the very end of a page. */
#define SLACK		16

/* A record that the prescan needs */
struct match {
	uint64_t	time;
	uint64_t	offset;
	int		size;
};

/**
 * struct scan - the state of the prescan of one instance
 * @dat: the state of the decoder
 * @fd: the file
 * @extent: the extent that is being read
 * @kbuffer: libtraceevent's parser of pages
 * @block: the pages that were read last
 * @matches: the records found so far
 * @count: the number of @matches
 */
struct scan {
	struct dat		*dat;
	int			fd;
	const struct dat_extent	*extent;
	struct kbuffer		*kbuffer;
	char			*block;
	struct match		*matches;
	size_t			count;
};

/* Damage is left for the real reading to report. */
static void scan_page(struct scan *scan, char *page, uint64_t offset)
{
	const char *end = page + scan->extent->page, *last = page;
	struct tep_record record = {};

	if (kbuffer_load_subbuffer(scan->kbuffer, page) ||
	    (uint64_t)kbuffer_subbuffer_size(scan->kbuffer) > scan->extent->page)
		return;

	for (char *data = kbuffer_read_event(scan->kbuffer, &record.ts); data > last && data < end;
	     last = data, data = kbuffer_next_event(scan->kbuffer, &record.ts)) {
		record.data = data;
		record.size = kbuffer_event_size(scan->kbuffer);
		if (record.size < 0 || record.size > end - data)
			return;
		if (!dat_prescan_wants(scan->dat, &record))
			continue;
		scan->matches = grow_array(scan->matches, scan->count, sizeof(*scan->matches));
		scan->matches[scan->count++] =
			(struct match){ record.ts, offset + (data - page), record.size };
	}
}

static void scan_extent(void *data)
{
	struct scan *scan = data;
	const struct dat_extent *extent = scan->extent;

	for (uint64_t at = 0; at < extent->size; at += BLOCK_SIZE) {
		ssize_t got = pread(scan->fd, scan->block, min_u64(BLOCK_SIZE, extent->size - at),
				    (off_t)(extent->offset + at));

		if (got <= 0)
			return;
		for (uint64_t page = 0; page + extent->page <= (uint64_t)got; page += extent->page)
			scan_page(scan, scan->block + page, extent->offset + at + page);
	}
}

static int by_time(const void *a, const void *b)
{
	const struct match *first = a, *second = b;

	return descending(second->time, first->time) ?: descending(second->offset, first->offset);
}

static void prescan_matches(const struct scan *scan)
{
	if (scan->count)
		qsort(scan->matches, scan->count, sizeof(*scan->matches), by_time);
	for (size_t i = 0; i < scan->count; i++) {
		const struct match *match = &scan->matches[i];
		const struct tep_record record = {
			.ts = match->time, .data = scan->block, .size = match->size
		};

		if (pread(scan->fd, scan->block, match->size, (off_t)match->offset) == match->size)
			dat_prescan_record(scan->dat, &record);
	}
}

static bool can_scan(const struct dat *dat, const struct dat_index *index)
{
	for (size_t i = 0; i < index->count; i++) {
		if (index->extents[i].is_compressed || BLOCK_SIZE % index->extents[i].page)
			return false;
	}
	return index->count && dat->symbols_time != UINT64_MAX;
}

/* Prescan the instance with this index. Returns false if the file needs the library for that. */
bool dat_prescan_pages(struct dat *dat, const struct dat_index *index, int instance)
{
	struct scan scan = { .dat = dat, .fd = index->fd };
	bool is_long = tep_get_header_page_size(dat->tep) == 8;

	if (!can_scan(dat, index))
		return false;

	scan.block = must_have(calloc(1, BLOCK_SIZE + SLACK));
	scan.kbuffer = must_have(kbuffer_alloc(is_long ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4,
					       index->big_endian ? KBUFFER_ENDIAN_BIG :
								   KBUFFER_ENDIAN_LITTLE));
	for (size_t i = 0; i < index->count; i++) {
		scan.extent = &index->extents[i];
		if (scan.extent->instance == instance)
			guard_run(scan_extent, &scan);
	}
	prescan_matches(&scan);

	kbuffer_free(scan.kbuffer);
	free(scan.block);
	free(scan.matches);
	return true;
}
