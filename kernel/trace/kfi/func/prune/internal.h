/* SPDX-License-Identifier: GPL-2.0 */
/* The state of pruning. prune.c explains the terms. */
#ifndef _KFI_FUNC_PRUNE_INTERNAL_H
#define _KFI_FUNC_PRUNE_INTERNAL_H

#include "prune.h"

#define KFI_TALLY_BITS	14
#define KFI_EDGE_BITS	15

/* A slow call keeps its function hooked for this long, and an unexplained call its callees. */
#define KFI_PRUNE_MEMORY	(10ULL * NSEC_PER_SEC)

/**
 * struct kfi_seen - the calls of a function that one CPU has seen in this window
 * @calls: as in struct kfi_tally
 * @outermost: likewise
 * @near: likewise
 * @callees: the number of hooked calls that they have made
 */
struct kfi_seen {
	u16	calls;
	u16	outermost;
	u16	near;
	u16	callees;
};

/**
 * struct kfi_tally - what is known of one function
 * @func: the function's ftrace site; 0 in a free slot
 * @calls: the number of its calls that have returned in a sampling window
 * @outermost: how many of those had no caller that would be given their time
 * @near: how many of those were not far under mintime
 * @unexplained: the number of its unexplained calls since the last search for it
 * @held_until: the function is not to be pruned before this time
 * @explained: the largest self time that it has shown while nothing was pruned
 * @unexplained_at: the entry time of its last unexplained call
 * @handled_at: when the worker last dealt with such a call, or 0
 * @is_scheduler: the function's self time is time spent waiting
 * @has_callees: the function is no leaf; in some window it has often called hooked ones
 * @is_classified: the worker has looked up @is_syscall
 * @is_syscall: the function is the entry point of a system call
 * @is_culprit: the function was pruned once, and has been slow since
 * @is_awaited: the current search is for a slow call of this function
 * @is_beneath: scratch space for the worker's walk of the edges
 * @is_pruned: the function is pruned now
 * @was_pruned: the function is pruned now, or has been
 *
 * All CPUs read these, so the callbacks write to one only when they have news, and the
 * worker adds up the three counts. There is no lock: a lost update only delays a choice.
 */
struct kfi_tally {
	unsigned long	func;
	u32		calls;
	u32		outermost;
	u32		near;
	u32		unexplained;
	u64		held_until;
	u64		explained;
	u64		unexplained_at;
	u64		handled_at;
	bool		is_scheduler;
	bool		has_callees;
	bool		is_classified;
	bool		is_syscall;
	bool		is_culprit;
	bool		is_awaited;
	bool		is_beneath;
	bool		is_pruned;
	bool		was_pruned;
};

/* An edge of the call graph holds the indexes of two tallies, and is never 0. */
#define KFI_EDGE_CALLEE	GENMASK(KFI_TALLY_BITS - 1, 0)
#define KFI_EDGE_CALLER	(KFI_EDGE_CALLEE << KFI_TALLY_BITS)
#define KFI_EDGE_USED	BIT(31)

enum kfi_prune_state {
	KFI_LEARNING,
	KFI_SETTLED,
	KFI_SEARCHING,
};

/* The calls of task @pid that began no later than @until are pruning's own, and are ignored. */
struct kfi_own_work {
	pid_t	pid;
	u64	until;
};

/**
 * struct kfi_prune - the pruning of one block, from its arming on
 * @state: see prune.c
 * @unpruned_since: the time since which nothing has been pruned, or KFI_NEVER
 * @has_unexplained: the callbacks have seen an unexplained call
 * @is_found: the callbacks have seen the call that the search is for
 * @worker: the worker's last step
 * @reader: the last read of kfi/pruned
 * @due: when the worker has to act next
 * @ages_at: when the worker next halves the counts
 * @began_at: when pruning began
 * @searched: the time that the searches so far have taken
 * @search_until: when the current search times out
 * @empty_windows: how many sampling windows in a row have found nothing to prune
 * @pruned: the sites of the functions that are pruned
 * @seen: each CPU's array with an element for each of @tallies, or NULL
 * @tallies: a hash table of functions, with linear probing
 * @edges: a hash table of the calls between them that have been seen
 *
 * Times are on the local clock. The callbacks write @has_unexplained, @is_found, their
 * CPU's @seen and the two tables. Writing anything else takes kfi_lock.
 */
struct kfi_prune {
	enum kfi_prune_state	state;
	u64			unpruned_since;
	bool			has_unexplained;
	bool			is_found;
	struct kfi_own_work	worker;
	struct kfi_own_work	reader;
	u64			due;
	u64			ages_at;
	u64			began_at;
	u64			searched;
	u64			search_until;
	unsigned int		empty_windows;
	struct kfi_ipset	pruned;
	struct kfi_seen * __percpu *seen;
	struct kfi_tally	tallies[BIT(KFI_TALLY_BITS)];
	u32			edges[BIT(KFI_EDGE_BITS)];
};

static inline const struct kfi_tally *kfi_tallies_end(const struct kfi_prune *prune)
{
	return prune->tallies + ARRAY_SIZE(prune->tallies);
}

static inline void kfi_mark_own_work(struct kfi_own_work *work, u64 until)
{
	WRITE_ONCE(work->until, until);
	WRITE_ONCE(work->pid, current->pid);
}

/* tally.c, in any context with interrupts off */
struct kfi_tally *kfi_tally_of(struct kfi_prune *prune, unsigned long func);

/* prune.c */
int kfi_prune_exactly(struct kfi_engine *engine, struct kfi_ipset *next);

/* rehook.c */
int kfi_prune_rehook(struct kfi_engine *engine);
bool kfi_prune_search_is_over(struct kfi_prune *prune, u64 now);

#endif /* _KFI_FUNC_PRUNE_INTERNAL_H */
