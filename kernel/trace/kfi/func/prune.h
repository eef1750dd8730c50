/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Unhooking the functions that are hot and far under mintime.
 *
 *	            three looks find nothing more
 *	LEARNING -----------------------------------> SETTLED
 *	  ^  |  <-----------------------------------    |
 *	  |  |      a short look finds more             |
 *	  |  v                                          |
 *	PROBING <---------------------------------------+
 *	            a third strike
 *
 * During a look every return is tallied. A kept call with self time that nothing
 * explains is a strike against its function. At each strike, what the looks have
 * seen beneath that function is hooked again. If it goes on striking, the slow
 * call may be on a path that they have not seen. A probe then hooks everything,
 * until the call recurs and is named or the patience runs out.
 */
#ifndef _KFI_FUNC_PRUNE_H
#define _KFI_FUNC_PRUNE_H

#include "ipset.h"

struct kfi_engine;
struct kfi_frame;
struct seq_file;

#define KFI_TALLY_BITS	14
#define KFI_EDGE_BITS	15

/* A call is far under mintime if it takes less than one part in so many. */
#define KFI_FAR_UNDER	4

/* How long a slow call keeps its function hooked, and a strike what is beneath it */
#define KFI_PRUNE_MEMORY	(10ULL * NSEC_PER_SEC)

/**
 * struct kfi_tally - what is known of one function
 * @func: its site; 0 in a free slot
 * @calls: those that returned during a look
 * @outermost: those of them that had no caller to be reported in
 * @near: those of them that were not far under mintime
 * @strikes: since its last probe
 * @held_until: it is not pruned before then
 * @explained: the most self time that it has shown with nothing pruned
 * @struck_at: the entry of its last strike
 * @answered_at: when the worker last dealt with one, or 0
 * @is_scheduler: its self time is a wait
 * @is_culprit: it had been pruned, and has been slow since
 * @is_awaited: the probe is for its sake
 * @is_beneath: for the worker's search
 * @is_pruned: now
 * @was_pruned: now or earlier
 *
 * All CPUs update these with no lock. An update that is lost only delays a choice.
 */
struct kfi_tally {
	unsigned long	func;
	u32		calls;
	u32		outermost;
	u32		near;
	u32		strikes;
	u64		held_until;
	u64		explained;
	u64		struck_at;
	u64		answered_at;
	bool		is_scheduler;
	bool		is_culprit;
	bool		is_awaited;
	bool		is_beneath;
	bool		is_pruned;
	bool		was_pruned;
};

/* An edge has the numbers of two tallies, and is never 0. */
#define KFI_EDGE_CALLEE	GENMASK(KFI_TALLY_BITS - 1, 0)
#define KFI_EDGE_CALLER	(KFI_EDGE_CALLEE << KFI_TALLY_BITS)
#define KFI_EDGE_USED	BIT(31)

enum kfi_prune_state {
	KFI_LEARNING,
	KFI_SETTLED,
	KFI_PROBING,
};

/* The calls of this task that began no later than this are slow by our own doing. */
struct kfi_excuse {
	pid_t	pid;
	u64	until;
};

/**
 * struct kfi_prune - the pruning of one block, from its arming on
 * @state: see above
 * @is_looking: every return is tallied
 * @whole_since: from when nothing has been pruned, or KFI_NEVER
 * @has_strikes: set by the callbacks
 * @is_found: they have seen what the probe is for
 * @worker: for the last step
 * @reader: for the last reading of kfi/pruned
 * @due: when the worker has to act next
 * @ages_at: when it next halves the counts
 * @began_at: when this was made
 * @probed: the time that the probes so far have taken
 * @probe_until: when the patience of this one runs out
 * @empty_looks: those in a row that found nothing to prune
 * @pruned: the sites of the tallies that are
 * @tallies: a hash table, with linear probing
 * @edges: another, of who has been seen to call whom
 *
 * Times are on the local clock. But for the fields that say otherwise, and the
 * two tables, it takes kfi_lock to write this.
 */
struct kfi_prune {
	enum kfi_prune_state	state;
	bool			is_looking;
	u64			whole_since;
	bool			has_strikes;
	bool			is_found;
	struct kfi_excuse	worker;
	struct kfi_excuse	reader;
	u64			due;
	u64			ages_at;
	u64			began_at;
	u64			probed;
	u64			probe_until;
	unsigned int		empty_looks;
	struct kfi_ipset	pruned;
	struct kfi_tally	tallies[BIT(KFI_TALLY_BITS)];
	u32			edges[BIT(KFI_EDGE_BITS)];
};

static inline const struct kfi_tally *kfi_tallies_end(const struct kfi_prune *prune)
{
	return prune->tallies + ARRAY_SIZE(prune->tallies);
}

/* tally.c, in any context with interrupts off */
struct kfi_tally *kfi_tally_of(struct kfi_prune *prune, unsigned long func);
void kfi_tally_call(struct kfi_engine *engine, const struct kfi_frame *frame, u64 now);
void kfi_tally_switch(struct kfi_engine *engine, bool preempted);

/* The rest needs kfi_lock. prune.c: */
struct kfi_prune *kfi_prune_new(void);
void kfi_prune_free(struct kfi_prune *prune);
void kfi_prune_forget(struct kfi_prune *prune);
int kfi_prune_exactly(struct kfi_engine *engine, struct kfi_ipset *next);
int kfi_prune_step(struct kfi_engine *engine);
const char *kfi_prune_state_name(const struct kfi_prune *prune);
int kfi_show_pruned(struct seq_file *m, struct kfi_prune *prune);

/* strikes.c */
int kfi_answer_strikes(struct kfi_engine *engine);
bool kfi_probe_is_over(struct kfi_prune *prune, u64 now);

#endif /* _KFI_FUNC_PRUNE_H */
