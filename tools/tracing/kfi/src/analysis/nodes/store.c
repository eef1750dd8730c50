// SPDX-License-Identifier: GPL-2.0
/*
 * Arrays of nodes that together take a bounded amount of memory.
 *
 * A call's record comes after those of all the calls beneath it, and one call can
 * span a whole trace. So the pages of nodes that do not fit in memory are swapped
 * to a temporary file.
 */
#include <unistd.h>

#include "analysis/nodes/nodes.h"

#define PAGE_BYTES	(PAGE_NODES * sizeof(struct node))

static size_t take_slot(struct store *store)
{
	if (store->free_slot_count)
		return store->free_slots[--store->free_slot_count];
	if (!store->slot_count)
		store->fd = open_scratch();
	return ++store->slot_count;
}

static struct frame *evict(struct store *store)
{
	struct frame *frame = store->frames[store->hand++ % store->frame_count];
	struct page *page = &frame->owner->pages[frame->page];

	page->slot = page->slot ?: take_slot(store);
	page->frame = NULL;
	write_scratch(store->fd, frame->nodes, PAGE_BYTES, (uint64_t)(page->slot - 1) * PAGE_BYTES);
	return frame;
}

static struct frame *take_frame(struct store *store)
{
	struct frame *frame = store->free_frames;

	if (frame) {
		store->free_frames = frame->next_free;
		return frame;
	}
	if (store->frame_count == store->frames_max)
		return evict(store);

	frame = must_have(calloc(1, sizeof(*frame)));
	store->frames = grow_array(store->frames, store->frame_count, sizeof(struct frame *));
	store->frames[store->frame_count++] = frame;
	return frame;
}

struct frame *store_load(struct store *store, struct node_array *nodes, uint32_t page)
{
	struct frame *frame = take_frame(store);
	uint64_t slot = nodes->pages[page].slot;

	if (slot && pread(store->fd, frame->nodes, PAGE_BYTES, (off_t)((slot - 1) * PAGE_BYTES)) !=
		    PAGE_BYTES)
		die("cannot read a temporary file: %m");
	frame->owner = nodes;
	frame->page = page;
	nodes->pages[page].frame = frame;
	return frame;
}

void store_push(struct store *store, struct node_array *nodes, const struct node *node)
{
	size_t page = nodes->count / PAGE_NODES;

	if (nodes->count == NO_NODE)
		die("one task has more than %u calls to hold; split the trace", NO_NODE);
	if (page == nodes->page_room) {
		nodes->page_room = 2 * page + 1;
		nodes->pages = must_have(reallocarray(nodes->pages, nodes->page_room,
						      sizeof(*nodes->pages)));
	}
	if (nodes->count % PAGE_NODES == 0)
		nodes->pages[page] = (struct page){};
	*store_at(store, nodes, nodes->count++) = *node;
}

/* Empty an array. Its table of pages is kept for reuse, and the caller frees it in the end. */
void store_clear(struct store *store, struct node_array *nodes)
{
	for (size_t i = 0; i < ((uint64_t)nodes->count + PAGE_NODES - 1) / PAGE_NODES; i++) {
		const struct page *page = &nodes->pages[i];

		if (page->frame) {
			page->frame->next_free = store->free_frames;
			store->free_frames = page->frame;
		}
		if (page->slot) {
			store->free_slots = grow_array(store->free_slots, store->free_slot_count,
						       sizeof(*store->free_slots));
			store->free_slots[store->free_slot_count++] = page->slot;
		}
	}
	nodes->count = 0;
}

void store_free(struct store *store)
{
	for (size_t i = 0; i < store->frame_count; i++)
		free(store->frames[i]);
	free(store->frames);
	free(store->free_slots);
	if (store->slot_count)
		close(store->fd);
}
