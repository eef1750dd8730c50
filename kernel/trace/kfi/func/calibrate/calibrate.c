// SPDX-License-Identifier: GPL-2.0
/*
 * Measuring what tracing a call costs.
 *
 * A private engine, with a small buffer of its own, hooks an empty function and
 * times calls of it. It does so for each path that a call can take through the
 * callbacks, because the config may change once the real hooks are in, and the
 * private engine would then be a second user of fgraph.
 *
 * A boot run has its hooks in before the clock works. So its own engine is borrowed
 * for the measurement, while there is still only one CPU, and then put back.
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
#define NR_SITES	2
#define KEEP_FOR	(10 * 60 * HZ)

/* These change only while fgraph has no other user, so no run is reading them. */
static struct kfi_costs costs;
static u64 measured_at;
static struct trace_buffer *clock_source;

/**
 * struct kfi_calibration - what a measurement needs
 * @engine: the private engine, or the saved state of one that is borrowed
 * @plan: its plan
 * @tr: its instance
 * @sites: the ftrace sites of kfi_cost_nest(), which is also the root, and kfi_cost_leaf()
 */
struct kfi_calibration {
	struct kfi_engine	engine;
	struct kfi_plan		plan;
	struct trace_array	tr;
	unsigned long		sites[NR_SITES];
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
		.uid = in == KFI_ENTRY_BY_TASK ? current_uid() : INVALID_UID,
	};
	kfi_engine_plan(engine)->under = in == KFI_ENTRY_BY_CALLER;
	engine->run.bounds.stop_time = out == KFI_RETURN_CHECKED ? 0 : KFI_NEVER;
	engine->outputs = KFI_TO_LOG | (out == KFI_RETURN_SUMMED ? KFI_TO_STATS : 0);
	kfi_engine_tune(engine);

	/* The cost of a dropped call matters most to a run that counts them. */
	kfi_engine_set_gate(engine, KFI_GATE_DROPPED, KFI_GATE_DROPPED);
	if (out == KFI_RETURN_GENERAL)
		kfi_engine_set_gate(engine, KFI_GATE_NOT_JUST_LOG, KFI_GATE_NOT_JUST_LOG);
}

static void measure_kept(struct kfi_engine *engine, enum kfi_entry_path in,
			 enum kfi_return_path out)
{
	struct kfi_cost *cost = &costs.of[in][out];
	struct kfi_batch shallow, deep;

	set_paths(engine, in, out);
	shallow = median_batch(SHALLOW);
	deep = median_batch(DEEP);

	cost->level = ps_per_call(deep.added - shallow.added) / (DEEP - SHALLOW);
	cost->inside = ps_per_call(shallow.inside);
	cost->kept = ps_per_call(shallow.added);
	cost->kept -= min(cost->kept, SHALLOW * cost->level);
}

static void measure_dropped(struct kfi_engine *engine, enum kfi_entry_path in,
			    enum kfi_return_path out)
{
	set_paths(engine, in, out);
	WRITE_ONCE(engine->fast_mintime, ULONG_MAX);
	costs.of[in][out].dropped = ps_per_call(median_batch(SHALLOW).added);
	WRITE_ONCE(engine->fast_mintime, 0);
}

/* Start a run that has no records of its own, and takes any frame as old as @since for its own. */
static void start_run(struct kfi_engine *engine, u64 since)
{
	engine->run = (struct kfi_run){ .stop_due = KFI_NEVER };
	kfi_ignore_frames_before(engine, since);
	set_paths(engine, KFI_ENTRY_FAST, KFI_RETURN_FAST);
	kfi_engine_set_gate(engine, KFI_GATE_IDLE | KFI_GATE_PID, 0);
	/* Pairs with kfi_engine_state(). */
	atomic_set_release(&engine->state, KFI_RUNNING);
}

/* Returns false if another user of fgraph came meanwhile. */
static bool measure_all(struct kfi_engine *engine)
{
	bool alone = true;

	start_run(engine, kfi_run_clock(engine));
	for (enum kfi_entry_path in = 0; in < KFI_NR_ENTRY_PATHS; in++) {
		for (enum kfi_return_path out = 0; out < KFI_NR_RETURN_PATHS && alone; out++) {
			measure_kept(engine, in, out);
			if (out <= KFI_RETURN_CHECKED)
				measure_dropped(engine, in, out);
			alone = !kfi_fgraph_is_shared();
			cond_resched();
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

static bool find_sites(unsigned long sites[NR_SITES])
{
	sites[0] = ftrace_location((unsigned long)kfi_cost_nest);
	sites[1] = ftrace_location((unsigned long)kfi_cost_leaf);
	return sites[0] && sites[1];
}

/* @cal may be NULL. Its engine must not be in use. */
static void free_calibration(struct kfi_calibration *cal)
{
	if (!cal)
		return;

	if (cal->tr.array_buffer.buffer)
		ring_buffer_free(cal->tr.array_buffer.buffer);
	free_cpumask_var(cal->tr.tracing_cpumask);
	kfi_stats_free(rcu_dereference_protected(cal->engine.stats, true));
	if (kfi_engine_destroy(&cal->engine))
		kvfree(cal);
}

DEFINE_FREE(calibration, struct kfi_calibration *, free_calibration(_T))

/* The buffer of the result has the trace clock of @like. Returns NULL if out of memory. */
static struct kfi_calibration *new_calibration(const struct trace_array *like)
{
	struct kfi_calibration *cal = kvzalloc(sizeof(*cal), GFP_KERNEL);
	struct trace_array *tr;

	if (!cal || kfi_engine_init(&cal->engine, &cal->tr, no_work)) {
		kvfree(cal);
		return NULL;
	}

	kfi_fgraph_init(&cal->engine);
	RCU_INIT_POINTER(cal->engine.plan, &cal->plan);
	cal->plan.roots = (struct kfi_ipset){ .ips = cal->sites, .count = 1 };

	tr = &cal->tr;
	tr->array_buffer.buffer = ring_buffer_alloc(4 * PAGE_SIZE, RB_FL_OVERWRITE);
	if (!find_sites(cal->sites) || !tr->array_buffer.buffer ||
	    !alloc_cpumask_var(&tr->tracing_cpumask, GFP_KERNEL)) {
		free_calibration(cal);
		return NULL;
	}

	cpumask_setall(tr->tracing_cpumask);
	clock_source = like->array_buffer.buffer;
	if (like->clock_id)
		ring_buffer_set_clock(tr->array_buffer.buffer, read_clock_source);
	return cal;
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
	return costs.valid && measured_at && costs.clock_id == tr->clock_id &&
	       time_is_after_jiffies64(measured_at + KEEP_FOR);
}

/**
 * kfi_calibrate - give an engine the costs of tracing, and measure them if need be
 * @engine: an engine that has its filter, but no hooks in
 * @plan: the plan that it is going to have
 *
 * The caller holds kfi_lock. If the measurement is not possible now, the costs stay
 * as they were, which may be unknown.
 */
void kfi_calibrate(struct kfi_engine *engine, const struct kfi_plan *plan)
{
	struct kfi_calibration *cal __free(calibration) = NULL;
	const struct trace_array *tr = kfi_engine_tr(engine);

	engine->costs = &costs;

	/* kfi_calibrate_boot_run() needs the two functions. Hooking them later would be slow. */
	if (system_state < SYSTEM_RUNNING) {
		unsigned long sites[NR_SITES];

		if (!plan->all && find_sites(sites))
			ftrace_set_filter_ips(&engine->gops.ops, sites, NR_SITES, 0, 0);
		return;
	}
	if (is_fresh(tr))
		return;

	cal = new_calibration(tr);
	if (!cal || is_hooked(cal->sites[0]) || is_hooked(cal->sites[1]))
		return;

	RCU_INIT_POINTER(cal->engine.stats, kfi_stats_new(NR_SITES));
	if ((IS_ENABLED(CONFIG_KFI_STATS) && !rcu_access_pointer(cal->engine.stats)) ||
	    ftrace_set_filter_ips(&cal->engine.gops.ops, cal->sites, NR_SITES, 0, 1))
		return;

	if (!kfi_fgraph_register(&cal->engine)) {
		costs.valid = measure_all(&cal->engine);
		measured_at = get_jiffies_64();
		costs.clock_id = tr->clock_id;
		kfi_engine_close(&cal->engine);
		kfi_fgraph_unregister(&cal->engine);
	}

	/* Return callbacks may have seen the engine even if its registration failed. */
	kfi_engine_wait_for_callbacks();
}

/* Nothing else runs, so nobody sees that @engine is for a moment that of @cal. */
static void __init measure_with(struct kfi_engine *engine, struct kfi_calibration *cal,
				struct kfi_engine *saved)
{
	const struct kfi_paths paths = kfi_paths_of(engine);

	*saved = *engine;
	engine->gops.private = &cal->tr;
	engine->cpu = cal->engine.cpu;
	engine->fast_mintime = 0;
	engine->prune = NULL;
	engine->sampling = false;
	engine->counts_dropped = false;
	RCU_INIT_POINTER(engine->plan, &cal->plan);

	start_run(engine, 0);
	measure_kept(engine, paths.entry, paths.kept);
	measure_dropped(engine, paths.entry, paths.dropped);
	*engine = *saved;

	costs.valid = true;
	costs.clock_id = kfi_engine_tr(engine)->clock_id;
}

/* The calls of the measurement must leave no trace in the run's call that they are beneath. */
static void __init measure_in_run(struct kfi_engine *engine, struct kfi_calibration *cal,
				  struct kfi_engine *saved)
{
	struct kfi_frame caller;
	bool has_caller;
	u32 dropped;
	u64 data;

	guard(irqsave)();

	has_caller = kfi_task_has_frames(current) &&
		     kfi_frame_read(engine, kfi_stack_top(current), &caller);
	data = has_caller ? *caller.data : 0;
	dropped = has_caller ? *kfi_frame_dropped(&caller) : 0;

	measure_with(engine, cal, saved);

	if (has_caller) {
		*caller.data = data;
		*kfi_frame_dropped(&caller) = dropped;
	}
	if (kfi_engine_state(engine) == KFI_RUNNING)
		kfi_log_cost(engine);
}

/**
 * kfi_calibrate_boot_run - measure the costs of the paths that a boot run takes
 * @engine: an engine that may have its hooks in
 *
 * The caller holds kfi_lock, and the other CPUs must not have been started.
 */
void __init kfi_calibrate_boot_run(struct kfi_engine *engine)
{
	struct kfi_calibration *cal __free(calibration) = NULL;
	struct kfi_engine *saved __free(kfree) = NULL;

	if (!engine->hooked || engine->outputs != KFI_TO_LOG || kfi_reads_values(engine) ||
	    kfi_fgraph_is_shared() || !kfi_task_has_stack(current) || num_online_cpus() > 1)
		return;

	cal = new_calibration(kfi_engine_tr(engine));
	saved = kmalloc(sizeof(*saved), GFP_KERNEL);
	if (!cal || !saved)
		return;

	/* The plan may have changed since the hooks went in. */
	scoped_guard(preempt) {
		if (!ftrace_ops_test(&engine->gops.ops, cal->sites[1], NULL))
			return;
	}
	measure_in_run(engine, cal, saved);
}
