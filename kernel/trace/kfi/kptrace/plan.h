/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a config comes to in this kernel.
 *
 *	line ---< item ---< row >--- point
 *
 * A line is one item, or for "*" one for each predefined point. An item has a
 * row for each place that its name stands for. Many rows can lead to one point,
 * which is probed once. Everything here may sleep, and is under kptrace_lock.
 */
#ifndef _KFI_KPTRACE_PLAN_H
#define _KFI_KPTRACE_PLAN_H

#include "../text/symbols.h"
#include "config/config.h"
#include "point.h"

/**
 * struct kptrace_row - an item stands for a point
 * @node: in the item
 * @point: the point
 * @trouble: why the item's statement cannot apply to it
 */
struct kptrace_row {
	struct list_head	node;
	struct kptrace_point	*point;
	enum kfi_error		trouble;
};

/**
 * struct kptrace_item - one name that the config asks for
 * @node: in the plan, in the order of the config
 * @set: its line's set
 * @line: its line
 * @label: its name in kptrace/points
 * @rows: its struct kptrace_row
 * @trouble: why it has none, if that is more than a name that was not found
 * @def: the predefined point that it is, or NULL
 * @name: the function to look for, or NULL
 * @spelling: how many spellings of that have been tried
 * @pending: the next search is for it
 * @search_node: for that search
 */
struct kptrace_item {
	struct list_head		node;
	const struct kptrace_set	*set;
	const struct kptrace_line	*line;
	const char			*label;
	struct list_head		rows;
	enum kfi_error			trouble;
	const struct kptrace_def	*def;
	struct kfi_name			*name;
	unsigned int			spelling;
	bool				pending;
	struct hlist_node		search_node;
};

/**
 * struct kptrace_plan - a config, resolved
 * @config: it must outlive the plan
 * @items: its struct kptrace_item
 * @points: those of functions and programs
 * @functions: the struct kptrace_function among them
 * @nr_functions: how many of those can be probed
 * @pegs: there from the arming on
 * @stamps: see stamps.c
 * @armed: the probes are in
 * @late_error: what went wrong when a module was loaded
 * @nr_statics: the size of the catalog
 * @statics: a point for each row of it. That of a function only has an owner.
 */
struct kptrace_plan {
	const struct kptrace_config	*config;
	struct list_head		items;
	struct list_head		points;
	struct list_head		functions;
	unsigned int			nr_functions;
	struct kptrace_pegs		*pegs;
	struct kptrace_stamps		*stamps;
	bool				armed;
	enum kfi_error			late_error;
	unsigned int			nr_statics;
	struct kptrace_point		statics[] __counted_by(nr_statics);
};

static inline enum kfi_error kptrace_row_trouble(const struct kptrace_row *row)
{
	return row->trouble ?: row->point->trouble;
}

static inline bool kptrace_is_glob(const struct kptrace_item *item)
{
	return item->name && item->name->kind == KFI_NAME_GLOB;
}

/* plan.c */
enum kfi_error kptrace_plan_new(const struct kptrace_config *config, struct kptrace_plan **plan);
void kptrace_plan_free(struct kptrace_plan *plan);
enum kfi_error kptrace_add_row(struct kptrace_item *item, struct kptrace_point *point);
enum kfi_error kptrace_item_trouble(const struct kptrace_item *item);
bool kptrace_is_skipped(const struct kptrace_item *item, const struct kptrace_row *row);
bool kptrace_is_empty_glob(const struct kptrace_item *item);
enum kfi_error kptrace_plan_check(const struct kptrace_plan *plan, const char **culprit);

/* resolve.c */
enum kfi_error kptrace_resolve(struct kptrace_plan *plan);

/* search.c */
enum kfi_error kptrace_search(struct kptrace_plan *plan, struct module *mod);

/* duties.c */
enum kfi_error kptrace_assign_duties(struct kptrace_plan *plan);

/* arming.c */
enum kfi_error kptrace_plan_arm(struct kptrace_plan *plan);
void kptrace_plan_publish(struct kptrace_plan *plan);
void kptrace_plan_retire(struct kptrace_plan *plan);
void kptrace_plan_disarm(struct kptrace_plan *plan);
void kptrace_plan_set_duties(struct kptrace_plan *plan, bool on);

/* modules.c */
void kptrace_plan_follow_module(struct kptrace_plan *plan, struct module *mod,
				unsigned long state);

#endif /* _KFI_KPTRACE_PLAN_H */
