/* SPDX-License-Identifier: GPL-2.0 */
/* Arrays of nodes that together take a bounded amount of memory */
#ifndef KFI_STORE_H
#define KFI_STORE_H

#include "analysis/nodes/node.h"

#define PAGE_NODES	64

struct node_array;

/**
 * struct frame - memory that holds one page of nodes
 * @owner: the array whose page it holds, or NULL
 * @page: the index of that page in the array
 * @next_free: the next frame in the free list
 * @nodes: the content of the page
 */
struct frame {
	struct node_array	*owner;
	uint32_t		page;
	struct frame		*next_free;
	struct node		nodes[PAGE_NODES];
};

/**
 * struct page - where one page of an array is
 * @frame: the frame that holds it, or NULL if it is not in memory
 * @slot: its slot in the temporary file, counted from 1; or 0
 */
struct page {
	struct frame	*frame;
	size_t		slot;
};

/**
 * struct node_array - an array of nodes; it starts zeroed, and must not move since frames point to
 *	it
 * @pages: the table of its pages
 * @page_room: the allocated length of @pages
 * @count: the number of nodes
 */
struct node_array {
	struct page	*pages;
	size_t		page_room;
	uint32_t	count;
};

/**
 * struct store - the memory and the file that all arrays share; it starts zeroed except for
 *	@frames_max
 * @frames_max: the most pages to keep in memory
 * @frames: every allocated frame
 * @frame_count: the number of @frames
 * @hand: selects the next frame to evict, round-robin
 * @free_frames: the list of unused frames
 * @fd: the temporary file, which exists if @slot_count is not 0
 * @slot_count: the length of the file in pages
 * @free_slots: the unused slots of the file
 * @free_slot_count: the number of @free_slots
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

/* Returns a node. The pointer is valid only until the next use of the store, which may evict it. */
static inline struct node *store_at(struct store *store, struct node_array *nodes, uint32_t index)
{
	struct frame *frame = nodes->pages[index / PAGE_NODES].frame;

	if (!frame)
		frame = store_load(store, nodes, index / PAGE_NODES);
	return &frame->nodes[index % PAGE_NODES];
}

#endif
