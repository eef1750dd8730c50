// SPDX-License-Identifier: GPL-2.0
/*
 * Saving the pages of a buffer without taking them out of it, so that a failure
 * can be tried again; see Documentation/trace/ring-buffer-map.rst.
 *
 * A mapping of trace_pipe_raw consists of the meta page, the reader page, and then
 * the pages of the ring, oldest first. Pages that have been read are empty. Other
 * events may still be writing to the buffer, and may overwrite the oldest pages.
 */
#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record/save/internal.h"

/* The start of struct trace_buffer_meta, which the headers of Linux before 6.10 lack */
struct meta_page {
	uint32_t	meta_page_size;
	uint32_t	meta_struct_len;
	uint32_t	subbuf_size;
	uint32_t	nr_subbufs;
	uint64_t	reader_lost_events;
	uint32_t	reader_id;
	uint32_t	reader_read;
};

/**
 * struct page - a page with records, as it was when the buffer was mapped
 * @at: its address in the mapping
 * @time: its timestamp
 * @used: the bytes of records in it
 * @read: how many of those bytes a reader had consumed
 * @follows_gap: the page before it was overwritten
 */
struct page {
	const void	*at;
	uint64_t	time;
	size_t		used;
	size_t		read;
	bool		follows_gap;
};

/**
 * struct ring - one CPU's buffer
 * @map: its mapping, or NULL if it has no records
 * @map_size: the size of the mapping
 * @pages: the pages that have records, oldest first
 * @count: the number of those pages
 * @overwritten: the records in the gap, or 0 if that is not known
 */
struct ring {
	void		*map;
	size_t		map_size;
	struct page	*pages;
	size_t		count;
	uint64_t	overwritten;
};

/**
 * struct peek - a mapped buffer
 * @instance: the buffer
 * @parts: where its pages go
 * @rings: one for each CPU
 */
struct peek {
	struct instance		*instance;
	const struct parts	*parts;
	struct ring		*rings;
};

static bool map_ring(struct ring *ring, int fd, unsigned int page_size)
{
	struct meta_page *meta = mmap(NULL, page_size, PROT_READ, MAP_SHARED, fd, 0);

	if (meta == MAP_FAILED)
		return false;
	ring->map_size = meta->meta_page_size + (size_t)meta->subbuf_size * meta->nr_subbufs;
	munmap(meta, page_size);

	meta = mmap(NULL, ring->map_size, PROT_READ, MAP_SHARED, fd, 0);
	if (meta == MAP_FAILED)
		return false;
	ring->map = meta;
	/*
	 * If the reader page is not the first, another process has mapped the
	 * buffer, and the order of the pages is unknown.
	 */
	errno = EBUSY;
	return meta->subbuf_size == page_size && !meta->reader_id &&
	       meta->meta_page_size + (size_t)page_size * meta->nr_subbufs == ring->map_size;
}

static void list_pages(struct ring *ring, const struct page_format *layout,
		       const struct buffer_counts *counts)
{
	const struct meta_page *meta = ring->map;
	size_t in_reader = 0;

	ring->pages = must_have(calloc(meta->nr_subbufs, sizeof(*ring->pages)));
	for (size_t id = 0; id < meta->nr_subbufs; id++) {
		const char *at = (char *)ring->map + meta->meta_page_size + id * layout->size;
		const struct page page = {
			at, page_time(at), page_used(layout, at), id ? 0 : meta->reader_read, false
		};

		if (page.used <= page.read)
			continue;
		/* A page that is newer than its successor was overwritten after the mapping. */
		while (ring->count > in_reader && ring->pages[ring->count - 1].time > page.time)
			ring->count--;
		ring->pages[ring->count++] = page;
		in_reader += !id;
	}

	/*
	 * The count of overwritten records includes gaps that an earlier reader
	 * has passed. If there was such a reader, only a full ring can have a
	 * new gap.
	 */
	if (counts->overwritten && ring->count > in_reader &&
	    (!counts->read || ring->count + 2 >= meta->nr_subbufs))
		ring->pages[in_reader].follows_gap = true;
	ring->overwritten = counts->read ? 0 : counts->overwritten;
}

/* Returns NULL if the kernel will not map the buffer, as when snapshots of it are armed. */
struct peek *peek_open(struct instance *instance, const struct parts *parts)
{
	struct peek *peek = must_have(malloc(sizeof(*peek)));

	*peek = (struct peek){ .instance = instance, .parts = parts };
	peek->rings = must_have(calloc(parts->cpus, sizeof(*peek->rings)));
	for (unsigned int cpu = 0; cpu < parts->cpus; cpu++) {
		struct buffer_counts counts = instance_cpu_counts(instance, cpu);
		bool is_mapped;
		int fd;

		if (!counts.waiting)
			continue;
		fd = instance_open_pages(instance, cpu);
		is_mapped = fd >= 0 && map_ring(&peek->rings[cpu], fd, parts->layout.size);
		if (fd >= 0)
			close(fd);
		if (!is_mapped) {
			peek_close(peek, false);
			return NULL;
		}
		list_pages(&peek->rings[cpu], &parts->layout, &counts);
	}
	return peek;
}

uint64_t peek_pages(const struct peek *peek)
{
	uint64_t pages = 0;

	for (unsigned int cpu = 0; cpu < peek->parts->cpus; cpu++)
		pages += peek->rings[cpu].count;
	return pages;
}

/*
 * Returns the time at which a page ends, which is when the next begins. A CPU's
 * last page never ends, so it is dropped last: on a quiet CPU it may hold the
 * one record that matters.
 */
static uint64_t end_of(const struct ring *ring, size_t index)
{
	return index + 1 < ring->count ? ring->pages[index + 1].time : UINT64_MAX;
}

/* Returns, for each CPU, how many pages must be left out so that the newest @pages remain. */
static size_t *choose_pages(const struct peek *peek, uint64_t pages)
{
	const struct ring *rings = peek->rings;
	size_t *first = must_have(calloc(peek->parts->cpus, sizeof(*first)));

	for (uint64_t over = excess(peek_pages(peek), pages); over; over--) {
		unsigned int oldest = 0;

		for (unsigned int cpu = 1; cpu < peek->parts->cpus; cpu++) {
			if (first[oldest] == rings[oldest].count ||
			    end_of(&rings[cpu], first[cpu]) < end_of(&rings[oldest], first[oldest]))
				oldest = cpu;
		}
		first[oldest]++;
	}
	return first;
}

/* Returns false if the page has been overwritten. */
static bool copy_page(const struct page_format *layout, const struct page *page, void *copy)
{
	memcpy(copy, page->at, layout->size);
	atomic_thread_fence(memory_order_acquire);
	if (page_time(page->at) != page->time || page_used(layout, page->at) < page->used)
		return false;
	page_set_used(layout, copy, page->used);
	page_drop_start(layout, copy, page->read);
	return true;
}

/* Write a CPU's pages from index @first on. Pages that are skipped become a marked gap. */
static bool save_ring(const struct ring *ring, const struct page_format *layout, size_t first,
		      int fd, uint64_t *records)
{
	void *copy __free(free) = page_alloc(layout);
	bool has_gap = false, is_counted = true;
	uint64_t lost = 0;

	for (size_t i = 0; i < ring->count; i++) {
		const bool is_there = copy_page(layout, &ring->pages[i], copy);
		const uint64_t count = is_there ? page_records(layout, copy, NULL) : 0;

		if (ring->pages[i].follows_gap) {
			has_gap = true;
			is_counted &= !!ring->overwritten;
			lost += ring->overwritten;
		}
		if (!is_there || i < first) {
			has_gap = true;
			is_counted &= is_there;
			lost += count;
			continue;
		}

		if (has_gap)
			page_mark_gap(layout, copy, is_counted ? lost : 0);
		if (!write_fd(fd, copy, layout->size))
			return false;
		*records += count;
		has_gap = false;
		is_counted = true;
		lost = 0;
	}
	return true;
}

/* Replace the pages in the parts by the newest @pages. Returns false, with errno, if it cannot. */
bool peek_save(struct peek *peek, uint64_t pages, uint64_t *records)
{
	size_t *first __free(free) = choose_pages(peek, pages);
	const struct parts *parts = peek->parts;
	bool ok = true;

	*records = 0;
	for (unsigned int cpu = 0; ok && cpu < parts->cpus; cpu++)
		ok = part_truncate(parts, cpu_part(cpu).text, 0);

	for (unsigned int cpu = 0; ok && cpu < parts->cpus; cpu++) {
		int fd = part_open(parts, cpu_part(cpu).text, O_WRONLY);

		if (fd < 0)
			return false;
		if (save_ring(&peek->rings[cpu], &parts->layout, first[cpu], fd, records)) {
			ok = !close(fd);
		} else {
			close_quietly(fd);
			ok = false;
		}
	}
	return ok;
}

/*
 * Take the saved records out of a CPU's buffer. Only the saved bytes of the
 * last page are read, since newer records may have been added to it.
 */
static void consume_ring(const struct peek *peek, unsigned int cpu)
{
	void *copy __free(free) = page_alloc(&peek->parts->layout);
	const struct page_format *layout = &peek->parts->layout;
	const struct ring *ring = &peek->rings[cpu];
	const struct page *last = &ring->pages[ring->count - 1];
	int fd = instance_open_pages(peek->instance, cpu);

	if (fd < 0)
		return;
	for (const struct page *page = ring->pages; page <= last; page++) {
		size_t size = page < last ? layout->size :
					    page_header_size(layout) + page->used - page->read;

		if (read(fd, copy, size) <= 0 || (page < last && page_time(copy) > last->time))
			break;
	}
	close(fd);
}

/* Unmap the buffer. With @consume, the records that were mapped are taken out of it. */
void peek_close(struct peek *peek, bool consume)
{
	for (unsigned int cpu = 0; cpu < peek->parts->cpus; cpu++) {
		struct ring *ring = &peek->rings[cpu];

		if (ring->map)
			munmap(ring->map, ring->map_size);
		if (consume && ring->count)
			consume_ring(peek, cpu);
		free(ring->pages);
	}
	free(peek->rings);
	free(peek);
}
