// SPDX-License-Identifier: GPL-2.0
/*
 * The hot path: what becomes of an access.
 *
 * It runs in the debug exception, as an NMI, with the watchpoints off. It may
 * have interrupted any code at all, so nothing here sleeps, locks or allocates.
 * It cannot interrupt itself.
 */
#include <linux/sched/clock.h>

#include "hit.h"
#include "log.h"
#include "users.h"
#include "watches.h"

#define HITS_PER_PULSE	16
#define IN_INTERRUPT	((TRACE_FLAG_HARDIRQ | TRACE_FLAG_SOFTIRQ) << 16)

/**
 * ksym_end_watch - make a watch ignore its hits, and say so
 * @watch: the watch
 * @end: why
 * @cause: the access that brought this about, or NULL
 *
 * Context: Any. The registers are given back later, by a worker.
 */
void ksym_end_watch(struct ksym_watch *watch, enum ksym_end end, const struct ksym_hit *cause)
{
	if (atomic_cmpxchg(&watch->end, KSYM_NOT_ENDED, end) != KSYM_NOT_ENDED)
		return;

	/* The user asked for a limit, and gets just so many records. */
	if (end != KSYM_END_LIMIT)
		ksym_log_note(watch, end, cause);
	ksym_kick_worker();
}

/* Every access costs an exception, whether or not it is wanted, so every one counts here. */
static __always_inline enum ksym_end check_storm(const struct ksym_hit *hit)
{
	struct ksym_slot *slot = hit->slot;
	struct ksym_watch *watch = slot->watch;
	u64 now = local_clock();

	/* CPUs that race here forgive a few hits. */
	if (unlikely((s64)(now - READ_ONCE(watch->second_began)) >= NSEC_PER_SEC)) {
		WRITE_ONCE(watch->second_began, now);
		atomic_set(&watch->second_hits, 0);
	}
	if (unlikely(atomic_inc_return_relaxed(&watch->second_hits) > watch->request.options.rate))
		return KSYM_END_STORM;

	if ((hit->context & IN_INTERRUPT) &&
	    ksym_load_add(&slot->load, now, READ_ONCE(ksym_hit_ns)))
		return KSYM_END_STALL;
	if (unlikely(++slot->hits % HITS_PER_PULSE == 0) && ksym_cpu_is_stalled(now))
		return KSYM_END_STALL;
	return KSYM_NOT_ENDED;
}

static __always_inline bool is_wanted(const struct ksym_options *options,
				      const struct ksym_hit *hit)
{
	if (options->changed && hit->old == hit->new)
		return false;

	switch (options->test) {
	case KSYM_IF_EQUAL:
		return hit->new == options->operand;
	case KSYM_IF_UNEQUAL:
		return hit->new != options->operand;
	case KSYM_IF_BELOW:
		return hit->new < options->operand;
	case KSYM_IF_ABOVE:
		return hit->new > options->operand;
	case KSYM_IF_BITS:
		return hit->new & options->operand;
	default:
		return true;
	}
}

void ksym_take_hit(struct ksym_hit *hit)
{
	struct ksym_watch *watch = hit->slot->watch;
	const struct ksym_options *options = &watch->request.options;
	struct ksym_counts *counts = this_cpu_ptr(watch->counts);
	enum ksym_end end;
	s64 left = 1;

	if (unlikely(ksym_watch_end(watch)))
		return;

	end = check_storm(hit);
	if (unlikely(end)) {
		ksym_end_watch(watch, end, hit);
		return;
	}

	if (!is_wanted(options, hit) || !ksym_anybody_records()) {
		counts->skipped++;
		return;
	}

	if (options->limit)
		left = atomic64_dec_return(&watch->left);
	if (unlikely(left < 0))
		return;

	ksym_count_hit(counts, hit->ip, hit->mode);
	if (!options->count)
		ksym_log_hit(hit);

	if (unlikely(!left))
		ksym_end_watch(watch, KSYM_END_LIMIT, hit);
}
