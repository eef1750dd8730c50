// SPDX-License-Identifier: GPL-2.0
/* Making and freeing an engine, choosing its paths, and waiting for its callbacks */
#include <linux/cpu.h>
#include <linux/rcupdate.h>
#include <linux/smp.h>

#include "run.h"

/* A boot run can start and stop before there are IPIs and workqueues. */
bool kfi_workers_ready __read_mostly;

/* The pid filters know the task on a CPU by the pid that it had when it was switched in. */
DEFINE_PER_CPU(int, kfi_former_pid) = FTRACE_PID_IGNORE;

static void kicked(struct irq_work *kick)
{
	struct kfi_engine *engine = container_of(kick, struct kfi_engine, kick);

	mod_delayed_work(system_unbound_wq, &engine->work, 0);
}

/* Wake the worker, which does whatever the state of the run calls for. */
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

/* perf has buffers of its own, so with perf as a consumer tracing_on does not matter. */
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

	/* On PREEMPT_RT, any other irq_work waits until the kicking CPU runs a thread. */
	engine->kick = IRQ_WORK_INIT_HARD(kicked);
	INIT_DELAYED_WORK(&engine->work, worker);
	engine->gops.private = tr;
	return 0;
}

/*
 * The engine must be disarmed. This waits for the worker, so do not hold kfi_lock
 * unless the engine has never been kicked. The caller frees @stats and @prune.
 *
 * Returns false if @engine itself must never be freed: once ftrace has shut
 * itself down after a bug, it keeps every ops on its list.
 */
bool kfi_engine_destroy(struct kfi_engine *engine)
{
	irq_work_sync(&engine->kick);
	cancel_delayed_work_sync(&engine->work);
	free_percpu(engine->cpu);

	if (engine->gops.ops.flags & FTRACE_OPS_FL_ENABLED)
		return false;
	ftrace_free_filter(&engine->gops.ops);
	return true;
}

/* Wait until each callback that is running with interrupts off has finished. */
void kfi_engine_sync(void)
{
	if (!kfi_workers_ready)
		return;

	/* A CPU that is coming up or going down runs callbacks, but takes no IPI. */
	guard(cpus_read_lock)();
	kick_all_cpus_sync();
}

/* A boot run may end before Tasks RCU has been set up, which a core initcall may do. */
static bool has_tasks_rcu __ro_after_init;

static int __init note_tasks_rcu(void)
{
	WRITE_ONCE(has_tasks_rcu, true);
	return 0;
}
core_initcall_sync(note_tasks_rcu);

/*
 * Unregistering does not wait for the callbacks. They can be preempted, and they
 * run in the idle task, and no single flavor of RCU covers both cases.
 */
void kfi_engine_wait_for_callbacks(void)
{
	/* With interrupts on, a callback uses only its engine, and none is freed this early. */
	if (!READ_ONCE(has_tasks_rcu)) {
		kfi_engine_sync();
		return;
	}

	synchronize_rcu_tasks_rude();
	synchronize_rcu_tasks();
}

/* Make the callbacks ignore every call from now on. The run must not be running. */
void kfi_engine_close(struct kfi_engine *engine)
{
	atomic_set(&engine->state, KFI_CLOSED);
	kfi_engine_sync();
}

/* Decide which calls may take the fast path, after a change of plan, run or outputs. */
void kfi_engine_tune(struct kfi_engine *engine)
{
	const struct kfi_bounds *bounds = &engine->run.bounds;
	const struct kfi_filters *filters = &engine->filters;
	const struct kfi_plan *plan = kfi_engine_plan(engine);
	unsigned long entry_mask = ULONG_MAX, exit_mask;
	bool fast;

	if (!plan)
		return;

	if (!plan->under && filters->context == KFI_CONTEXT_ANY && !filters->depth &&
	    !uid_valid(filters->uid) && !plan->values.nr_tests)
		entry_mask = kfi_ipset_mask(&plan->hidden) |
			     kfi_ipset_mask(&plan->triggers[KFI_STOP_ENTRY]);
	exit_mask = kfi_ipset_mask(&plan->triggers[KFI_STOP_EXIT]) |
		    kfi_ipset_mask(&plan->triggers[KFI_STOP_SLOW]) |
		    kfi_ipset_mask(&plan->triggers[KFI_STOP_FAILED]);
	if (engine->sampling)
		exit_mask = ULONG_MAX;
	fast = (engine->outputs == KFI_TO_LOG ||
		(engine->outputs == KFI_TO_STATS && !engine->reads_values)) &&
	       !exit_mask && !engine->prune && !bounds->full && !bounds->logentries &&
	       bounds->stop_time == KFI_NEVER;

	WRITE_ONCE(engine->entry_mask, entry_mask);
	WRITE_ONCE(engine->exit_mask, exit_mask);
	WRITE_ONCE(engine->start_mask, kfi_ipset_mask(&plan->triggers[KFI_START_ENTRY]) |
				       kfi_ipset_mask(&plan->triggers[KFI_START_EXIT]));
	WRITE_ONCE(engine->fast_tag, fast ? engine->exclusive_tag : 0);
}
