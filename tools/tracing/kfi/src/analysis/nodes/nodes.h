/* SPDX-License-Identifier: GPL-2.0 */
/* Storing calls and linking them into trees. Other directories include only this header. */
#ifndef KFI_NODES_H
#define KFI_NODES_H

#include "read/read.h"

#define NO_NODE		UINT32_MAX

/**
 * struct node - a call in its tree. Times are in nanoseconds.
 * @func: the function that was called
 * @caller: the function with the call site, or NULL
 * @start: its entry; a walk adjusts it so that calls nest and never overlap within a task
 * @duration: its time. What is not in @sleeping, @runnable, @interrupted or @unknown was spent
 *	running.
 * @self: its self time, which includes the next five
 * @slept: the part of @self in which the task slept
 * @queued: the part of @self in which the task had been woken, and waited for a CPU
 * @preempted: the part of @self in which the task was preempted
 * @stolen: the part of @self that went to interrupts which have no record
 * @unproven: the part of @self in which the trace cannot tell running from waiting
 * @sleeping: the sum of @slept over this call and the calls beneath
 * @runnable: the same sum of @queued and @preempted
 * @displaced: the same sum of @preempted alone
 * @interrupted: the same sum of @stolen, plus the interrupts among those calls
 * @unknown: the same sum of @unproven and @missing
 * @missing: the time of calls beneath whose records are not in the trace
 * @overhead: with CALL_COSTED, the tracer's own time in @duration, in picoseconds
 * @self_overhead: the part of @overhead that is in @self
 * @values: its result and its arguments, as far as @flags say
 * @cost_outside: the tracer's time for this call that is in its caller's @self, in picoseconds
 * @first_child: the index of its first child in the task's array, or NO_NODE
 * @next: the index of its next sibling, or NO_NODE
 * @size: the number of nodes in its subtree, which fill the array up to its own index
 * @run: the number of its run
 * @cpu: the CPU on which it returned
 * @depth: the depth that the kernel recorded
 * @flags: CALL_*
 * @context: an enum context
 * @may_lack_switches: some context switches during this call may be missing from the trace
 * @is_wait_by_name: @slept or @preempted comes from the function's role, not from switches
 */
struct node {
	const struct func	*func;
	const struct func	*caller;
	uint64_t		start;
	uint64_t		duration;
	uint64_t		self;
	uint64_t		slept;
	uint64_t		queued;
	uint64_t		preempted;
	uint64_t		stolen;
	uint64_t		unproven;
	uint64_t		sleeping;
	uint64_t		runnable;
	uint64_t		displaced;
	uint64_t		interrupted;
	uint64_t		unknown;
	uint64_t		missing;
	uint64_t		overhead;
	uint64_t		self_overhead;
	struct call_values	values;
	uint32_t		cost_outside;
	uint32_t		first_child;
	uint32_t		next;
	uint32_t		size;
	uint32_t		run;
	uint16_t		cpu;
	uint16_t		depth;
	uint16_t		flags;
	uint8_t			context;
	bool			may_lack_switches;
	bool			is_wait_by_name;
};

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

/* store.c */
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

/* nest.c */
void nest(struct store *store, struct node_array *nodes, struct node *node);

/* reorder.c */
uint32_t reorder_begin(struct store *store, struct node_array *nodes, const struct call *call);
void reorder_end(struct store *store, struct node_array *nodes, const struct node *node,
		 uint32_t hidden);

#endif
