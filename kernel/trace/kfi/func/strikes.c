// SPDX-License-Identifier: GPL-2.0
/* Hooking again what may have caused self time that nothing explains; see prune.h. */
#include <linux/bitfield.h>
#include <linux/trace_clock.h>

#include "engine.h"
#include "prune.h"

#define STRIKES_FOR_PROBE	3

/* A slow call is waited for so many times as long as it took to come again. */
#define PATIENCE	4
#define PROBE_MIN	(200 * NSEC_PER_MSEC)

/* The probes together may take so long, or one part in so many of the time so far. */
#define ALLOWANCE	(5ULL * NSEC_PER_SEC)
#define ALLOWANCE_PART	4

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

/* How long to probe for a call that has come again after @gap; 0 if that cannot be afforded */
static u64 probe_length(const struct kfi_prune *prune, u64 gap, u64 now)
{
	u64 allowed = max(ALLOWANCE, (now - prune->began_at) / ALLOWANCE_PART);
	u64 left = allowed - min(allowed, prune->probed);

	if (left < max_t(u64, gap + gap / 4, PROBE_MIN))
		return 0;
	return clamp_t(u64, PATIENCE * gap, PROBE_MIN, left);
}

static bool has_struck(const struct kfi_tally *tally)
{
	return tally->struck_at > tally->answered_at;
}

/* Returns how long a probe is wanted for. */
static u64 answer(struct kfi_prune *prune, struct kfi_tally *tally, u64 now)
{
	const u64 gap = tally->answered_at ? now - min(now, tally->answered_at) : 0;
	const bool wants_probe = ++tally->strikes >= STRIKES_FOR_PROBE;
	const u64 length = wants_probe ? probe_length(prune, gap, now) : 0;

	hold_beneath(prune, tally, now + max(KFI_PRUNE_MEMORY, PATIENCE * gap));
	tally->is_awaited = length;
	tally->strikes = length ? 0 : min(tally->strikes, STRIKES_FOR_PROBE);

	/* With no probe to be had, a rest keeps it from waking the worker at each call. */
	tally->answered_at = wants_probe && !length ? now + NSEC_PER_SEC : KFI_NEVER;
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

static int begin_probe(struct kfi_engine *engine, u64 length)
{
	struct kfi_prune *prune = engine->prune;
	struct kfi_ipset none = { };
	int ret;

	WRITE_ONCE(prune->is_found, false);
	ret = kfi_prune_exactly(engine, &none);
	kfi_ipset_free(&none);
	if (ret)
		return ret;

	WRITE_ONCE(prune->is_looking, false);
	prune->state = KFI_PROBING;
	prune->probe_until = prune->whole_since + length;
	prune->due = prune->whole_since;
	return 0;
}

/* Returns 0, or an errno with the hooks as they were. */
int kfi_answer_strikes(struct kfi_engine *engine)
{
	struct kfi_prune *prune = engine->prune;
	u64 now = trace_clock_local(), length = 0;
	int ret = 0;

	/* The callbacks set struck_at first. */
	smp_store_mb(prune->has_strikes, false);
	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++) {
		if (has_struck(tally))
			length = max(length, answer(prune, tally, now));
	}

	if (prune->pruned.count)
		ret = length ? begin_probe(engine, length) : hook_what_is_held(engine, now);

	/* A call that began before the hooks were in is no new strike. */
	now = trace_clock_local();
	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++) {
		if (tally->answered_at == KFI_NEVER)
			tally->answered_at = now;
	}
	return ret;
}

bool kfi_probe_is_over(struct kfi_prune *prune, u64 now)
{
	if (!READ_ONCE(prune->is_found) && now < prune->probe_until)
		return false;

	prune->probed += now - min(now, prune->whole_since);
	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++)
		tally->is_awaited = false;
	return true;
}
