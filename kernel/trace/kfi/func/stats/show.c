// SPDX-License-Identifier: GPL-2.0
/* The statistics as text, for kfi/stats and trace_stat/kfi */
#include <linux/kallsyms.h>
#include <linux/math64.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "../../core/core.h"
#include "../../text/text.h"
#include "stats.h"

static void show_row(struct seq_file *m, const struct kfi_stats_row *row, char *name)
{
	char *module = name;

	/* "NAME [MODULE]" is split, so that the numbers are always in the same columns. */
	if (row->gone)
		strscpy(name, row->gone, KSYM_SYMBOL_LEN);
	else
		sprint_symbol_no_offset(name, row->func);
	strsep(&module, " ");

	seq_printf(m, "  %-36s %10llu", name, row->count);
	kfi_show_us(m, 16, row->total);
	kfi_show_us(m, 16, row->self);
	kfi_show_us(m, 12, row->min);
	kfi_show_us(m, 12, div64_u64(row->total, row->count));
	kfi_show_us(m, 12, row->max);
	seq_printf(m, "  %-16lx %-16s", kallsyms_show_value(m->file->f_cred) ? row->func : 0,
		   module ?: "-");
	kfi_show_us(m, 16, row->total - row->sleeping - row->runnable - row->interrupted);
	kfi_show_us(m, 16, row->interrupted);
	kfi_show_us(m, 16, row->sleeping);
	kfi_show_us(m, 16, row->runnable);
	seq_putc(m, '\n');
}

static void show_help(struct seq_file *m, bool collecting)
{
	if (collecting)
		seq_puts(m, "# No call has been kept yet; see kfi/status.\n");
	else
		seq_puts(m, "# No statistics. To collect them:\n"
			    "#   echo kfi > current_tracer\n"
			    "#   echo kfi-stats > trace_options\n");
}

/* @stats may be NULL. If there is no row, @collecting chooses the advice. Returns 0 or -ENOMEM. */
int kfi_stats_show(struct seq_file *m, const struct kfi_stats *stats, bool collecting)
{
	char *name __free(kfree) = kmalloc(KSYM_SYMBOL_LEN, GFP_KERNEL);
	struct kfi_stats_report report = { };
	int ret = stats ? kfi_stats_report(stats, &report) : 0;
	struct kfi_stats_row *rows __free(kvfree) = report.rows;

	if (ret || !name)
		return -ENOMEM;
	if (!report.count && !report.no_room) {
		show_help(m, collecting);
		return 0;
	}

	seq_printf(m, "# functions: %zu  no_room: %llu\n", report.count, report.no_room);
	if (report.no_room)
		seq_printf(m, "# A CPU's table is full, and so many calls are in no row. Raise kfi.stats_functions from %u.\n",
			   report.functions);
	seq_printf(m, "# %-36s %10s %16s %16s %12s %12s %12s",
		   "FUNCTION", "COUNT", "TOTAL(us)", "SELF(us)", "MIN(us)", "AVG(us)", "MAX(us)");
	seq_printf(m, "  %-16s %-16s %16s %16s %16s %16s\n", "ADDRESS", "MODULE", "RUNNING(us)",
		   "INTERRUPTED(us)", "SLEEPING(us)", "RUNNABLE(us)");

	for (size_t i = 0; i < report.count && !seq_has_overflowed(m); i++) {
		show_row(m, &rows[i], name);
		cond_resched();
	}
	return 0;
}
