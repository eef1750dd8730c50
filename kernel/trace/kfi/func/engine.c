// SPDX-License-Identifier: GPL-2.0
/* Putting the hooks in, changing them under a run, and taking them out */
#include <linux/cpu.h>
#include <linux/mm_types.h>
#include <linux/rcupdate.h>
#include <linux/smp.h>
#include <linux/trace_clock.h>

#include <trace/events/sched.h>

#include "../../fgraph_frame.h"
#include "../../trace.h"
#include "../ftrace_hooks.h"
#include "clocks.h"
#include "cost.h"
#include "engine.h"
#include "prune.h"
#include "stats.h"
#include "unfinished.h"

/* A module that goes between planning and hooking makes ftrace refuse the plan. */
#define HOOK_TRIES 3

/* A boot run can start and stop before there are IPIs and workqueues. */
bool kfi_workers_ready __read_mostly;

static void kicked(struct irq_work *kick)
{
	struct kfi_engine *engine = container_of(kick, struct kfi_engine, kick);

	mod_delayed_work(system_unbound_wq, &engine->work, 0);
}

/* Have the worker look at the run. */
void kfi_engine_kick(struct kfi_engine *engine)
{
	if (!READ_ONCE(kfi_workers_ready))
		return;

	/* A CPU that is going down runs traceable code, but takes no more interrupts. */
	if (likely(cpu_online(raw_smp_processor_id())) || in_nmi())
		irq_work_queue(&engine->kick);
	else
		irq_work_queue_on(&engine->kick, cpumask_first(cpu_online_mask));
}

/* perf has buffers of its own, so tracing_on does not hold it up. */
bool kfi_engine_is_on(const struct kfi_engine *engine)
{
	return (READ_ONCE(engine->outputs) & KFI_TO_PERF) ||
	       tracer_tracing_is_on(kfi_engine_tr(engine));
}

int kfi_engine_init(struct kfi_engine *engine, struct trace_array *tr, work_func_t worker)
{
	engine->cpu = alloc_percpu(struct kfi_cpu);
	if (!engine->cpu)
		return -ENOMEM;

	init_irq_work(&engine->kick, kicked);
	INIT_DELAYED_WORK(&engine->work, worker);

	/*
	 * Without FTRACE_OPS_FL_PID the core never swaps the entry callback for
	 * its pid filter, which neither counts nor swaps back. kfi has its own.
	 */
	engine->gops.ops.flags = FTRACE_OPS_GRAPH_STUB;
	engine->gops.private = tr;
	engine->gops.wall_time = true;
	kfi_set_callbacks(&engine->gops);
	return 0;
}

/*
 * The engine must be disarmed. This waits for the worker, so do not hold its lock.
 *
 * Returns false if @engine itself must never be freed: ftrace keeps an ops on
 * its list once it has shut itself down after a bug.
 */
bool kfi_engine_destroy(struct kfi_engine *engine)
{
	irq_work_sync(&engine->kick);
	cancel_delayed_work_sync(&engine->work);
	if (engine->event)
		event_file_put(engine->event);
	kfi_stats_free(rcu_dereference_protected(engine->stats, true));
	kfi_prune_free(engine->prune);
	free_percpu(engine->cpu);

	if (engine->gops.ops.flags & FTRACE_OPS_FL_ENABLED)
		return false;
	ftrace_free_filter(&engine->gops.ops);
	return true;
}

/* Wait for what the callbacks are doing with interrupts off. */
void kfi_engine_sync(void)
{
	if (!kfi_workers_ready)
		return;

	/* A CPU that is coming up or going down runs callbacks, but takes no IPI. */
	guard(cpus_read_lock)();
	kick_all_cpus_sync();
}

/*
 * Unregistering does not wait for the callbacks. They can be preempted, and they
 * run in the idle task: no one flavor of RCU covers both.
 */
void kfi_engine_wait_for_callbacks(void)
{
	synchronize_rcu_tasks_rude();
	synchronize_rcu_tasks();
}

/* Make the callbacks ignore every call from now on. The run must not be running. */
void kfi_engine_close(struct kfi_engine *engine)
{
	atomic_set(&engine->state, KFI_CLOSED);
	kfi_engine_sync();
}

static struct kfi_plan *current_plan(const struct kfi_engine *engine)
{
	return rcu_dereference_protected(engine->plan, true);
}

/* Choose the callbacks' short cuts anew, after a change of plan, run or outputs. */
void kfi_engine_tune(struct kfi_engine *engine)
{
	const struct kfi_bounds *bounds = &engine->run.bounds;
	const struct kfi_filters *filters = &engine->filters;
	const struct kfi_plan *plan = current_plan(engine);
	unsigned long entry_mask = ULONG_MAX, exit_mask;
	bool plain;

	if (!plan)
		return;

	if (!plan->under && filters->context == KFI_CONTEXT_ANY && !filters->depth &&
	    !uid_valid(filters->uid))
		entry_mask = kfi_ipset_mask(&plan->hidden) |
			     kfi_ipset_mask(&plan->triggers[KFI_STOP_ENTRY]);
	exit_mask = kfi_ipset_mask(&plan->triggers[KFI_STOP_EXIT]) |
		    kfi_ipset_mask(&plan->triggers[KFI_STOP_SLOW]);
	if (engine->prune && engine->prune->is_looking)
		exit_mask = ULONG_MAX;
	plain = (engine->outputs == KFI_TO_LOG || engine->outputs == KFI_TO_STATS) && !exit_mask &&
		!engine->prune && !bounds->full && !bounds->logentries &&
		bounds->stop_time == KFI_NEVER;

	WRITE_ONCE(engine->entry_mask, entry_mask);
	WRITE_ONCE(engine->exit_mask, exit_mask);
	WRITE_ONCE(engine->start_mask, kfi_ipset_mask(&plan->triggers[KFI_START_ENTRY]) |
				       kfi_ipset_mask(&plan->triggers[KFI_START_EXIT]));
	WRITE_ONCE(engine->plain_tag, plain ? engine->sole_tag : 0);
}

static void task_leaves(void *data, bool preempt, struct task_struct *prev,
			struct task_struct *next, unsigned int prev_state)
{
	struct kfi_engine *engine = data;

	/* For blocked.c. The core does the same, but only without the sleep-time option. */
	if (prev_state)
		prev->ftrace_timestamp = fgraph_clock();

	if (unlikely(prev_state & TASK_DEAD))
		kfi_log_dying_task(engine, prev);
	else if (READ_ONCE(engine->prune) && READ_ONCE(engine->sole_tag))
		kfi_tally_switch(engine, preempt);
}

static void unhook(struct kfi_engine *engine)
{
	if (!engine->hooked)
		return;

	unregister_ftrace_graph(&engine->gops);
	unregister_trace_sched_switch(task_leaves, engine);
	engine->hooked = false;
}

static int register_hooks(struct kfi_engine *engine)
{
	int ret;

	kfi_cost_calibrate(engine);

	/* Tasks may still hold frames of the slot's last owner. */
	kfi_disown_older_frames(engine, kfi_run_clock(engine));
	WRITE_ONCE(engine->sole_tag, 0);
	WRITE_ONCE(engine->plain_tag, 0);

	ret = register_trace_sched_switch(task_leaves, engine);
	if (ret)
		return ret;

	ret = register_ftrace_graph(&engine->gops);
	if (ret) {
		unregister_trace_sched_switch(task_leaves, engine);
		kfi_engine_sync();
		return ret;
	}

	WRITE_ONCE(engine->sole_tag, fgraph_tag_sole(&engine->gops));
	engine->hooked = true;
	return 0;
}

/* A @list of NULL is every function. */
static int set_filter(struct kfi_engine *engine, const struct kfi_ipset *list)
{
	if (!list)
		return ftrace_set_filter(&engine->gops.ops, NULL, 0, true);
	return ftrace_set_filter_ips(&engine->gops.ops, list->ips, list->count, false, true);
}

/* Unhook the functions of @pruned, and no others. Returns 0, or an errno with no change. */
int kfi_engine_hook_without(struct kfi_engine *engine, const struct kfi_ipset *pruned)
{
	int ret = 0;

	if (pruned->count || engine->has_pruned)
		ret = ftrace_set_notrace_ips(&engine->gops.ops, pruned->ips, pruned->count);
	if (!ret)
		engine->has_pruned = pruned->count;
	return ret;
}

/* Returns 0, or an errno with the hooks as they were, though perhaps none is pruned. */
static int hook(struct kfi_engine *engine, const struct kfi_plan *plan)
{
	int ret;

	/* To ftrace an empty filter means every function. */
	if (!plan->all && !plan->hooks.count) {
		unhook(engine);
		return 0;
	}

	ret = kfi_engine_hook_without(engine, &(struct kfi_ipset){ });
	if (ret || (engine->hooked && kfi_plan_same_hooks(plan, current_plan(engine))))
		return ret;

	ret = set_filter(engine, plan->all ? NULL : &plan->hooks);
	return ret || engine->hooked ? ret : register_hooks(engine);
}

/* Hook what @block means now. The caller publishes *@result. */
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
	return ret == -ENOSPC ? KFI_ERR_NO_SLOT : KFI_ERR_NO_HOOKS;
}

static void publish(struct kfi_engine *engine, struct kfi_plan *plan)
{
	struct kfi_plan *old = rcu_replace_pointer(engine->plan, plan, true);

	kfi_engine_tune(engine);
	kfi_engine_sync();
	kfi_plan_free(old);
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
 * Return: KFI_OK, or the reason why the engine is as it was.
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

	kfi_compare_clocks(engine);

	/* With no mintime every call is kept, so there is nothing to prune. */
	if (block->prune && mintime) {
		prune = kfi_prune_new();
		if (!prune)
			return KFI_ERR_NO_MEMORY;
	}

	err = plan_and_hook(engine, block, missing, &plan);
	if (!err)
		swap(engine->prune, prune);
	kfi_prune_free(prune);
	if (err)
		return err;

	engine->filters = block->filters;
	engine->filters.mintime = mintime;
	engine->filters.maxtime = block->filters.maxtime ?: U64_MAX;
	publish(engine, plan);
	return KFI_OK;
}

/* Has a setting outside @block changed in a way that takes a new run? */
bool kfi_engine_outdated(const struct kfi_engine *engine, const struct kfi_block *block)
{
	return engine->filters.mintime != mintime_of(block) ||
	       current_plan(engine)->under != kfi_plan_is_under(block);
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
	plan->under = current_plan(engine)->under;
	if (engine->prune)
		kfi_prune_forget(engine->prune);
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

	kfi_plan_free(rcu_replace_pointer(engine->plan, NULL, true));
	/* This only frees memory; hook() sets the filter anew. */
	ftrace_set_filter(&engine->gops.ops, NULL, 0, true);
}
