// SPDX-License-Identifier: GPL-2.0
/* Hooking again the pruned functions that may have caused an unexplained call; see prune.c. */
#include <linux/bitfield.h>

#include "internal.h"

/* A search begins after this many unexplained calls of one function. */
#define CALLS_FOR_SEARCH	3

/* Wait for a slow call this many times as long as the gap between its last two occurrences. */
#define WAIT_FACTOR		4
#define SEARCH_MIN		(200 * NSEC_PER_MSEC)

/* All searches together may take BUDGET, or the time so far divided by BUDGET_PART. */
#define BUDGET			(5ULL * NSEC_PER_SEC)
#define BUDGET_PART		4

/* Keep hooked whatever @suspect has been seen to reach through pruned functions alone. */
static void hold_beneath(struct kfi_prune *prune, struct kfi_tally *suspect, u64 until)
{
	struct kfi_tally *tallies = prune->tallies;
	bool found_more;

	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++)
		tally->is_beneath = tally == suspect;

	do {
		found_more = false;
		for (size_t i = 0; i < ARRAY_SIZE(prune->edges); i++) {
			const u32 edge = READ_ONCE(prune->edges[i]);
			struct kfi_tally *callee = &tallies[FIELD_GET(KFI_EDGE_CALLEE, edge)];

			if (!edge || !tallies[FIELD_GET(KFI_EDGE_CALLER, edge)].is_beneath ||
			    !callee->is_pruned || callee->is_beneath)
				continue;
			callee->is_beneath = true;
			callee->held_until = max(callee->held_until, until);
			found_more = true;
		}
		cond_resched();
	} while (found_more);
}

/* Returns how long to search for a call that has recurred after @gap, or 0 if over budget. */
static u64 search_length(const struct kfi_prune *prune, u64 gap, u64 now)
{
	u64 allowed = max(BUDGET, (now - prune->began_at) / BUDGET_PART);
	u64 left = allowed - min(allowed, prune->searched);

	if (left < max_t(u64, gap + gap / 4, SEARCH_MIN))
		return 0;
	return clamp_t(u64, WAIT_FACTOR * gap, SEARCH_MIN, left);
}

static bool has_new_call(const struct kfi_tally *tally)
{
	return tally->unexplained_at > tally->handled_at;
}

/* Deal with a new unexplained call. Returns the length of the search that it asks for, or 0. */
static u64 handle(struct kfi_prune *prune, struct kfi_tally *tally, u64 now)
{
	const u64 gap = tally->handled_at ? now - min(now, tally->handled_at) : 0;
	const bool wants_search = ++tally->unexplained >= CALLS_FOR_SEARCH;
	const u64 length = wants_search ? search_length(prune, gap, now) : 0;

	hold_beneath(prune, tally, now + max(KFI_PRUNE_MEMORY, WAIT_FACTOR * gap));
	tally->is_awaited = length;
	tally->unexplained = length ? 0 : min(tally->unexplained, CALLS_FOR_SEARCH);

	/* With the budget spent, back off, or each further slow call would wake the worker. */
	tally->handled_at = wants_search && !length ? now + NSEC_PER_SEC : KFI_NEVER;
	return length;
}

static int hook_what_is_held(struct kfi_engine *engine, u64 now)
{
	struct kfi_prune *prune = engine->prune;
	struct kfi_ipset next = { };
	int ret = 0;

	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++) {
		if (!ret && tally->is_pruned && tally->held_until <= now)
			ret = kfi_ipset_add(&next, tally->func) ? -ENOMEM : 0;
	}
	if (!ret && next.count != prune->pruned.count)
		ret = kfi_prune_exactly(engine, &next);
	kfi_ipset_free(&next);
	return ret;
}

static int begin_search(struct kfi_engine *engine, u64 length)
{
	struct kfi_prune *prune = engine->prune;
	struct kfi_ipset none = { };
	int ret;

	WRITE_ONCE(prune->is_found, false);
	ret = kfi_prune_exactly(engine, &none);
	kfi_ipset_free(&none);
	if (ret)
		return ret;

	WRITE_ONCE(engine->sampling, false);
	prune->state = KFI_SEARCHING;
	prune->search_until = prune->unpruned_since + length;
	prune->due = prune->unpruned_since;
	return 0;
}

/* Deal with all new unexplained calls. Returns 0, or an errno with the hooks as they were. */
int kfi_prune_rehook(struct kfi_engine *engine)
{
	struct kfi_prune *prune = engine->prune;
	u64 now = trace_clock_local(), length = 0;
	int ret = 0;

	/* The callbacks set unexplained_at first. */
	smp_store_mb(prune->has_unexplained, false);
	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++) {
		if (has_new_call(tally))
			length = max(length, handle(prune, tally, now));
	}

	if (prune->pruned.count)
		ret = length ? begin_search(engine, length) : hook_what_is_held(engine, now);

	/* A call that began before the hooks were back in must not count as unexplained again. */
	now = trace_clock_local();
	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++) {
		if (tally->handled_at == KFI_NEVER)
			tally->handled_at = now;
	}
	return ret;
}

bool kfi_prune_search_is_over(struct kfi_prune *prune, u64 now)
{
	if (!READ_ONCE(prune->is_found) && now < prune->search_until)
		return false;

	prune->searched += now - min(now, prune->unpruned_since);
	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++)
		tally->is_awaited = false;
	return true;
}
