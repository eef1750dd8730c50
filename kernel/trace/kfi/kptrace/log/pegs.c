// SPDX-License-Identifier: GPL-2.0
/*
 * Time pegs, after Andrew Morton's TimePegs. A peg is a named place in the code. Each
 * CPU measures the interval from one peg to the next that it passes, and keeps
 * statistics for each pair of pegs.
 */
#include <linux/hash.h>
#include <linux/siphash.h>
#include <linux/slab.h>

#include "log.h"

#define INTERVAL_BITS	9
#define NR_INTERVALS	BIT(INTERVAL_BITS)
/* How many slots of the hash table are tried for an interval */
#define INTERVAL_TRIES	32

/**
 * struct peg_cpu - the pegs that one CPU has passed
 * @busy: the CPU is updating this structure, so an NMI must not
 * @last: the peg that it passed last, or 0
 * @left: the time at which it left that peg
 * @keys: a hash table of pairs of pegs; 0 marks a free slot
 * @intervals: the statistics of the pair in the same slot of @keys
 */
struct peg_cpu {
	bool			busy;
	u8			last;
	u64			left;
	u16			keys[NR_INTERVALS];
	struct kptrace_interval	intervals[NR_INTERVALS];
};

/*
 * A peg's number is its index in @names plus one. A name is identified by its hash
 * alone, so that one cmpxchg adds it, and no CPU has to wait while another copies the
 * text.
 */
struct kptrace_pegs {
	struct peg_cpu __percpu	*cpus;
	struct {
		atomic64_t	hash;
		char		text[KPTRACE_NAME_SIZE];
	} names[KPTRACE_NR_PEGS];
};

struct kptrace_pegs *kptrace_pegs_new(void)
{
	struct kptrace_pegs *pegs __free(kfree) = kzalloc(sizeof(*pegs), GFP_KERNEL);

	if (!pegs)
		return NULL;
	pegs->cpus = alloc_percpu(struct peg_cpu);
	return pegs->cpus ? no_free_ptr(pegs) : NULL;
}

void kptrace_pegs_free(struct kptrace_pegs *pegs)
{
	if (pegs)
		free_percpu(pegs->cpus);
	kfree(pegs);
}

/* The number of the peg called @name, which is added if it is new; 0 if there is no room. */
unsigned int kptrace_pegs_find(struct kptrace_pegs *pegs, const char *name)
{
	static const siphash_aligned_key_t key;
	size_t len = strnlen(name, KPTRACE_NAME_SIZE - 1);
	s64 hash = siphash(name, len, &key) ?: 1;

	for (unsigned int i = 0; i < KPTRACE_NR_PEGS; i++) {
		unsigned int slot = ((u32)hash + i) % KPTRACE_NR_PEGS;
		s64 there = atomic64_read(&pegs->names[slot].hash);

		if (!there && atomic64_try_cmpxchg(&pegs->names[slot].hash, &there, hash)) {
			memcpy(pegs->names[slot].text, name, len);
			return slot + 1;
		}
		if (there == hash)
			return slot + 1;
	}
	return 0;
}

/* The slot that has @key, or else the free slot that it would get, or else -1 */
static int find_interval(const struct peg_cpu *cpu, u16 key)
{
	for (unsigned int i = 0; i < INTERVAL_TRIES; i++) {
		unsigned int slot = (hash_32(key, INTERVAL_BITS) + i) % NR_INTERVALS;
		u16 there = READ_ONCE(cpu->keys[slot]);

		if (!there || there == key)
			return slot;
	}
	return -1;
}

static u16 interval_key(unsigned int from, unsigned int to)
{
	return from << 8 | to;
}

static void add_interval(struct kptrace_interval *sum, const struct kptrace_interval *interval)
{
	if (!sum->count || interval->min < sum->min)
		sum->min = interval->min;
	sum->max = max(sum->max, interval->max);
	sum->total += interval->total;
	sum->count += interval->count;
}

static bool end_interval(struct peg_cpu *cpu, unsigned int peg)
{
	u64 time = max_t(s64, kptrace_clock() - cpu->left, 0);
	u16 key = interval_key(cpu->last, peg);
	int slot = find_interval(cpu, key);

	if (slot < 0)
		return false;
	add_interval(&cpu->intervals[slot], &(struct kptrace_interval){ 1, time, time, time });
	WRITE_ONCE(cpu->keys[slot], key);
	return true;
}

/* This CPU passes @peg. A @peg of 0 is counted as dropped. */
void kptrace_pegs_hit(struct kptrace_pegs *pegs, unsigned int peg)
{
	struct peg_cpu *cpu = this_cpu_ptr(pegs->cpus);
	unsigned long flags;

	raw_local_irq_save(flags);
	if (READ_ONCE(cpu->busy)) {
		kptrace_count_loss(KPTRACE_PEGS_DROPPED);
	} else {
		WRITE_ONCE(cpu->busy, true);
		barrier();
		if (!peg || (cpu->last && !end_interval(cpu, peg)))
			kptrace_count_loss(KPTRACE_PEGS_DROPPED);

		/* Read the clock again, so that no interval includes this bookkeeping. */
		cpu->last = peg;
		cpu->left = kptrace_clock();
		barrier();
		WRITE_ONCE(cpu->busy, false);
	}
	raw_local_irq_restore(flags);
}

/* Pass the peg that the config has put on the entry or the return of @point. */
void kptrace_hit_peg(const struct kptrace_point *point, bool at_return)
{
	struct kptrace_pegs *pegs = READ_ONCE(kptrace_run.pegs);

	if (pegs)
		kptrace_pegs_hit(pegs, point->pegs[at_return]);
}

/* The name of @peg, or NULL if no peg has that number */
const char *kptrace_pegs_name(const struct kptrace_pegs *pegs, unsigned int peg)
{
	return atomic64_read(&pegs->names[peg - 1].hash) ? pegs->names[peg - 1].text : NULL;
}

/* The times from the peg @from to the peg @to, over all CPUs */
struct kptrace_interval kptrace_pegs_sum(const struct kptrace_pegs *pegs, unsigned int from,
					 unsigned int to)
{
	struct kptrace_interval sum = { };
	u16 key = interval_key(from, to);
	int nr;

	for_each_possible_cpu(nr) {
		const struct peg_cpu *cpu = per_cpu_ptr(pegs->cpus, nr);
		int slot = find_interval(cpu, key);

		if (slot >= 0 && READ_ONCE(cpu->keys[slot]) == key)
			add_interval(&sum, &cpu->intervals[slot]);
	}
	return sum;
}
