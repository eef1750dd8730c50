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

/* The caller holds ftrace_lock, under which the pid filters change. */
void kfi_engine_follow_pids(struct kfi_engine *engine)
{
	const struct trace_array *tr = kfi_engine_tr(engine);
	const bool has_filter = rcu_access_pointer(tr->function_pids) ||
				rcu_access_pointer(tr->function_no_pids);

	kfi_engine_set_gate(engine, KFI_GATE_PID, has_filter ? KFI_GATE_PID : 0);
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
	atomic_set(&engine->gate, KFI_GATE_IDLE);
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
	atomic_or(KFI_GATE_IDLE, &engine->gate);
	atomic_set(&engine->state, KFI_CLOSED);
	kfi_engine_sync();
}

static unsigned int entry_gate(const struct kfi_engine *engine, const struct kfi_plan *plan)
{
	const struct kfi_filters *filters = &engine->filters;

	return (uid_valid(filters->uid) ? KFI_GATE_UID : 0) |
	       (filters->context == KFI_CONTEXT_NOINTS ? KFI_GATE_NOINTS : 0) |
	       (filters->context == KFI_CONTEXT_ONLYINTS ? KFI_GATE_ONLYINTS : 0) |
	       (plan->under ? KFI_GATE_UNDER : 0) |
	       (filters->depth ? KFI_GATE_DEPTH : 0) |
	       (plan->values.nr_tests ? KFI_GATE_ARG : 0) |
	       (engine->entry_mask ? KFI_GATE_ENTRY_MASK : 0) |
	       (engine->reads_values ? KFI_GATE_VALUES : 0);
}

static unsigned int return_gate(const struct kfi_engine *engine)
{
	const struct kfi_bounds *bounds = &engine->run.bounds;
	const bool needs_more = engine->prune || bounds->full || bounds->logentries ||
				kfi_keeps_only_failures(engine);

	return (engine->exit_mask || bounds->stop_time != KFI_NEVER ? KFI_GATE_STOPS : 0) |
	       (engine->sampling ? KFI_GATE_SAMPLING : 0) |
	       (engine->counts_dropped ? KFI_GATE_DROPPED : 0) |
	       (needs_more || engine->outputs != KFI_TO_LOG ? KFI_GATE_NOT_JUST_LOG : 0) |
	       (needs_more || engine->outputs != KFI_TO_STATS ? KFI_GATE_NOT_JUST_SUM : 0);
}

/* Decide which calls may take the fast paths, after a change of plan, run or outputs. */
void kfi_engine_tune(struct kfi_engine *engine)
{
	const struct kfi_plan *plan = kfi_engine_plan(engine);
	const struct kfi_ipset *triggers;
	struct kfi_bloom roots = { };

	if (!plan)
		return;

	kfi_bloom_add(&roots, &plan->roots);
	for (unsigned int i = 0; i < plan->values.nr_tests; i++)
		kfi_bloom_add(&roots, &plan->tested[i]);
	kfi_bloom_publish(&engine->roots, &roots);

	triggers = plan->triggers;
	WRITE_ONCE(engine->entry_mask, kfi_ipset_mask(&plan->hidden) |
				       kfi_ipset_mask(&triggers[KFI_STOP_ENTRY]));
	WRITE_ONCE(engine->exit_mask, kfi_ipset_mask(&triggers[KFI_STOP_EXIT]) |
				      kfi_ipset_mask(&triggers[KFI_STOP_SLOW]) |
				      kfi_ipset_mask(&triggers[KFI_STOP_FAILED]));
	WRITE_ONCE(engine->start_mask, kfi_ipset_mask(&triggers[KFI_START_ENTRY]) |
				       kfi_ipset_mask(&triggers[KFI_START_EXIT]));
	kfi_engine_set_gate(engine, ~(unsigned int)(KFI_GATE_IDLE | KFI_GATE_PID),
			    entry_gate(engine, plan) | return_gate(engine));
}
