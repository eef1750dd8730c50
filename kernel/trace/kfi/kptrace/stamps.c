// SPDX-License-Identifier: GPL-2.0
/*
 * When the open calls in programs began. A uprobe has no data for each call, so
 * the times are in a hash table, by thread, point and the stack pointer of the
 * entry. Unlike the depth of uprobes, that is right after a longjmp() too.
 *
 * A call that never returns leaves its stamp behind, so a full bucket gives up
 * its oldest. Task context, with preemption off.
 */
#include <linux/hash.h>
#include <linux/jhash.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "hit.h"
#include "stamps.h"

#define NR_BUCKETS	1024
#define BUCKET_SIZE	16

/* The keys that no call has */
enum {
	FREE,
	BUSY,		/* another CPU is filling the stamp in */
	FIRST_KEY
};

struct bucket {
	u32	keys[BUCKET_SIZE];
	u64	times[BUCKET_SIZE];
	bool	has_evicted;
};

struct kptrace_stamps {
	struct bucket	buckets[NR_BUCKETS];
};

/* Returns NULL if out of memory. Free it with kvfree(). */
struct kptrace_stamps *kptrace_stamps_new(void)
{
	return kvzalloc(sizeof(struct kptrace_stamps), GFP_KERNEL);
}

static struct bucket *find_bucket(struct kptrace_stamps *stamps, const struct kptrace_point *point,
				  unsigned long sp, u32 *key)
{
	u32 hash = jhash_3words(current->pid, sp, hash32_ptr(point), 0);

	*key = max_t(u32, hash, FIRST_KEY);
	return &stamps->buckets[hash % NR_BUCKETS];
}

/* A free stamp, or else the oldest. One with @key goes first: longjmp() has left it behind. */
static unsigned int choose_stamp(const struct bucket *bucket, u32 key)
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

/* The current task has entered @point, with its stack at @sp. */
void kptrace_stamps_put(struct kptrace_stamps *stamps, const struct kptrace_point *point,
			unsigned long sp)
{
	u32 key;
	struct bucket *bucket = find_bucket(stamps, point, sp, &key);

	for (unsigned int tries = 0; tries < BUCKET_SIZE; tries++) {
		unsigned int i = choose_stamp(bucket, key);
		u32 old = READ_ONCE(bucket->keys[i]);

		if (old != FREE)
			WRITE_ONCE(bucket->has_evicted, true);
		if (old == BUSY || !try_cmpxchg(&bucket->keys[i], &old, BUSY))
			continue;

		WRITE_ONCE(bucket->times[i], kptrace_clock());
		/* The next owner must not have its time overwritten by this one. */
		smp_store_release(&bucket->keys[i], key);
		return;
	}
	WRITE_ONCE(bucket->has_evicted, true);
}

/*
 * The call returns. Returns the time of its entry, or 0 if there is no stamp.
 * Then *@was_evicted says whether there may have been one.
 */
u64 kptrace_stamps_take(struct kptrace_stamps *stamps, const struct kptrace_point *point,
			unsigned long sp, bool *was_evicted)
{
	unsigned int newest = 0;
	u64 entered = 0;
	u32 key;
	struct bucket *bucket = find_bucket(stamps, point, sp, &key);

	for (unsigned int i = 0; i < BUCKET_SIZE; i++) {
		if (READ_ONCE(bucket->keys[i]) == key && READ_ONCE(bucket->times[i]) > entered) {
			entered = READ_ONCE(bucket->times[i]);
			newest = i;
		}
	}

	/* Only this task writes its key, so if that is still there, the time was its own. */
	if (entered && try_cmpxchg(&bucket->keys[newest], &key, FREE))
		return entered;

	*was_evicted = READ_ONCE(bucket->has_evicted);
	return 0;
}
