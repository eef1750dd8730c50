// SPDX-License-Identifier: GPL-2.0
/*
 * What a name stands for. In a predefined set the catalog comes first, and in
 * any other the kernel's symbols do. A system call is always the catalog's.
 */
#include <linux/glob.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "catalog.h"
#include "plan.h"
#include "probes.h"

extern const struct seq_operations cpuinfo_op;

static struct kptrace_item *add_item(struct kptrace_plan *plan, const struct kptrace_set *set,
				     const struct kptrace_line *line, const char *label)
{
	struct kptrace_item *item = kzalloc(sizeof(*item), GFP_KERNEL);

	if (item) {
		item->set = set;
		item->line = line;
		item->label = label;
		INIT_LIST_HEAD(&item->rows);
		list_add_tail(&item->node, &plan->items);
	}
	return item;
}

static enum kfi_error look_for(struct kptrace_item *item, const char *text)
{
	item->name = item->name ?: kmalloc(sizeof(*item->name), GFP_KERNEL);
	if (!item->name)
		return KFI_ERR_NO_MEMORY;
	item->pending = true;
	return kfi_name_parse(text, item->name);
}

static enum kfi_error take_def(struct kptrace_plan *plan, struct kptrace_item *item,
			       unsigned int index)
{
	struct kptrace_point *point = &plan->statics[index];

	item->def = point->def;
	item->spelling = 0;
	item->trouble = KFI_OK;
	if (item->def->symbols[0]) {
		point->owner = item;
		return look_for(item, item->def->symbols[0]);
	}

	kfree(item->name);
	item->name = NULL;
	return kptrace_add_row(item, point);
}

static bool is_syscall(const char *name)
{
	return strstarts(name, "sys_");
}

static bool catalog_comes_first(const struct kptrace_set *set, const char *name)
{
	return set->id != KPTRACE_USER || is_syscall(name);
}

/* One that is configured out, or is another architecture's, still has its entry point. */
static bool is_absent_syscall(struct kptrace_item *item)
{
	return is_syscall(item->line->symbol) && kfi_name_modernize(item->name) &&
	       kallsyms_lookup_name(item->name->symbol);
}

static enum kfi_error resolve_name(struct kptrace_plan *plan, struct kptrace_item *item)
{
	const char *text = item->line->symbol;
	int index = catalog_comes_first(item->set, text) ? kptrace_find_def_or_alias(text) : -1;
	enum kfi_error err;

	if (index >= 0)
		return take_def(plan, item, index);

	err = look_for(item, text);
	if (err || !is_absent_syscall(item))
		return err ?: look_for(item, text);

	kfree(item->name);
	item->name = NULL;
	item->pending = false;
	item->trouble = KFI_ERR_NOT_BUILT;
	return KFI_OK;
}

static bool glob_finds(const char *glob, const struct kptrace_def *def)
{
	if (!def->name || def->quirk == KPTRACE_BY_NAME)
		return false;
	return glob_match(glob, def->name) ||
	       (def->quirk == KPTRACE_NAMELESS && !strcmp(glob, "sys_*"));
}

static enum kfi_error resolve_glob(struct kptrace_plan *plan, const struct kptrace_set *set,
				   const struct kptrace_line *line)
{
	enum kptrace_set_id id = is_syscall(line->symbol) ? KPTRACE_SYSCALLS : set->id;
	bool whole_set = !strcmp(line->symbol, "*"), found = false;
	struct kptrace_item *item;

	for (unsigned int i = 0; i < plan->nr_statics; i++) {
		const struct kptrace_def *def = plan->statics[i].def;
		enum kfi_error err;

		if (def->set != id || !glob_finds(line->symbol, def))
			continue;
		item = add_item(plan, set, line, def->name);
		err = item ? take_def(plan, item, i) : KFI_ERR_NO_MEMORY;
		if (err)
			return err;
		found = true;
	}
	if (found || (whole_set && line->answer == KPTRACE_OFF))
		return KFI_OK;

	item = add_item(plan, set, line, line->symbol);
	if (!item)
		return KFI_ERR_NO_MEMORY;
	if (!whole_set)
		return look_for(item, line->symbol);
	item->trouble = KFI_ERR_NO_MATCH;
	return KFI_OK;
}

static enum kfi_error resolve_line(struct kptrace_plan *plan, const struct kptrace_set *set,
				   const struct kptrace_line *line)
{
	bool is_glob = !kptrace_in_user_space(line) && kfi_is_glob(line->symbol);
	struct kptrace_item *item;

	/* Of a set that is off, only what the catalog would not list anyway needs an item. */
	if (!set->on && (!strcmp(line->symbol, "*") || kptrace_find_def(line->symbol) >= 0))
		return KFI_OK;
	if (set->on && is_glob)
		return resolve_glob(plan, set, line);

	item = add_item(plan, set, line, line->symbol);
	if (!item)
		return KFI_ERR_NO_MEMORY;
	if (!set->on)
		return KFI_OK;
	return kptrace_in_user_space(line) ? kptrace_uprobe_add(plan, item) :
					     resolve_name(plan, item);
}

/* Architectures give it names of their own, and those are not unique. */
static bool is_cpuinfo(const char *name)
{
	return IS_ENABLED(CONFIG_PROC_FS) &&
	       (!strcmp(name, "show_cpuinfo") || !strcmp(name, "cpuinfo_op.show"));
}

/* The search has found nothing for @item. Make it pending again if there is more to try. */
static enum kfi_error respell(struct kptrace_plan *plan, struct kptrace_item *item)
{
	const char *text = item->line->symbol;
	unsigned int spelling = ++item->spelling;
	enum kfi_error err;
	int index;

	if (item->def) {
		if (spelling < ARRAY_SIZE(item->def->symbols) && item->def->symbols[spelling])
			return look_for(item, item->def->symbols[spelling]);
		return KFI_OK;
	}

	if (spelling == 1 && is_cpuinfo(text)) {
		item->name->kind = KFI_NAME_ADDRESS;
		item->name->address = (unsigned long)cpuinfo_op.show;
		item->pending = true;
	} else if (spelling == 1 && item->name->kind == KFI_NAME_PLAIN) {
		item->pending = kfi_name_modernize(item->name);
	}
	if (item->pending)
		return KFI_OK;

	index = kptrace_find_def_or_alias(text);
	if (index >= 0)
		return take_def(plan, item, index);

	/* A module may yet bring it, under the name that was typed. */
	err = look_for(item, text);
	item->pending = false;
	return err;
}

/* Each search reads all of kallsyms once, for all names that are pending. */
static enum kfi_error find_functions(struct kptrace_plan *plan)
{
	struct kptrace_item *item;
	bool more;

	do {
		enum kfi_error err = kptrace_search(plan, NULL);

		more = false;
		list_for_each_entry(item, &plan->items, node) {
			if (err)
				break;
			if (!item->pending)
				continue;
			item->pending = false;
			if (list_empty(&item->rows))
				err = respell(plan, item);
			more |= item->pending;
		}
		if (err)
			return err;
	} while (more);
	return KFI_OK;
}

enum kfi_error kptrace_resolve(struct kptrace_plan *plan)
{
	const struct kptrace_line *line;
	const struct kptrace_set *set;

	list_for_each_entry(set, &plan->config->sets, node) {
		list_for_each_entry(line, &set->lines, node) {
			enum kfi_error err = resolve_line(plan, set, line);

			if (err)
				return err;
			cond_resched();
		}
	}
	return find_functions(plan);
}
