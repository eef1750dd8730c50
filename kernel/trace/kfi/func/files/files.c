// SPDX-License-Identifier: GPL-2.0
/* The kfi directory of each instance. It exists only if tr->kfi does. */
#include <linux/tracefs.h>

#include "../../ftrace_hooks.h"
#include "../prune/prune.h"
#include "../stats/stats.h"
#include "files.h"

static int show_stats(struct seq_file *m, struct trace_array *tr)
{
	guard(mutex)(&kfi_lock);
	return kfi_stats_show(m, rcu_dereference_protected(tr->kfi->engine.stats, true),
			      kfi_collects_stats(tr->kfi));
}

static const struct kfi_file stats_file = KFI_FILE(show_stats, NULL);

static int show_pruned(struct seq_file *m, struct trace_array *tr)
{
	guard(mutex)(&kfi_lock);
	if (kfi_prune_is_on(&tr->kfi->engine))
		kfi_prune_show(m, &tr->kfi->engine);
	return 0;
}

static const struct kfi_file pruned_file = KFI_FILE(show_pruned, NULL);

void kfi_create_files(struct trace_array *tr, struct dentry *parent)
{
	struct kfi_instance *kfi;
	struct dentry *dir;

	scoped_guard(mutex, &kfi_lock)
		kfi = kfi_instance_get(tr);

	dir = kfi ? tracefs_create_dir("kfi", parent) : NULL;
	if (!dir) {
		pr_warn("Could not create the tracefs directory 'kfi'\n");
		return;
	}

	trace_create_file("config", TRACE_MODE_WRITE, dir, tr, &kfi_config_file.fops);
	trace_create_file("control", 0200, dir, tr, &kfi_control_fops);
	trace_create_file("status", TRACE_MODE_READ, dir, tr, &kfi_status_file.fops);

	if (IS_ENABLED(CONFIG_KFI_PRUNE))
		trace_create_file("pruned", TRACE_MODE_READ, dir, tr, &pruned_file.fops);

	if (IS_ENABLED(CONFIG_KFI_STATS)) {
		trace_create_file("stats", TRACE_MODE_READ, dir, tr, &stats_file.fops);
		if ((tr->flags & TRACE_ARRAY_FL_GLOBAL) && kfi_create_stat_file("kfi", &stats_file))
			pr_warn("Could not create the tracefs file 'trace_stat/kfi'\n");
	}
}
