// SPDX-License-Identifier: GPL-2.0
/*
 * Turns the lines of a config into items, and finds the points that each stands for.
 * In a predefined set, a name is looked up in the catalog first. In any other set, the
 * kernel's symbols come first. A system call always comes from the catalog.
 */
#include <linux/glob.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "internal.h"

extern const struct seq_operations cpuinfo_op;

static struct kptrace_item *add_item(struct kptrace_plan *plan, const struct kptrace_set *set,
				     const struct kptrace_line *line, const char *label)
{
	struct kptrace_item *item = kzalloc(sizeof(*item), GFP_KERNEL);

	if (item) {
		item->set = set;
		item->line = line;
		item->label = label;
		INIT_LIST_HEAD(&item->matches);
		list_add_tail(&item->node, &plan->items);
	}
	return item;
}

/* Record that @item stands for @point, unless that is known already. */
enum kfi_error kptrace_add_match(struct kptrace_item *item, struct kptrace_point *point)
{
	struct kptrace_match *match;

	list_for_each_entry(match, &item->matches, node) {
		if (match->point == point)
			return KFI_OK;
	}

	match = kzalloc(sizeof(*match), GFP_KERNEL);
	if (!match)
		return KFI_ERR_NO_MEMORY;
	match->point = point;
	list_add_tail(&match->node, &item->matches);
	return KFI_OK;
}

/* Have the next search look for the function @text on behalf of @item. */
static enum kfi_error look_for(struct kptrace_item *item, const char *text)
{
	item->name = item->name ?: kmalloc(sizeof(*item->name), GFP_KERNEL);
	if (!item->name)
		return KFI_ERR_NO_MEMORY;
	item->pending = true;
	return kfi_name_parse(text, item->name);
}

/* Make @item stand for the predefined point in row @index of the catalog. */
static enum kfi_error take_def(struct kptrace_plan *plan, struct kptrace_item *item,
			       unsigned int index)
{
	struct kptrace_point *point = &plan->probes->predefined[index];

	item->def = point->def;
	item->spelling = 0;
	item->error = KFI_OK;
	if (item->def->symbols[0]) {
		point->owner = item;
		return look_for(item, item->def->symbols[0]);
	}

	kfree(item->name);
	item->name = NULL;
	return kptrace_add_match(item, point);
}

/* The number of the catalog's row that has @name as its name or as an alias, or -ENOENT */
static int find_def_or_alias(const char *name)
{
	int index = kptrace_find_def(name);

	if (index < 0)
		index = kptrace_find_alias(name);
	return index;
}

static bool is_syscall(const char *name)
{
	return strstarts(name, "sys_");
}

static bool catalog_comes_first(const struct kptrace_set *set, const char *name)
{
	return set->id != KPTRACE_USER || is_syscall(name);
}

/*
 * Does @item name a system call that is configured out, or is another architecture's?
 * Such a call still has a stub in kallsyms, unless it is newer than this kernel. This
 * may change the item's name.
 */
static bool is_absent_syscall(struct kptrace_item *item)
{
	/* One kptrace.conf serves every kernel, and names these. */
	static const char * const recent[] = {
		"sys_fchroot", "sys_file_getattr", "sys_file_setattr", "sys_getxattrat",
		"sys_listns", "sys_listxattrat", "sys_open_tree_attr", "sys_removexattrat",
		"sys_rseq_slice_yield", "sys_setxattrat",
	};

	if (match_string(recent, ARRAY_SIZE(recent), item->line->symbol) >= 0)
		return true;
	return is_syscall(item->line->symbol) && kfi_name_modernize(item->name) &&
	       kallsyms_lookup_name(item->name->symbol);
}

static enum kfi_error resolve_name(struct kptrace_plan *plan, struct kptrace_item *item)
{
	const char *text = item->line->symbol;
	int index = catalog_comes_first(item->set, text) ? find_def_or_alias(text) : -1;
	enum kfi_error err;

	if (index >= 0)
		return take_def(plan, item, index);

	err = look_for(item, text);
	if (err || !is_absent_syscall(item))
		return err ?: look_for(item, text);

	kfree(item->name);
	item->name = NULL;
	item->pending = false;
	item->error = KFI_ERR_NOT_BUILT;
	return KFI_OK;
}

static bool glob_finds(const char *glob, const struct kptrace_def *def)
{
	if (!def->name || def->quirk == KPTRACE_BY_NAME)
		return false;
	return glob_match(glob, def->name) ||
	       (def->quirk == KPTRACE_NAMELESS && !strcmp(glob, "sys_*"));
}

/* Add an item for each predefined point that matches, or else one that looks in kallsyms. */
static enum kfi_error resolve_glob(struct kptrace_plan *plan, const struct kptrace_set *set,
				   const struct kptrace_line *line)
{
	enum kptrace_set_id id = is_syscall(line->symbol) ? KPTRACE_SYSCALLS : set->id;
	bool whole_set = !strcmp(line->symbol, "*"), found = false;
	struct kptrace_item *item;

	for (unsigned int i = 0; i < plan->probes->nr_predefined; i++) {
		const struct kptrace_def *def = plan->probes->predefined[i].def;
		enum kfi_error err;

		if (def->set != id || !glob_finds(line->symbol, def))
			continue;
		item = add_item(plan, set, line, def->name);
		err = item ? take_def(plan, item, i) : KFI_ERR_NO_MEMORY;
		if (err)
			return err;
		found = true;
	}
	if (found || (whole_set && line->mode == KPTRACE_OFF))
		return KFI_OK;

	item = add_item(plan, set, line, line->symbol);
	if (!item)
		return KFI_ERR_NO_MEMORY;
	if (!whole_set)
		return look_for(item, line->symbol);
	item->error = KFI_ERR_NO_MATCH;
	return KFI_OK;
}

/* A place in a program that cannot be probed is an error of its item alone. */
static enum kfi_error resolve_place(struct kptrace_plan *plan, struct kptrace_item *item)
{
	struct kptrace_point *point = NULL;

	item->error = KFI_ERR_NO_UPROBES;
	if (IS_ENABLED(CONFIG_UPROBES))
		item->error = kptrace_uprobe_get(plan->probes, plan->config, item->line, &point);

	if (item->error)
		return item->error == KFI_ERR_NO_MEMORY ? item->error : KFI_OK;
	return kptrace_add_match(item, point);
}

static enum kfi_error resolve_line(struct kptrace_plan *plan, const struct kptrace_set *set,
				   const struct kptrace_line *line)
{
	bool is_glob = !kptrace_in_user_space(line) && kfi_is_glob(line->symbol);
	struct kptrace_item *item;

	/* In a set that is off, only names that kptrace/points would not list anyway get items. */
	if (!set->on && (!strcmp(line->symbol, "*") || kptrace_find_def(line->symbol) >= 0))
		return KFI_OK;
	if (set->on && is_glob)
		return resolve_glob(plan, set, line);

	item = add_item(plan, set, line, line->symbol);
	if (!item)
		return KFI_ERR_NO_MEMORY;
	if (!set->on)
		return KFI_OK;
	return kptrace_in_user_space(line) ? resolve_place(plan, item) : resolve_name(plan, item);
}

/*
 * Is this the function behind /proc/cpuinfo? Its name differs between architectures
 * and is not unique, so it is found through cpuinfo_op.
 */
static bool is_cpuinfo(const char *name)
{
	return IS_ENABLED(CONFIG_PROC_FS) &&
	       (!strcmp(name, "show_cpuinfo") || !strcmp(name, "cpuinfo_op.show"));
}

/* The search has found nothing for @item. If there is another spelling, make it pending again. */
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

	index = find_def_or_alias(text);
	if (index >= 0)
		return take_def(plan, item, index);

	/* Go back to the name as it was typed, which a module may have later. */
	err = look_for(item, text);
	item->pending = false;
	return err;
}

/* Search until no item is pending. Each search reads kallsyms once, for all pending items. */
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
			if (list_empty(&item->matches))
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
