// SPDX-License-Identifier: GPL-2.0
/*
 * The hot path: what becomes of an access.
 *
 * It runs in the debug exception, as an NMI, with the watchpoints off. It may
 * have interrupted any code at all, so nothing here sleeps, locks or allocates.
 * It cannot interrupt itself.
 */
#include "hit.h"
#include "log.h"
#include "users.h"
#include "watches.h"

/**
 * ksym_end_watch - make a watch ignore its hits, and say so
 * @watch: the watch
 * @end: why
 * @cause: the access that brought this about, or NULL
 *
 * Context: Any. The registers are given back later, by a worker.
 */
void ksym_end_watch(struct ksym_watch *watch, enum ksym_note end, const struct ksym_hit *cause)
{
	if (atomic_cmpxchg(&watch->end, KSYM_NOT_ENDED, end) != KSYM_NOT_ENDED)
		return;

	/* The user asked for a limit, and gets just so many records. */
	if (end != KSYM_END_LIMIT)
		ksym_log_note(watch, end, cause);
	ksym_kick_worker();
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
	s64 left = 1;

	if (unlikely(ksym_watch_end(watch) || !ksym_guard_admits(hit)))
		return;

	if (!is_wanted(options, hit) || !ksym_anybody_records(watch->group)) {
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
