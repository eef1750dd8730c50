// SPDX-License-Identifier: GPL-2.0
/*
 * Putting a call before the trees that were logged ahead of it, but ran after
 * its return. function_graph logs an interrupt at a function's return so; see
 * trace/graph_frame.c.
 */
#include "analysis/nodes/nodes.h"

/* Hide those trees at the end of @pile, while @call looks for its callees. Returns their nodes. */
uint32_t overtake_begin(struct store *store, struct pile *pile, const struct call *call)
{
	uint32_t count = pile->count;

	for (unsigned int i = 0; i < call->overtaken && pile->count; i++) {
		const struct node *root = store_at(store, pile, pile->count - 1);

		if (root->depth <= call->depth)
			break;
		pile->count -= root->size;
	}
	return count - pile->count;
}

/* Push @node, and the @hidden nodes after it. They move up a level, to stand beside it. */
void overtake_end(struct store *store, struct pile *pile, const struct node *node, uint32_t hidden)
{
	struct node moving = *node;

	for (uint32_t end = pile->count + hidden; pile->count < end; pile->count++) {
		struct node *place = store_at(store, pile, pile->count);
		struct node displaced = *place;

		*place = moving;
		moving = displaced;
		moving.first_child += moving.first_child != NO_NODE;
		moving.next += moving.next != NO_NODE;
		moving.depth--;
	}
	store_push(store, pile, &moving);
}
