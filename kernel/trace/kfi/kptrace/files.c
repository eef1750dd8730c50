// SPDX-License-Identifier: GPL-2.0
#include <linux/seq_file.h>
#include <linux/tracefs.h>

#include "../../trace.h"
#include "../../trace_stat.h"
#include "../text/listing.h"
#include "engine.h"
#include "files.h"
#include "pegs.h"

/* A text that is made from the plan */
struct view {
	int (*show)(struct seq_file *m, const struct kptrace_plan *plan);
	struct tracer_stat stat;
};

static int show_view(struct seq_file *m, void *data)
{
	const struct kptrace_plan *plan;
	const struct view *view = data;

	guard(mutex)(&kptrace_lock);

	plan = kptrace_current_plan();
	return plan ? view->show(m, plan) : -ENOMEM;
}

static int show_file(struct seq_file *m, void *unused)
{
	return show_view(m, m->private);
}

static int view_open(struct inode *inode, struct file *file)
{
	return tracing_check_open_get_tr(NULL) ?: single_open(file, show_file, inode->i_private);
}

static const struct file_operations view_fops = {
	.open		= view_open,
	.read		= seq_read,
	.llseek		= seq_lseek,
	.release	= single_release,
};

static void *first_entry(struct tracer_stat *stat)
{
	return container_of(stat, struct view, stat);
}

static int register_stat(struct view *view, const char *name)
{
	view->stat = (struct tracer_stat){
		.name		= name,
		.stat_start	= first_entry,
		.stat_next	= kfi_no_next_stat,
		.stat_show	= show_view,
	};
	return register_stat_tracer(&view->stat);
}

static int show_pegs(struct seq_file *m, const struct kptrace_plan *plan)
{
	return kptrace_pegs_show(m, plan->pegs);
}

static struct view points_view = { kptrace_show_points };
static struct view status_view = { kptrace_show_status };
static struct view stat_view = { kptrace_show_stat };
static struct view pegs_view = { show_pegs };

int __init kptrace_create_files(void)
{
	struct dentry *dir = tracefs_create_dir("kptrace", NULL);

	if (!dir)
		return -ENOMEM;

	trace_create_file("config", TRACE_MODE_WRITE, dir, top_trace_array(), &kptrace_config_fops);
	trace_create_file("control", 0200, dir, NULL, &kptrace_control_fops);
	trace_create_file("print", 0220, dir, NULL, &kptrace_print_fops);
	trace_create_file("points", TRACE_MODE_READ, dir, &points_view, &view_fops);
	trace_create_file("status", TRACE_MODE_READ, dir, &status_view, &view_fops);
	return register_stat(&stat_view, "kptrace") ?: register_stat(&pegs_view, "timepegs");
}
