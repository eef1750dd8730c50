// SPDX-License-Identifier: GPL-2.0
/*
 * ksym_tracer: who touched this variable?
 *
 * A watch is one line of ksym_trace_filter, such as "jiffies:-w- stack". It puts
 * a debug register of every CPU on the variable. An access then raises a debug
 * exception, whose handler writes a record with the function that made the
 * access, and the value before and after it. Other code runs at full speed.
 *
 *	ksym_trace_filter, ksym_watch=		current_tracer, ksym:access, perf
 *	(files/filter.c, boot.c)		(tracer.c, event.c, ../core/)
 *		| text						|
 *		v						v
 *	watches/change.c --> config/  parses	watches/consumers.c
 *		|	 `-> target/  finds and checks		| first and last
 *		v						| consumer
 *	watches/watches.c <-------------------------------------'
 *		| arms and disarms		^
 *		v				| worker
 *	watches/registers.c --> perf's breakpoints		may sleep
 *   ...........|...............................|...............................
 *		v				|		debug exception
 *	arch/ --> hit/hit.c --> hit/storm.c ----'
 *		    |-> hit/counts.h --> files/stat.c --> trace_stat/ksym_tracer
 *		    `-> hit/log.c --> ring buffer --> files/output.c --> trace
 *
 * Watches and consumers
 * ---------------------
 * The watches of one ksym_trace_filter are a group; hit/watch.h draws the data.
 * A consumer is an instance that has selected the tracer or enabled the event.
 * It records its own group if it has one, and otherwise the top level's, which
 * perf records too. A group holds debug registers only while it has a consumer.
 * A write to ksym_trace_filter takes effect whole or not at all.
 *
 * A hit
 * -----
 * arch/ turns the exception into a struct ksym_hit. x86 traps after the access,
 * and arm64 traps before it and steps the instruction. hit/hit.c applies the
 * options of the watch, counts the hit and has it logged. The exception can
 * interrupt any code, so all this runs as an NMI and takes no lock. Whatever must
 * sleep, such as giving back the registers of a watch that has reached its
 * limit, is left to a worker.
 *
 * Objects
 * -------
 * A watch such as "dev->8" or "sock_alloc(result)+4" keeps its registers, and moves
 * them from object to object. It learns of one from a register on the pointer, or from
 * the kprobes of objects/, which also hears of frees. hit/object.c has the states, and
 * hit/move.c moves the registers. watches/poll.c looks for what no exception tells,
 * above all a value that has changed with no hit; see hit/unseen.c.
 *
 * Safety
 * ------
 * A watch on data that the exception itself uses would trap for ever, so
 * target/check.c refuses it, in a request and in each object. A watch on a busy variable
 * could take all of a CPU's time, so hit/storm.c pauses it, and the log says for how long.
 *
 * The name and the files are those of K.Prasad's tracer in Linux 2.6.33.
 */
#include "../ftrace_hooks.h"
#include "arch/arch.h"
#include "files/files.h"
#include "tracer.h"

struct kfi_producer ksym_producer = {
	.consumers	= &ksym_consumers,
	.lock		= &ksym_lock,
	.consumer_size	= sizeof(struct ksym_consumer),
	.events		= ksym_event_calls,
	.nr_events	= ARRAY_SIZE(ksym_event_calls),
	.uses_ftrace	= true,
	.added		= ksym_consumer_added,
	.removed	= ksym_consumer_removed,
};

static int ksym_tracer_init(struct trace_array *tr)
{
	return kfi_producer_select(&ksym_producer, tr);
}

static void ksym_tracer_reset(struct trace_array *tr)
{
	kfi_producer_deselect(&ksym_producer, tr);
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

	trace_create_file(KSYM_FILTER_NAME, TRACE_MODE_WRITE, NULL, top_trace_array(),
			  &ksym_filter_file.fops);
	kfi_create_stat_file(KSYM_TRACER_NAME, &ksym_stat_file);
	return 0;
}
fs_initcall(ksym_create_files);

/* An instance has no trace_stat/, so its counts are in a file beside its watches. */
void ksym_create_instance_files(struct trace_array *tr, struct dentry *parent)
{
	if (!registered || (tr->flags & TRACE_ARRAY_FL_GLOBAL))
		return;

	trace_create_file(KSYM_FILTER_NAME, TRACE_MODE_WRITE, parent, tr, &ksym_filter_file.fops);
	trace_create_file("ksym_trace_stat", TRACE_MODE_READ, parent, tr, &ksym_stat_file.fops);
}

/* @tr is being removed. Its events still exist. */
void ksym_remove_instance(struct trace_array *tr)
{
	kfi_producer_remove_instance(&ksym_producer, tr);

	guard(mutex)(&ksym_lock);
	ksym_remove_group(tr);
}
