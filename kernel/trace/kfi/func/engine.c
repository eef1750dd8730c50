// SPDX-License-Identifier: GPL-2.0
/* Putting the hooks in, changing them under a run, and taking them out */
#include <linux/rcupdate.h>
#include <linux/trace_clock.h>

#include "../../fgraph_frame.h"
#include "../../trace.h"
#include "engine.h"

/* A module that goes between planning and hooking makes ftrace refuse the plan. */
#define HOOK_TRIES 3

int kfi_engine_init(struct kfi_engine *engine, struct trace_array *tr)
{
	engine->cpu = alloc_percpu(struct kfi_cpu);
	if (!engine->cpu)
		return -ENOMEM;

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

/* The engine must be disarmed. */
void kfi_engine_destroy(struct kfi_engine *engine)
{
	ftrace_free_filter(&engine->gops.ops);
	free_percpu(engine->cpu);
}

/*
 * Wait for the callbacks that are running, which unregistering does not. They
 * can be preempted, and they run in the idle task: no one flavor covers both.
 */
static void kfi_engine_sync(void)
{
	synchronize_rcu_tasks_rude();
	synchronize_rcu_tasks();
}

/* Make the callbacks ignore every call from now on. */
void kfi_engine_close(struct kfi_engine *engine)
{
	atomic_set(&engine->state, KFI_CLOSED);
	WRITE_ONCE(engine->quick_mintime, 0);
}

static struct kfi_plan *current_plan(const struct kfi_engine *engine)
{
	return rcu_dereference_protected(engine->plan, true);
}

static void unhook(struct kfi_engine *engine)
{
	if (engine->hooked)
		unregister_ftrace_graph(&engine->gops);
	engine->hooked = false;
}

/* Returns 0, or an errno with the hooks as they were. */
static int hook(struct kfi_engine *engine, const struct kfi_plan *plan)
{
	struct ftrace_ops *ops = &engine->gops.ops;
	int ret;

	/* To ftrace an empty filter means every function. */
	if (!plan->all && !plan->hooks.count) {
		unhook(engine);
		return 0;
	}

	if (engine->hooked && kfi_plan_same_hooks(plan, current_plan(engine)))
		return 0;

	if (plan->all)
		ret = ftrace_set_filter(ops, NULL, 0, true);
	else
		ret = ftrace_set_filter_ips(ops, plan->hooks.ips, plan->hooks.count, false, true);
	if (ret || engine->hooked)
		return ret;

	/* Tasks may still hold frames of the slot's last owner. */
	engine->since = trace_clock_local();
	WRITE_ONCE(engine->sole_tag, 0);
	ret = register_ftrace_graph(&engine->gops);
	if (ret)
		return ret;

	WRITE_ONCE(engine->sole_tag, fgraph_tag_sole(&engine->gops));
	engine->hooked = true;
	return 0;
}

/* The old run must not log the new one's functions, yet goes on if hooking fails. */
static int hook_for_new_run(struct kfi_engine *engine, const struct kfi_plan *plan)
{
	int state = atomic_xchg(&engine->state, KFI_CLOSED);
	int ret = hook(engine, plan);

	if (ret)
		atomic_set(&engine->state, state == KFI_STARTING ? KFI_PRIMED : state);
	return ret;
}

/* Hook what @config means now. The caller publishes *@result. */
static enum kfi_error plan_and_hook(struct kfi_engine *engine, const struct kfi_config *config,
				    struct kfi_missing *missing, struct kfi_plan **result,
				    bool new_run)
{
	int ret = -EINVAL;

	for (int try = 0; try < HOOK_TRIES && ret == -EINVAL; try++) {
		struct kfi_plan *plan = kfi_plan_new(kfi_engine_tr(engine), config, missing);

		if (!plan)
			return KFI_ERR_NO_MEMORY;

		ret = new_run ? hook_for_new_run(engine, plan) : hook(engine, plan);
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

static u64 mintime_of(const struct kfi_config *config)
{
	return config->filters.has_mintime ? config->filters.mintime : READ_ONCE(tracing_thresh);
}

/**
 * kfi_engine_prime - end the run, if there is one, and prime a new one
 * @engine: the engine
 * @config: for the new run
 * @missing: see kfi_plan_new()
 *
 * Return: KFI_OK, or the reason why the old run goes on instead.
 */
enum kfi_error kfi_engine_prime(struct kfi_engine *engine, const struct kfi_config *config,
				struct kfi_missing *missing)
{
	struct kfi_filters *filters = &engine->filters;
	struct kfi_plan *plan, *old = current_plan(engine);
	enum kfi_error err = plan_and_hook(engine, config, missing, &plan, true);
	int cpu;

	if (err)
		return err;

	if (old) {
		kfi_engine_close(engine);
		kfi_engine_sync();
	}

	rcu_assign_pointer(engine->plan, plan);
	kfi_plan_free(old);

	for_each_possible_cpu(cpu)
		memset(per_cpu_ptr(engine->cpu, cpu), 0, sizeof(struct kfi_cpu));

	*filters = config->filters;
	filters->mintime = mintime_of(config);
	filters->maxtime = filters->maxtime ?: U64_MAX;
	engine->entry_filters = plan->under || filters->context != KFI_CONTEXT_ANY ||
				filters->depth || uid_valid(filters->uid);
	engine->started_at = 0;
	WRITE_ONCE(engine->quick_mintime, min_t(u64, filters->mintime, ULONG_MAX));

	/* Pairs with the cmpxchg in kfi_engine_start(). */
	atomic_set_release(&engine->state, KFI_PRIMED);
	return KFI_OK;
}

/* Has a setting outside @config changed in a way that takes a new run? */
bool kfi_engine_outdated(const struct kfi_engine *engine, const struct kfi_config *config)
{
	return engine->filters.mintime != mintime_of(config) ||
	       current_plan(engine)->under != kfi_plan_is_under(config);
}

/* Follow a change of modules or of ftrace's filters. Open calls stay open. */
enum kfi_error kfi_engine_replan(struct kfi_engine *engine, const struct kfi_config *config,
				 struct kfi_missing *missing)
{
	struct kfi_plan *plan, *old = current_plan(engine);
	enum kfi_error err = plan_and_hook(engine, config, missing, &plan, false);

	if (err)
		return err;

	if (kfi_plan_equal(plan, old)) {
		kfi_plan_free(plan);
		return KFI_OK;
	}

	/* Only a new run can change this; kfi_engine_outdated() will ask for one. */
	plan->under = old->under;
	rcu_assign_pointer(engine->plan, plan);
	kfi_engine_sync();
	kfi_plan_free(old);
	return KFI_OK;
}

/* Take the hooks of a closed engine out. After this no callback is running. */
void kfi_engine_disarm(struct kfi_engine *engine)
{
	struct kfi_plan *plan = current_plan(engine);

	if (!plan)
		return;

	unhook(engine);
	kfi_engine_sync();

	RCU_INIT_POINTER(engine->plan, NULL);
	kfi_plan_free(plan);
	/* This only frees memory; hook() sets the filter anew. */
	ftrace_set_filter(&engine->gops.ops, NULL, 0, true);
}

u64 kfi_engine_count(const struct kfi_engine *engine, enum kfi_counter counter)
{
	u64 sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu_ptr(engine->cpu, cpu)->count[counter]);
	return sum;
}
