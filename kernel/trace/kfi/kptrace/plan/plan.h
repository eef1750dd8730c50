/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A plan is a config resolved against this kernel:
 *
 *	line ---< item ---< match >--- point
 *
 * A line of the config becomes one item or, if it is a glob of predefined points, an
 * item for each. An item has a match for each point that its name stands for. Many
 * matches can lead to one point, which is probed only once.
 *
 * Everything in this directory may sleep, and needs kptrace_lock.
 */
#ifndef _KFI_KPTRACE_PLAN_H
#define _KFI_KPTRACE_PLAN_H

#include "../probes/probes.h"

/**
 * struct kptrace_match - links an item to a point that it stands for
 * @node: in the item
 * @point: the point
 * @error: why the item's statement cannot apply to the point, or KFI_OK
 */
struct kptrace_match {
	struct list_head	node;
	struct kptrace_point	*point;
	enum kfi_error		error;
};

/**
 * struct kptrace_item - one name that the config asks for
 * @node: in the plan, in the order of the config
 * @set: the set of @line
 * @line: the line of the config that it comes from
 * @label: its name in kptrace/points
 * @matches: its struct kptrace_match
 * @error: why it has no match, if there is more to say than that the name is unknown
 * @def: the predefined point that it names, or NULL
 * @name: the function to look for, or NULL
 * @spelling: how many spellings of that function's name have been tried
 * @pending: the next search is to look for @name
 * @search_node: in a hash table of that search
 */
struct kptrace_item {
	struct list_head		node;
	const struct kptrace_set	*set;
	const struct kptrace_line	*line;
	const char			*label;
	struct list_head		matches;
	enum kfi_error			error;
	const struct kptrace_def	*def;
	struct kfi_name			*name;
	unsigned int			spelling;
	bool				pending;
	struct hlist_node		search_node;
};

/**
 * struct kptrace_plan - a config, resolved
 * @config: the config, which must outlive the plan
 * @items: its struct kptrace_item
 * @probes: its points
 * @pegs: its time pegs, or NULL before it is first armed
 * @armed: its probes are attached
 * @has_run: it has been published
 * @module_error: the last error in adding the points of a module that was loaded
 */
struct kptrace_plan {
	const struct kptrace_config	*config;
	struct list_head		items;
	struct kptrace_probes		*probes;
	struct kptrace_pegs		*pegs;
	bool				armed;
	bool				has_run;
	enum kfi_error			module_error;
};

static inline enum kfi_error kptrace_match_error(const struct kptrace_match *match)
{
	return match->error ?: match->point->error;
}

static inline bool kptrace_is_glob(const struct kptrace_item *item)
{
	return item->name && item->name->kind == KFI_NAME_GLOB;
}

/* plan.c */
enum kfi_error kptrace_plan_new(const struct kptrace_config *config, struct kptrace_plan **plan);
void kptrace_plan_free(struct kptrace_plan *plan);
enum kfi_error kptrace_item_error(const struct kptrace_item *item);
bool kptrace_is_skipped(const struct kptrace_item *item, const struct kptrace_match *match);
bool kptrace_is_empty_glob(const struct kptrace_item *item);
enum kfi_error kptrace_plan_check(const struct kptrace_plan *plan, const char **culprit);

/* engine.c. The first two create the defaults if need be, and return NULL if out of memory. */
const struct kptrace_config *kptrace_current_config(void);
const struct kptrace_plan *kptrace_current_plan(void);
enum kfi_error kptrace_configure(struct kptrace_config **config);
enum kfi_error kptrace_follow_demand(struct trace_array *tr, enum kptrace_demand demand);

/* The "error:" line of kptrace/status; empty if there is no error */
extern char kptrace_error[160];

#endif /* _KFI_KPTRACE_PLAN_H */
