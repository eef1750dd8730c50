// SPDX-License-Identifier: GPL-2.0
/* Helpers for the files that show the plan: locking, columns, and the sums of counters */
#include <linux/kprobes.h>
#include <linux/string_helpers.h>

#include "internal.h"

/* Have @show print a text about the current plan, under kptrace_lock. */
int kptrace_show_plan(struct seq_file *m,
		      int (*show)(struct seq_file *m, const struct kptrace_plan *plan))
{
	const struct kptrace_plan *plan;

	guard(mutex)(&kptrace_lock);

	plan = kptrace_current_plan();
	return plan ? show(m, plan) : -ENOMEM;
}

/* Print @word with its blanks escaped, as in /proc/mounts. An empty word becomes "-". */
void kptrace_show_escaped(struct seq_file *m, const char *word)
{
	seq_escape_str(m, word[0] ? word : "-", ESCAPE_OCTAL | ESCAPE_NP | ESCAPE_APPEND, " \\");
}

/* Print @word as a column of at least @width characters, followed by a blank. */
void kptrace_show_word(struct seq_file *m, const char *word, unsigned int width)
{
	seq_setwidth(m, width);
	kptrace_show_escaped(m, word);
	seq_pad(m, ' ');
}

/* Add up the counters of @point over all CPUs. If @point is NULL, the sums are 0. */
struct kptrace_sums kptrace_sum(const struct kptrace_point *point)
{
	struct kptrace_sums sums = { point };
	int cpu;

	if (!point || !point->counts)
		return sums;

	for_each_possible_cpu(cpu) {
		const struct kptrace_counts *counts = per_cpu_ptr(point->counts, cpu);

		sums.hits += READ_ONCE(counts->hits);
		sums.returns += READ_ONCE(counts->returns);
		sums.total += READ_ONCE(counts->total);
		sums.max = max(sums.max, READ_ONCE(counts->max));
		sums.misses += READ_ONCE(counts->misses);
	}
	if (point->kprobe)
		sums.misses += point->old_misses + READ_ONCE(point->kprobe->nmissed);
	return sums;
}

/* Call @visit once for each point of @plan, however many names the point has. */
void kptrace_visit_sums(const struct kptrace_plan *plan,
			void (*visit)(const struct kptrace_sums *sums, void *data), void *data)
{
	const struct kptrace_point *point;
	struct kptrace_sums sums;

	for (unsigned int i = 0; i < plan->probes->nr_predefined; i++) {
		sums = kptrace_sum(&plan->probes->predefined[i]);
		visit(&sums, data);
	}
	list_for_each_entry(point, &plan->probes->points, node) {
		sums = kptrace_sum(point);
		visit(&sums, data);
	}
}
