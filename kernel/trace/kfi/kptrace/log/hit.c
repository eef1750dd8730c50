// SPDX-License-Identifier: GPL-2.0
/* The parts of a hit that are not inline: triggers, and timing handlers that nest */
#include "internal.h"

/*
 * Act on the peg, the starton and the stopon of an entry. Returns @flags, in which
 * KPTRACE_STOPS is left set only if it was this hit that stopped the logging.
 */
unsigned int kptrace_fire_triggers(struct kptrace_point *point, unsigned int flags)
{
	if (flags & KPTRACE_PEG_ENTRY)
		kptrace_hit_peg(point, false);
	if (flags & KPTRACE_STARTS)
		kptrace_switch_logging(true, "starton", 0);

	/* Ignore a stopon while no buffer is on, which is how a recorder sets up. */
	if ((flags & KPTRACE_STOPS) && kptrace_anybody_records()) {
		/* Other CPUs stop at once. This one logs its record, and then freezes. */
		if (kptrace_switch_logging(false, "stopon, at the next record", 0))
			return flags;
		kptrace_finish_hit(flags);
	}
	return flags & ~KPTRACE_STOPS;
}

/*
 * A handler that cannot sleep begins: push the time and @func on the point's per-CPU
 * stack. An interrupt that comes in between leaves the depth as it found it.
 */
void kptrace_push_handler(const struct kptrace_hit *hit, const void *func)
{
	struct kptrace_counts *counts;
	unsigned int depth;

	if (!hit->flags)
		return;

	counts = this_cpu_ptr(hit->point->counts);
	depth = counts->depth;
	WRITE_ONCE(counts->depth, depth + 1);
	barrier();
	if (depth < KPTRACE_NESTING)
		counts->open[depth] = (struct kptrace_open){ kptrace_clock(), func };
}

/*
 * The handler returns: pop its entry, and do what kptrace_leave() does. A handler that
 * began before the run has no entry, and is ignored. @func may be NULL.
 */
bool kptrace_pop_handler(struct kptrace_hit *hit, const void **func)
{
	struct kptrace_open open = { };
	struct kptrace_counts *counts;
	unsigned int depth;

	if (!hit->flags)
		return false;

	counts = this_cpu_ptr(hit->point->counts);
	depth = counts->depth;
	if (!depth--)
		return false;
	if (depth < KPTRACE_NESTING)
		open = counts->open[depth];
	barrier();
	WRITE_ONCE(counts->depth, depth);

	if (func)
		*func = open.func;
	return kptrace_leave(hit, open.entered);
}
