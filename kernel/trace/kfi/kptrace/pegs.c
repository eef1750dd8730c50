// SPDX-License-Identifier: GPL-2.0
/*
 * Time pegs, after Andrew Morton's TimePegs: the time from each named place to
 * the next one that the same CPU passes. Such a pair is a leg.
 */
#include <linux/hash.h>
#include <linux/seq_file.h>
#include <linux/siphash.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/string_helpers.h>

#include "../text/listing.h"
#include "config/config.h"
#include "hit.h"
#include "pegs.h"
#include "show.h"

#define NR_NAMES	128
#define LEG_BITS	9
#define NR_LEGS		BIT(LEG_BITS)
#define LEG_TRIES	32

struct leg {
	u64	count;
	u64	total;
	u64	min;
	u64	max;
};

/**
 * struct peg_cpu - what one CPU has seen
 * @busy: an NMI must keep out
 * @last: the last peg, or 0
 * @left: when the CPU went on from it
 * @keys: the two pegs of each leg, or 0; a hash table
 * @legs: their times
 */
struct peg_cpu {
	bool		busy;
	u8		last;
	u64		left;
	u16		keys[NR_LEGS];
	struct leg	legs[NR_LEGS];
};

/*
 * A peg is its index in @names plus one. It is known by the hash of its name
 * alone, so that one cmpxchg adds it, and nobody waits for the name's bytes.
 */
struct kptrace_pegs {
	struct peg_cpu __percpu	*cpus;
	struct {
		atomic64_t	hash;
		char		text[KPTRACE_NAME_SIZE];
	} names[NR_NAMES];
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

unsigned int kptrace_pegs_find(struct kptrace_pegs *pegs, const char *name)
{
	static const siphash_aligned_key_t key;
	size_t len = strnlen(name, KPTRACE_NAME_SIZE - 1);
	s64 hash = siphash(name, len, &key) ?: 1;

	for (unsigned int i = 0; i < NR_NAMES; i++) {
		unsigned int slot = ((u32)hash + i) % NR_NAMES;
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

/* The slot that has the leg, or else the free one that it would get, or else -1 */
static int find_leg(const struct peg_cpu *cpu, u16 key)
{
	for (unsigned int i = 0; i < LEG_TRIES; i++) {
		unsigned int slot = (hash_32(key, LEG_BITS) + i) % NR_LEGS;
		u16 there = READ_ONCE(cpu->keys[slot]);

		if (!there || there == key)
			return slot;
	}
	return -1;
}

static u16 leg_key(unsigned int from, unsigned int to)
{
	return from << 8 | to;
}

static void add_leg(struct leg *sum, const struct leg *leg)
{
	if (!sum->count || leg->min < sum->min)
		sum->min = leg->min;
	sum->max = max(sum->max, leg->max);
	sum->total += leg->total;
	sum->count += leg->count;
}

static bool end_leg(struct peg_cpu *cpu, unsigned int peg)
{
	u64 time = max_t(s64, kptrace_clock() - cpu->left, 0);
	u16 key = leg_key(cpu->last, peg);
	int slot = find_leg(cpu, key);

	if (slot < 0)
		return false;
	add_leg(&cpu->legs[slot], &(struct leg){ 1, time, time, time });
	WRITE_ONCE(cpu->keys[slot], key);
	return true;
}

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
		if (!peg || (cpu->last && !end_leg(cpu, peg)))
			kptrace_count_loss(KPTRACE_PEGS_DROPPED);

		/* The clock again, so that the bookkeeping is in no leg */
		cpu->last = peg;
		cpu->left = kptrace_clock();
		barrier();
		WRITE_ONCE(cpu->busy, false);
	}
	raw_local_irq_restore(flags);
}

static void show_leg(struct seq_file *m, const struct kptrace_pegs *pegs, unsigned int from,
		     unsigned int to)
{
	u16 key = leg_key(from, to);
	struct leg sum = { };
	int nr;

	for_each_possible_cpu(nr) {
		const struct peg_cpu *cpu = per_cpu_ptr(pegs->cpus, nr);
		int slot = find_leg(cpu, key);

		if (slot >= 0 && READ_ONCE(cpu->keys[slot]) == key)
			add_leg(&sum, &cpu->legs[slot]);
	}
	if (!sum.count)
		return;

	seq_puts(m, "  ");
	kptrace_show_word(m, pegs->names[from - 1].text, 24);
	kptrace_show_word(m, pegs->names[to - 1].text, 24);
	seq_printf(m, "%10llu", sum.count);
	kfi_show_us(m, KPTRACE_TIME_WIDTH, sum.min);
	kfi_show_us(m, KPTRACE_TIME_WIDTH, div64_u64(sum.total, sum.count));
	kfi_show_us(m, KPTRACE_TIME_WIDTH, sum.max);
	seq_putc(m, '\n');
}

static int by_name(const void *a, const void *b, const void *data)
{
	const struct kptrace_pegs *pegs = data;

	return strcmp(pegs->names[*(const u8 *)a - 1].text, pegs->names[*(const u8 *)b - 1].text);
}

/* trace_stat/timepegs. @pegs is NULL if nothing has run. */
int kptrace_pegs_show(struct seq_file *m, const struct kptrace_pegs *pegs)
{
	unsigned int nr = 0;
	u8 order[NR_NAMES];

	seq_printf(m, "# %-24s %-24s %10s %14s %14s %14s\n", "FROM", "TO", "COUNT", "MIN(us)",
		   "AVG(us)", "MAX(us)");

	for (unsigned int i = 0; pegs && i < NR_NAMES; i++) {
		if (atomic64_read(&pegs->names[i].hash))
			order[nr++] = i + 1;
	}
	sort_r(order, nr, sizeof(*order), by_name, NULL, pegs);

	for (unsigned int from = 0; from < nr; from++) {
		for (unsigned int to = 0; to < nr; to++)
			show_leg(m, pegs, order[from], order[to]);
		cond_resched();
	}
	return 0;
}
