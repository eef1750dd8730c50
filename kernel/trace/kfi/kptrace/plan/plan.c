// SPDX-License-Identifier: GPL-2.0
/* Creates and frees a plan, and judges its items: which have failed, and whether that matters. */
#include <linux/slab.h>

#include "internal.h"

/* Resolve @config into a new plan. Nothing is armed. */
enum kfi_error kptrace_plan_new(const struct kptrace_config *config, struct kptrace_plan **result)
{
	struct kptrace_plan *plan __free(kfree) = kzalloc(sizeof(*plan), GFP_KERNEL);
	enum kfi_error err;

	if (!plan)
		return KFI_ERR_NO_MEMORY;

	plan->config = config;
	INIT_LIST_HEAD(&plan->items);
	plan->probes = kptrace_probes_new();
	if (!plan->probes)
		return KFI_ERR_NO_MEMORY;

	err = kptrace_resolve(plan) ?: kptrace_apply_lines(plan);
	if (err)
		kptrace_plan_free(no_free_ptr(plan));
	else
		*result = no_free_ptr(plan);
	return err;
}

static void free_item(struct kptrace_item *item)
{
	struct kptrace_match *match, *next;

	list_for_each_entry_safe(match, next, &item->matches, node)
		kfree(match);
	kfree(item->name);
	kfree(item);
}

/* Disarm and free @plan, which may be NULL, and must not be running. */
void kptrace_plan_free(struct kptrace_plan *plan)
{
	struct kptrace_item *item, *next;

	if (!plan)
		return;

	kptrace_plan_disarm(plan);

	list_for_each_entry_safe(item, next, &plan->items, node)
		free_item(item);
	kptrace_probes_free(plan->probes);
	kptrace_pegs_free(plan->pegs);
	kfree(plan);
}

/* Why @item has no matches, supposing that it has none; KFI_OK if its set is off */
enum kfi_error kptrace_item_error(const struct kptrace_item *item)
{
	const struct kfi_name *name = item->name;

	if (name && kfi_name_is_waiting(name))
		return KFI_ERR_WAITING;
	if (item->error || !name)
		return item->error;
	if (name->kind == KFI_NAME_ADDRESS)
		return KFI_ERR_BAD_ADDRESS;
	if (name->kind == KFI_NAME_GLOB)
		return KFI_ERR_NO_MATCH;
	return name->module[0] ? KFI_ERR_NO_MODULE_FUNC : KFI_ERR_NO_FUNC;
}

/* A glob skips the functions that cannot be probed, and that is not an error. */
bool kptrace_is_skipped(const struct kptrace_item *item, const struct kptrace_match *match)
{
	switch (kptrace_match_error(match)) {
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
	const struct kptrace_match *match;

	if (item->line->mode == KPTRACE_OFF || kptrace_item_error(item) != KFI_ERR_NO_MATCH)
		return false;

	list_for_each_entry(match, &item->matches, node) {
		if (!kptrace_is_skipped(item, match) || match->point->error == KFI_ERR_INIT_CODE)
			return false;
	}
	return true;
}

/* KFI_OK if @item has a point that can fire, or may get one from the module that it names */
static enum kfi_error can_fire(const struct kptrace_item *item)
{
	enum kfi_error err = kptrace_item_error(item);
	const struct kptrace_match *match;

	if (err == KFI_ERR_WAITING)
		return KFI_OK;

	list_for_each_entry(match, &item->matches, node) {
		err = kptrace_match_error(match);
		if (!err)
			break;
	}
	return err;
}

/* Check that each starton and stopon can fire. If one cannot, set *@culprit to its point. */
enum kfi_error kptrace_plan_check(const struct kptrace_plan *plan, const char **culprit)
{
	const struct kptrace_line *line = NULL;
	const struct kptrace_item *item;
	enum kfi_error err = KFI_OK;

	/* The items of a line are consecutive, and it is enough if one of them can fire. */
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
