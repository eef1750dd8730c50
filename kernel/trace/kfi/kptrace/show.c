// SPDX-License-Identifier: GPL-2.0
#include <linux/seq_file.h>
#include <linux/string_helpers.h>

#include "probes.h"
#include "show.h"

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

/* @point may be NULL. */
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
	if (point->source == KPTRACE_FUNCTION)
		sums.misses += kptrace_function_misses(point);
	return sums;
}

/* Each point once, whatever the number of its names */
void kptrace_visit_sums(const struct kptrace_plan *plan,
			void (*visit)(const struct kptrace_sums *sums, void *data), void *data)
{
	const struct kptrace_point *point;
	struct kptrace_sums sums;

	for (unsigned int i = 0; i < plan->nr_statics; i++) {
		sums = kptrace_sum(&plan->statics[i]);
		visit(&sums, data);
	}
	list_for_each_entry(point, &plan->points, node) {
		sums = kptrace_sum(point);
		visit(&sums, data);
	}
}
