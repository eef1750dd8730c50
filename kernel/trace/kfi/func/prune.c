// SPDX-License-Identifier: GPL-2.0
/* Choosing what to prune. prune.h has the states. */
#include <linux/ftrace.h>
#include <linux/kallsyms.h>
#include <linux/sched.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/trace_clock.h>

#include "engine.h"
#include "prune.h"

/* The length of a look while learning, and once settled; and the pause between those */
#define LONG_LOOK	(100 * NSEC_PER_MSEC)
#define SHORT_LOOK	(20 * NSEC_PER_MSEC)
#define PAUSE		NSEC_PER_SEC
#define LOOKS_TO_SETTLE	3

/* A function is hot after so many calls. One in so many makes it outermost, or not short. */
#define HOT_CALLS	16
#define OUTERMOST_PART	64
#define NEAR_PART	256

/* Patching stalls all CPUs. It has to save so many of the calls seen, and one part in so many. */
#define WORTH_CALLS	256
#define WORTH_PART	8

static void spare_scheduler(struct kfi_prune *prune)
{
	const unsigned long entries[] = {
		(unsigned long)schedule,
		(unsigned long)io_schedule,
		(unsigned long)preempt_schedule_irq,
		/* Some machines, such as arm, wait in this while pruning itself patches code. */
		kallsyms_lookup_name("multi_cpu_stop"),
	};

	for (size_t i = 0; i < ARRAY_SIZE(entries); i++) {
		unsigned long site = ftrace_location(entries[i]);
		struct kfi_tally *tally = site ? kfi_tally_of(prune, site) : NULL;

		if (tally)
			tally->is_scheduler = true;
	}
}

static void learn(struct kfi_prune *prune, u64 now)
{
	prune->state = KFI_LEARNING;
	prune->empty_looks = 0;
	prune->due = now + LONG_LOOK;
	WRITE_ONCE(prune->is_looking, true);
}

/* Returns NULL if out of memory. */
struct kfi_prune *kfi_prune_new(void)
{
	struct kfi_prune *prune = kvzalloc(sizeof(*prune), GFP_KERNEL);

	if (prune) {
		spare_scheduler(prune);
		prune->began_at = trace_clock_local();
		learn(prune, prune->began_at);
	}
	return prune;
}

void kfi_prune_free(struct kfi_prune *prune)
{
	if (prune)
		kfi_ipset_free(&prune->pruned);
	kvfree(prune);
}

static void note_pruned(struct kfi_prune *prune)
{
	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++) {
		tally->is_pruned = tally->func && kfi_ipset_contains(&prune->pruned, tally->func);
		tally->was_pruned |= tally->is_pruned;
	}
	if (!prune->pruned.count)
		WRITE_ONCE(prune->whole_since, trace_clock_local());
}

static void divide_counts(struct kfi_prune *prune, u32 by)
{
	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++) {
		tally->calls /= by;
		tally->outermost /= by;
		tally->near /= by;
	}
}

/* A new plan has been hooked whole. Its addresses may be those of another module now. */
void kfi_prune_forget(struct kfi_prune *prune)
{
	prune->pruned.count = 0;
	note_pruned(prune);
	divide_counts(prune, U32_MAX);
	learn(prune, trace_clock_local());
}

static bool is_needed(const struct kfi_plan *plan, unsigned long func)
{
	for (enum kfi_trigger i = 0; i < KFI_NR_TRIGGERS; i++) {
		if (kfi_ipset_contains(&plan->triggers[i], func))
			return true;
	}
	return kfi_ipset_contains(&plan->roots, func);
}

static bool may_prune(const struct kfi_plan *plan, const struct kfi_tally *tally, u64 now)
{
	return tally->calls >= HOT_CALLS && tally->outermost <= tally->calls / OUTERMOST_PART &&
	       tally->near <= tally->calls / NEAR_PART && tally->held_until <= now &&
	       !tally->is_scheduler && !tally->is_culprit && !is_needed(plan, tally->func);
}

/* Put what is pruned, and what could be too, into @next. Returns whether that is worth it. */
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

/*
 * Have just the functions of @next unhooked. Returns 0 with the old set in its
 * place, or an errno with the hooks as they were.
 */
int kfi_prune_exactly(struct kfi_engine *engine, struct kfi_ipset *next)
{
	struct kfi_prune *prune = engine->prune;
	const u64 whole_since = prune->whole_since;
	int ret;

	kfi_ipset_seal(next);
	WRITE_ONCE(prune->whole_since, KFI_NEVER);
	ret = kfi_engine_hook_without(engine, next);
	if (ret) {
		WRITE_ONCE(prune->whole_since, whole_since);
		return ret;
	}
	swap(prune->pruned, *next);
	note_pruned(prune);
	return 0;
}

/* Returns 1 if more has been pruned, 0 if not, or an errno. */
static int prune_more(struct kfi_engine *engine)
{
	struct kfi_ipset next = { };
	int ret = 0;

	if (choose(engine->prune, rcu_dereference_protected(engine->plan, true), &next))
		ret = kfi_prune_exactly(engine, &next) ?: 1;
	kfi_ipset_free(&next);
	return ret;
}

/* Until the workload has begun, a look that finds nothing says nothing. */
static bool has_seen_work(struct kfi_prune *prune)
{
	u64 seen = 0;

	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++)
		seen += tally->calls;
	return prune->pruned.count || seen >= WORTH_CALLS * WORTH_PART;
}

static int end_look(struct kfi_engine *engine)
{
	struct kfi_prune *prune = engine->prune;
	int ret;

	/* What the patching calls is not of the workload. */
	WRITE_ONCE(prune->is_looking, false);
	kfi_engine_tune(engine);
	ret = prune_more(engine);

	if (ret > 0) {
		learn(prune, trace_clock_local());
	} else if (prune->state == KFI_LEARNING &&
		   (!has_seen_work(prune) || ++prune->empty_looks < LOOKS_TO_SETTLE)) {
		prune->due = trace_clock_local() + LONG_LOOK;
		WRITE_ONCE(prune->is_looking, true);
	} else {
		prune->state = KFI_SETTLED;
		prune->due = trace_clock_local() + PAUSE;
	}
	return min(ret, 0);
}

/* So that a workload that has ended does not decide for ever */
static void age(struct kfi_prune *prune, u64 now)
{
	if (now < prune->ages_at)
		return;
	if (prune->ages_at)
		divide_counts(prune, 2);
	prune->ages_at = now + KFI_PRUNE_MEMORY;
}

static void excuse(struct kfi_excuse *excuse, u64 until)
{
	WRITE_ONCE(excuse->until, until);
	WRITE_ONCE(excuse->pid, current->pid);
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

	if (now < prune->due && !READ_ONCE(prune->has_strikes))
		return 0;

	excuse(&prune->worker, KFI_NEVER);
	if (READ_ONCE(prune->has_strikes)) {
		ret = kfi_answer_strikes(engine);
	} else if (prune->state == KFI_PROBING) {
		prune->due = now + LONG_LOOK;
		if (kfi_probe_is_over(prune, now))
			learn(prune, now);
	} else if (prune->is_looking) {
		age(prune, now);
		ret = end_look(engine);
	} else {
		prune->due = now + SHORT_LOOK;
		WRITE_ONCE(prune->is_looking, true);
	}
	kfi_engine_tune(engine);
	excuse(&prune->worker, trace_clock_local());
	return ret;
}

/* For kfi/status; @prune may be NULL. */
const char *kfi_prune_state_name(const struct kfi_prune *prune)
{
	if (!prune)
		return "off";
	return prune->state == KFI_SETTLED ? "settled" : "learning";
}

/* kfi/pruned */
int kfi_show_pruned(struct seq_file *m, struct kfi_prune *prune)
{
	if (!prune)
		return 0;

	excuse(&prune->reader, KFI_NEVER);
	for (size_t i = 0; i < prune->pruned.count; i++)
		seq_printf(m, "%ps\n", (void *)prune->pruned.ips[i]);
	excuse(&prune->reader, trace_clock_local());
	return 0;
}
