// SPDX-License-Identifier: GPL-2.0
/* Joins the tables of predefined points into one catalog, and looks up its rows. */
#include <linux/errno.h>

#include "sets.h"

static const struct kptrace_table * const tables[] = {
	&kptrace_irq_table,
	&kptrace_task_table,
	&kptrace_syscall_table,
	&kptrace_network_table,
	&kptrace_timer_table,
	&kptrace_block_table,
	&kptrace_memory_table,
	&kptrace_lock_table,
};

unsigned int kptrace_nr_defs(void)
{
	unsigned int nr = 0;

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		nr += tables[i]->nr;
	return nr;
}

/* @index must be less than kptrace_nr_defs(). */
const struct kptrace_def *kptrace_def(unsigned int index)
{
	const struct kptrace_table * const *table = tables;

	for (; index >= (*table)->nr; table++)
		index -= (*table)->nr;
	return &(*table)->defs[index];
}

/* The number of the row with this name, or -ENOENT */
int kptrace_find_def(const char *name)
{
	unsigned int first = 0;

	for (size_t i = 0; i < ARRAY_SIZE(tables); first += tables[i++]->nr) {
		for (unsigned int row = 0; row < tables[i]->nr; row++) {
			const char *known = tables[i]->defs[row].name;

			if (known && !strcmp(known, name))
				return first + row;
		}
	}
	return -ENOENT;
}
