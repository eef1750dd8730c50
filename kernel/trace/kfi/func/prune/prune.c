// SPDX-License-Identifier: GPL-2.0
/*
 * Choosing which functions to prune.
 *
 *	           three windows find nothing more
 *	LEARNING -----------------------------------> SETTLED
 *	  ^  |  <-----------------------------------    |
 *	  |  |      a short window finds more           |
 *	  |  v                                          |
 *	SEARCHING <-------------------------------------+
 *	              a third unexplained call
 *
 * During a sampling window, tally.c counts every return. At the end of the window
 * the worker unhooks the functions that are hot and far under mintime.
 *
 * A pruned function may yet become slow, and its time then shows as self time of its
 * caller; waits/samples.c logs the stack meanwhile, to name it. A kept call with self
 * time that nothing accounts for is called unexplained. After each such call, rehook.c
 * hooks again what the windows have seen beneath its function. If the unexplained calls
 * go on, the slow function may be on a path that no window has seen. A search then hooks
 * everything, until the slow call recurs and is measured, or the search times out.
 */
#include <linux/kallsyms.h>
#include <linux/slab.h>

#include "../../ftrace_hooks.h"
#include "internal.h"

/* The length of a window while learning and once settled, and the pause between the latter */
#define LONG_WINDOW		(100 * NSEC_PER_MSEC)
#define SHORT_WINDOW		(20 * NSEC_PER_MSEC)
#define PAUSE			NSEC_PER_SEC
#define WINDOWS_TO_SETTLE	3

/*
 * A function is hot after HOT_CALLS calls. It stays hooked if more than one call in
 * OUTERMOST_PART has no caller, or more than one in NEAR_PART is near mintime. A leaf
 * has less that can turn slow, and the hottest, such as rcu_read_lock(), are called from
 * the entry code too. So it has LEAF_OUTERMOST_PART instead.
 */
#define HOT_CALLS		16
#define OUTERMOST_PART		64
#define LEAF_OUTERMOST_PART	8
#define NEAR_PART		256

/* Even a leaf is preempted now and then. It has at most one callee in this many calls. */
#define LEAF_PART		8

/* Patching stalls all CPUs, so it has to save this many of the calls seen, and this fraction. */
#define WORTH_CALLS	256
#define WORTH_PART	8

static void spare_scheduler(struct kfi_prune *prune)
{
	const unsigned long entries[] = {
		(unsigned long)schedule,
		(unsigned long)io_schedule,
		(unsigned long)preempt_schedule_irq,
		/* On arm and others, the CPUs wait in this while pruning patches code. */
		kallsyms_lookup_name("multi_cpu_stop"),
	};

	for (size_t i = 0; i < ARRAY_SIZE(entries); i++) {
		unsigned long site = ftrace_location(entries[i]);
		struct kfi_tally *tally = site ? kfi_tally_of(prune, site) : NULL;

		if (tally)
			tally->is_scheduler = true;
	}
}

static void learn(struct kfi_engine *engine, u64 now)
{
	struct kfi_prune *prune = engine->prune;

	prune->state = KFI_LEARNING;
	prune->empty_windows = 0;
	prune->due = now + LONG_WINDOW;
	WRITE_ONCE(engine->sampling, true);
}

/* A machine can have hundreds of possible CPUs, so only those that are online get counters. */
static bool give_counters(struct kfi_prune *prune)
{
	int cpu;

	for_each_online_cpu(cpu) {
		struct kfi_seen **place = per_cpu_ptr(prune->seen, cpu);
		struct kfi_seen *seen = *place;

		if (!seen)
			seen = kvzalloc_node(sizeof(*seen) << KFI_TALLY_BITS, GFP_KERNEL,
					     cpu_to_node(cpu));
		if (!seen)
			return false;
		/* Pairs with the address dependency in count_call(). */
		smp_store_release(place, seen);
	}
	return true;
}

/* Move the counts of the last window from the CPUs to the tallies. */
static void gather_counts(struct kfi_prune *prune)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct kfi_seen *seen = *per_cpu_ptr(prune->seen, cpu);

		for (size_t i = 0; seen && i < ARRAY_SIZE(prune->tallies); i++) {
			if (!seen[i].calls)
				continue;
			prune->tallies[i].calls += seen[i].calls;
			prune->tallies[i].outermost += seen[i].outermost;
			prune->tallies[i].near += seen[i].near;
			if (seen[i].calls >= HOT_CALLS &&
			    seen[i].callees > seen[i].calls / LEAF_PART)
				prune->tallies[i].has_callees = true;
			seen[i] = (struct kfi_seen){ };
		}
		cond_resched();
	}
}

/* Returns NULL if out of memory. The first window opens once an engine has the result. */
struct kfi_prune *kfi_prune_new(void)
{
	struct kfi_prune *prune = kvzalloc(sizeof(*prune), GFP_KERNEL);

	if (!prune)
		return NULL;

	prune->seen = alloc_percpu(struct kfi_seen *);
	if (!prune->seen || !give_counters(prune)) {
		kfi_prune_free(prune);
		return NULL;
	}

	spare_scheduler(prune);
	prune->began_at = trace_clock_local();
	prune->due = prune->began_at + LONG_WINDOW;
	return prune;
}

void kfi_prune_free(struct kfi_prune *prune)
{
	int cpu;

	if (!prune)
		return;

	if (prune->seen) {
		for_each_possible_cpu(cpu)
			kvfree(*per_cpu_ptr(prune->seen, cpu));
	}
	free_percpu(prune->seen);
	kfi_ipset_free(&prune->pruned);
	kvfree(prune);
}

static void mark_pruned(struct kfi_prune *prune)
{
	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++) {
		tally->is_pruned = tally->func && kfi_ipset_contains(&prune->pruned, tally->func);
		tally->was_pruned |= tally->is_pruned;
	}
	if (!prune->pruned.count)
		WRITE_ONCE(prune->unpruned_since, trace_clock_local());
}

static void divide_counts(struct kfi_prune *prune, u32 by)
{
	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++) {
		tally->calls /= by;
		tally->outermost /= by;
		tally->near /= by;
	}
}

/* A new plan has been hooked whole. Start again, as an address may have a new owner. */
void kfi_prune_forget(struct kfi_engine *engine)
{
	struct kfi_prune *prune = engine->prune;

	prune->pruned.count = 0;
	mark_pruned(prune);
	gather_counts(prune);
	divide_counts(prune, U32_MAX);
	learn(engine, trace_clock_local());
}

static bool is_needed(const struct kfi_plan *plan, unsigned long func)
{
	for (enum kfi_trigger i = 0; i < KFI_NR_TRIGGERS; i++) {
		if (kfi_ipset_contains(&plan->triggers[i], func))
			return true;
	}
	return kfi_ipset_contains(&plan->roots, func);
}

/* Without these, all system calls would look alike, and be beneath one function. */
static bool is_syscall(struct kfi_tally *tally)
{
	char name[KSYM_NAME_LEN];

	if (!tally->is_classified)
		tally->is_syscall = kallsyms_lookup(tally->func, NULL, NULL, NULL, name) &&
				    kfi_is_syscall_entry(name);
	tally->is_classified = true;
	return tally->is_syscall;
}

static bool may_prune(const struct kfi_plan *plan, struct kfi_tally *tally, u64 now)
{
	const u32 part = tally->has_callees ? OUTERMOST_PART : LEAF_OUTERMOST_PART;

	return tally->calls >= HOT_CALLS && tally->outermost <= tally->calls / part &&
	       tally->near <= tally->calls / NEAR_PART && tally->held_until <= now &&
	       !tally->is_scheduler && !tally->is_culprit && !is_needed(plan, tally->func) &&
	       !is_syscall(tally);
}

/* Fill @next with what is pruned and what could be. Returns whether patching is worth it. */
static bool choose(struct kfi_prune *prune, const struct kfi_plan *plan, struct kfi_ipset *next)
{
	u64 seen = 0, saved = 0, now = trace_clock_local();

	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++) {
		bool is_new = !tally->is_pruned && may_prune(plan, tally, now);

		seen += tally->is_pruned ? 0 : tally->calls;
		saved += is_new ? tally->calls : 0;
		if ((is_new || tally->is_pruned) && kfi_ipset_add(next, tally->func))
			return false;
	}
	return saved >= WORTH_CALLS && saved >= seen / WORTH_PART;
}

/* Unhook the functions of @pruned, and no others. Returns 0, or an errno with no change. */
int kfi_prune_unhook(struct kfi_engine *engine, const struct kfi_ipset *pruned)
{
	int ret = 0;

	if (pruned->count || engine->has_pruned)
		ret = ftrace_set_notrace_ips(&engine->gops.ops, pruned->ips, pruned->count);
	if (!ret)
		engine->has_pruned = pruned->count;
	return ret;
}

/*
 * Make @next the set of pruned functions. Returns 0 with the old set in @next, or
 * an errno with the hooks as they were.
 */
int kfi_prune_exactly(struct kfi_engine *engine, struct kfi_ipset *next)
{
	struct kfi_prune *prune = engine->prune;
	const u64 unpruned_since = prune->unpruned_since;
	int ret;

	kfi_ipset_seal(next);
	WRITE_ONCE(prune->unpruned_since, KFI_NEVER);
	ret = kfi_prune_unhook(engine, next);
	if (ret) {
		WRITE_ONCE(prune->unpruned_since, unpruned_since);
		return ret;
	}
	swap(prune->pruned, *next);
	mark_pruned(prune);
	return 0;
}

/* Returns 1 if more has been pruned, 0 if not, or an errno. */
static int prune_more(struct kfi_engine *engine)
{
	struct kfi_ipset next = { };
	int ret = 0;

	if (choose(engine->prune, kfi_engine_plan(engine), &next))
		ret = kfi_prune_exactly(engine, &next) ?: 1;
	kfi_ipset_free(&next);
	return ret;
}

/* Until the workload has begun, a window that finds nothing proves nothing. */
static bool has_seen_work(struct kfi_prune *prune)
{
	u64 seen = 0;

	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++)
		seen += tally->calls;
	return prune->pruned.count || seen >= WORTH_CALLS * WORTH_PART;
}

/* Halve the counts now and then, so that a workload that has ended does not decide for ever. */
static void age(struct kfi_prune *prune, u64 now)
{
	if (now < prune->ages_at)
		return;
	if (prune->ages_at)
		divide_counts(prune, 2);
	prune->ages_at = now + KFI_PRUNE_MEMORY;
}

static int end_window(struct kfi_engine *engine, u64 now)
{
	struct kfi_prune *prune = engine->prune;
	int ret;

	/* The calls that the patching makes are not part of the workload. */
	WRITE_ONCE(engine->sampling, false);
	kfi_engine_tune(engine);
	gather_counts(prune);
	age(prune, now);
	/* A CPU that has come online since goes uncounted until there is memory for it. */
	give_counters(prune);
	ret = prune_more(engine);

	if (ret > 0) {
		learn(engine, trace_clock_local());
	} else if (prune->state == KFI_LEARNING &&
		   (!has_seen_work(prune) || ++prune->empty_windows < WINDOWS_TO_SETTLE)) {
		prune->due = trace_clock_local() + LONG_WINDOW;
		WRITE_ONCE(engine->sampling, true);
	} else {
		prune->state = KFI_SETTLED;
		prune->due = trace_clock_local() + PAUSE;
	}
	return min(ret, 0);
}

/*
 * Do what is due, for an engine that prunes and is not closed. Returns 0, or an
 * errno with the hooks as they were.
 */
int kfi_prune_step(struct kfi_engine *engine)
{
	struct kfi_prune *prune = engine->prune;
	u64 now = trace_clock_local();
	int ret = 0;

	if (now < prune->due && !READ_ONCE(prune->has_unexplained))
		return 0;

	kfi_mark_own_work(&prune->worker, KFI_NEVER);
	if (READ_ONCE(prune->has_unexplained)) {
		ret = kfi_prune_rehook(engine);
	} else if (prune->state == KFI_SEARCHING) {
		prune->due = now + LONG_WINDOW;
		if (kfi_prune_search_is_over(prune, now))
			learn(engine, now);
	} else if (engine->sampling) {
		ret = end_window(engine, now);
	} else {
		prune->due = now + SHORT_WINDOW;
		WRITE_ONCE(engine->sampling, true);
	}
	kfi_engine_tune(engine);
	kfi_mark_own_work(&prune->worker, trace_clock_local());
	return ret;
}

/* Returns when kfi_prune_step() is next due, on the local clock. */
u64 kfi_prune_next_due(const struct kfi_engine *engine)
{
	return engine->prune->due;
}
