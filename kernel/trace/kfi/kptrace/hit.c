// SPDX-License-Identifier: GPL-2.0
/* The less common parts of a hit. hit.h has the rules. */
#include "hit.h"
#include "log.h"
#include "pegs.h"
#include "records.h"

struct kptrace_run kptrace_run __read_mostly = { .id = 1 };
DEFINE_PER_CPU(unsigned long [KPTRACE_NR_LOSSES], kptrace_losses);

/* Pause or restart, and note that in the log. Returns false if it was so already. */
bool kptrace_switch_logging(bool on, const char *cause, unsigned long ip)
{
	if (READ_ONCE(kptrace_run.logging) == on || xchg(&kptrace_run.logging, on) == on)
		return false;

	kptrace_log_note(on ? KPTRACE_RECORD_RESTART : KPTRACE_RECORD_PAUSE, cause, ip);
	return true;
}

void kptrace_hit_peg(const struct kptrace_hit *hit, bool at_return)
{
	struct kptrace_pegs *pegs = READ_ONCE(kptrace_run.pegs);

	if (pegs)
		kptrace_pegs_hit(pegs, hit->point->pegs[at_return]);
}

bool kptrace_enter_with_actions(struct kptrace_hit *hit)
{
	if (hit->duties & KPTRACE_PEG_ENTRY)
		kptrace_hit_peg(hit, false);
	if (hit->duties & KPTRACE_STARTS)
		kptrace_switch_logging(true, "starton", 0);

	/* A recorder sets up with its buffer off. That is no time to stop. */
	if ((hit->duties & KPTRACE_STOPS) && kptrace_anybody_records()) {
		/* The other CPUs stop at once. This one logs its record, and then freezes. */
		if (kptrace_switch_logging(false, "stopon, at the next record", 0))
			return true;
		kptrace_finish_hit(hit);
	}

	hit->duties &= ~KPTRACE_STOPS;
	return (hit->duties & KPTRACE_LOG_ENTRY) && kptrace_is_logging();
}

/* A handler that cannot sleep begins. What interrupts this leaves the depth as it found it. */
void kptrace_push(const struct kptrace_hit *hit, const void *func)
{
	struct kptrace_counts *counts;
	unsigned int depth;

	if (!hit->duties)
		return;

	counts = this_cpu_ptr(hit->point->counts);
	depth = counts->depth;
	WRITE_ONCE(counts->depth, depth + 1);
	barrier();
	if (depth < KPTRACE_NESTING)
		counts->open[depth] = (struct kptrace_open){ kptrace_clock(), func };
}

/* It returns: kptrace_leave(), unless it began before the run did. */
bool kptrace_pop(struct kptrace_hit *hit, const void **func)
{
	struct kptrace_open open = { };
	struct kptrace_counts *counts;
	unsigned int depth;

	if (!hit->duties)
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
