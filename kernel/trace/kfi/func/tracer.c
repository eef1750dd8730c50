// SPDX-License-Identifier: GPL-2.0
/*
 * The kfi tracer: where did the time go?
 *
 * fgraph calls kfi at the entry of each hooked function, and hijacks the return.
 * kfi writes one record for a call, at the return. By then the duration is known,
 * so a call that is of no interest can be dropped for the cost of a comparison.
 *
 * The user describes what to trace in a config of one or more blocks. Tracing one
 * block is a run: it is primed, a trigger starts it, filters choose its calls, and
 * a trigger stops it. Data flows one way:
 *
 *	kfi/config --> config/ --> hooks/ ------> ftrace patches the functions
 *	  (text)       (parsed)    (a plan)               |
 *	                                                  v
 *	kfi/control -> instance/ --> run/ <------------ call/
 *	tracing_on     arms, primes  state, counters    the hot path
 *	                               |                  |
 *	                               v                  v
 *	                           kfi/status     ring buffer, kfi:call, stats/
 *
 * Each directory has one header of its own name, and uses only those below it:
 *
 *	boot/		runs that begin with the boot (CONFIG_KFI_BOOT)
 *	tracer.c	the struct tracer
 *	files/		the files in tracefs, and the text of the trace
 *	instance/	an instance's config and users, arming, the sequence of runs
 *	calibrate/	measures what tracing a call costs (CONFIG_KFI_CALIBRATE)
 *	waits/		follows tasks and interrupts, and logs the cause of a long wait
 *	call/		the hot path; call.c has its overview
 *	prune/		unhooks functions that are hot and short (CONFIG_KFI_PRUNE)
 *	run/		the engine: a run's state, start and stop, counters and clocks
 *	stats/		sums for each function (CONFIG_KFI_STATS)
 *	hooks/		which functions are patched
 *	config/		the language of kfi/config
 *
 * waits/ runs in the scheduler and in interrupts, and call/, prune/, run/ and stats/
 * have code that runs in any context, NMI included. That code takes no lock: it
 * changes the state of the run with atomic operations, and kicks a worker for
 * whatever has to sleep. Everything else runs under one mutex, kfi_lock. There are
 * two calls upward: that worker, and a static call through which the hot path fires
 * the kfi:call event.
 *
 * The idea and the config language are those of Kernel Function Instrumentation,
 * which MontaVista wrote for Linux 2.4.
 */
#include <linux/module.h>

#include "files/files.h"
#include "stats/stats.h"
#include "tracer.h"

static int kfi_tracer_init(struct trace_array *tr)
{
	return kfi_producer_select(&kfi_producer, tr);
}

static void kfi_tracer_reset(struct trace_array *tr)
{
	kfi_producer_deselect(&kfi_producer, tr);
}

/* The options are those of all instances, whichever one was written to. */
static int kfi_tracer_set_flag(struct trace_array *tr, u32 old, u32 bit, int set)
{
	if (!IS_ENABLED(CONFIG_KFI_STATS) && set && bit == KFI_OPT_STATS) {
		kfi_error_log(tr, "trace_options", "kfi-stats", 0, KFI_ERR_NO_STATS);
		return kfi_error_to_errno(KFI_ERR_NO_STATS);
	}

	guard(mutex)(&kfi_lock);
	return kfi_set_options(set ? old | bit : old & ~bit);
}

/* One of the instance's own options is about to change. */
static int kfi_tracer_flag_changed(struct trace_array *tr, u32 mask, int set)
{
	if (!(mask & KFI_STACK_OPTIONS))
		return 0;

	guard(mutex)(&kfi_lock);
	tr->kfi->wants_stacks = set || (tr->trace_flags & KFI_STACK_OPTIONS & ~mask);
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
