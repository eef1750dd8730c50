// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "catalog.h"
#include "pegs.h"
#include "plan.h"
#include "probes.h"

static void init_static(struct kptrace_point *point, const struct kptrace_def *def)
{
	point->def = def;
	point->source = KPTRACE_STATIC;
	point->has_return = def->has_return;
	point->name = def->name;
	point->name_size = def->name ? strlen(def->name) + 1 : 0;
	point->target = def->name;
	if (!def->hooks && !def->symbols[0])
		point->trouble = KFI_ERR_NOT_BUILT;
}

/* Resolve @config, and arm nothing. */
enum kfi_error kptrace_plan_new(const struct kptrace_config *config, struct kptrace_plan **result)
{
	unsigned int nr = kptrace_nr_defs();
	struct kptrace_plan *plan = kvzalloc(struct_size(plan, statics, nr), GFP_KERNEL);
	enum kfi_error err;

	if (!plan)
		return KFI_ERR_NO_MEMORY;

	plan->config = config;
	plan->nr_statics = nr;
	INIT_LIST_HEAD(&plan->items);
	INIT_LIST_HEAD(&plan->points);
	INIT_LIST_HEAD(&plan->functions);
	for (unsigned int i = 0; i < nr; i++)
		init_static(&plan->statics[i], kptrace_def(i));

	err = kptrace_resolve(plan) ?: kptrace_assign_duties(plan);
	if (err)
		kptrace_plan_free(plan);
	else
		*result = plan;
	return err;
}

static void free_item(struct kptrace_item *item)
{
	struct kptrace_row *row, *next;

	list_for_each_entry_safe(row, next, &item->rows, node)
		kfree(row);
	kfree(item->name);
	kfree(item);
}

/* @plan must not be running. */
void kptrace_plan_free(struct kptrace_plan *plan)
{
	struct kptrace_point *point, *next_point;
	struct kptrace_item *item, *next_item;

	if (!plan)
		return;

	kptrace_plan_disarm(plan);

	list_for_each_entry_safe(item, next_item, &plan->items, node)
		free_item(item);
	list_for_each_entry_safe(point, next_point, &plan->points, node) {
		free_percpu(point->counts);
		if (point->source == KPTRACE_FUNCTION)
			kptrace_function_free(point);
		else
			kptrace_uprobe_free(point);
	}
	for (unsigned int i = 0; i < plan->nr_statics; i++)
		free_percpu(plan->statics[i].counts);

	kptrace_pegs_free(plan->pegs);
	kvfree(plan->stamps);
	kvfree(plan);
}

enum kfi_error kptrace_add_row(struct kptrace_item *item, struct kptrace_point *point)
{
	struct kptrace_row *row;

	list_for_each_entry(row, &item->rows, node) {
		if (row->point == point)
			return KFI_OK;
	}

	row = kzalloc(sizeof(*row), GFP_KERNEL);
	if (!row)
		return KFI_ERR_NO_MEMORY;
	row->point = point;
	list_add_tail(&row->node, &item->rows);
	return KFI_OK;
}

/* Why @item has no rows; KFI_OK if its set is off */
enum kfi_error kptrace_item_trouble(const struct kptrace_item *item)
{
	const struct kfi_name *name = item->name;

	if (name && kfi_name_is_waiting(name))
		return KFI_ERR_WAITING;
	if (item->trouble || !name)
		return item->trouble;
	if (name->kind == KFI_NAME_ADDRESS)
		return KFI_ERR_BAD_ADDRESS;
	if (name->kind == KFI_NAME_GLOB)
		return KFI_ERR_NO_MATCH;
	return name->module[0] ? KFI_ERR_NO_MODULE_FUNC : KFI_ERR_NO_FUNC;
}

/* A glob passes over the functions that cannot be probed, and that is no error. */
bool kptrace_is_skipped(const struct kptrace_item *item, const struct kptrace_row *row)
{
	switch (kptrace_row_trouble(row)) {
	case KFI_ERR_INIT_CODE:
	case KFI_ERR_KPROBE_FAILED:
	case KFI_ERR_NOKPROBE:
	case KFI_ERR_NO_RETURN:
	case KFI_ERR_PROBE_NOTRACE:
		return kptrace_is_glob(item);
	default:
		return false;
	}
}

/* Is @item a glob that asks for points, has never had one, and is waiting for no module? */
bool kptrace_is_empty_glob(const struct kptrace_item *item)
{
	const struct kptrace_row *row;

	if (item->line->answer == KPTRACE_OFF || kptrace_item_trouble(item) != KFI_ERR_NO_MATCH)
		return false;

	list_for_each_entry(row, &item->rows, node) {
		if (!kptrace_is_skipped(item, row) || row->point->trouble == KFI_ERR_INIT_CODE)
			return false;
	}
	return true;
}

/* KFI_OK if @item has a point that can fire, or may get one from the module that it names */
static enum kfi_error can_fire(const struct kptrace_item *item)
{
	enum kfi_error err = kptrace_item_trouble(item);
	const struct kptrace_row *row;

	if (err == KFI_ERR_WAITING)
		return KFI_OK;

	list_for_each_entry(row, &item->rows, node) {
		err = kptrace_row_trouble(row);
		if (!err)
			break;
	}
	return err;
}

/* Each starton and stopon must be able to fire. If one is not, @culprit is its point. */
enum kfi_error kptrace_plan_check(const struct kptrace_plan *plan, const char **culprit)
{
	const struct kptrace_line *line = NULL;
	const struct kptrace_item *item;
	enum kfi_error err = KFI_OK;

	/* The items of a line follow one another, and one good one is enough. */
	list_for_each_entry(item, &plan->items, node) {
		if (item->line != line && err)
			break;
		if (item->line != line || err)
			err = kptrace_is_trigger(item->line) ? can_fire(item) : KFI_OK;
		line = item->line;
	}

	if (err)
		*culprit = line->symbol;
	return err;
}
