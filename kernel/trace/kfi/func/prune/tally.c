// SPDX-License-Identifier: GPL-2.0
/*
 * The part of pruning that runs in the hot path, under the rules of call/call.c. It
 * sees each call that is not far under mintime, and in a sampling window every call.
 */
#include <linux/hash.h>

#include "internal.h"

#define TRIES	16

/* A call that was disturbed for less than this fraction of its time counts whole. */
#define USUAL_PART	4

/* A slow call holds its function this much longer, so that the next ones need not write. */
#define HOLD_SLACK	(KFI_PRUNE_MEMORY / 16)

/* Returns NULL if there is no room. Such a function is never pruned. */
struct kfi_tally *kfi_tally_of(struct kfi_prune *prune, unsigned long func)
{
	u32 slot = hash_long(func, KFI_TALLY_BITS);

	for (int try = 0; try < TRIES; try++, slot = (slot + 1) % ARRAY_SIZE(prune->tallies)) {
		struct kfi_tally *tally = &prune->tallies[slot];
		unsigned long owner = READ_ONCE(tally->func) ?: cmpxchg(&tally->func, 0, func);

		if (!owner || owner == func)
			return tally;
	}
	return NULL;
}

/* If the table has no room for an edge, only a search can find what lies beyond it. */
static void add_edge(struct kfi_prune *prune, const struct kfi_tally *caller,
		     const struct kfi_tally *callee)
{
	const u32 edge = KFI_EDGE_USED | FIELD_PREP(KFI_EDGE_CALLER, caller - prune->tallies) |
			 FIELD_PREP(KFI_EDGE_CALLEE, callee - prune->tallies);
	u32 slot = hash_32(edge, KFI_EDGE_BITS);

	for (int try = 0; try < TRIES; try++, slot = (slot + 1) % ARRAY_SIZE(prune->edges)) {
		u32 there = READ_ONCE(prune->edges[slot]) ?: cmpxchg(&prune->edges[slot], 0, edge);

		if (!there || there == edge)
			return;
	}
}

/*
 * A call has a large self time, which may be its own or that of a pruned function.
 * A self time that the function has shown while nothing was pruned explains up to
 * twice as much. Anything more is unexplained, and wakes the worker.
 */
static void judge(struct kfi_engine *engine, struct kfi_tally *tally, u64 entered, u64 self)
{
	const bool is_slow = self >= engine->filters.mintime;
	const bool is_culprit = is_slow && tally->was_pruned;
	struct kfi_prune *prune = engine->prune;

	if (is_culprit && !tally->is_culprit)
		tally->is_culprit = true;

	if (entered >= READ_ONCE(prune->unpruned_since)) {
		if (self > tally->explained)
			tally->explained = self;
		if ((tally->is_awaited || is_culprit) && !READ_ONCE(prune->is_found))
			WRITE_ONCE(prune->is_found, true);
	} else if (is_slow && self > 2 * tally->explained && entered > tally->handled_at) {
		/* The worker may be on its way for an earlier call of this function. */
		if (READ_ONCE(prune->has_unexplained) && tally->unexplained_at > tally->handled_at)
			return;

		tally->unexplained_at = entered;
		/* Pairs with kfi_prune_rehook(). */
		smp_store_release(&prune->has_unexplained, true);
		kfi_engine_kick(engine);
	}
}

static bool is_own_work(const struct kfi_own_work *work, u64 entered)
{
	return current->pid == READ_ONCE(work->pid) && entered <= READ_ONCE(work->until);
}

static void count_call(struct kfi_prune *prune, const struct kfi_tally *tally,
		       unsigned long caller, bool is_near)
{
	const struct kfi_tally *above = caller ? kfi_tally_of(prune, caller) : NULL;
	struct kfi_seen *seen = raw_cpu_read(*prune->seen);

	if (above)
		add_edge(prune, above, tally);
	if (!seen)
		return;

	if (above && seen[above - prune->tallies].callees < U16_MAX)
		seen[above - prune->tallies].callees++;

	/* The counts stop together, since it is their proportions that matter. */
	seen += tally - prune->tallies;
	if (seen->calls < U16_MAX) {
		seen->calls++;
		seen->outermost += !caller;
		seen->near += is_near;
	}
}

/* The caller holds the engine's guard. */
void kfi_prune_tally_call(struct kfi_engine *engine, const struct kfi_prune_call *call)
{
	const u64 entered = call->entered, now = call->returned, duration = now - entered;
	/* Any long call has its share of ticks, and must not fall under mintime without them. */
	const u64 own = call->disturbed < duration / USUAL_PART ? duration :
								  duration - call->disturbed;
	const s64 self = min_t(s64, own, duration - call->children);
	const u64 mintime = engine->filters.mintime;
	struct kfi_prune *prune = engine->prune;
	struct kfi_tally *tally = kfi_tally_of(prune, call->func);

	if (!tally || is_own_work(&prune->worker, entered) || is_own_work(&prune->reader, entered))
		return;

	if (call->sampled)
		count_call(prune, tally, call->caller, own >= mintime / KFI_FAR_UNDER);

	if (own >= mintime && tally->held_until < now + KFI_PRUNE_MEMORY)
		tally->held_until = now + KFI_PRUNE_MEMORY + HOLD_SLACK;
	if (self >= (s64)(mintime / 2) && !tally->is_scheduler &&
	    !(is_idle_task(current) && in_task()))
		judge(engine, tally, entered, self);
}

/* Can a call that began at @entered have calls beneath it that are not hooked? */
bool kfi_prune_may_hide(const struct kfi_engine *engine, u64 entered)
{
	return entered < READ_ONCE(engine->prune->unpruned_since);
}
