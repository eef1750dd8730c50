/* SPDX-License-Identifier: GPL-2.0 */
/* The calls of a trace as trees, which every analysis walks from the top */
#ifndef KFI_FOREST_H
#define KFI_FOREST_H

#include "analysis/nodes/nodes.h"

/**
 * struct visit - a call, while the calls beneath it are walked
 * @node: the call
 * @task: whose
 * @parent: the nearest call around it, or NULL
 * @end: of the call, or of its parent where a clock that jumped puts that earlier
 * @tree_end: of its root. The tree goes by the name that the task had then, so that
 *	an exec belongs to the new program.
 * @level: the number of calls around it
 * @is_selected: for selection.c, like the next two
 * @is_under: it is a function that --under names, or beneath one
 * @selected_parent: the nearest call around it that is selected, or NULL
 * @state: the visitor's own; NULL at first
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

/* A copy of @task, for showing it under the name that it had at @time */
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

/* Are there calls between it and its parent, or above a root, that have no record? */
static inline bool has_unknown_callers(const struct visit *visit)
{
	return visit->node.depth > (visit->parent ? visit->parent->node.depth + 1 : 0);
}

struct forest;
struct selection;

/**
 * struct visitor - an analysis. Only @enter is needed.
 * @enter: for each selected call; returns whether to go on beneath it, and then to @leave
 * @leave: after the calls beneath
 * @event: for each record that is not a call, while the trace is read
 * @gap: for each loss; with @in_order, at its place among the trees
 * @begin: with @in_order, when the trace has been read and before the first tree
 * @data: for those
 * @selection: or NULL for all calls
 * @in_order: trees come in the order of their entry, not as soon as they are whole
 * @is_quiet: do not warn of what the trace lacks, since another walk will
 * @memory: the most bytes for calls that wait for their tree; 0 is the default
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
