// SPDX-License-Identifier: GPL-2.0
/*
 * The handlers of a point on a kernel function, which function.h describes. They run
 * in any context, with preemption off.
 */
#include <linux/sched/stat.h>

#include "function.h"
#include "registers.h"

/* A CPU adds its count of open calls to the shared one when it reaches this. */
#define OPEN_BATCH	16

/*
 * The function whose entry a pool has just handled, so that the probes after it at the
 * same address do not. One is enough, since the handlers of kprobes do not nest.
 */
static DEFINE_PER_CPU(const struct kptrace_function *, handled);

static noinline void add_open_calls(struct kptrace_function *function, int change)
{
	int nr_slots = READ_ONCE(function->nr_slots);

	this_cpu_sub(function->point.counts->open_calls, change);

	/* A task that exits inside the function is never subtracted, so check nr_threads too. */
	if (atomic_add_return(change, &function->nr_open) > nr_slots / 2 &&
	    READ_ONCE(nr_threads) > nr_slots / 2)
		kptrace_ask_for_pool(function);
}

static __always_inline void count_open_call(struct kptrace_function *function, int change)
{
	if (unlikely(this_cpu_add_return(function->point.counts->open_calls, change) * change >=
		     OPEN_BATCH))
		add_open_calls(function, change * OPEN_BATCH);
}

static __always_inline void enter(struct kptrace_function *function, struct kptrace_hit *hit,
				  struct pt_regs *regs)
{
	const struct kptrace_def *def = function->point.def;
	unsigned long args[KPTRACE_NR_ARGS];

	if (!kptrace_enter(hit))
		return;

	hit->regs = regs;
	hit->ip = kfi_call_site(regs);
	kptrace_get_args(regs, args);
	if (def && def->log_entry)
		def->log_entry(hit, args);
	else
		kptrace_log_call(hit, function->address, args,
				 def ? def->nr_args : function->signature.nr_args);
}

static noinline void enter_without_slot(struct kptrace_function *function, struct pt_regs *regs)
{
	struct kptrace_hit hit = kptrace_hit(&function->point);

	enter(function, &hit, regs);
	if (unlikely(hit.flags & KPTRACE_RETURN_FLAGS)) {
		kptrace_miss_return(&function->point, hit.flags);
		kptrace_ask_for_pool(function);
	}
}

/* The kprobe's handler, which runs after those of the pools */
int kptrace_function_entered(struct kprobe *probe, struct pt_regs *regs)
{
	struct kptrace_function *function = function_of(probe, probe);

	if (unlikely(READ_ONCE(probe->nmissed) != READ_ONCE(function->point.reported_misses)))
		kptrace_report_kprobe_misses(&function->point);

	if (__this_cpu_read(handled) == function)
		__this_cpu_write(handled, NULL);
	else
		enter_without_slot(function, regs);
	return 0;
}

/* Returns NULL if the pool has been unregistered. */
static __always_inline struct kptrace_function *function_of_slot(struct kretprobe_instance *slot)
{
	struct kretprobe *probe = get_kretprobe(slot);

	return likely(probe) ? container_of(probe, struct kptrace_pool, probe)->function : NULL;
}

/* A pool's entry handler. Returns 0 to have the return hooked. */
int kptrace_pool_entered(struct kretprobe_instance *slot, struct pt_regs *regs)
{
	struct kptrace_function *function = function_of_slot(slot);
	struct kptrace_call *call = (void *)slot->data;
	struct kptrace_hit hit;

	if (unlikely(!function || __this_cpu_read(handled) == function))
		return 1;
	__this_cpu_write(handled, function);

	hit = kptrace_hit(&function->point);
	if (!hit.flags)
		return 1;

	count_open_call(function, 1);
	enter(function, &hit, regs);
	if (kptrace_keeps_args(&function->point)) {
		call->call_site = kfi_call_site(regs);
		kptrace_get_args(regs, call->args);
	}
	call->entered = kptrace_clock();
	return 0;
}

int kptrace_pool_returned(struct kretprobe_instance *slot, struct pt_regs *regs)
{
	struct kptrace_function *function = function_of_slot(slot);
	const struct kptrace_call *call = (void *)slot->data;
	struct kptrace_hit hit;

	if (unlikely(!function))
		return 0;

	count_open_call(function, -1);
	hit = kptrace_hit(&function->point);
	if (!kptrace_leave(&hit, call->entered))
		return 0;

	if (kptrace_keeps_args(&function->point))
		function->point.def->log_return(&hit, call, regs_return_value(regs));
	else
		kptrace_log_return(&hit, function->address, regs_return_value(regs),
				   function->signature.result);
	return 0;
}
