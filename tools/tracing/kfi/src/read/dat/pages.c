// SPDX-License-Identifier: GPL-2.0
/*
 * Reading the records of a trace.dat from our own recorder, straight from its pages.
 *
 * libtracecmd 1.3.0 to 1.5.5 allocate a struct tep_record for every record, and parse
 * the symbols again for each batch of iterate.c. Our own files are not compressed and
 * have no options that shift timestamps, so libtraceevent can parse their pages as
 * they are.
 */
#include <kbuffer.h>
#include <unistd.h>

#include "read/dat/library.h"

/* The largest sub-buffer that the kernel offers, and how much to read of smaller ones at a time */
#define PAGE_MAX	(1024 * 1024UL)
#define BLOCK_MIN	(64 * 1024UL)

/* kbuffer may read the header of a record that begins at the very end of a page. */
#define SLACK		16

/**
 * struct cursor - the position in the data of one CPU
 * @record: the record that is to be passed on next
 * @extent: the data
 * @kbuffer: libtraceevent's parser of the current page
 * @block: the pages that were read last
 * @filled: the number of bytes in @block
 * @page_end: where the current page ends in @block
 * @done: the number of bytes of @extent that have been read
 */
struct cursor {
	struct tep_record	record;
	const struct dat_extent	*extent;
	struct kbuffer		*kbuffer;
	char			*block;
	size_t			filled;
	size_t			page_end;
	uint64_t		done;
};

/**
 * struct merge - the state of reading one instance
 * @dat: the state of the decoder
 * @fd: the file
 * @cursors: one for each CPU that has data
 * @count: the number of @cursors
 * @heap: the cursors that have a record left, with the earliest at the top
 */
struct merge {
	struct dat	*dat;
	int		fd;
	struct cursor	*cursors;
	size_t		count;
	struct cursor	**heap;
};

static size_t block_size(const struct dat_extent *extent)
{
	return min_u64(max_u64(extent->page, BLOCK_MIN), extent->size);
}

static void note_damage(const struct merge *merge, const struct cursor *cursor)
{
	emit_damage(merge->dat->trace, "the data of CPU %d is damaged", cursor->extent->cpu);
}

/* Returns the CPU's next page, or NULL at the end. */
static char *next_page(const struct merge *merge, struct cursor *cursor)
{
	const struct dat_extent *extent = cursor->extent;

	if (cursor->page_end + extent->page > cursor->filled) {
		const ssize_t got = pread(merge->fd, cursor->block,
					  min_u64(block_size(extent), extent->size - cursor->done),
					  (off_t)(extent->offset + cursor->done));

		if (got < (ssize_t)extent->page) {
			if (cursor->done < extent->size)
				note_damage(merge, cursor);
			return NULL;
		}
		cursor->filled = got - got % extent->page;
		cursor->done += cursor->filled;
		cursor->page_end = 0;
	}
	cursor->page_end += extent->page;
	return cursor->block + cursor->page_end - extent->page;
}

/* Make @data the cursor's record. Returns false unless it lies between @last and the page's end. */
static inline bool set_record(const struct merge *merge, struct cursor *cursor, char *data,
			      const char *last)
{
	const char *end = cursor->block + cursor->page_end;
	const int size = kbuffer_event_size(cursor->kbuffer);

	if (data <= last || size < 0 || size > end - data) {
		note_damage(merge, cursor);
		return false;
	}
	cursor->record.data = data;
	cursor->record.size = size;
	return true;
}

/* Go to the first record of the next sound page. Returns false if there is none. */
static bool turn_page(const struct merge *merge, struct cursor *cursor)
{
	struct kbuffer *kbuffer = cursor->kbuffer;
	char *page;

	while ((page = next_page(merge, cursor))) {
		char *data;

		/* Even an empty page from the kernel has a timestamp. */
		if (kbuffer_load_subbuffer(kbuffer, page) ||
		    (uint64_t)kbuffer_subbuffer_size(kbuffer) > cursor->extent->page ||
		    (!kbuffer_subbuffer_size(kbuffer) && !kbuffer_timestamp(kbuffer))) {
			note_damage(merge, cursor);
			continue;
		}
		data = kbuffer_read_event(kbuffer, &cursor->record.ts);
		if (data && set_record(merge, cursor, data, page)) {
			cursor->record.missed_events = kbuffer_missed_events(kbuffer);
			return true;
		}
	}
	return false;
}

static inline bool step(const struct merge *merge, struct cursor *cursor)
{
	char *data = kbuffer_next_event(cursor->kbuffer, &cursor->record.ts);

	cursor->record.missed_events = 0;
	return (data && set_record(merge, cursor, data, cursor->record.data)) ||
	       turn_page(merge, cursor);
}

/* Go to the next record that this pass needs. Returns false if there is none. */
static bool advance(const struct merge *merge, struct cursor *cursor)
{
	if (!merge->dat->trace->names.is_prescanning)
		return step(merge, cursor);

	while (step(merge, cursor)) {
		if (dat_prescan_wants(merge->dat, &cursor->record))
			return true;
	}
	return false;
}

/* Of two records with the same time, libtracecmd too takes that of the lower CPU first. */
static bool is_before(const struct cursor *a, const struct cursor *b)
{
	return a->record.ts < b->record.ts || (a->record.ts == b->record.ts && a < b);
}

static void sift_down(struct cursor **heap, size_t count, size_t at)
{
	struct cursor *moving = heap[at];

	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && is_before(heap[child + 1], heap[child]);
		if (!is_before(heap[child], moving))
			break;
		heap[at] = heap[child];
	}
	heap[at] = moving;
}

static void merge_cpus(void *data)
{
	const struct merge *merge = data;
	struct cursor **heap = merge->heap;
	size_t count = 0;

	for (size_t i = 0; i < merge->count; i++) {
		if (turn_page(merge, &merge->cursors[i]))
			heap[count++] = &merge->cursors[i];
	}
	for (size_t i = count / 2; i--;)
		sift_down(heap, count, i);

	while (count) {
		guard_set_in_library(false);
		dat_take_record(merge->dat, &heap[0]->record);
		guard_set_in_library(true);
		if (!advance(merge, heap[0]))
			heap[0] = heap[--count];
		sift_down(heap, count, 0);
	}
}

/* Can dat_read_pages() read this file, or does it need the library? */
bool dat_has_plain_pages(const struct dat *dat, const struct dat_index *index)
{
	for (size_t i = 0; i < index->count; i++) {
		if (index->extents[i].is_compressed || PAGE_MAX % index->extents[i].page)
			return false;
	}
	return index->count && dat->symbols_time != UINT64_MAX;
}

/* Pass on the records of the instance with this index, in the order of their times. */
void dat_read_pages(struct dat *dat, const struct dat_index *index, int instance)
{
	const enum kbuffer_long_size word =
		tep_get_header_page_size(dat->tep) == 8 ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4;
	const enum kbuffer_endian endian =
		index->big_endian ? KBUFFER_ENDIAN_BIG : KBUFFER_ENDIAN_LITTLE;
	struct merge merge = {
		.dat = dat,
		.fd = index->fd,
		.cursors = must_have(calloc(index->count, sizeof(struct cursor))),
		.heap = must_have(calloc(index->count, sizeof(struct cursor *))),
	};

	for (size_t i = 0; i < index->count; i++) {
		const struct dat_extent *extent = &index->extents[i];

		if (extent->instance == instance)
			merge.cursors[merge.count++] = (struct cursor){
				.record.cpu = extent->cpu,
				.extent = extent,
				.kbuffer = must_have(kbuffer_alloc(word, endian)),
				.block = must_have(calloc(1, block_size(extent) + SLACK)),
			};
	}

	if (!guard_run(merge_cpus, &merge))
		emit_damage(dat->trace, "the file is damaged");

	for (size_t i = 0; i < merge.count; i++) {
		kbuffer_free(merge.cursors[i].kbuffer);
		free(merge.cursors[i].block);
	}
	free(merge.cursors);
	free(merge.heap);
}
