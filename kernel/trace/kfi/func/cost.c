// SPDX-License-Identifier: GPL-2.0
/*
 * Measuring what tracing a call costs.
 *
 * A rig, which is an engine with a small buffer of its own, hooks an empty
 * function and times calls of it. It does so for each way that a call can take
 * through the callbacks, because the config may change once the real hooks are
 * in, and the rig would then be a second user of fgraph.
 */
#include <linux/jiffies.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "../../trace.h"
#include "clocks.h"
#include "cost.h"
#include "frame.h"
#include "stats.h"

/* A batch fills two pages of the buffer. The median leaves out those that were interrupted. */
#define BATCH_CALLS	144
#define BATCHES		9
#define SHALLOW		1
#define DEEP		9
#define KEEP_FOR	(10 * 60 * HZ)

enum entry_way { ENTRY_QUICK, ENTRY_FILTERED, ENTRY_WALKED, NR_ENTRY_WAYS };
enum return_way { RETURN_PLAIN, RETURN_GENERAL, RETURN_SUMMED, NR_RETURN_WAYS };

/* These change only while fgraph has no user but the rig, so no run is reading them. */
static struct kfi_cost costs[NR_ENTRY_WAYS][NR_RETURN_WAYS];
static bool has_costs;
static u64 measured_at;
static int measured_clock;
static struct trace_buffer *clock_source;

struct kfi_rig {
	struct kfi_engine	engine;
	struct kfi_plan		plan;
	struct trace_array	tr;
};

/**
 * struct kfi_batch - the time of BATCH_CALLS calls, in ns
 * @added: by tracing them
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
	if (current->ret_stack && current->curr_ret_stack)
		batch->inside = fgraph_frame_below(fgraph_stack_top(current))->note &
				KFI_NOTE_CHILDREN;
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

static void set_ways(struct kfi_engine *engine, enum entry_way in, enum return_way out)
{
	engine->filters = (struct kfi_filters){
		.maxtime = U64_MAX,
		.uid = in == ENTRY_FILTERED ? current_uid() : INVALID_UID,
		.depth = in == ENTRY_WALKED ? UINT_MAX : 0,
	};
	engine->run.bounds.stop_time = out == RETURN_PLAIN ? KFI_NEVER : 0;
	engine->outputs = KFI_TO_LOG | (out == RETURN_SUMMED ? KFI_TO_STATS : 0);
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

	WRITE_ONCE(engine->quick_mintime, ULONG_MAX);
	cost.dropped = ps_per_call(median_batch(SHALLOW).added);
	WRITE_ONCE(engine->quick_mintime, 0);
	return cost;
}

/* Returns false if another user of fgraph came meanwhile. */
static bool measure_all(struct kfi_engine *engine)
{
	bool alone = true;

	engine->run.stop_due = KFI_NEVER;
	kfi_disown_older_frames(engine, kfi_run_clock(engine));
	engine->sole_tag = fgraph_tag_sole(&engine->gops);
	set_ways(engine, ENTRY_QUICK, RETURN_PLAIN);
	/* Pairs with kfi_engine_state(). */
	atomic_set_release(&engine->state, KFI_RUNNING);

	for (enum entry_way in = 0; in < NR_ENTRY_WAYS; in++) {
		for (enum return_way out = 0; out < NR_RETURN_WAYS && alone; out++) {
			set_ways(engine, in, out);
			costs[in][out] = measure(engine);
			alone = !kfi_fgraph_is_shared();
		}
	}
	return alone;
}

static u64 read_clock_source(void)
{
	return ring_buffer_time_stamp(clock_source);
}

/* The rig has no trigger, so nothing kicks it. */
static void no_work(struct work_struct *work)
{
}

static bool build_rig(struct kfi_rig *rig, const struct trace_array *like, unsigned long *sites,
		      size_t nr_sites)
{
	struct kfi_engine *engine = &rig->engine;
	struct trace_array *tr = &rig->tr;

	RCU_INIT_POINTER(engine->plan, &rig->plan);
	RCU_INIT_POINTER(engine->stats, kfi_stats_new(nr_sites));
	tr->array_buffer.buffer = ring_buffer_alloc(4 * PAGE_SIZE, RB_FL_OVERWRITE);
	if (!rcu_access_pointer(engine->stats) || !tr->array_buffer.buffer ||
	    !alloc_cpumask_var(&tr->tracing_cpumask, GFP_KERNEL))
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
	return has_costs && measured_clock == tr->clock_id &&
	       time_is_after_jiffies64(measured_at + KEEP_FOR);
}

void kfi_cost_calibrate(const struct kfi_engine *engine)
{
	unsigned long sites[] = { (unsigned long)kfi_cost_leaf, (unsigned long)kfi_cost_nest };
	const struct trace_array *tr = kfi_engine_tr(engine);
	struct kfi_rig *rig;

	/* It would add its milliseconds to the boot that is being measured. */
	if (system_state < SYSTEM_RUNNING || is_fresh(tr))
		return;

	for (size_t i = 0; i < ARRAY_SIZE(sites); i++) {
		sites[i] = ftrace_location(sites[i]);
		if (!sites[i] || is_hooked(sites[i]))
			return;
	}

	rig = kvzalloc(sizeof(*rig), GFP_KERNEL);
	if (!rig || kfi_engine_init(&rig->engine, &rig->tr, no_work)) {
		kvfree(rig);
		return;
	}

	if (build_rig(rig, tr, sites, ARRAY_SIZE(sites)) &&
	    !register_ftrace_graph(&rig->engine.gops)) {
		has_costs = measure_all(&rig->engine);
		measured_at = get_jiffies_64();
		measured_clock = tr->clock_id;
		kfi_engine_close(&rig->engine);
		unregister_ftrace_graph(&rig->engine.gops);
	}

	/* Even a registration that fails has let returns see the rig. */
	kfi_engine_wait_for_callbacks();
	if (rig->tr.array_buffer.buffer)
		ring_buffer_free(rig->tr.array_buffer.buffer);
	free_cpumask_var(rig->tr.tracing_cpumask);
	if (kfi_engine_destroy(&rig->engine))
		kvfree(rig);
}

struct kfi_cost kfi_cost_of(const struct kfi_engine *engine)
{
	const struct kfi_plan *plan = rcu_dereference_raw_check(engine->plan);
	const unsigned int outputs = READ_ONCE(engine->outputs);
	enum return_way out = RETURN_SUMMED;
	enum entry_way in = ENTRY_QUICK;

	/* An event costs what its filter and triggers do, and another user what it likes. */
	if (!has_costs || measured_clock != kfi_engine_tr(engine)->clock_id ||
	    (outputs & ~KFI_TO_STATS) != KFI_TO_LOG || kfi_fgraph_is_shared())
		return (struct kfi_cost){ };

	if (plan->under || engine->filters.depth)
		in = ENTRY_WALKED;
	else if (READ_ONCE(engine->entry_mask) == ULONG_MAX)
		in = ENTRY_FILTERED;
	if (outputs == KFI_TO_LOG)
		out = READ_ONCE(engine->plain_tag) ? RETURN_PLAIN : RETURN_GENERAL;
	return costs[in][out];
}
