// SPDX-License-Identifier: GPL-2.0
/* Sums the CPUs' counts by instruction into the functions that hit a watch most */
#include <linux/slab.h>
#include <linux/sort.h>

#include "counts.h"

/* The watch must not be armed. */
void ksym_counts_reset(struct ksym_counts __percpu *counts)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		memset(per_cpu_ptr(counts, cpu), 0, sizeof(struct ksym_counts));
}

/* @mod is coming or going. Do not credit old hits in its range to later code there. */
void ksym_counts_retire(struct ksym_counts __percpu *counts, const struct module *mod)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct ksym_site *sites = per_cpu_ptr(counts, cpu)->sites;

		for (struct ksym_site *site = sites; site < sites + KSYM_SITES; site++) {
			if (within_module(READ_ONCE(site->ip), mod))
				WRITE_ONCE(site->ip, KSYM_SITE_GONE);
		}
	}
}

static void add_hits(struct ksym_site *to, const struct ksym_site *from)
{
	for (size_t i = 0; i < ARRAY_SIZE(to->hits); i++)
		to->hits[i] += READ_ONCE(from->hits[i]);
}

static unsigned long function_of(unsigned long ip)
{
	unsigned long size, offset;

	return kallsyms_lookup_size_offset(ip, &size, &offset) ? ip - offset : KSYM_SITE_GONE;
}

static int by_address(const void *a, const void *b)
{
	const struct ksym_site *left = a, *right = b;

	return (left->ip > right->ip) - (left->ip < right->ip);
}

static int by_hits(const void *a, const void *b)
{
	u64 left = ksym_site_hits(a), right = ksym_site_hits(b);

	return (left < right) - (left > right) ?: by_address(a, b);
}

/* Copy the sites of every CPU to @all, each under its function. Returns their number. */
static size_t gather(struct ksym_counts __percpu *counts, struct ksym_summary *summary,
		     struct ksym_site *all)
{
	unsigned int cpu;
	size_t nr = 0;

	for_each_possible_cpu(cpu) {
		const struct ksym_counts *own = per_cpu_ptr(counts, cpu);

		summary->skipped += READ_ONCE(own->skipped);
		summary->lost += READ_ONCE(own->lost);
		add_hits(&summary->others, &own->others);

		for (size_t i = 0; i < KSYM_SITES; i++) {
			unsigned long ip = READ_ONCE(own->sites[i].ip);

			if (ip) {
				all[nr].ip = function_of(ip);
				add_hits(&all[nr++], &own->sites[i]);
			}
		}
		cond_resched();
	}
	return nr;
}

static size_t merge_equals(struct ksym_site *all, size_t nr)
{
	size_t kept = 0;

	sort(all, nr, sizeof(*all), by_address, NULL);
	for (size_t i = 0; i < nr; i++) {
		if (kept && all[kept - 1].ip == all[i].ip)
			add_hits(&all[kept - 1], &all[i]);
		else
			all[kept++] = all[i];
	}
	return kept;
}

/* Hits may be counted meanwhile, but the parts of @summary still add up to its total. */
int ksym_counts_summarize(struct ksym_counts __percpu *counts, struct ksym_summary *summary)
{
	struct ksym_site *all __free(kvfree) =
		kvcalloc(num_possible_cpus() * KSYM_SITES, sizeof(*all), GFP_KERNEL);
	size_t nr;

	if (!all)
		return -ENOMEM;

	memset(summary, 0, sizeof(*summary));
	nr = merge_equals(all, gather(counts, summary, all));
	sort(all, nr, sizeof(*all), by_hits, NULL);

	summary->total = summary->others;
	for (size_t i = 0; i < nr; i++) {
		add_hits(&summary->total, &all[i]);
		if (i < ARRAY_SIZE(summary->functions))
			summary->functions[summary->nr_functions++] = all[i];
		else
			add_hits(&summary->others, &all[i]);
	}
	return 0;
}
