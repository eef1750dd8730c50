// SPDX-License-Identifier: GPL-2.0
/* Arming an engine: putting its hooks in, changing them during a run, and taking them out */
#include <linux/mm_types.h>
#include <linux/security.h>

#include <trace/events/sched.h>

#include "../calibrate/calibrate.h"
#include "../waits/waits.h"
#include "internal.h"

/* A module that goes between planning and hooking makes ftrace refuse the plan. */
#define HOOK_TRIES 3

static void unhook_calls(struct kfi_engine *engine)
{
	kfi_fgraph_unregister(engine);
	unregister_trace_sched_switch(kfi_task_leaves, engine);
	engine->hooked = false;
}

static void unhook(struct kfi_engine *engine)
{
	if (!engine->hooked)
		return;

	unhook_calls(engine);
	kfi_waits_detach(engine);
}

static int register_hooks(struct kfi_engine *engine, const struct kfi_plan *plan)
{
	int ret;

	kfi_calibrate(engine, plan);

	/* Tasks may still hold frames of the last user that had the same fgraph slot. */
	kfi_ignore_frames_before(engine, kfi_run_clock(engine));
	WRITE_ONCE(engine->exclusive_tag, 0);
	atomic_set(&engine->exiting, 0);

	ret = register_trace_sched_switch(kfi_task_leaves, engine);
	if (ret)
		return ret;

	ret = kfi_fgraph_register(engine);
	if (ret) {
		unregister_trace_sched_switch(kfi_task_leaves, engine);
		kfi_engine_sync();
		return ret;
	}

	engine->hooked = true;

	/* The tasks have their shadow stacks now, and so the memory for their waits. */
	if (kfi_fgraph_is_sound(engine, plan->all ? _THIS_IP_ : plan->hooks.ips[0]))
		ret = kfi_waits_attach(engine);
	else
		ret = -EPROTO;
	if (ret) {
		unhook_calls(engine);
		kfi_engine_wait_for_callbacks();
		return ret;
	}

	return 0;
}

/* A @list of NULL is every function. */
static int set_filter(struct kfi_engine *engine, const struct kfi_ipset *list)
{
	if (!list)
		return ftrace_set_filter(&engine->gops.ops, NULL, 0, true);
	return ftrace_set_filter_ips(&engine->gops.ops, list->ips, list->count, false, true);
}

/* Returns 0, or an errno with the hooks as they were, except that pruning may be undone. */
static int hook(struct kfi_engine *engine, const struct kfi_plan *plan)
{
	int ret;

	/* To ftrace an empty filter means every function. */
	if (!plan->all && !plan->hooks.count) {
		unhook(engine);
		return 0;
	}

	ret = kfi_prune_unhook(engine, &(struct kfi_ipset){ });
	if (ret || (engine->hooked && kfi_plan_same_hooks(plan, kfi_engine_plan(engine))))
		return ret;

	ret = set_filter(engine, plan->all ? NULL : &plan->hooks);
	return ret || engine->hooked ? ret : register_hooks(engine, plan);
}

/* Hook the functions that @block names in the kernel now. The caller publishes *@result. */
static enum kfi_error plan_and_hook(struct kfi_engine *engine, const struct kfi_block *block,
				    struct kfi_missing *missing, struct kfi_plan **result)
{
	int ret = -EINVAL;

	for (int try = 0; try < HOOK_TRIES && ret == -EINVAL; try++) {
		struct kfi_plan *plan = kfi_plan_new(kfi_engine_tr(engine), block, missing);

		if (!plan)
			return KFI_ERR_NO_MEMORY;

		ret = hook(engine, plan);
		if (!ret) {
			*result = plan;
			return KFI_OK;
		}
		kfi_plan_free(plan);
	}

	if (ret == -ENOMEM)
		return KFI_ERR_NO_MEMORY;
	if (ret == -EPROTO)
		return KFI_ERR_FOREIGN_FGRAPH;
	return ret == -ENOSPC ? KFI_ERR_NO_SLOT : KFI_ERR_NO_HOOKS;
}

static void publish(struct kfi_engine *engine, struct kfi_plan *plan)
{
	struct kfi_plan *old = rcu_replace_pointer(engine->plan, plan, true);

	if (engine->reads_values)
		kfi_args_give_to_all();
	kfi_engine_tune(engine);
	kfi_engine_sync();
	kfi_plan_free(old);
}

/* The engine is closed. Have it read the values that @block needs, or none if that is NULL. */
static void set_values(struct kfi_engine *engine, const struct kfi_block *block)
{
	const bool reads = block && kfi_block_reads_values(block);

	engine->logged_values = 0;
	if (reads && kfi_block_logs_results(block))
		engine->logged_values |= KFI_CALL_RESULT;
	if (reads && block->values.args)
		engine->logged_values |= KFI_CALL_ARGS;

	if (reads == engine->reads_values)
		return;
	WRITE_ONCE(engine->reads_values, reads);
	if (reads)
		kfi_args_get();
	else
		kfi_args_put();
}

static u64 mintime_of(const struct kfi_block *block)
{
	return block->filters.has_mintime ? block->filters.mintime : READ_ONCE(tracing_thresh);
}

/**
 * kfi_engine_arm - make a closed engine ready for runs of one block
 * @engine: the engine, armed or not
 * @block: the block
 * @missing: see kfi_plan_new()
 *
 * Return: KFI_OK, or the reason for a failure, which leaves the engine as it was.
 */
enum kfi_error kfi_engine_arm(struct kfi_engine *engine, const struct kfi_block *block,
			      struct kfi_missing *missing)
{
	const u64 mintime = mintime_of(block);
	struct kfi_prune *prune = NULL;
	struct kfi_plan *plan;
	enum kfi_error err;

	/* ftrace would accept the hooks, and patch nothing. */
	if (!READ_ONCE(ftrace_enabled))
		return KFI_ERR_FTRACE_OFF;
	/* Values reveal as much as a kprobe does. */
	if (kfi_block_reads_values(block) && security_locked_down(LOCKDOWN_KPROBES))
		return KFI_ERR_LOCKDOWN;

	kfi_compare_clocks(engine);
	scoped_guard(mutex, &ftrace_lock)
		kfi_engine_follow_pids(engine);

	/* With no mintime every call is kept, so there is nothing to prune. */
	if (block->prune && mintime) {
		prune = kfi_prune_new();
		if (!prune)
			return KFI_ERR_NO_MEMORY;
	}

	err = plan_and_hook(engine, block, missing, &plan);
	if (!err) {
		swap(engine->prune, prune);
		WRITE_ONCE(engine->sampling, kfi_prune_is_on(engine));
	}
	kfi_prune_free(prune);
	if (err)
		return err;

	engine->filters = block->filters;
	engine->filters.mintime = mintime;
	engine->filters.maxtime = block->filters.maxtime ?: U64_MAX;
	engine->counts_dropped = block->dropped == KFI_OPTION_ON && mintime;
	set_values(engine, block);
	publish(engine, plan);
	return KFI_OK;
}

/* Has a setting outside @block changed in a way that needs a new run? */
bool kfi_engine_outdated(const struct kfi_engine *engine, const struct kfi_block *block)
{
	return engine->filters.mintime != mintime_of(block) ||
	       kfi_engine_plan(engine)->under != kfi_plan_is_under(block);
}

/* Follow a change of modules or of ftrace's filters. Open calls stay open. */
enum kfi_error kfi_engine_replan(struct kfi_engine *engine, const struct kfi_block *block,
				 struct kfi_missing *missing)
{
	struct kfi_plan *plan;
	enum kfi_error err = plan_and_hook(engine, block, missing, &plan);

	if (err)
		return err;

	/* Only a new run can change this; kfi_engine_outdated() will ask for one. */
	plan->under = kfi_engine_plan(engine)->under;
	if (kfi_prune_is_on(engine))
		kfi_prune_forget(engine);
	publish(engine, plan);
	return KFI_OK;
}

/* Take the hooks of a closed engine out. After this no callback is running. */
void kfi_engine_disarm(struct kfi_engine *engine)
{
	if (!kfi_engine_is_armed(engine))
		return;

	unhook(engine);
	kfi_engine_wait_for_callbacks();
	set_values(engine, NULL);

	kfi_plan_free(rcu_replace_pointer(engine->plan, NULL, true));
	/* This only frees memory; hook() sets the filter anew. */
	ftrace_set_filter(&engine->gops.ops, NULL, 0, true);
}
