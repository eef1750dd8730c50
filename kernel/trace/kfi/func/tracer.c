// SPDX-License-Identifier: GPL-2.0
/*
 * kfi: where did the time go?
 *
 * fgraph calls kfi at the entry of each hooked function and hijacks the return.
 * kfi writes one record, at the return, when the duration is known and a call
 * that is of no interest can be dropped for the cost of a comparison.
 *
 * Data flows one way:
 *
 *	text -> parse.c -> config -> plan.c -> engine.c -> callbacks.c -> output.c
 *
 * run.c starts and stops a run, sequence.c goes from one run to the next, and
 * instance.c takes the requests of the tracing core. The idea and the config
 * language are those of Kernel Function Instrumentation, which MontaVista wrote
 * for Linux 2.4.
 */
#include <linux/module.h>

#include "../../trace.h"
#include "instance.h"
#include "output.h"
#include "stats.h"
#include "tracer.h"

/* All tracers share the options folder, hence the prefix. */
static struct tracer_opt kfi_option_names[] = {
	{ .name = "kfi-log",	.bit = KFI_OPT_LOG },
	{ .name = "kfi-stats",	.bit = KFI_OPT_STATS },
	{ .name = "kfi-caller",	.bit = KFI_OPT_CALLER },
	{ .name = "kfi-indent",	.bit = KFI_OPT_INDENT },
	{ }
};

struct tracer_flags kfi_options = {
	.val	= KFI_OPT_LOG | KFI_OPT_CALLER | KFI_OPT_INDENT,
	.opts	= kfi_option_names,
};

#define STACK_OPTIONS (TRACE_ITER_STACKTRACE | TRACE_ITER_USERSTACKTRACE)

static int kfi_tracer_init(struct trace_array *tr)
{
	struct kfi_instance *kfi;
	enum kfi_error err;

	guard(mutex)(&kfi_lock);

	kfi = kfi_instance_get(tr);
	if (!kfi)
		return -ENOMEM;

	kfi->wants_stacks = tr->trace_flags & STACK_OPTIONS;
	tracing_start_cmdline_record();
	err = kfi_instance_select(kfi);
	if (err)
		tracing_stop_cmdline_record();
	return kfi_error_to_errno(err);
}

static void kfi_tracer_reset(struct trace_array *tr)
{
	guard(mutex)(&kfi_lock);
	kfi_instance_deselect(tr->kfi);
	tracing_stop_cmdline_record();
}

/* The options are those of all instances, whichever one was written to. */
static int kfi_tracer_set_flag(struct trace_array *tr, u32 old, u32 bit, int set)
{
	guard(mutex)(&kfi_lock);
	return kfi_set_options(set ? old | bit : old & ~bit);
}

/* One of the instance's own options is about to change. */
static int kfi_tracer_flag_changed(struct trace_array *tr, u32 mask, int set)
{
	if (!(mask & STACK_OPTIONS))
		return 0;

	guard(mutex)(&kfi_lock);
	tr->kfi->wants_stacks = set || (tr->trace_flags & STACK_OPTIONS & ~mask);
	return kfi_error_to_errno(kfi_instance_refresh(tr->kfi));
}

static struct tracer kfi_tracer __read_mostly = {
	.name			= "kfi",
	.init			= kfi_tracer_init,
	.reset			= kfi_tracer_reset,
	.set_flag		= kfi_tracer_set_flag,
	.flag_changed		= kfi_tracer_flag_changed,
	.open			= kfi_reader_open,
	.close			= kfi_reader_close,
	.print_line		= kfi_reader_line,
	.print_header		= kfi_print_header,
	.flags			= &kfi_options,
	.allow_instances	= true,
};

/* A boot run needs this early. Calls after the first do nothing. */
int __init kfi_register_tracer(void)
{
	static bool tried __initdata;

	if (tried)
		return 0;
	tried = true;
	return kfi_stats_init() ?: kfi_register_printers() ?:
	       register_module_notifier(&kfi_module_notifier) ?: register_tracer(&kfi_tracer);
}
core_initcall(kfi_register_tracer);
