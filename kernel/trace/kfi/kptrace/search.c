// SPDX-License-Identifier: GPL-2.0
/* One pass over kallsyms that gives the pending items their functions */
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/module_symbol.h>
#include <linux/slab.h>

#include "plan.h"
#include "probes.h"

/**
 * struct search - the state of a pass
 * @plan: gets the points
 * @only: the module that is being loaded, or NULL for the kernel and all that are live
 * @names: the items with a plain name, by its stem
 * @addresses: those with an address
 * @globs: the rest
 * @has_addresses: there are some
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

static bool matches(const struct kptrace_item *item, const struct kptrace_symbol *symbol)
{
	if (item->name->kind == KFI_NAME_ADDRESS)
		return item->name->address == symbol->address;

	/* A predefined point is the function that others call, not a piece of it. */
	if (item->def && (symbol->mod || strstr(symbol->name, ".part")))
		return false;
	return kfi_name_matches(item->name, symbol->mod ? module_name(symbol->mod) : "",
				symbol->name);
}

static enum kfi_error offer(struct search *search, struct hlist_head *items,
			    const struct kptrace_symbol *symbol)
{
	struct kptrace_item *item;

	hlist_for_each_entry(item, items, search_node) {
		bool is_glob = item->name->kind == KFI_NAME_GLOB;
		enum kfi_error err;

		if (!matches(item, symbol))
			continue;

		if (!is_code(symbol)) {
			item->trouble = is_glob ? KFI_OK : KFI_ERR_NOT_FUNCTION;
		} else if (kptrace_is_freed_code(symbol)) {
			item->trouble = is_glob ? KFI_OK : KFI_ERR_INIT_CODE;
		} else {
			err = kptrace_function_add(search->plan, item, symbol);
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
 * Under module_mutex. A module that is live now will tell the notifier when it
 * goes. One that is still coming may fail without a word, so only the notifier
 * itself takes that.
 */
static int visit_module(void *data, const char *name, unsigned long address)
{
	struct kptrace_symbol symbol = { name, address };
	struct search *search = data;

	/* Such as arm's $a, which has the address of a function */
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

/* Returns false if there is nothing to look for. */
static bool gather(struct search *search)
{
	struct kptrace_item *item;
	bool any = false;

	list_for_each_entry(item, &search->plan->items, node) {
		const struct kfi_name *name = item->name;

		/* A new module may get an old one's addresses, but is not what they meant. */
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

/* Look for the pending items everywhere or, if @mod is given, for all items in it. */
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
