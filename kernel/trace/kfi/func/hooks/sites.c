// SPDX-License-Identifier: GPL-2.0
/*
 * From names to ftrace's patch sites.
 *
 * A site is a few bytes into its function on most machines, and is what the
 * callbacks are given. ftrace's own matching walks all sites for each name,
 * knows nothing of clones and does not say why it failed. A config may have
 * ten thousand names, so the sites are indexed once instead.
 */
#include <linux/ftrace.h>
#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "../../../trace.h"
#include "../../../ftrace_internal.h"
#include "sites.h"

/**
 * struct kfi_site - a function that can be traced
 * @hash: in kfi_sites::by_stem
 * @syscall: in kfi_sites::syscalls, if it is the entry point of one
 * @symbol: the offset of its name in kfi_sites::strings
 * @entry: the offset of its name as a system call, which is mostly the same
 * @module: the offset of the name of its module, which may be ""
 * @marked: a name of the config has matched it
 */
struct kfi_site {
	struct hlist_node	hash;
	struct hlist_node	syscall;
	unsigned int		symbol;
	unsigned int		entry;
	unsigned int		module;
	bool			marked;
};

/**
 * struct kfi_sites - the functions that could be traced at one moment
 * @ips: their sites
 * @site: what is known of each, in the order of @ips
 * @strings: their names
 * @strings_len: the bytes in use
 * @strings_size: the bytes allocated
 * @by_stem: a function and its clones are in one bucket
 * @syscalls: the entry points of system calls
 * @respelled: scratch space, too big for the stack
 * @text: more scratch space
 */
struct kfi_sites {
	struct kfi_ipset	ips;
	struct kfi_site		*site;
	char			*strings;
	size_t			strings_len;
	size_t			strings_size;
	DECLARE_HASHTABLE(by_stem, 12);
	struct hlist_head	syscalls;
	struct kfi_name		respelled;
	char			text[KFI_NAME_TEXT_SIZE];
};

/* Add the site of every function that can be traced. */
enum kfi_error kfi_sites_list(struct kfi_ipset *ips)
{
	struct ftrace_rec_iter *iter;

	guard(mutex)(&ftrace_lock);

	for_ftrace_rec_iter(iter) {
		const struct dyn_ftrace *rec = ftrace_rec_iter_record(iter);

		if (!(rec->flags & FTRACE_FL_DISABLED) && kfi_ipset_add(ips, rec->ip))
			return KFI_ERR_NO_MEMORY;
	}
	return KFI_OK;
}

static u32 stem_hash(const char *symbol)
{
	return jhash(symbol, kfi_symbol_stem(symbol), 0);
}

static unsigned int add_string(struct kfi_sites *sites, const char *text, size_t size)
{
	unsigned int at = sites->strings_len;

	if (text != sites->strings + at)
		strscpy(sites->strings + at, text ?: "", size);
	sites->strings_len += strlen(sites->strings + at) + 1;
	return at;
}

/*
 * On x86 the entry points of a system call with no arguments are aliases of its
 * body, and kallsyms gives the name of the body. Other bodies are not entry points.
 */
static unsigned int name_entry(struct kfi_sites *sites, unsigned int symbol, unsigned long address)
{
	const char *body = sites->strings + symbol;

	if (!strstarts(body, "__do_sys_") && !strstarts(body, "__do_compat_sys_"))
		return symbol;

	body += strlen("__do_");
	snprintf(sites->text, sizeof(sites->text), "%s%s",
		 strstarts(body, "compat_") ? "__ia32_" : KFI_SYSCALL_PREFIX, body);
	if (kallsyms_lookup_name(sites->text) != address)
		return symbol;
	return add_string(sites, sites->text, KSYM_NAME_LEN);
}

static enum kfi_error name_site(struct kfi_sites *sites, struct kfi_site *site, unsigned long ip)
{
	unsigned long offset = 0;
	const char *symbol;
	char *module = NULL;

	if (sites->strings_size - sites->strings_len < KFI_NAME_TEXT_SIZE + KSYM_NAME_LEN) {
		size_t size = max_t(size_t, 2 * sites->strings_size, SZ_512K);
		char *strings = kvrealloc(sites->strings, size, GFP_KERNEL);

		if (!strings)
			return KFI_ERR_NO_MEMORY;
		sites->strings = strings;
		sites->strings_size = size;
	}

	/* The module must stay until its name is copied. */
	scoped_guard(preempt) {
		symbol = kallsyms_lookup(ip, NULL, &offset, &module,
					 sites->strings + sites->strings_len);
		site->symbol = add_string(sites, symbol, KSYM_NAME_LEN);
		site->module = add_string(sites, module, MODULE_NAME_LEN);
	}
	site->entry = name_entry(sites, site->symbol, ip - offset);
	if (!module && kfi_is_syscall_entry(sites->strings + site->entry))
		hlist_add_head(&site->syscall, &sites->syscalls);
	hash_add(sites->by_stem, &site->hash, stem_hash(sites->strings + site->symbol));
	return KFI_OK;
}

/* Index the sites as they are now. Returns NULL if out of memory. */
struct kfi_sites *kfi_sites_new(void)
{
	struct kfi_sites *sites __free(kfi_sites) = kvzalloc(sizeof(*sites), GFP_KERNEL);

	if (!sites || kfi_sites_list(&sites->ips))
		return NULL;
	kfi_ipset_seal(&sites->ips);

	sites->site = kvcalloc(sites->ips.count, sizeof(*sites->site), GFP_KERNEL);
	if (!sites->site)
		return NULL;

	for (size_t i = 0; i < sites->ips.count; i++) {
		if (name_site(sites, &sites->site[i], sites->ips.ips[i]))
			return NULL;
		cond_resched();
	}
	return_ptr(sites);
}

void kfi_sites_free(struct kfi_sites *sites)
{
	if (!sites)
		return;

	kfi_ipset_free(&sites->ips);
	kvfree(sites->site);
	kvfree(sites->strings);
	kvfree(sites);
}

/* The search for one name. Any match sets @result to KFI_OK. */
struct kfi_search {
	struct kfi_sites	*sites;
	bool			mark;
	enum kfi_error		result;
};

static void found(struct kfi_search *search, struct kfi_site *site)
{
	site->marked |= search->mark;
	search->result = KFI_OK;
}

static void try_site(struct kfi_search *search, const struct kfi_name *name, struct kfi_site *site)
{
	const char *strings = search->sites->strings;

	if (kfi_name_matches(name, strings + site->module, strings + site->symbol) ||
	    (site->entry != site->symbol && kfi_name_matches(name, "", strings + site->entry)))
		found(search, site);
}

static void try_syscalls(struct kfi_search *search, const char *glob)
{
	struct kfi_site *site;

	hlist_for_each_entry(site, &search->sites->syscalls, syscall) {
		if (kfi_syscall_matches(glob, search->sites->strings + site->entry))
			found(search, site);
	}
}

static int try_address(void *data, unsigned long address)
{
	struct kfi_search *search = data;
	const struct kfi_ipset *set = &search->sites->ips;
	unsigned long ip = ftrace_location(address);
	const unsigned long *at = bsearch(&ip, set->ips, set->count, sizeof(ip), kfi_ip_compare);

	if (at)
		found(search, &search->sites->site[at - set->ips]);
	else if (search->result == KFI_ERR_NO_FUNC)
		search->result = KFI_ERR_NOTRACE;
	return 0;
}

/* The index has one name for each address. A module's init_module is often a second. */
static void try_aliases(struct kfi_search *search, const struct kfi_name *name)
{
	unsigned long address;

	if (!name->module[0]) {
		kallsyms_on_each_match_symbol(try_address, name->symbol, search);
		return;
	}

	kfi_name_format(name, search->sites->text);
	address = module_kallsyms_lookup_name(search->sites->text);
	if (address)
		try_address(search, address);
}

static void try_name(struct kfi_search *search, const struct kfi_name *name)
{
	struct kfi_sites *sites = search->sites;
	struct kfi_site *site;

	if (name->kind == KFI_NAME_GLOB) {
		for (size_t i = 0; i < sites->ips.count; i++)
			try_site(search, name, &sites->site[i]);
		return;
	}

	hash_for_each_possible(sites->by_stem, site, hash, stem_hash(name->symbol))
		try_site(search, name, site);

	if (search->result)
		try_aliases(search, name);
}

static enum kfi_error not_found(const struct kfi_name *name)
{
	if (name->kind == KFI_NAME_ADDRESS)
		return KFI_ERR_BAD_ADDRESS;
	if (name->kind == KFI_NAME_GLOB)
		return KFI_ERR_NO_MATCH;
	return name->module[0] ? KFI_ERR_NO_MODULE_FUNC : KFI_ERR_NO_FUNC;
}

/* Is @name in a module that was not fully there when the index was made? */
static bool is_in_transit(const struct kfi_sites *sites, const struct kfi_name *name)
{
#ifdef CONFIG_MODULES
	const struct module *mod;

	if (!name->module[0])
		return false;

	for (size_t i = 0; i < sites->ips.count; i++) {
		if (!strcmp(sites->strings + sites->site[i].module, name->module))
			return false;
	}

	guard(preempt)();
	mod = find_module(name->module);
	return !mod || mod->num_ftrace_callsites;
#else
	return false;
#endif
}

/**
 * kfi_sites_find - look for the functions that a name stands for
 * @sites: the index
 * @name: from the config
 * @mark: remember them for kfi_sites_take_marked()
 *
 * Return: KFI_OK if there is one, or if the name's module is not loaded, or
 * is just coming or going. Otherwise the reason why there is none.
 */
enum kfi_error kfi_sites_find(struct kfi_sites *sites, const struct kfi_name *name, bool mark)
{
	struct kfi_search search = { .sites = sites, .mark = mark, .result = not_found(name) };

	if (kfi_name_is_waiting(name))
		return KFI_OK;

	if (name->kind == KFI_NAME_ADDRESS) {
		try_address(&search, name->address);
		return search.result;
	}

	try_name(&search, name);
	if (!name->module[0] && kfi_names_syscall(name->symbol))
		try_syscalls(&search, name->symbol);

	sites->respelled = *name;
	if (search.result && kfi_name_modernize(&sites->respelled))
		try_name(&search, &sites->respelled);
	return search.result && is_in_transit(sites, name) ? KFI_OK : search.result;
}

/* Add the marked sites to @ips, in rising order, and unmark them. */
enum kfi_error kfi_sites_take_marked(struct kfi_sites *sites, struct kfi_ipset *ips)
{
	for (size_t i = 0; i < sites->ips.count; i++) {
		if (sites->site[i].marked && kfi_ipset_add(ips, sites->ips.ips[i]))
			return KFI_ERR_NO_MEMORY;
		sites->site[i].marked = false;
	}
	return KFI_OK;
}

const struct kfi_ipset *kfi_sites_ips(const struct kfi_sites *sites)
{
	return &sites->ips;
}

/* The names of the site at @index of kfi_sites_ips(). They live as long as @sites. */
struct kfi_site_names kfi_sites_names(const struct kfi_sites *sites, size_t index)
{
	const struct kfi_site *site = &sites->site[index], *other;
	const char *symbol = sites->strings + site->symbol;
	struct kfi_site_names names = {
		.module = sites->strings + site->module,
		.symbol = sites->strings + site->entry,
		.is_syscall = !hlist_unhashed(&site->syscall),
	};

	hash_for_each_possible(sites->by_stem, other, hash, stem_hash(symbol)) {
		if (other != site && !strcmp(sites->strings + other->symbol, symbol) &&
		    !strcmp(sites->strings + other->module, names.module))
			names.has_twin = true;
	}
	return names;
}

/*
 * The arguments of a clone may differ, so it stays marked only if the name @text asks for
 * one. Returns false if sites were marked, and all were clones.
 */
bool kfi_sites_unmark_clones(struct kfi_sites *sites, const char *text)
{
	bool had_clone = false, has_other = false;

	if (strchr(text, '.') || strstarts(text, "0x"))
		return true;

	for (struct kfi_site *site = sites->site; site < sites->site + sites->ips.count; site++) {
		if (site->marked && strchr(sites->strings + site->symbol, '.')) {
			site->marked = false;
			had_clone = true;
		}
		has_other |= site->marked;
	}
	return has_other || !had_clone;
}
