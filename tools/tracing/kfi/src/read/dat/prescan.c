// SPDX-License-Identifier: GPL-2.0
/*
 * A quick survey of a trace.dat of our own recorders, straight from its pages.
 *
 * Through libtracecmd a survey takes nearly half as long as a report. These files
 * need no unpacking, and have no options that would make the library shift their times.
 */
#include <kbuffer.h>
#include <unistd.h>

#include "read/dat/library.h"

/* A multiple of every size of page */
#define BLOCK_SIZE	(1024 * 1024UL)

/* The library may read the header of a record that begins at the very end of a page. */
#define SLACK		16

/* A record that the survey wants */
struct find {
	uint64_t	time;
	uint64_t	offset;
	int		size;
};

/**
 * struct skim - of one instance
 * @dat: what the records need
 * @fd: the file
 * @extent: that is being read
 * @kbuffer: the library's parser of pages
 * @block: the pages that were read last
 * @finds: so far
 * @count: their number
 */
struct skim {
	struct dat		*dat;
	int			fd;
	const struct dat_extent	*extent;
	struct kbuffer		*kbuffer;
	char			*block;
	struct find		*finds;
	size_t			count;
};

/* Damage is left for the real reading to report. */
static void skim_page(struct skim *skim, char *page, uint64_t offset)
{
	const char *end = page + skim->extent->page, *last = page;
	struct tep_record record = {};

	if (kbuffer_load_subbuffer(skim->kbuffer, page) ||
	    (uint64_t)kbuffer_subbuffer_size(skim->kbuffer) > skim->extent->page)
		return;

	for (char *data = kbuffer_read_event(skim->kbuffer, &record.ts); data > last && data < end;
	     last = data, data = kbuffer_next_event(skim->kbuffer, &record.ts)) {
		record.data = data;
		record.size = kbuffer_event_size(skim->kbuffer);
		if (record.size < 0 || record.size > end - data)
			return;
		if (!dat_is_surveyed(skim->dat, &record))
			continue;
		skim->finds = grow_array(skim->finds, skim->count, sizeof(*skim->finds));
		skim->finds[skim->count++] =
			(struct find){ record.ts, offset + (data - page), record.size };
	}
}

static void skim_extent(void *data)
{
	struct skim *skim = data;
	const struct dat_extent *extent = skim->extent;

	for (uint64_t at = 0; at < extent->size; at += BLOCK_SIZE) {
		ssize_t got = pread(skim->fd, skim->block, min_u64(BLOCK_SIZE, extent->size - at),
				    (off_t)(extent->offset + at));

		if (got <= 0)
			return;
		for (uint64_t page = 0; page + extent->page <= (uint64_t)got; page += extent->page)
			skim_page(skim, skim->block + page, extent->offset + at + page);
	}
}

static int by_time(const void *a, const void *b)
{
	const struct find *first = a, *second = b;

	return descending(second->time, first->time) ?: descending(second->offset, first->offset);
}

static void survey_finds(const struct skim *skim)
{
	if (skim->count)
		qsort(skim->finds, skim->count, sizeof(*skim->finds), by_time);
	for (size_t i = 0; i < skim->count; i++) {
		const struct find *find = &skim->finds[i];
		const struct tep_record record = {
			.ts = find->time, .data = skim->block, .size = find->size
		};

		if (pread(skim->fd, skim->block, find->size, (off_t)find->offset) == find->size)
			dat_survey_record(skim->dat, &record);
	}
}

static bool can_skim(const struct dat *dat, const struct dat_index *index)
{
	for (size_t i = 0; i < index->count; i++) {
		if (index->extents[i].is_compressed || BLOCK_SIZE % index->extents[i].page)
			return false;
	}
	return index->count && dat->symbols_time != UINT64_MAX;
}

/* Survey an @instance, as struct dat_extent numbers them. Returns false if it is not possible. */
bool dat_skim(struct dat *dat, const struct dat_index *index, int instance)
{
	struct skim skim = { .dat = dat, .fd = index->fd };
	bool is_long = tep_get_header_page_size(dat->tep) == 8;

	if (!can_skim(dat, index))
		return false;

	skim.block = must_have(calloc(1, BLOCK_SIZE + SLACK));
	skim.kbuffer = must_have(kbuffer_alloc(is_long ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4,
					       index->big_endian ? KBUFFER_ENDIAN_BIG :
								   KBUFFER_ENDIAN_LITTLE));
	for (size_t i = 0; i < index->count; i++) {
		skim.extent = &index->extents[i];
		if (skim.extent->instance == instance)
			guard_run(skim_extent, &skim);
	}
	survey_finds(&skim);

	kbuffer_free(skim.kbuffer);
	free(skim.block);
	free(skim.finds);
	return true;
}
