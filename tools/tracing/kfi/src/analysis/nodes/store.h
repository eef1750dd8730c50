/* SPDX-License-Identifier: GPL-2.0 */
/* Arrays of nodes that together take a bounded amount of memory */
#ifndef KFI_STORE_H
#define KFI_STORE_H

#include "analysis/nodes/node.h"

#define PAGE_NODES	64

struct node_array;

/**
 * struct frame - memory for a page of nodes
 * @owner: the pile whose page it holds, or NULL
 * @page: which of them
 * @next_free: if it has no owner
 * @nodes: the page
 */
struct frame {
	struct node_array	*owner;
	uint32_t		page;
	struct frame		*next_free;
	struct node		nodes[PAGE_NODES];
};

/**
 * struct page - of a pile
 * @frame: where it is in memory, or NULL
 * @slot: where it is in the file, counted from 1; or 0
 */
struct page {
	struct frame	*frame;
	size_t		slot;
};

/**
 * struct node_array - one array, which must not move; all zeros is an empty one
 * @pages: those in use
 * @page_room: the length of that
 * @count: of its nodes
 */
struct node_array {
	struct page	*pages;
	size_t		page_room;
	uint32_t	count;
};

/**
 * struct store - zeros but for @frames_max is an empty one
 * @frames_max: the most pages to keep in memory
 * @frames: all that are allocated
 * @frame_count: their number
 * @hand: the next to be taken from its owner
 * @free_frames: a list
 * @fd: the file, if @slot_count is not 0
 * @slot_count: its length in pages
 * @free_slots: those not in use
 * @free_slot_count: their number
 */
struct store {
	size_t		frames_max;
	struct frame	**frames;
	size_t		frame_count;
	size_t		hand;
	struct frame	*free_frames;
	int		fd;
	size_t		slot_count;
	size_t		*free_slots;
	size_t		free_slot_count;
};

struct frame *store_load(struct store *store, struct node_array *nodes, uint32_t page);
void store_push(struct store *store, struct node_array *nodes, const struct node *node);
void store_clear(struct store *store, struct node_array *nodes);
void store_free(struct store *store);

/* The pointer lasts until the next use of the store. */
static inline struct node *store_at(struct store *store, struct node_array *nodes, uint32_t index)
{
	struct frame *frame = nodes->pages[index / PAGE_NODES].frame;

	if (!frame)
		frame = store_load(store, nodes, index / PAGE_NODES);
	return &frame->nodes[index % PAGE_NODES];
}

#endif
