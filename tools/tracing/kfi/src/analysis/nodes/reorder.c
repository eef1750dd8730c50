// SPDX-License-Identifier: GPL-2.0
/*
 * Putting a call before the trees that were logged ahead of it, but ran after
 * its return. function_graph logs an interrupt at a function's return so; see
 * trace/graph_frame.c.
 */
#include "analysis/nodes/nodes.h"

/* Hide those trees at the end of @nodes, while @call looks for its callees. Returns their nodes. */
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

/* Push @node, and the @hidden nodes after it. They move up a level, to stand beside it. */
void reorder_end(struct store *store, struct node_array *nodes, const struct node *node,
		 uint32_t hidden)
{
	struct node moving = *node;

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
