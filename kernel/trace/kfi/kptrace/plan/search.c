// SPDX-License-Identifier: GPL-2.0
/* One pass over kallsyms, which finds the functions of all pending items at once */
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/module_symbol.h>
#include <linux/slab.h>

#include "internal.h"

/**
 * struct search - the state of a pass
 * @plan: the plan that gets the points
 * @only: the module that is being loaded, or NULL to search the kernel and all live
 *	modules
 * @names: the items with a plain name, hashed by the name without a clone's suffix
 * @addresses: the items with an address
 * @globs: the items with a glob
 * @has_addresses: @addresses is not empty
 */
struct search {
	struct kptrace_plan	*plan;
	const struct module	*only;
	DECLARE_HASHTABLE(names, 8);
	DECLARE_HASHTABLE(addresses, 6);
	struct hlist_head	globs;
	bool			has_addresses;
};

static u32 hash_of(const char *symbol)
{
	return jhash(symbol, kfi_symbol_stem(symbol), 0);
}

static bool is_code(const struct kptrace_symbol *symbol)
{
	unsigned long address = symbol->address;

	guard(preempt)();
	if (symbol->mod)
		return __module_text_address(address);
	return is_kernel_text(address) || is_kernel_inittext(address);
}

static bool item_matches(const struct kptrace_item *item, const struct kptrace_symbol *symbol)
{
	if (item->name->kind == KFI_NAME_ADDRESS)
		return item->name->address == symbol->address;

	/* A predefined point is on the kernel's own function, and not on a .part clone of it. */
	if (item->def && (symbol->mod || strstr(symbol->name, ".part")))
		return false;
	return kfi_name_matches(item->name, symbol->mod ? module_name(symbol->mod) : "",
				symbol->name);
}

/* A point's records use the name in the config, unless that is a glob or an address. */
static const char *record_name(const struct kptrace_item *item, const struct kptrace_symbol *symbol)
{
	const char *typed = item->line->symbol;

	if (kfi_is_glob(typed) || strstarts(typed, "0x"))
		return symbol->name;
	return strchr(typed, ':') ? strchr(typed, ':') + 1 : typed;
}

/* Give the function @symbol to each of @items that it matches. */
static enum kfi_error offer(struct search *search, struct hlist_head *items,
			    const struct kptrace_symbol *symbol)
{
	struct kptrace_item *item;

	hlist_for_each_entry(item, items, search_node) {
		bool is_glob = item->name->kind == KFI_NAME_GLOB;
		struct kptrace_point *point;
		enum kfi_error err;

		if (!item_matches(item, symbol))
			continue;

		if (!is_code(symbol)) {
			item->error = is_glob ? KFI_OK : KFI_ERR_NOT_FUNCTION;
		} else if (kptrace_is_freed_code(symbol)) {
			item->error = is_glob ? KFI_OK : KFI_ERR_INIT_CODE;
		} else {
			err = kptrace_function_get(search->plan->probes, symbol,
						   record_name(item, symbol), item->def, &point) ?:
			      kptrace_add_match(item, point);
			if (err)
				return err;
		}
	}
	return KFI_OK;
}

static int visit(struct search *search, const struct kptrace_symbol *symbol)
{
	u32 bucket = hash_min(hash_of(symbol->name), HASH_BITS(search->names));
	enum kfi_error err = offer(search, &search->names[bucket], symbol) ?:
			     offer(search, &search->globs, symbol);

	if (err || !search->has_addresses)
		return err;
	bucket = hash_min(symbol->address, HASH_BITS(search->addresses));
	return offer(search, &search->addresses[bucket], symbol);
}

static int visit_kernel(void *search, const char *name, unsigned long address)
{
	return visit(search, &(struct kptrace_symbol){ name, address });
}

#ifdef CONFIG_MODULES
/*
 * This runs under module_mutex. The notifier is sure to be told when a live module
 * goes. A module that is still coming may fail with no notification, so it is searched
 * only on behalf of the notifier itself.
 */
static int visit_module(void *data, const char *name, unsigned long address)
{
	struct kptrace_symbol symbol = { name, address };
	struct search *search = data;

	/* Skip symbols such as arm's $a, which share the address of a function. */
	if (is_mapping_symbol(name))
		return 0;

	scoped_guard(preempt)
		symbol.mod = __module_address(address);

	if (!symbol.mod || (search->only ? symbol.mod != search->only :
					   READ_ONCE(symbol.mod->state) != MODULE_STATE_LIVE))
		return 0;
	return visit(search, &symbol);
}

static int visit_modules(struct search *search)
{
	return module_kallsyms_on_each_symbol(search->only ? search->only->name : NULL,
					      visit_module, search);
}
#else
static int visit_modules(struct search *search)
{
	return 0;
}
#endif

/* Put the items to look for in the hash tables. Returns false if there are none. */
static bool gather(struct search *search)
{
	struct kptrace_item *item;
	bool any = false;

	list_for_each_entry(item, &search->plan->items, node) {
		const struct kfi_name *name = item->name;

		/*
		 * A new module may reuse an old one's addresses, so addresses are not
		 * looked up in it.
		 */
		if (search->only ? !name || item->def || name->kind == KFI_NAME_ADDRESS :
				   !item->pending)
			continue;

		any = true;
		if (name->kind == KFI_NAME_PLAIN) {
			hash_add(search->names, &item->search_node, hash_of(name->symbol));
		} else if (name->kind == KFI_NAME_GLOB) {
			hlist_add_head(&item->search_node, &search->globs);
		} else {
			hash_add(search->addresses, &item->search_node, name->address);
			search->has_addresses = true;
		}
	}
	return any;
}

/* Look for the pending items everywhere or, if @mod is given, for all items in that module. */
enum kfi_error kptrace_search(struct kptrace_plan *plan, struct module *mod)
{
	struct search *search __free(kfree) = kzalloc(sizeof(*search), GFP_KERNEL);

	if (!search)
		return KFI_ERR_NO_MEMORY;

	search->plan = plan;
	search->only = mod;
	if (!gather(search))
		return KFI_OK;
	return (mod ? 0 : kallsyms_on_each_symbol(visit_kernel, search)) ?: visit_modules(search);
}
