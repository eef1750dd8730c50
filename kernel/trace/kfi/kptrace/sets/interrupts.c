// SPDX-License-Identifier: GPL-2.0
/* The points for interrupt handlers and deferred work: softirqs, tasklets and work items */
#include <linux/interrupt.h>
#include <linux/workqueue.h>
#include <trace/events/irq.h>
#include <trace/events/workqueue.h>
#ifdef CONFIG_X86_LOCAL_APIC
#include <asm/trace/irq_vectors.h>
#endif

#include "callback.h"

/* Marks a work item in task_struct::kptrace_nr. No system call has this number. */
#define WORK_ITEM	INT_MIN

static __always_inline void begins(struct kptrace_point *point, enum kptrace_kind kind, int irq,
				   const char *name)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		kptrace_log_interrupt(&hit, kind, irq, name);
	kptrace_push_handler(&hit, NULL);
}

/*
 * @skip_perf keeps the record from perf. perf wakes its reader with an irq_work, so a
 * sample of the end of that interrupt would cause the next one.
 */
static __always_inline void ends(struct kptrace_point *point, enum kptrace_kind kind, int irq,
				 const char *name, int ret, bool skip_perf)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (!kptrace_pop_handler(&hit, NULL))
		return;
	if (skip_perf)
		hit.flags |= KPTRACE_SKIP_PERF;
	kptrace_log_interrupt_return(&hit, kind, irq, name, ret);
}

static void irq_begins(void *point, int irq, struct irqaction *action)
{
	begins(point, KPTRACE_RECORD_IRQ, irq, action->name);
}

static void irq_ends(void *point, int irq, struct irqaction *action, int ret)
{
	ends(point, KPTRACE_RECORD_IRQ_RETURN, irq, action->name, ret,
	     !IS_ENABLED(CONFIG_X86) && action->name && !strcmp(action->name, "IPI"));
}

#ifdef CONFIG_X86_LOCAL_APIC
/* On x86 the local timer and the IPIs have their own tracepoints, and no irq number. */
#define VECTOR_PROBES(name, skip_perf)					\
static void name##_begins(void *point, int vector)				\
{										\
	begins(point, KPTRACE_RECORD_IRQ, -1, #name);				\
}										\
static void name##_ends(void *point, int vector)				\
{										\
	ends(point, KPTRACE_RECORD_IRQ_RETURN, -1, #name, IRQ_HANDLED, skip_perf); \
}

VECTOR_PROBES(local_timer, false)
VECTOR_PROBES(irq_work, true)
#ifdef CONFIG_SMP
VECTOR_PROBES(reschedule, false)
VECTOR_PROBES(call_function, false)
VECTOR_PROBES(call_function_single, false)
#endif
#endif

static const struct kptrace_hook irq_hooks[] = {
	KPTRACE_HOOK(irq_handler_entry, irq_begins),
	KPTRACE_HOOK(irq_handler_exit, irq_ends),
#ifdef CONFIG_X86_LOCAL_APIC
	KPTRACE_HOOK(local_timer_entry, local_timer_begins),
	KPTRACE_HOOK(local_timer_exit, local_timer_ends),
	KPTRACE_HOOK(irq_work_entry, irq_work_begins),
	KPTRACE_HOOK(irq_work_exit, irq_work_ends),
#ifdef CONFIG_SMP
	KPTRACE_HOOK(reschedule_entry, reschedule_begins),
	KPTRACE_HOOK(reschedule_exit, reschedule_ends),
	KPTRACE_HOOK(call_function_entry, call_function_begins),
	KPTRACE_HOOK(call_function_exit, call_function_ends),
	KPTRACE_HOOK(call_function_single_entry, call_function_single_begins),
	KPTRACE_HOOK(call_function_single_exit, call_function_single_ends),
#endif
#endif
	{ }
};

static void softirq_begins(void *points, unsigned int nr)
{
	begins((struct kptrace_point *)points + nr, KPTRACE_RECORD_SOFTIRQ, nr,
	       softirq_to_name[nr]);
}

static void softirq_ends(void *points, unsigned int nr)
{
	ends((struct kptrace_point *)points + nr, KPTRACE_RECORD_SOFTIRQ_RETURN, nr,
	     softirq_to_name[nr], IRQ_HANDLED, false);
}

static const struct kptrace_hook softirq_hooks[] = {
	KPTRACE_HOOK(softirq_entry, softirq_begins),
	KPTRACE_HOOK(softirq_exit, softirq_ends),
	{ }
};

static void tasklet_begins(void *point, struct tasklet_struct *tasklet, void *func)
{
	kptrace_callback_begins(point, func, tasklet);
}

static void tasklet_ends(void *point, struct tasklet_struct *tasklet, void *func)
{
	kptrace_callback_ends(point, tasklet);
}

/* A work item may sleep, unless it is on a BH workqueue, so its time is kept in the task. */
static void work_begins(void *point, struct work_struct *work)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		kptrace_log_callback(&hit, work->func, work);
	if (in_task())
		kptrace_save_task_entry(&hit, WORK_ITEM);
	else
		kptrace_push_handler(&hit, NULL);
}

static void work_ends(void *point, struct work_struct *work, work_func_t func)
{
	struct kptrace_hit hit = kptrace_hit(point);
	bool logged;

	if (in_task())
		logged = kptrace_take_task_entry(&hit) &&
			 kptrace_leave(&hit, current->kptrace_entered);
	else
		logged = kptrace_pop_handler(&hit, NULL);
	if (logged)
		kptrace_log_callback_return(&hit, func, work);
}

static const struct kptrace_def defs[] = {
	/* A softirq is named after the function that does its work. */
	[HI_SOFTIRQ]		= { "tasklet_hi_action", KPTRACE_CORE, softirq_hooks, true },
	[TIMER_SOFTIRQ]		= { "run_timer_softirq", KPTRACE_TIMERS, softirq_hooks, true },
	[NET_TX_SOFTIRQ]	= { "net_tx_action", KPTRACE_CORE, softirq_hooks, true },
	[NET_RX_SOFTIRQ]	= { "net_rx_action", KPTRACE_CORE, softirq_hooks, true },
	[BLOCK_SOFTIRQ]		= { "blk_done_softirq", KPTRACE_CORE, softirq_hooks, true },
	[IRQ_POLL_SOFTIRQ]	= { "irq_poll_softirq", KPTRACE_CORE, softirq_hooks, true },
	[TASKLET_SOFTIRQ]	= { "tasklet_action", KPTRACE_CORE, softirq_hooks, true },
	[SCHED_SOFTIRQ]		= { "sched_balance_softirq", KPTRACE_CORE, softirq_hooks, true },
	[HRTIMER_SOFTIRQ]	= { "hrtimer_run_softirq", KPTRACE_TIMERS, softirq_hooks, true },
	[RCU_SOFTIRQ]		= { "rcu_core_si", KPTRACE_CORE, softirq_hooks, true },

	[NR_SOFTIRQS]		= { "irq_handler", KPTRACE_CORE, irq_hooks, true },
	{ "tasklet_execute", KPTRACE_CORE,
	  KPTRACE_HOOKS(KPTRACE_HOOK(tasklet_entry, tasklet_begins),
			KPTRACE_HOOK(tasklet_exit, tasklet_ends)), true },
	{ "workqueue_execute", KPTRACE_CORE,
	  KPTRACE_HOOKS(KPTRACE_HOOK(workqueue_execute_start, work_begins),
			KPTRACE_HOOK(workqueue_execute_end, work_ends)), true },
};

static_assert(NR_SOFTIRQS == 10, "each softirq needs a row");

const struct kptrace_table kptrace_irq_table = { defs, ARRAY_SIZE(defs) };
