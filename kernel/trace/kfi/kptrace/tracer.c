// SPDX-License-Identifier: GPL-2.0
/*
 * kptrace: what was the system doing?
 *
 * A config names points, in sets. A point is one of the kernel's tracepoints, a
 * kprobe or a uprobe, and each hit of it is a record. Data flows one way:
 *
 *	text -> parse.c -> config.c -> resolve.c, search.c -> duties.c -> arming.c
 *	     -> sets/, function_hit.c, uprobes.c -> hit.h -> records.c -> log.h
 *
 * The name, the language and the API are those of STMicroelectronics' KPTrace.
 */
#include "../text/listing.h"
#include "engine.h"
#include "events.h"
#include "files.h"
#include "missed.h"
#include "users.h"

static int kptrace_tracer_init(struct trace_array *tr)
{
	enum kfi_error err;

	tracing_start_cmdline_record();
	err = kptrace_add_tracer(tr);
	if (err)
		tracing_stop_cmdline_record();
	return kfi_error_to_errno(err);
}

static void kptrace_tracer_reset(struct trace_array *tr)
{
	kptrace_remove_tracer(tr);
	tracing_stop_cmdline_record();
}

static void open_log(struct trace_iterator *iter)
{
	/* The buffer may be read while it is on, and then has no closing record. */
	kptrace_collect_misses();
	kfi_bounded_open(iter);
}

static void print_header(struct seq_file *m)
{
	if (kfi_print_common_header(m, NULL))
		seq_puts(m, "RECORD\n");
}

static struct tracer kptrace_tracer __read_mostly = {
	.name			= "kptrace",
	.init			= kptrace_tracer_init,
	.reset			= kptrace_tracer_reset,
	.open			= open_log,
	.close			= kfi_bounded_close,
	.print_line		= kfi_bounded_line,
	.print_header		= print_header,
	.allow_instances	= true,
};

static bool registered __initdata;

/* Before bootconfig, which may select the tracer */
static int __init kptrace_register(void)
{
	int ret = kptrace_register_entries() ?: kptrace_engine_init() ?:
		  register_tracer(&kptrace_tracer);

	registered = !ret;
	return ret;
}
core_initcall(kptrace_register);

static int __init kptrace_allow_arming(void)
{
	if (registered)
		kptrace_engine_ready();
	return 0;
}
postcore_initcall(kptrace_allow_arming);

static int __init kptrace_init_files(void)
{
	return registered && !tracing_init_dentry() ? kptrace_create_files() : 0;
}
fs_initcall(kptrace_init_files);
