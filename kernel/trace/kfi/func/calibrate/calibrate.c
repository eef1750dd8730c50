// SPDX-License-Identifier: GPL-2.0
/*
 * Measuring what tracing a call costs.
 *
 * A private engine, with a small buffer of its own, hooks an empty function and
 * times calls of it. It does so for each path that a call can take through the
 * callbacks, because the config may change once the real hooks are in, and the
 * private engine would then be a second user of fgraph.
 */
#include <linux/jiffies.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "../call/call.h"
#include "../stats/stats.h"
#include "calibrate.h"
#include "targets.h"

/* A batch fills two pages of the buffer. The median ignores interrupted batches. */
#define BATCH_CALLS	144
#define BATCHES		9
#define SHALLOW		1
#define DEEP		9
#define KEEP_FOR	(10 * 60 * HZ)

/* These change only while fgraph has no other user, so no run is reading them. */
static struct kfi_costs costs;
static u64 measured_at;
static struct trace_buffer *clock_source;

/* The private engine, and the plan and the instance that it needs */
struct kfi_calibration {
	struct kfi_engine	engine;
	struct kfi_plan		plan;
	struct trace_array	tr;
};

/**
 * struct kfi_batch - the time of BATCH_CALLS calls, in ns
 * @added: the time that tracing has added to them
 * @inside: the sum of their durations
 */
struct kfi_batch {
	s64	added;
	s64	inside;
};

static noinline void untraced_leaf(void)
{
	barrier();
}

static __always_inline u64 time_calls(void (*leaf)(void))
{
	const u64 start = trace_clock_local();

	for (int i = 0; i < BATCH_CALLS; i++)
		leaf();
	return trace_clock_local() - start;
}

void kfi_cost_run_batch(struct kfi_batch *batch)
{
	batch->added = time_calls(kfi_cost_leaf) - time_calls(untraced_leaf);
	if (kfi_task_has_stack(current) && kfi_task_has_frames(current))
		batch->inside = *kfi_frame_newest().data & KFI_FRAME_CHILDREN;
}

static int by_added(const void *left, const void *right)
{
	const struct kfi_batch *a = left, *b = right;

	return (a->added > b->added) - (a->added < b->added);
}

static struct kfi_batch median_batch(unsigned int depth)
{
	struct kfi_batch batches[BATCHES] = { };

	for (int i = 0; i < BATCHES; i++)
		kfi_cost_nest(depth, &batches[i]);
	cond_resched();
	sort(batches, BATCHES, sizeof(*batches), by_added, NULL);
	return batches[BATCHES / 2];
}

static u32 ps_per_call(s64 ns)
{
	return clamp_t(s64, div_s64(ns * PSEC_PER_NSEC, BATCH_CALLS), 0, U32_MAX);
}

static void set_paths(struct kfi_engine *engine, enum kfi_entry_path in, enum kfi_return_path out)
{
	engine->filters = (struct kfi_filters){
		.maxtime = U64_MAX,
		.uid = in == KFI_ENTRY_FILTERED ? current_uid() : INVALID_UID,
		.depth = in == KFI_ENTRY_WALKED ? UINT_MAX : 0,
	};
	engine->run.bounds.stop_time = out == KFI_RETURN_FAST ? KFI_NEVER : 0;
	engine->outputs = KFI_TO_LOG | (out == KFI_RETURN_SUMMED ? KFI_TO_STATS : 0);
	kfi_engine_tune(engine);
}

static struct kfi_cost measure(struct kfi_engine *engine)
{
	const struct kfi_batch shallow = median_batch(SHALLOW), deep = median_batch(DEEP);
	struct kfi_cost cost = {
		.level = ps_per_call(deep.added - shallow.added) / (DEEP - SHALLOW),
		.inside = ps_per_call(shallow.inside),
	};

	cost.kept = ps_per_call(shallow.added);
	cost.kept -= min(cost.kept, SHALLOW * cost.level);

	WRITE_ONCE(engine->fast_mintime, ULONG_MAX);
	cost.dropped = ps_per_call(median_batch(SHALLOW).added);
	WRITE_ONCE(engine->fast_mintime, 0);
	return cost;
}

/* Returns false if another user of fgraph came meanwhile. */
static bool measure_all(struct kfi_engine *engine)
{
	bool alone = true;

	engine->run.stop_due = KFI_NEVER;
	kfi_ignore_frames_before(engine, kfi_run_clock(engine));
	set_paths(engine, KFI_ENTRY_FAST, KFI_RETURN_FAST);
	/* Pairs with kfi_engine_state(). */
	atomic_set_release(&engine->state, KFI_RUNNING);

	for (enum kfi_entry_path in = 0; in < KFI_NR_ENTRY_PATHS; in++) {
		for (enum kfi_return_path out = 0; out < KFI_NR_RETURN_PATHS && alone; out++) {
			set_paths(engine, in, out);
			costs.of[in][out] = measure(engine);
			alone = !kfi_fgraph_is_shared();
		}
	}
	return alone;
}

static u64 read_clock_source(void)
{
	return ring_buffer_time_stamp(clock_source);
}

/* The private engine has no trigger, so nothing kicks it. */
static void no_work(struct work_struct *work)
{
}

static bool set_up(struct kfi_calibration *cal, const struct trace_array *like,
		   unsigned long *sites, size_t nr_sites)
{
	struct kfi_engine *engine = &cal->engine;
	struct trace_array *tr = &cal->tr;

	kfi_fgraph_init(engine);
	RCU_INIT_POINTER(engine->plan, &cal->plan);
	RCU_INIT_POINTER(engine->stats, kfi_stats_new(nr_sites));
	tr->array_buffer.buffer = ring_buffer_alloc(4 * PAGE_SIZE, RB_FL_OVERWRITE);
	if ((IS_ENABLED(CONFIG_KFI_STATS) && !rcu_access_pointer(engine->stats)) ||
	    !tr->array_buffer.buffer || !alloc_cpumask_var(&tr->tracing_cpumask, GFP_KERNEL))
		return false;

	cpumask_setall(tr->tracing_cpumask);
	clock_source = like->array_buffer.buffer;
	if (like->clock_id)
		ring_buffer_set_clock(tr->array_buffer.buffer, read_clock_source);
	return !ftrace_set_filter_ips(&engine->gops.ops, sites, nr_sites, false, true);
}

/* Another tracer would add to the cost, and find its trace full of these calls. */
static bool is_hooked(unsigned long site)
{
	struct pt_regs regs;
	struct ftrace_ops *ops;

	guard(mutex)(&ftrace_lock);
	do_for_each_ftrace_op(ops, ftrace_ops_list) {
		if (ops != &ftrace_list_end && ftrace_ops_test(ops, site, &regs))
			return true;
	} while_for_each_ftrace_op(ops);
	return ftrace_graph_active;
}

static bool is_fresh(const struct trace_array *tr)
{
	return costs.valid && costs.clock_id == tr->clock_id &&
	       time_is_after_jiffies64(measured_at + KEEP_FOR);
}

/**
 * kfi_calibrate - give an engine the costs of tracing, and measure them if need be
 * @engine: an engine that has no hooks in
 *
 * The caller holds kfi_lock. If the measurement is not possible now, the costs stay
 * as they were, which may be unknown.
 */
void kfi_calibrate(struct kfi_engine *engine)
{
	unsigned long sites[] = { (unsigned long)kfi_cost_leaf, (unsigned long)kfi_cost_nest };
	const struct trace_array *tr = kfi_engine_tr(engine);
	struct kfi_calibration *cal;

	engine->costs = &costs;

	/* During the boot, calibrating would add milliseconds to what is being measured. */
	if (system_state < SYSTEM_RUNNING || is_fresh(tr))
		return;

	for (size_t i = 0; i < ARRAY_SIZE(sites); i++) {
		sites[i] = ftrace_location(sites[i]);
		if (!sites[i] || is_hooked(sites[i]))
			return;
	}

	cal = kvzalloc(sizeof(*cal), GFP_KERNEL);
	if (!cal || kfi_engine_init(&cal->engine, &cal->tr, no_work)) {
		kvfree(cal);
		return;
	}

	if (set_up(cal, tr, sites, ARRAY_SIZE(sites)) && !kfi_fgraph_register(&cal->engine)) {
		costs.valid = measure_all(&cal->engine);
		measured_at = get_jiffies_64();
		costs.clock_id = tr->clock_id;
		kfi_engine_close(&cal->engine);
		kfi_fgraph_unregister(&cal->engine);
	}

	/* Return callbacks may have seen the engine even if its registration failed. */
	kfi_engine_wait_for_callbacks();
	if (cal->tr.array_buffer.buffer)
		ring_buffer_free(cal->tr.array_buffer.buffer);
	free_cpumask_var(cal->tr.tracing_cpumask);
	kfi_stats_free(rcu_dereference_protected(cal->engine.stats, true));
	if (kfi_engine_destroy(&cal->engine))
		kvfree(cal);
}
