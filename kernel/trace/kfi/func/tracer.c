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
 * and instance.c decides when. The idea and the config language are those of
 * Kernel Function Instrumentation, which MontaVista wrote for Linux 2.4.
 */
#include <linux/module.h>

#include "../../trace.h"
#include "instance.h"
#include "output.h"

/* All tracers share the options folder, hence the prefix. */
static struct tracer_opt kfi_option_names[] = {
	{ .name = "kfi-log",	.bit = KFI_OPT_LOG },
	{ .name = "kfi-caller",	.bit = KFI_OPT_CALLER },
	{ .name = "kfi-indent",	.bit = KFI_OPT_INDENT },
	{ }
};

struct tracer_flags kfi_options = {
	.val	= KFI_OPT_LOG | KFI_OPT_CALLER | KFI_OPT_INDENT,
	.opts	= kfi_option_names,
};

static int kfi_tracer_init(struct trace_array *tr)
{
	struct kfi_instance *kfi;
	enum kfi_error err;

	guard(mutex)(&kfi_lock);

	/* An instance has no ops if there was no memory for its filter files. */
	kfi = tr->ops ? kfi_instance_get(tr) : NULL;
	if (!kfi)
		return -ENOMEM;

	tracing_start_cmdline_record();
	err = kfi_instance_select(kfi);
	if (err)
		tracing_stop_cmdline_record();
	return kfi_error_to_errno(err);
}

static void kfi_tracer_reset(struct trace_array *tr)
{
	guard(mutex)(&kfi_lock);
	kfi_instance_deselect(kfi_instance_get(tr));
	tracing_stop_cmdline_record();
}

static void kfi_tracer_start(struct trace_array *tr)
{
	guard(mutex)(&kfi_lock);
	kfi_instance_tracing_on(kfi_instance_get(tr));
}

static void kfi_tracer_stop(struct trace_array *tr)
{
	guard(mutex)(&kfi_lock);
	kfi_instance_tracing_off(kfi_instance_get(tr));
}

/*
 * Printing a record takes dozens of calls. If those are traced, a reader of
 * "trace" never gets to the end. So once the writers have overtaken a reader,
 * and records are being lost anyway, hold the buffer still until it is done.
 * iter->private is the buffer that this reader has paused.
 */
static void kfi_tracer_open(struct trace_iterator *iter)
{
	iter->private = NULL;
}

static enum print_line_t kfi_tracer_print_line(struct trace_iterator *iter)
{
	if (!iter->lost_events || !iter->buffer_iter)
		return TRACE_TYPE_UNHANDLED;

	if (!iter->private) {
		iter->private = iter->array_buffer->buffer;
		ring_buffer_record_disable(iter->private);
	}

	/* The reader's page is now the newest. Go on from the oldest instead. */
	tracing_iter_reset(iter, iter->cpu);
	return TRACE_TYPE_HANDLED;
}

static void kfi_tracer_close(struct trace_iterator *iter)
{
	if (iter->private)
		ring_buffer_record_enable(iter->private);
	iter->private = NULL;
}

static struct tracer kfi_tracer __read_mostly = {
	.name			= "kfi",
	.init			= kfi_tracer_init,
	.reset			= kfi_tracer_reset,
	.start			= kfi_tracer_start,
	.stop			= kfi_tracer_stop,
	.open			= kfi_tracer_open,
	.close			= kfi_tracer_close,
	.print_line		= kfi_tracer_print_line,
	.print_header		= kfi_print_header,
	.flags			= &kfi_options,
	.allow_instances	= true,
};

static int kfi_module_notify(struct notifier_block *block, unsigned long state, void *mod)
{
	if (IS_ENABLED(CONFIG_MODULES) && state == MODULE_STATE_COMING)
		kfi_module_coming(mod);
	return NOTIFY_DONE;
}

static struct notifier_block kfi_module_notifier = {
	.notifier_call = kfi_module_notify,
};

static int __init kfi_init(void)
{
	return kfi_register_printers() ?: register_module_notifier(&kfi_module_notifier) ?:
	       register_tracer(&kfi_tracer);
}
core_initcall(kfi_init);
