// SPDX-License-Identifier: GPL-2.0
/*
 * kptrace: what was the system doing?
 *
 * The tracer puts system calls, interrupts, context switches, timers, I/O and any
 * function that the user names on one timeline. Its name, its language and its API are
 * those of STMicroelectronics' KPTrace. Documentation/trace/kptrace.rst is its manual.
 *
 * A POINT is a place that can be hit: some of the kernel's tracepoints, a kprobe on a
 * kernel function, or a uprobe in a program. The CATALOG lists the predefined points,
 * in sets. A CONFIG names the points that are wanted. A PLAN is a config resolved
 * against this kernel, and a RUN is the time for which one plan is in effect. A
 * CONSUMER is an instance that has the tracer selected or a kptrace:* event enabled,
 * or it is perf. There is one config for all consumers, and its plan runs while there
 * is at least one consumer.
 *
 *	write to kptrace/config           current_tracer, events, perf
 *	          |                                    |
 *	files/    | config/ parses the text            | core/ keeps the
 *	          v                                    | list of consumers
 *	plan/   config --> names resolved --> flags    |
 *	          |        (catalog, kallsyms)         v
 *	          | <------- demand hook ------- log/consumers.c
 *	          v
 *	probes/ arm: tracepoints      kprobes, kretprobes      uprobes
 *	- - - - - - - - - | - - - - - - - - - | - - - - - - - - - | - - -
 *	a hit             v                   v                   v
 *	sets/       the set's probe    function_hit.c         uprobes.c
 *	                  +-------------------+-------------------+
 *	                                      v
 *	log/    hit.h      count, start or stop, time the return
 *	        records.c  fill in the record
 *	        write.h    one instance's tracer: straight into its buffer
 *	        write.c    otherwise: in scratch memory, then a copy for each
 *
 * Above the dashed line everything may sleep, and kptrace_lock protects it. Below it
 * is the hot path, which runs in any context with preemption off, takes no lock and
 * allocates nothing. The two meet in a point's flags, which say what a hit is to do.
 * They are 0 until the plan is published, so a new plan is armed beside the running
 * one and takes over only if that succeeds. Disarming waits for a grace period, after
 * which no hit can still see the plan.
 *
 * Each directory has one header for the others, and uses only those after it in this
 * order: files/, plan/, probes/, sets/, log/, config/. The one call in the other
 * direction is the demand hook, by which log/ has plan/ arm or disarm the points when
 * the consumers change.
 *
 * This file registers the tracer, and api.c has the functions for kernel code.
 */
#include "files/files.h"
#include "plan/plan.h"

static int kptrace_tracer_init(struct trace_array *tr)
{
	return kfi_producer_select(&kptrace_producer, tr);
}

static void kptrace_tracer_reset(struct trace_array *tr)
{
	kfi_producer_deselect(&kptrace_producer, tr);
	/* Wait for the hits in progress, so that the next tracer finds none of their records. */
	synchronize_rcu();
}

static void open_log(struct trace_iterator *iter)
{
	/* A buffer that is still on has no closing record, so log the misses so far. */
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

/* This must run before bootconfig, which may select the tracer. */
static int __init kptrace_register(void)
{
	int ret;

	kfi_producer_register(&kptrace_producer);
	ret = kptrace_register_entries() ?: register_tracer(&kptrace_tracer);
	registered = !ret;
	return ret;
}
core_initcall(kptrace_register);

/* On arm64, kprobes has no memory for its instructions until the core initcalls are done. */
static int __init kptrace_allow_arming(void)
{
	if (registered)
		kptrace_set_demand_hook(kptrace_follow_demand);
	return 0;
}
postcore_initcall(kptrace_allow_arming);

static int __init kptrace_init_files(void)
{
	return registered && !tracing_init_dentry() ? kptrace_create_files() : 0;
}
fs_initcall(kptrace_init_files);
