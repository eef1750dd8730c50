// SPDX-License-Identifier: GPL-2.0
/*
 * ksym_tracer: who touched this variable?
 *
 * A watch puts a debug register of every CPU on a variable. An access raises an
 * exception, which writes a record with the function and the values.
 *
 * Data flows one way:
 *
 *	text -> request.c -> target.c -> watch.c -> registers.c
 *	     -> arch/ -> hit.c -> log.c, counts.c -> output.c, stat.c
 *
 * storm.c pauses a watch whose hits would take the machine down, and watches.h
 * says which instances record which watches.
 *
 * The name and the files are those of K.Prasad's tracer in Linux 2.6.33.
 */
#include "../ftrace_hooks.h"
#include "../text/listing.h"
#include "arch/arch.h"
#include "output.h"
#include "tracer.h"
#include "users.h"
#include "watches.h"

static int ksym_tracer_init(struct trace_array *tr)
{
	enum kfi_error err;

	tracing_start_cmdline_record();
	err = ksym_add_user(tr, NULL);
	if (err)
		tracing_stop_cmdline_record();
	return kfi_error_to_errno(err);
}

static void ksym_tracer_reset(struct trace_array *tr)
{
	ksym_remove_user(tr, NULL);
	tracing_stop_cmdline_record();
}

static struct tracer ksym_tracer __read_mostly = {
	.name			= KSYM_TRACER_NAME,
	.init			= ksym_tracer_init,
	.reset			= ksym_tracer_reset,
	.open			= kfi_bounded_open,
	.close			= kfi_bounded_close,
	.print_line		= kfi_bounded_line,
	.print_header		= ksym_print_header,
	.allow_instances	= true,
};

static bool registered __ro_after_init;

static int __init ksym_register(void)
{
	int ret = ksym_watches_init() ?: ksym_register_printers() ?: register_tracer(&ksym_tracer);

	registered = !ret;
	if (registered)
		ksym_set_boot_watches();
	return ret;
}
ksym_arch_initcall(ksym_register);

static int __init ksym_create_files(void)
{
	if (!registered || tracing_init_dentry())
		return 0;

	ksym_create_filter_file(top_trace_array(), NULL);
	return ksym_create_stat_file();
}
fs_initcall(ksym_create_files);

void ksym_create_instance_files(struct trace_array *tr, struct dentry *parent)
{
	if (!registered || (tr->flags & TRACE_ARRAY_FL_GLOBAL))
		return;

	ksym_create_filter_file(tr, parent);
	ksym_create_instance_stat_file(tr, parent);
}
