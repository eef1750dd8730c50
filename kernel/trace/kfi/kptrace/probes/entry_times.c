// SPDX-License-Identifier: GPL-2.0
/*
 * The times at which the open calls in programs began. A uprobe has no data for each
 * call, so the times are in a hash table, keyed by the thread, the point and the stack
 * pointer at the entry. Unlike the nesting depth that uprobes keeps, that key is still
 * right after a longjmp().
 *
 * A call that never returns leaves its time behind, so a full bucket evicts its
 * oldest. Task context, with preemption off.
 */
#include <linux/hash.h>
#include <linux/jhash.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "internal.h"

#define NR_BUCKETS	1024
#define BUCKET_SIZE	16

/* Values of a key that no call hashes to */
enum {
	FREE,
	BUSY,		/* a CPU is filling in the slot */
	FIRST_KEY
};

struct bucket {
	u32	keys[BUCKET_SIZE];
	u64	times[BUCKET_SIZE];
	bool	has_evicted;
};

struct kptrace_entry_times {
	struct bucket	buckets[NR_BUCKETS];
};

/* Returns NULL if out of memory. Free it with kvfree(). */
struct kptrace_entry_times *kptrace_entry_times_new(void)
{
	return kvzalloc(sizeof(struct kptrace_entry_times), GFP_KERNEL);
}

static struct bucket *find_bucket(struct kptrace_entry_times *table,
				  const struct kptrace_point *point, unsigned long sp, u32 *key)
{
	u32 hash = jhash_3words(current->pid, sp, hash32_ptr(point), 0);

	*key = max_t(u32, hash, FIRST_KEY);
	return &table->buckets[hash % NR_BUCKETS];
}

/*
 * Choose the first free slot. If there is none, evict the oldest slot that has @key,
 * which a longjmp() has left behind, or else the oldest of all.
 */
static unsigned int choose_slot(const struct bucket *bucket, u32 key)
{
	unsigned int best = 0;
	u64 best_rank = U64_MAX;

	for (unsigned int i = 0; i < BUCKET_SIZE; i++) {
		u32 other = READ_ONCE(bucket->keys[i]);
		u64 rank = READ_ONCE(bucket->times[i]) | (other == key ? 0 : BIT_ULL(63));

		if (other == FREE)
			return i;
		if (other != BUSY && rank < best_rank) {
			best = i;
			best_rank = rank;
		}
	}
	return best;
}

/* Save the present time for the current task's call of @point, with its stack at @sp. */
void kptrace_entry_times_put(struct kptrace_entry_times *table, const struct kptrace_point *point,
			     unsigned long sp)
{
	u32 key;
	struct bucket *bucket = find_bucket(table, point, sp, &key);

	for (unsigned int tries = 0; tries < BUCKET_SIZE; tries++) {
		unsigned int i = choose_slot(bucket, key);
		u32 old = READ_ONCE(bucket->keys[i]);

		if (old != FREE)
			WRITE_ONCE(bucket->has_evicted, true);
		if (old == BUSY || !try_cmpxchg(&bucket->keys[i], &old, BUSY))
			continue;

		WRITE_ONCE(bucket->times[i], kptrace_clock());
		/* Store the time first, or it could overwrite that of the slot's next owner. */
		smp_store_release(&bucket->keys[i], key);
		return;
	}
	WRITE_ONCE(bucket->has_evicted, true);
}

/*
 * Remove and return the entry time of a call that is returning. If the table has none,
 * return 0, and set *@was_evicted if the time may have been evicted.
 */
u64 kptrace_entry_times_take(struct kptrace_entry_times *table, const struct kptrace_point *point,
			     unsigned long sp, bool *was_evicted)
{
	unsigned int newest = 0;
	u64 entered = 0;
	u32 key;
	struct bucket *bucket = find_bucket(table, point, sp, &key);

	for (unsigned int i = 0; i < BUCKET_SIZE; i++) {
		if (READ_ONCE(bucket->keys[i]) == key && READ_ONCE(bucket->times[i]) > entered) {
			entered = READ_ONCE(bucket->times[i]);
			newest = i;
		}
	}

	/* Only this task writes this key. If the key is still there, the time is this call's. */
	if (entered && try_cmpxchg(&bucket->keys[newest], &key, FREE))
		return entered;

	*was_evicted = READ_ONCE(bucket->has_evicted);
	return 0;
}
