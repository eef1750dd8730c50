// SPDX-License-Identifier: GPL-2.0
/*
 * Noting when each task paid for tracing.
 *
 * The trace has the tracer's time in the self time of each call, but not when in the
 * self time that was. So it is spread evenly over the gaps between the call's children,
 * without the waits that have a record.
 */
#include "analysis/overhead/internal.h"

/* The grain begins at this, and doubles for each so many pieces, which bounds the memory. */
#define GRAIN_MIN		(10 * NSEC_PER_USEC)
#define PIECES_PER_GRAIN	131072

/* The tree that is being taken */
struct tree {
	struct overheads	*overheads;
	const struct timeline	*timeline;
	const struct task	*task;
	struct account		*account;
	struct store		*store;
	struct node_array	*nodes;
};

struct account *account_of(struct overheads *overheads, const struct task *task)
{
	return map_get_or_make(&overheads->accounts, task->id, 0, sizeof(struct account));
}

void overheads_grow(struct overheads *overheads)
{
	if (++overheads->size % PIECES_PER_GRAIN == 0 && overheads->grain < UINT64_MAX / 2)
		overheads->grain *= 2;
}

static uint64_t time_awake(const struct tree *tree, uint64_t from, uint64_t to)
{
	const struct waits waits = timeline_waits(tree->timeline, tree->task, from, to);
	uint64_t time = excess(to, from);

	for (size_t i = 0; i < waits.count; i++)
		time -= wait_overlap(&waits.list[i], from, to);
	return time;
}

/* Neighbours that are shorter than the grain together become one piece. */
static void add_piece(const struct tree *tree, uint64_t start, uint64_t end, uint64_t overhead)
{
	struct account *account = tree->account;
	struct piece *last = account->pieces ? &account->pieces[account->piece_count - 1] : NULL;
	struct piece piece;

	start = max_u64(start, last ? last->end : 0);
	if (!overhead || start >= end)
		return;

	piece = (struct piece){ start, end, (last ? last->sum : 0) + overhead };
	if (last && end - last->start < tree->overheads->grain) {
		piece.start = last->start;
		*last = piece;
		return;
	}
	account->pieces = grow_array(account->pieces, account->piece_count, sizeof(piece));
	account->pieces[account->piece_count++] = piece;
	overheads_grow(tree->overheads);
}

/* Give a gap its share of the @overhead that is left for the time @awake. */
static void add_gap(const struct tree *tree, uint64_t from, uint64_t to, uint64_t *overhead,
		    uint64_t *awake)
{
	const uint64_t time = *overhead ? time_awake(tree, from, to) : 0;
	const uint64_t part = min_u64(share(*overhead, time, *awake), time);

	add_piece(tree, from, to, part);
	*overhead -= part;
	*awake = excess(*awake, time);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static void take_call(const struct tree *tree, uint32_t index)
{
	const struct node node = *store_at(tree->store, tree->nodes, index);
	uint64_t overhead = node.flags & CALL_COSTED ? node.overhead : 0;
	uint64_t awake = time_awake(tree, node.start, node.start + node.duration);
	uint64_t time = node.start;
	size_t count = 0;

	uint32_t *children __free(free) = NULL;

	for (uint32_t next = node.first_child; next != NO_NODE;) {
		const struct node *child = store_at(tree->store, tree->nodes, next);

		if (child->duration >= tree->overheads->grain) {
			children = grow_array(children, count, sizeof(*children));
			children[count++] = next;
			overhead = excess(overhead, child->overhead);
			awake = excess(awake, time_awake(tree, child->start,
							 child->start + child->duration));
		}
		next = child->next;
	}

	overhead /= PSEC_PER_NSEC;
	for (size_t i = 0; i < count; i++) {
		const struct node *child = store_at(tree->store, tree->nodes, children[i]);

		add_gap(tree, time, child->start, &overhead, &awake);
		time = child->start + child->duration;
		take_call(tree, children[i]);
	}
	add_gap(tree, time, node.start + node.duration, &overhead, &awake);
}

/* Take the tree whose root is at @index. The waits of @task must be known up to its end. */
void overheads_take_tree(struct overheads *overheads, const struct timeline *timeline,
			 const struct task *task, struct store *store, struct node_array *nodes,
			 uint32_t index)
{
	const struct tree tree = {
		overheads, timeline, task, account_of(overheads, task), store, nodes
	};
	const struct node *root = store_at(store, nodes, index);

	overheads->is_on = true;
	overheads->grain = overheads->grain ?: GRAIN_MIN;
	if (root->duration >= overheads->grain)
		take_call(&tree, index);
	else if (root->flags & CALL_COSTED)
		add_piece(&tree, root->start, root->start + root->duration,
			  min_u64(root->overhead / PSEC_PER_NSEC, root->duration));
}

static void free_account(void *data)
{
	struct account *account = data;

	free(account->pieces);
	free(account->holds);
	free(account);
}

void overheads_free(struct overheads *overheads)
{
	map_free(&overheads->accounts, free_account);
}
