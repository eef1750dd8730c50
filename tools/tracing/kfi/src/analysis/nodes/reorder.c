// SPDX-License-Identifier: GPL-2.0
/*
 * Inserting a call before the trees that were logged ahead of it but ran after its
 * return. function_graph logs an interrupt in that order if it arrives just as a
 * function returns; see read/graph/frame.c.
 */
#include "analysis/nodes/nodes.h"

/*
 * Hide the trees that were logged ahead of @call, so that nest() does not make them
 * its children. Returns the number of hidden nodes.
 */
uint32_t reorder_begin(struct store *store, struct node_array *nodes, const struct call *call)
{
	uint32_t count = nodes->count;

	for (unsigned int i = 0; i < call->logged_ahead && nodes->count; i++) {
		const struct node *root = store_at(store, nodes, nodes->count - 1);

		if (root->depth <= call->depth)
			break;
		nodes->count -= root->size;
	}
	return count - nodes->count;
}

/* Push @node, and then the @hidden nodes. They move up one level, and become its siblings. */
void reorder_end(struct store *store, struct node_array *nodes, const struct node *node,
		 uint32_t hidden)
{
	struct node moving;

	if (!hidden) {
		store_push(store, nodes, node);
		return;
	}

	moving = *node;
	for (uint32_t end = nodes->count + hidden; nodes->count < end; nodes->count++) {
		struct node *place = store_at(store, nodes, nodes->count);
		struct node displaced = *place;

		*place = moving;
		moving = displaced;
		moving.first_child += moving.first_child != NO_NODE;
		moving.next += moving.next != NO_NODE;
		moving.depth--;
	}
	store_push(store, nodes, &moving);
}
