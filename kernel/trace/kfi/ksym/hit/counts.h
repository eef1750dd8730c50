/* SPDX-License-Identifier: GPL-2.0 */
/* The counts of the hits of one watch, by the instruction that made them */
#ifndef _KFI_KSYM_COUNTS_H
#define _KFI_KSYM_COUNTS_H

#include <linux/hash.h>
#include <linux/percpu.h>

#include "../config/request.h"

#define KSYM_SITE_BITS	8
#define KSYM_SITES	BIT(KSYM_SITE_BITS)
#define KSYM_SITE_TRIES	16

/* The ip of a site whose module has gone */
#define KSYM_SITE_GONE	ULONG_MAX

/**
 * struct ksym_site - an instruction, or in a summary a function
 * @ip: its address; 0 while the entry is free
 * @hits: the counts, indexed by enum ksym_mode minus one
 */
struct ksym_site {
	unsigned long	ip;
	u64		hits[KSYM_EITHER];
};

/**
 * struct ksym_counts - what one CPU has seen
 * @skipped: the accesses that failed a condition, or that nobody was recording
 * @lost: the records that a buffer refused
 * @others: the hits of the sites that found no room
 * @sites: a hash table, keyed by the address of the instruction
 */
struct ksym_counts {
	u64			skipped;
	u64			lost;
	struct ksym_site	others;
	struct ksym_site	sites[KSYM_SITES];
};

/**
 * struct ksym_summary - what all CPUs have seen
 * @skipped: the sum of &ksym_counts.skipped
 * @lost: the sum of &ksym_counts.lost
 * @total: every hit
 * @others: the hits of the functions that are not listed
 * @nr_functions: how many functions are listed
 * @functions: the functions with the most hits, most first
 */
struct ksym_summary {
	u64			skipped;
	u64			lost;
	struct ksym_site	total;
	struct ksym_site	others;
	unsigned int		nr_functions;
	struct ksym_site	functions[10];
};

/* Only this CPU's debug exception writes @counts, so this needs no atomics. */
static __always_inline void ksym_count_hit(struct ksym_counts *counts, unsigned long ip,
					   enum ksym_mode mode)
{
	unsigned int first = hash_long(ip, KSYM_SITE_BITS);

	for (unsigned int i = first; i < first + KSYM_SITE_TRIES; i++) {
		struct ksym_site *site = &counts->sites[i % KSYM_SITES];

		if (unlikely(!site->ip))
			site->ip = ip;
		if (likely(site->ip == ip)) {
			site->hits[mode - 1]++;
			return;
		}
	}
	counts->others.hits[mode - 1]++;
}

static inline u64 ksym_site_hits(const struct ksym_site *site)
{
	return site->hits[0] + site->hits[1] + site->hits[2];
}

void ksym_counts_reset(struct ksym_counts __percpu *counts);
void ksym_counts_retire(struct ksym_counts __percpu *counts, const struct module *mod);
int ksym_counts_summarize(struct ksym_counts __percpu *counts, struct ksym_summary *summary);

#endif /* _KFI_KSYM_COUNTS_H */
