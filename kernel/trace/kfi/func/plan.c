// SPDX-License-Identifier: GPL-2.0
/*
 * Which functions to hook:
 *
 *	(funclist & set_ftrace_filter - set_ftrace_notrace) + roots
 *
 * kfi gives ftrace the result as a filter of its own. Sharing the instance's
 * filter, as function_graph does, would leave a choice between editing the
 * user's files and hooking everything for a funclist of one.
 */
#include <linux/ftrace.h>
#include <linux/slab.h>

#include "../../trace.h"
#include "../../ftrace_internal.h"
#include "plan.h"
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

bool kfi_plan_is_under(const struct kfi_config *config)
{
	return !kfi_list_empty(&config->under) || has_graph_functions();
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

static enum kfi_error resolve_list(struct kfi_sites *sites, const struct kfi_list *list,
				   struct kfi_ipset *ips, struct kfi_missing *missing)
{
	struct kfi_name *name __free(kfree) = kmalloc(sizeof(*name), GFP_KERNEL);
	const struct kfi_list_entry *entry;

	if (!name)
		return KFI_ERR_NO_MEMORY;

	kfi_list_for_each(entry, list) {
		enum kfi_error err = kfi_name_parse(entry->text, name) ?:
				     kfi_sites_find(sites, name, true);

		if (err && !missing->text &&
		    (!missing->module || !strcmp(missing->module, name->module))) {
			missing->text = entry->text;
			missing->why = err;
		}
		cond_resched();
	}
	return kfi_sites_take_marked(sites, ips);
}

static enum kfi_error resolve_lists(struct kfi_plan *plan, const struct kfi_config *config,
				    struct kfi_missing *missing)
{
	struct kfi_sites *sites __free(kfi_sites) = NULL;

	if (kfi_list_empty(&config->funclist) && kfi_list_empty(&config->under))
		return KFI_OK;

	sites = kfi_sites_new();
	if (!sites)
		return KFI_ERR_NO_MEMORY;
	return resolve_list(sites, &config->funclist, &plan->hooks, missing) ?:
	       resolve_list(sites, &config->under, &plan->roots, missing);
}

static enum kfi_error hook_roots(struct kfi_plan *plan)
{
	enum kfi_error err = KFI_OK;

	kfi_ipset_seal(&plan->hooks);
	for (size_t i = 0; i < plan->roots.count && !err; i++) {
		if (!kfi_ipset_contains(&plan->hooks, plan->roots.ips[i]))
			err = kfi_ipset_add(&plan->hidden, plan->roots.ips[i]);
	}
	if (!plan->hidden.count)
		return err;

	for (size_t i = 0; i < plan->hidden.count && !err; i++)
		err = kfi_ipset_add(&plan->hooks, plan->hidden.ips[i]);
	kfi_ipset_seal(&plan->hooks);
	return err;
}

/**
 * kfi_plan_new - work out what to hook
 * @tr: the instance, for its ftrace filters
 * @config: its names are looked up anew, since modules come and go
 * @missing: told of a name that stands for nothing, which is no failure
 *
 * Return: the plan, or NULL if out of memory.
 */
struct kfi_plan *kfi_plan_new(struct trace_array *tr, const struct kfi_config *config,
			      struct kfi_missing *missing)
{
	struct kfi_plan *plan __free(kfi_plan) = kzalloc(sizeof(*plan), GFP_KERNEL);
	bool listed = !kfi_list_empty(&config->funclist);

	if (!plan || resolve_lists(plan, config, missing) || add_graph_functions(&plan->roots))
		return NULL;
	kfi_ipset_seal(&plan->roots);

	plan->under = kfi_plan_is_under(config);
	if (plan->under && !plan->roots.count) {
		plan->hooks.count = 0;
		return_ptr(plan);
	}

	plan->all = !listed && !has_user_filter(tr);
	if (plan->all)
		return_ptr(plan);

	if (!listed && kfi_sites_list(&plan->hooks))
		return NULL;
	apply_user_filter(tr, &plan->hooks);
	if (hook_roots(plan))
		return NULL;
	return_ptr(plan);
}

void kfi_plan_free(struct kfi_plan *plan)
{
	if (!plan)
		return;

	kfi_ipset_free(&plan->hooks);
	kfi_ipset_free(&plan->roots);
	kfi_ipset_free(&plan->hidden);
	kfree(plan);
}

bool kfi_plan_same_hooks(const struct kfi_plan *a, const struct kfi_plan *b)
{
	return a->all == b->all && kfi_ipset_equal(&a->hooks, &b->hooks);
}

bool kfi_plan_equal(const struct kfi_plan *a, const struct kfi_plan *b)
{
	return kfi_plan_same_hooks(a, b) && a->under == b->under &&
	       kfi_ipset_equal(&a->roots, &b->roots) && kfi_ipset_equal(&a->hidden, &b->hidden);
}
