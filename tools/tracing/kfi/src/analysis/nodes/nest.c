// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the calls beneath a call.
 *
 * A call's children are the last trees in its task's array that are deeper than it.
 * But depth alone does not say how many, since they may be preceded by trees whose
 * own caller was filtered out or lost. Timestamps would say, but text has only
 * microseconds, and the clocks of two CPUs may differ. The sum is exact in every
 * format: the children add up to the duration minus the self time. Timestamps
 * decide only if no such sum is found, which means that records are missing.
 */
#include "analysis/nodes/nodes.h"

static bool began_inside(const struct node *child, const struct node *node)
{
	/* A start that was computed from the record's timestamp is a little late. */
	if (!(node->flags & CALL_EXACT_START))
		return child->start + child->duration >= node->start;
	return child->start >= node->start;
}

/* Returns the first index of the trailing trees whose durations add up to @wanted, or NO_NODE. */
static uint32_t find_by_sum(struct store *store, struct node_array *nodes, const struct node *node,
			    uint64_t wanted)
{
	uint32_t first = nodes->count;

	while (first) {
		const struct node *child = store_at(store, nodes, first - 1);

		/* On a coarse clock a call can take no time, and then adds nothing to the sum. */
		if (child->depth <= node->depth || child->duration > wanted ||
		    (!wanted && !began_inside(child, node)))
			break;
		wanted -= child->duration;
		first -= child->size;
	}
	return wanted ? NO_NODE : first;
}

static uint32_t find_by_time(struct store *store, struct node_array *nodes, const struct node *node)
{
	uint32_t first = nodes->count;

	while (first) {
		const struct node *child = store_at(store, nodes, first - 1);

		if (child->depth <= node->depth || !began_inside(child, node))
			break;
		first -= child->size;
	}
	return first;
}

/* Make the last trees of @nodes the children of @node, which is to be pushed next. */
void nest(struct store *store, struct node_array *nodes, struct node *node)
{
	uint64_t wanted = node->duration - node->self, found = 0;
	uint32_t first = find_by_sum(store, nodes, node, wanted);

	if (first == NO_NODE)
		first = find_by_time(store, nodes, node);

	node->size = nodes->count - first + 1;
	node->first_child = NO_NODE;
	node->next = NO_NODE;
	for (uint32_t end = nodes->count; end > first;) {
		struct node *child = store_at(store, nodes, end - 1);

		child->next = node->first_child;
		node->first_child = end - 1;
		node->start = min_u64(node->start, child->start);
		node->overhead += child->overhead;
		node->self_overhead += child->cost_outside;
		found += child->duration;
		end -= child->size;
	}

	node->missing = excess(wanted, found);
	node->overhead += node->self_overhead;
	if (node->missing)
		node->flags &= ~CALL_COSTED;
}
