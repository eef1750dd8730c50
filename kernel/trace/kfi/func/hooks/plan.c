// SPDX-License-Identifier: GPL-2.0
/*
 * Which functions to hook:
 *
 *	(funclist & set_ftrace_filter - set_ftrace_notrace) + roots + triggers + tested
 *
 * kfi gives ftrace the result as a filter of its own. Sharing the instance's
 * filter, as function_graph does, would leave a choice between editing the
 * user's files and hooking everything for a funclist of one.
 */
#include <linux/ftrace.h>
#include <linux/slab.h>

#include "../../../trace.h"
#include "../../../ftrace_internal.h"
#include "hooks.h"
#include "sites.h"

static bool has_graph_functions(void)
{
	guard(preempt)();
	return !ftrace_hash_empty(rcu_dereference_sched(ftrace_graph_hash));
}

static bool is_graph_function(unsigned long ip)
{
	guard(preempt)();
	return ftrace_lookup_ip(rcu_dereference_sched(ftrace_graph_hash), ip);
}

bool kfi_plan_is_under(const struct kfi_block *block)
{
	return !kfi_list_empty(&block->under) || has_graph_functions();
}

static enum kfi_error add_graph_functions(struct kfi_ipset *roots)
{
	struct kfi_ipset all = { };
	enum kfi_error err;

	if (!has_graph_functions())
		return KFI_OK;

	err = kfi_sites_list(&all);
	for (size_t i = 0; i < all.count && !err; i++) {
		if (is_graph_function(all.ips[i]))
			err = kfi_ipset_add(roots, all.ips[i]);
	}
	kfi_ipset_free(&all);
	return err;
}

static struct ftrace_hash *user_hash(struct ftrace_hash __rcu **hash)
{
	return rcu_dereference_protected(*hash, lockdep_is_held(&ftrace_lock));
}

static bool has_user_filter(struct trace_array *tr)
{
	guard(mutex)(&ftrace_lock);
	return !ftrace_hash_empty(user_hash(&tr->ops->local_hash.filter_hash)) ||
	       !ftrace_hash_empty(user_hash(&tr->ops->local_hash.notrace_hash));
}

static void apply_user_filter(struct trace_array *tr, struct kfi_ipset *set)
{
	struct ftrace_hash *filter, *exclude;
	size_t kept = 0;

	guard(mutex)(&ftrace_lock);
	filter = user_hash(&tr->ops->local_hash.filter_hash);
	exclude = user_hash(&tr->ops->local_hash.notrace_hash);

	for (size_t i = 0; i < set->count; i++) {
		unsigned long ip = set->ips[i];

		if ((ftrace_hash_empty(filter) || ftrace_lookup_ip(filter, ip)) &&
		    !ftrace_lookup_ip(exclude, ip))
			set->ips[kept++] = ip;
	}
	set->count = kept;
}

/**
 * struct kfi_resolver - looks the names of one block up
 * @sites: the index of the functions; made for the first name
 * @missing: see kfi_plan_new()
 * @name: scratch space, too big for the stack
 */
struct kfi_resolver {
	struct kfi_sites	*sites;
	struct kfi_missing	*missing;
	struct kfi_name		name;
};

static bool has_sites(struct kfi_resolver *resolver)
{
	resolver->sites = resolver->sites ?: kfi_sites_new();
	return resolver->sites;
}

static enum kfi_error mark_name(struct kfi_resolver *resolver, const char *text)
{
	struct kfi_missing *missing = resolver->missing;
	enum kfi_error err;

	if (!has_sites(resolver))
		return KFI_ERR_NO_MEMORY;

	err = kfi_name_parse(text, &resolver->name) ?:
	      kfi_sites_find(resolver->sites, &resolver->name, true);
	if (err && !missing->text &&
	    (!missing->module || !strcmp(missing->module, resolver->name.module))) {
		missing->text = text;
		missing->why = err;
	}
	cond_resched();
	return KFI_OK;
}

static enum kfi_error resolve_list(struct kfi_resolver *resolver, const struct kfi_list *list,
				   struct kfi_ipset *ips)
{
	const struct kfi_list_entry *entry;

	if (kfi_list_empty(list))
		return KFI_OK;

	kfi_list_for_each(entry, list) {
		if (mark_name(resolver, entry->text))
			return KFI_ERR_NO_MEMORY;
	}
	return kfi_sites_take_marked(resolver->sites, ips);
}

static enum kfi_error resolve_trigger(struct kfi_resolver *resolver, const char *text,
				      struct kfi_ipset *ips)
{
	if (!text || kfi_is_boot_stage(text))
		return KFI_OK;
	return mark_name(resolver, text) ?: kfi_sites_take_marked(resolver->sites, ips);
}

static enum kfi_error resolve_values(struct kfi_resolver *resolver, const struct kfi_block *block,
				     struct kfi_plan *plan)
{
	if (!kfi_block_reads_values(block))
		return KFI_OK;
	if (!has_sites(resolver))
		return KFI_ERR_NO_MEMORY;

	plan->values = block->values;
	for (unsigned int i = 0; i < block->values.nr_tests; i++) {
		if (mark_name(resolver, block->tested[i]))
			return KFI_ERR_NO_MEMORY;
		kfi_sites_unmark_clones(resolver->sites, block->tested[i]);
		if (kfi_sites_take_marked(resolver->sites, &plan->tested[i]))
			return KFI_ERR_NO_MEMORY;
	}
	return kfi_signatures_make(&plan->signatures, resolver->sites);
}

static enum kfi_error resolve_names(struct kfi_plan *plan, const struct kfi_block *block,
				    struct kfi_missing *missing)
{
	struct kfi_resolver *resolver __free(kfree) = kzalloc(sizeof(*resolver), GFP_KERNEL);
	enum kfi_error err;

	if (!resolver)
		return KFI_ERR_NO_MEMORY;

	resolver->missing = missing;
	err = resolve_list(resolver, &block->funclist, &plan->hooks) ?:
	      resolve_list(resolver, &block->under, &plan->roots) ?:
	      resolve_values(resolver, block, plan);
	for (enum kfi_trigger i = 0; i < KFI_NR_TRIGGERS && !err; i++)
		err = resolve_trigger(resolver, block->trigger[i], &plan->triggers[i]);

	kfi_sites_free(resolver->sites);
	return err;
}

static enum kfi_error hide_unwanted(struct kfi_plan *plan, const struct kfi_ipset *needed)
{
	for (size_t i = 0; i < needed->count; i++) {
		if (!kfi_ipset_contains(&plan->hooks, needed->ips[i]) &&
		    kfi_ipset_add(&plan->hidden, needed->ips[i]))
			return KFI_ERR_NO_MEMORY;
	}
	return KFI_OK;
}

/* Roots, triggers and tested functions are hooked even if none of their calls is to be logged. */
static enum kfi_error hook_hidden(struct kfi_plan *plan)
{
	enum kfi_error err;

	kfi_ipset_seal(&plan->hooks);
	err = hide_unwanted(plan, &plan->roots);
	for (enum kfi_trigger i = 0; i < KFI_NR_TRIGGERS && !err; i++)
		err = hide_unwanted(plan, &plan->triggers[i]);
	for (unsigned int i = 0; i < plan->values.nr_tests && !err; i++)
		err = hide_unwanted(plan, &plan->tested[i]);
	if (!plan->hidden.count)
		return err;

	kfi_ipset_seal(&plan->hidden);
	for (size_t i = 0; i < plan->hidden.count && !err; i++)
		err = kfi_ipset_add(&plan->hooks, plan->hidden.ips[i]);
	kfi_ipset_seal(&plan->hooks);
	return err;
}

static enum kfi_error choose_wanted(struct kfi_plan *plan, struct trace_array *tr, bool listed)
{
	if (plan->under && !plan->roots.count) {
		plan->hooks.count = 0;
		return KFI_OK;
	}

	plan->all = !listed && !has_user_filter(tr);
	if (plan->all)
		return KFI_OK;

	if (!listed && kfi_sites_list(&plan->hooks))
		return KFI_ERR_NO_MEMORY;
	apply_user_filter(tr, &plan->hooks);
	return KFI_OK;
}

static bool wants(const struct kfi_plan *plan, unsigned long site)
{
	return plan->all ||
	       (kfi_ipset_contains(&plan->hooks, site) && !kfi_ipset_contains(&plan->hidden, site));
}

/**
 * kfi_plan_new - work out what to hook
 * @tr: the instance, for its ftrace filters
 * @block: the block; its names are looked up anew, since modules come and go
 * @missing: gets the first name that matches no function, which is not an error
 *
 * Return: the plan, or NULL if out of memory.
 */
struct kfi_plan *kfi_plan_new(struct trace_array *tr, const struct kfi_block *block,
			      struct kfi_missing *missing)
{
	struct kfi_plan *plan __free(kfi_plan) = kzalloc(sizeof(*plan), GFP_KERNEL);

	if (!plan || resolve_names(plan, block, missing) || add_graph_functions(&plan->roots))
		return NULL;
	kfi_ipset_seal(&plan->roots);

	plan->under = kfi_plan_is_under(block);
	if (choose_wanted(plan, tr, !kfi_list_empty(&block->funclist)) ||
	    (!plan->all && hook_hidden(plan)))
		return NULL;

	plan->wants_schedule = wants(plan, ftrace_location((unsigned long)schedule));
	return_ptr(plan);
}

void kfi_plan_free(struct kfi_plan *plan)
{
	if (!plan)
		return;

	kfi_ipset_free(&plan->hooks);
	kfi_ipset_free(&plan->roots);
	for (enum kfi_trigger i = 0; i < KFI_NR_TRIGGERS; i++)
		kfi_ipset_free(&plan->triggers[i]);
	kfi_ipset_free(&plan->hidden);
	for (unsigned int i = 0; i < plan->values.nr_tests; i++)
		kfi_ipset_free(&plan->tested[i]);
	kfi_signatures_free(&plan->signatures);
	kfree(plan);
}

bool kfi_plan_same_hooks(const struct kfi_plan *a, const struct kfi_plan *b)
{
	return a->all == b->all && kfi_ipset_equal(&a->hooks, &b->hooks);
}
