/* SPDX-License-Identifier: GPL-2.0 */
/* The engine: the part of a kfi instance that fgraph's callbacks read and write */
#ifndef _KFI_FUNC_ENGINE_H
#define _KFI_FUNC_ENGINE_H

#include <linux/irq_work.h>

#include "../../../ftrace_internal.h"
#include "../../core/core.h"
#include "../hooks/hooks.h"
#include "cost.h"
#include "counts.h"
#include "state.h"

struct kfi_prune;
struct kfi_stats;

/* The outputs of an engine: where a call goes if it is kept */
#define KFI_TO_LOG		BIT(0)
#define KFI_TO_STATS		BIT(1)
#define KFI_TO_EVENT		BIT(2)
#define KFI_TO_PERF		BIT(3)
/* A stack trace follows each record in the log. */
#define KFI_TO_STACKS		BIT(4)

/*
 * The gate of an engine has a bit for each reason why a call may need more than the
 * fastest path, so that this path tests them all at once.
 */
#define KFI_GATE_IDLE		BIT(0)	/* the run has not started, or has stopped */
#define KFI_GATE_PID		BIT(1)	/* the instance has a pid filter */
#define KFI_GATE_UID		BIT(2)
#define KFI_GATE_NOINTS		BIT(3)
#define KFI_GATE_ONLYINTS	BIT(4)
#define KFI_GATE_UNDER		BIT(5)
#define KFI_GATE_DEPTH		BIT(6)
#define KFI_GATE_ARG		BIT(7)
#define KFI_GATE_ENTRY_MASK	BIT(8)	/* @entry_mask is not empty */
#define KFI_GATE_VALUES		BIT(9)	/* the engine reads values */
#define KFI_GATE_STOPS		BIT(10)	/* a return, or the time, can stop the run */
#define KFI_GATE_SAMPLING	BIT(11)	/* pruning wants to see every return */
#define KFI_GATE_DROPPED	BIT(12)	/* "option dropped" */
#define KFI_GATE_NOT_JUST_LOG	BIT(13)	/* a kept call needs something other than a record */
#define KFI_GATE_NOT_JUST_SUM	BIT(14)	/* or other than a sum */

/* The filters that look at the callers, and all those of the config that decide at an entry */
#define KFI_GATE_CALLERS	(KFI_GATE_UNDER | KFI_GATE_DEPTH | KFI_GATE_ARG)
#define KFI_GATE_FILTERS	(KFI_GATE_UID | KFI_GATE_NOINTS | KFI_GATE_ONLYINTS | \
				 KFI_GATE_CALLERS)
/* The bits that have a say in whether a call is accepted, and in whether a short one is dropped */
#define KFI_GATE_ENTRY		(KFI_GATE_IDLE | KFI_GATE_PID | KFI_GATE_FILTERS | \
				 KFI_GATE_ENTRY_MASK)
#define KFI_GATE_RETURN		(KFI_GATE_STOPS | KFI_GATE_SAMPLING)

/* While pruning, a call takes the fast path only if it is under mintime divided by this. */
#define KFI_FAR_UNDER		4

/**
 * struct kfi_last_parts - a call whose parts have been logged; see call/parts.c
 * @task: its task, only to be compared
 * @entered: when it began
 * @parts: its parts
 */
struct kfi_last_parts {
	const struct task_struct	*task;
	u64				entered;
	struct kfi_parts		parts;
};

/**
 * struct kfi_cpu - the per-CPU data of an engine
 * @busy: the recursion guard; a callback is running on this CPU
 * @busy_in_nmi: the recursion guard of NMIs, which may interrupt such a callback
 * @last_return: the return time of the last call that was kept on this CPU
 * @count: the counters, indexed by enum kfi_counter
 * @taken: the kept calls that this CPU has counted toward logentries; see limit.c
 * @last_parts: the last call whose parts were logged on this CPU
 * @clock_lead: how far the local clock is ahead of the run's clock; see clocks.h
 * @closing_bytes: how much of the buffer this run's closing records have overwritten
 */
struct kfi_cpu {
	bool			busy;
	bool			busy_in_nmi;
	u64			last_return;
	u64			count[KFI_NR_COUNTERS];
	atomic64_t		taken;
	struct kfi_last_parts	last_parts;
	u64			clock_lead;
	unsigned long		closing_bytes;
};

/**
 * struct kfi_engine - the hooks of one instance, and the run that they serve
 * @gate: KFI_GATE_* bits
 * @state: an enum kfi_state
 * @fast_mintime: a shorter call is counted and dropped at once. It is 0 unless the
 *	run is running and fgraph leaves the entry times of its frames alone.
 * @cpu: the per-CPU data
 * @exclusive_tag: marks a frame that has no user but this engine; 0 until fgraph
 *	has given the engine a slot
 * @shortcut_tag: the same for the frames that the shortcut pushes. It is never cleared,
 *	since a task may be preempted on its way there.
 * @outputs: KFI_TO_* flags
 * @entry_mask: the functions whose entry takes the general path; see kfi_mask_has()
 * @exit_mask: the functions whose return takes that path even under mintime
 * @start_mask: the functions whose entry takes that path while the run is primed
 * @since: a frame that is older belongs to an earlier run, or to another user
 * @certain_since: a frame that is no older belongs to this run, whatever its CPU
 * @filters: the block's, with tracing_thresh filled in, and U64_MAX for no maxtime
 * @plan: the functions that are hooked; NULL while the engine is disarmed
 * @stats: the statistics; NULL until they are wanted
 * @prune: NULL unless the last block to be armed prunes; changes only while closed
 * @sampling: pruning has a sampling window open, and wants to see every return
 * @counts_dropped: the block has "option dropped", and a mintime
 * @reads_values: the block needs the registers of each call; changes only while closed
 * @logged_values: which of KFI_CALL_RESULT and KFI_CALL_ARGS its records are to have
 * @drops_successes: a call that has not failed is counted and dropped at once
 * @costs: the result of the calibration, or NULL
 * @event: this instance's kfi:call, once it has been enabled; a reference is held
 * @run: the current or last run
 * @roots: the functions that may be a root, or be tested by "filter arg"
 * @counts: the counters of @run, summed over the CPUs
 * @clock_spread: the largest lead of any local clock
 * @clock_error: the uncertainty of each measured lead
 * @exiting: the number of tasks that are off their CPUs late in an exit, with calls to log
 * @waits_node: in the list of waits/, while @hooked
 * @checker: the task in kfi_fgraph_is_sound(), whose made-up call is to be accepted
 * @hooked: @gops is registered
 * @has_pruned: the notrace list of @gops is not empty
 * @kick: queues @work from any context
 * @work: does what the callbacks cannot, and is the timer of the time triggers
 * @gops: the fgraph user; its private member is the trace_array
 *
 * Apart from the few tests of the fast path, the callbacks read all this with
 * interrupts off, where RCU may not be watching. So @plan and @stats are freed
 * after kfi_engine_sync(). Whoever arms or changes an engine holds kfi_lock.
 */
struct kfi_engine {
	atomic_t			gate;
	atomic_t			state;
	unsigned long			fast_mintime;
	struct kfi_cpu __percpu		*cpu;
	u32				exclusive_tag;
	u32				shortcut_tag;
	unsigned int			outputs;
	unsigned long			entry_mask;
	unsigned long			exit_mask;
	unsigned long			start_mask;
	u64				since;
	u64				certain_since;
	struct kfi_filters		filters;
	struct kfi_plan __rcu		*plan;
	struct kfi_stats __rcu		*stats;
	struct kfi_prune		*prune;
	struct trace_event_file		*event;
	struct kfi_run			run;
	struct kfi_bloom		roots;
	struct kfi_counts		counts;
	u64				clock_spread;
	u64				clock_error;
	const struct kfi_costs		*costs;
	atomic_t			exiting;
	struct list_head		waits_node;
	const struct task_struct	*checker;
	bool				sampling;
	bool				counts_dropped;
	bool				reads_values;
	u8				logged_values;
	bool				drops_successes;
	bool				hooked;
	bool				has_pruned;
	struct irq_work			kick;
	struct delayed_work		work;
	struct fgraph_ops		gops;
};

static inline struct trace_array *kfi_engine_tr(const struct kfi_engine *engine)
{
	return engine->gops.private;
}

static __always_inline enum kfi_state kfi_engine_state(const struct kfi_engine *engine)
{
	/* Whoever changes the state has first set up what the new state needs. */
	return atomic_read_acquire(&engine->state);
}

static __always_inline unsigned int kfi_engine_gate(const struct kfi_engine *engine)
{
	return atomic_read(&engine->gate);
}

/* Give the bits of @mask the values that they have in @bits. This may run in any context. */
static inline void kfi_engine_set_gate(struct kfi_engine *engine, unsigned int mask,
				       unsigned int bits)
{
	atomic_or(mask & bits, &engine->gate);
	/* No reader may find the gate more open than it was before, or will be after. */
	smp_mb__after_atomic();
	atomic_andnot(mask & ~bits, &engine->gate);
}

/* Has the run started, and is it not closed yet? */
static inline bool kfi_engine_has_started(const struct kfi_engine *engine)
{
	return kfi_engine_state(engine) >= KFI_RUNNING;
}

static inline bool kfi_engine_is_armed(const struct kfi_engine *engine)
{
	return rcu_access_pointer(engine->plan);
}

/* The caller has interrupts off or holds kfi_lock, and either keeps the plan alive. */
static __always_inline struct kfi_plan *kfi_engine_plan(const struct kfi_engine *engine)
{
	return rcu_dereference_raw_check(engine->plan);
}

static __always_inline bool kfi_reads_values(const struct kfi_engine *engine)
{
	return IS_ENABLED(CONFIG_KFI_VALUES) && unlikely(READ_ONCE(engine->reads_values));
}

/* The engine must read values, and the caller keep its plan alive. */
static __always_inline const struct kfi_signature *
kfi_signature_of(const struct kfi_engine *engine, unsigned long func)
{
	return &kfi_signature_slot(&kfi_engine_plan(engine)->signatures, func)->signature;
}

static __always_inline bool kfi_keeps_only_failures(const struct kfi_engine *engine)
{
	return kfi_reads_values(engine) && kfi_engine_plan(engine)->values.failed;
}

static __always_inline bool kfi_traces_this_cpu(const struct kfi_engine *engine)
{
	return cpumask_test_cpu(raw_smp_processor_id(), kfi_engine_tr(engine)->tracing_cpumask);
}

static __always_inline bool kfi_fgraph_is_shared(void)
{
	return READ_ONCE(ftrace_graph_active) != 1;
}

static __always_inline void kfi_count_in(struct kfi_cpu __percpu *cpu, enum kfi_counter counter)
{
	/* There this_cpu_inc() is atomic too, and its guard against preemption is not needed. */
	if (IS_ENABLED(CONFIG_ARM64))
		raw_atomic64_inc((atomic64_t *)&raw_cpu_ptr(cpu)->count[counter]);
	else
		this_cpu_inc(cpu->count[counter]);
}

static __always_inline void kfi_count(struct kfi_engine *engine, enum kfi_counter counter)
{
	kfi_count_in(engine->cpu, counter);
}

/*
 * The recursion guard of this context. It is taken with interrupts off, so only
 * a traced function that its holder has called can find it taken.
 */
static __always_inline bool __percpu *kfi_engine_guard(struct kfi_engine *engine)
{
	return unlikely(in_nmi()) ? &engine->cpu->busy_in_nmi : &engine->cpu->busy;
}

static __always_inline bool kfi_guard_take(bool __percpu *guard)
{
	if (unlikely(raw_cpu_read(*guard)))
		return false;
	raw_cpu_write(*guard, true);
	barrier();
	return true;
}

static __always_inline void kfi_guard_drop(bool __percpu *guard)
{
	barrier();
	raw_cpu_write(*guard, false);
}

extern bool kfi_workers_ready;

/* These may be called in any context. */
bool kfi_engine_is_on(const struct kfi_engine *engine);
void kfi_engine_follow_pids(struct kfi_engine *engine);
void kfi_engine_kick(struct kfi_engine *engine);

/* These may sleep. */
int kfi_engine_init(struct kfi_engine *engine, struct trace_array *tr, work_func_t worker);
bool kfi_engine_destroy(struct kfi_engine *engine);
void kfi_engine_tune(struct kfi_engine *engine);
void kfi_engine_sync(void);
void kfi_engine_wait_for_callbacks(void);
void kfi_engine_close(struct kfi_engine *engine);

#endif /* _KFI_FUNC_ENGINE_H */
