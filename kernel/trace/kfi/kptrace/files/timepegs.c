// SPDX-License-Identifier: GPL-2.0
/* trace_stat/timepegs: the times from each peg to the next, sorted by the names of the pegs */
#include <linux/sort.h>

#include "internal.h"

static void show_interval(struct seq_file *m, const struct kptrace_pegs *pegs, unsigned int from,
			  unsigned int to)
{
	const struct kptrace_interval sum = kptrace_pegs_sum(pegs, from, to);

	if (!sum.count)
		return;

	seq_puts(m, "  ");
	kptrace_show_word(m, kptrace_pegs_name(pegs, from), 24);
	kptrace_show_word(m, kptrace_pegs_name(pegs, to), 24);
	seq_printf(m, "%10llu", sum.count);
	kfi_show_us(m, KPTRACE_TIME_WIDTH, sum.min);
	kfi_show_us(m, KPTRACE_TIME_WIDTH, div64_u64(sum.total, sum.count));
	kfi_show_us(m, KPTRACE_TIME_WIDTH, sum.max);
	seq_putc(m, '\n');
}

static int by_name(const void *a, const void *b, const void *pegs)
{
	const u8 *left = a, *right = b;

	return strcmp(kptrace_pegs_name(pegs, *left), kptrace_pegs_name(pegs, *right));
}

static int show_timepegs(struct seq_file *m, const struct kptrace_plan *plan)
{
	const struct kptrace_pegs *pegs = plan->pegs;
	u8 order[KPTRACE_NR_PEGS];
	unsigned int nr = 0;

	seq_printf(m, "# %-24s %-24s %10s %14s %14s %14s\n", "FROM", "TO", "COUNT", "MIN(us)",
		   "AVG(us)", "MAX(us)");

	for (unsigned int peg = 1; pegs && peg <= KPTRACE_NR_PEGS; peg++) {
		if (kptrace_pegs_name(pegs, peg))
			order[nr++] = peg;
	}
	sort_r(order, nr, sizeof(*order), by_name, NULL, pegs);

	for (unsigned int from = 0; from < nr; from++) {
		for (unsigned int to = 0; to < nr; to++)
			show_interval(m, pegs, order[from], order[to]);
		cond_resched();
	}
	return 0;
}

static int show(struct seq_file *m, struct trace_array *tr)
{
	return kptrace_show_plan(m, show_timepegs);
}

const struct kfi_file kptrace_timepegs_file = KFI_FILE(show, NULL);
