// SPDX-License-Identifier: GPL-2.0
/* trace_stat/kptrace: the points that were hit or missed, the busiest first */
#include <linux/cleanup.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "internal.h"

struct table {
	size_t			nr;
	struct kptrace_sums	rows[];
};

static void collect(const struct kptrace_sums *sums, void *data)
{
	struct table *table = data;

	if (sums->hits || sums->misses)
		table->rows[table->nr++] = *sums;
}

static int by_hits(const void *a, const void *b)
{
	const struct kptrace_sums *left = a, *right = b;

	if (left->hits != right->hits)
		return left->hits > right->hits ? -1 : 1;
	return strcmp(left->point->name, right->point->name);
}

static void show_row(struct seq_file *m, const struct kptrace_sums *sums)
{
	seq_puts(m, "  ");
	kptrace_show_word(m, sums->point->name, 28);
	seq_printf(m, "%10llu %10llu", sums->hits, sums->returns);
	kfi_show_us(m, KPTRACE_TIME_WIDTH, sums->total);
	kfi_show_us(m, KPTRACE_TIME_WIDTH,
		    sums->returns ? div64_u64(sums->total, sums->returns) : 0);
	kfi_show_us(m, KPTRACE_TIME_WIDTH, sums->max);
	seq_printf(m, " %8llu  ", sums->misses);
	seq_escape(m, sums->point->target, " \t\\");
	seq_putc(m, '\n');
}

static int show_stat(struct seq_file *m, const struct kptrace_plan *plan)
{
	size_t nr = plan->probes->nr_predefined + list_count_nodes(&plan->probes->points);
	struct table *table __free(kvfree) = kvzalloc(struct_size(table, rows, nr), GFP_KERNEL);

	if (!table)
		return -ENOMEM;

	kptrace_visit_sums(plan, collect, table);
	sort(table->rows, table->nr, sizeof(*table->rows), by_hits, NULL);

	seq_printf(m, "# %-28s %10s %10s %14s %14s %14s %8s  %s\n", "POINT", "HITS", "RETURNS",
		   "TOTAL(us)", "AVG(us)", "MAX(us)", "MISSES", "SYMBOL");
	for (size_t i = 0; i < table->nr; i++)
		show_row(m, &table->rows[i]);
	return 0;
}

static int show(struct seq_file *m, struct trace_array *tr)
{
	return kptrace_show_plan(m, show_stat);
}

const struct kfi_file kptrace_stat_file = KFI_FILE(show, NULL);
