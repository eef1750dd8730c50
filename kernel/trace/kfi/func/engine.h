/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a kfi instance that the callbacks see */
#ifndef _KFI_FUNC_ENGINE_H
#define _KFI_FUNC_ENGINE_H

#include <linux/ftrace.h>
#include <linux/irq_work.h>
#include <linux/percpu.h>
#include <linux/workqueue.h>

#include "counts.h"
#include "plan.h"
#include "run.h"

struct kfi_prune;
struct kfi_stats;
struct trace_event_file;

/* Where a call that is kept goes */
#define KFI_TO_LOG		BIT(0)
#define KFI_TO_STATS		BIT(1)
#define KFI_TO_EVENT		BIT(2)
#define KFI_TO_PERF		BIT(3)
/* A stack trace follows each record in the log. */
#define KFI_TO_STACKS		BIT(4)

/**
 * struct kfi_cpu - one CPU's share of an engine
 * @busy: a callback is at work here
 * @busy_in_nmi: the same for an NMI, which may interrupt that
 * @last_return: when the last call that was kept here returned
 * @count: see enum kfi_counter
 * @interrupt_from: for tally.c: when the last interrupt here began
 * @interrupt_to: and ended
 * @switched_at: when the current task came
 * @clock_lead: how far the local clock is ahead of the run's; see clocks.h
 * @closing_bytes: what the closing records of this run have overwritten
 */
struct kfi_cpu {
	bool		busy;
	bool		busy_in_nmi;
	u64		last_return;
	u64		count[KFI_NR_COUNTERS];
	u64		interrupt_from;
	u64		interrupt_to;
	u64		switched_at;
	u64		clock_lead;
	unsigned long	closing_bytes;
};

/**
 * struct kfi_engine - the hooks of one instance, and the run that they serve
 * @state: an enum kfi_state
 * @outputs: KFI_TO_*
 * @entry_mask: the sites whose entry needs a closer look; see kfi_mask_has()
 * @exit_mask: the same for the return of a call that is under mintime
 * @start_mask: the same for an entry while the run is primed
 * @quick_mintime: a shorter call is only counted; 0 unless the run is running and
 *	the core's times can be trusted
 * @cpu: counters
 * @sole_tag: ends a frame that kfi alone has; 0 while the slot is not known
 * @plain_tag: @sole_tag if a call that is kept needs a record, or a sum, and no more; else 0
 * @since: frames older than this are another run's, or another user's
 * @surely_since: frames that are not older than this are this run's
 * @filters: with tracing_thresh filled in, and U64_MAX for no maxtime
 * @plan: NULL when disarmed
 * @stats: NULL until they are wanted
 * @prune: NULL unless the last block to be armed prunes; changed only while closed
 * @event: this instance's kfi:call once it has been enabled; a reference is held
 * @run: the run
 * @counts: its counts
 * @clock_spread: the largest lead of a local clock
 * @clock_error: how far off the leads may be
 * @hooked: @gops is registered
 * @has_pruned: its notrace list is not empty
 * @kick: gets @work going from any context
 * @work: finishes what the callbacks cannot, and is the timer of the triggers
 * @gops: its private member is the trace_array
 *
 * Apart from a few quick tests, the callbacks read all this with interrupts
 * off, where RCU may not be watching. So @plan and @stats are freed after
 * kfi_engine_sync(). kfi_lock serializes the functions of engine.c.
 */
struct kfi_engine {
	atomic_t			state;
	unsigned int			outputs;
	unsigned long			entry_mask;
	unsigned long			exit_mask;
	unsigned long			start_mask;
	unsigned long			quick_mintime;
	struct kfi_cpu __percpu		*cpu;
	unsigned long			sole_tag;
	unsigned long			plain_tag;
	u64				since;
	u64				surely_since;
	struct kfi_filters		filters;
	struct kfi_plan __rcu		*plan;
	struct kfi_stats __rcu		*stats;
	struct kfi_prune		*prune;
	struct trace_event_file		*event;
	struct kfi_run			run;
	struct kfi_counts		counts;
	u64				clock_spread;
	u64				clock_error;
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
	/* Whoever changes the state has set up what the new one needs. */
	return atomic_read_acquire(&engine->state);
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

static __always_inline void kfi_count(struct kfi_engine *engine, enum kfi_counter counter)
{
	this_cpu_inc(engine->cpu->count[counter]);
}

/*
 * The guard against recursion. With interrupts off, only a function that the
 * guard's holder has called finds it set.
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

/* engine.c, in any context */
bool kfi_engine_is_on(const struct kfi_engine *engine);
void kfi_engine_kick(struct kfi_engine *engine);

/* engine.c */
extern bool kfi_workers_ready;

int kfi_engine_init(struct kfi_engine *engine, struct trace_array *tr, work_func_t worker);
bool kfi_engine_destroy(struct kfi_engine *engine);
enum kfi_error kfi_engine_arm(struct kfi_engine *engine, const struct kfi_block *block,
			      struct kfi_missing *missing);
enum kfi_error kfi_engine_replan(struct kfi_engine *engine, const struct kfi_block *block,
				 struct kfi_missing *missing);
int kfi_engine_hook_without(struct kfi_engine *engine, const struct kfi_ipset *pruned);
bool kfi_engine_outdated(const struct kfi_engine *engine, const struct kfi_block *block);
void kfi_engine_tune(struct kfi_engine *engine);
void kfi_engine_sync(void);
void kfi_engine_wait_for_callbacks(void);
void kfi_engine_close(struct kfi_engine *engine);
void kfi_engine_disarm(struct kfi_engine *engine);

/* callbacks.c */
void kfi_set_callbacks(struct fgraph_ops *gops);
bool kfi_has_callbacks(const struct fgraph_ops *gops);

/* The selftests stall the return callback for this long, to race with rmdir. */
extern unsigned int kfi_test_stall_ms;

#endif /* _KFI_FUNC_ENGINE_H */
