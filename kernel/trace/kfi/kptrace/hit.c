// SPDX-License-Identifier: GPL-2.0
/* The less common parts of a hit. hit.h has the rules. */
#include "hit.h"
#include "log.h"
#include "missed.h"
#include "pegs.h"
#include "records.h"

struct kptrace_run kptrace_run __read_mostly = { .id = 1 };
DEFINE_PER_CPU(unsigned long [KPTRACE_NR_LOSSES], kptrace_losses);

/* Pause or restart, and note that in the log. Returns false if it was so already. */
bool kptrace_switch_logging(bool on, const char *cause, unsigned long ip)
{
	if (READ_ONCE(kptrace_run.logging) == on)
		return false;

	/* A miss counts only if logging was on when it happened. */
	kptrace_collect_misses();
	if (xchg(&kptrace_run.logging, on) == on)
		return false;

	kptrace_log_note(on ? KPTRACE_RECORD_RESTART : KPTRACE_RECORD_PAUSE, cause, ip);
	return true;
}

void kptrace_hit_peg(const struct kptrace_point *point, bool at_return)
{
	struct kptrace_pegs *pegs = READ_ONCE(kptrace_run.pegs);

	if (pegs)
		kptrace_pegs_hit(pegs, point->pegs[at_return]);
}

/* Pass a peg, start or stop. Returns @duties, with KPTRACE_STOPS only if this hit has stopped. */
unsigned int kptrace_act(struct kptrace_point *point, unsigned int duties)
{
	if (duties & KPTRACE_PEG_ENTRY)
		kptrace_hit_peg(point, false);
	if (duties & KPTRACE_STARTS)
		kptrace_switch_logging(true, "starton", 0);

	/* A recorder sets up with its buffer off. That is no time to stop. */
	if ((duties & KPTRACE_STOPS) && kptrace_anybody_records()) {
		/* The other CPUs stop at once. This one logs its record, and then freezes. */
		if (kptrace_switch_logging(false, "stopon, at the next record", 0))
			return duties;
		kptrace_finish_hit(duties);
	}
	return duties & ~KPTRACE_STOPS;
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
