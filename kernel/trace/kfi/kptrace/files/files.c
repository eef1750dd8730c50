// SPDX-License-Identifier: GPL-2.0
/* Creates the directory kptrace/ in tracefs, and the tracer's files in trace_stat/. */
#include <linux/tracefs.h>

#include "files.h"
#include "internal.h"

int __init kptrace_create_files(void)
{
	struct dentry *dir = tracefs_create_dir("kptrace", NULL);
	struct trace_array *tr = top_trace_array();
	int ret = 0;

	if (!dir)
		return -ENOMEM;

	trace_create_file("config", TRACE_MODE_WRITE, dir, tr, &kptrace_config_ops.fops);
	trace_create_file("control", 0200, dir, NULL, &kptrace_control_fops);
	trace_create_file("print", 0220, dir, NULL, &kptrace_print_fops);
	trace_create_file("points", TRACE_MODE_READ, dir, tr, &kptrace_points_file.fops);
	trace_create_file("status", TRACE_MODE_READ, dir, tr, &kptrace_status_file.fops);

	ret = kfi_create_stat_file("kptrace", &kptrace_stat_file);
	ret = ret ?: kfi_create_stat_file("timepegs", &kptrace_timepegs_file);
	return ret;
}
