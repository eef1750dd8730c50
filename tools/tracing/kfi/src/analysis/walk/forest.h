/* SPDX-License-Identifier: GPL-2.0 */
/* The calls of a trace as trees, which every analysis walks from the top */
#ifndef KFI_FOREST_H
#define KFI_FOREST_H

#include "analysis/nodes/nodes.h"

/**
 * struct visit - a call, while the calls beneath it are walked
 * @node: the call
 * @task: the task that made it
 * @parent: the nearest call around it, or NULL
 * @end: the end of the call, clamped to its parent's end in case the clock jumped
 * @tree_end: the end of its root. A tree is shown under the name that the task had then, so that an
 *	exec belongs to the new program.
 * @level: the number of calls around it
 * @is_selected: it passes the visitor's selection
 * @is_under: it is a function that --under names, or beneath one
 * @selected_parent: the nearest call around it that is selected, or NULL
 * @state: for the visitor's own use; NULL at first
 */
struct visit {
	struct node		node;
	const struct task	*task;
	const struct visit	*parent;
	uint64_t		end;
	uint64_t		tree_end;
	unsigned int		level;
	bool			is_selected;
	bool			is_under;
	const struct visit	*selected_parent;
	void			*state;
};

/* Returns a copy of @task with the name that it had at @time. */
static inline struct task task_at(const struct task *task, uint64_t time)
{
	struct task then = *task;

	then.name = task_name_at(task, time);
	return then;
}

static inline bool is_interrupt(const struct visit *visit)
{
	return visit->node.context > (visit->parent ? visit->parent->node.context : CONTEXT_TASK);
}

/* Are there unrecorded calls between this call and its parent, or above a root? */
static inline bool has_unknown_callers(const struct visit *visit)
{
	return visit->node.depth > (visit->parent ? visit->parent->node.depth + 1 : 0);
}

struct forest;
struct selection;

/**
 * struct visitor - an analysis; only @enter is required
 * @enter: is called for each selected call; returning false skips its subtree and @leave
 * @leave: is called after the subtree
 * @event: is called for each record that is not a call, while the trace is read
 * @gap: is called for each loss; with @in_order, at its place among the trees
 * @begin: is called once the trace is read; with @in_order that is before the first tree
 * @data: is passed to the callbacks
 * @selection: the calls to visit, or NULL for all
 * @in_order: visit the trees in the order of entry, not as soon as each is complete
 * @is_quiet: do not warn about what the trace lacks, since another walk will
 * @memory: the limit in bytes for calls that are held in memory; 0 is the default
 */
struct visitor {
	bool			(*enter)(void *data, struct visit *visit);
	void			(*leave)(void *data, struct visit *visit);
	void			(*event)(void *data, const struct event *event);
	void			(*gap)(void *data, const struct gap *gap);
	void			(*begin)(void *data, struct forest *forest);
	void			*data;
	struct selection	*selection;
	bool			in_order;
	bool			is_quiet;
	size_t			memory;
};

/* no_calls.c */
void require_calls(const struct trace *trace);

/* forest.c */
void forest_walk(struct trace *trace, const struct visitor *visitor);
bool forest_has_tree_before(const struct forest *forest, uint64_t time);
void forest_visit_next_tree(struct forest *forest);

#endif
