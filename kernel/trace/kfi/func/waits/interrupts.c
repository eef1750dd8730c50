// SPDX-License-Identifier: GPL-2.0
/*
 * The time of interrupts, and the handler that is running in one.
 *
 * An interrupt's time goes to the ledger of the task that it interrupts, when it
 * ends. The frames that were open at its start have their marks by then, and those
 * that it has opened itself are not charged. On PREEMPT_RT a softirq runs in a task
 * that can be preempted, so only hard interrupts count.
 */
#include <linux/interrupt.h>
#include <linux/kfi.h>
#include <linux/stacktrace.h>
#include <linux/timekeeping.h>
#include <asm/irq_regs.h>

#include <trace/events/irq.h>
#include <trace/events/timer.h>

#include "internal.h"

/* The function that had interrupts off is looked for among this many frames. */
#define UNLOCK_FRAMES	4

static DEFINE_PER_CPU(struct kfi_handler, handlers[KFI_NR_LEVELS]);

/* Returns KFI_NR_LEVELS in a task. */
static enum kfi_level current_level(void)
{
	if (in_hardirq())
		return KFI_IN_HARDIRQ;
	return !IS_ENABLED(CONFIG_PREEMPT_RT) && in_serving_softirq() ? KFI_IN_SOFTIRQ :
									KFI_NR_LEVELS;
}

/* A hard interrupt inside another is a part of that one. */
static bool is_counted(enum kfi_level level)
{
	return level != KFI_NR_LEVELS && hardirq_count() <= HARDIRQ_OFFSET;
}

void __kfi_interrupt_enter(void (*action)(void))
{
	const enum kfi_level level = current_level();
	unsigned long irq_flags;

	if (!is_counted(level))
		return;

	raw_local_irq_save(irq_flags);
	kfi_history_enter(level, (unsigned long)action, fgraph_clock());
	raw_cpu_ptr(&handlers[level])->func = 0;
	if (kfi_task_has_stack(current))
		kfi_mark_frames();
	raw_local_irq_restore(irq_flags);
}

void __kfi_interrupt_exit(void)
{
	struct kfi_task_waits *waits = kfi_waits_of(current);
	const enum kfi_level level = current_level();
	unsigned long irq_flags;
	u64 now, time;

	if (!is_counted(level))
		return;

	raw_local_irq_save(irq_flags);
	now = fgraph_clock();
	time = kfi_history_exit(level, now);
	if (waits) {
		waits->ledger.sums.interrupted += time;
		waits->ledger.changed_at = now;
	}
	raw_local_irq_restore(irq_flags);
}

static struct kfi_handler *handler_at(enum kfi_level level)
{
	struct kfi_task_waits *waits;

	if (level != KFI_NR_LEVELS)
		return raw_cpu_ptr(&handlers[level]);
	waits = kfi_waits_of_current();
	return waits ? &waits->handler : NULL;
}

/* Returns the handler that the current context is running, or NULL. */
const struct kfi_handler *kfi_current_handler(void)
{
	const struct kfi_handler *handler = handler_at(current_level());

	return handler && handler->func ? handler : NULL;
}

static void begin_handler(enum kfi_agent agent, const void *func, const char *device, u64 late)
{
	struct kfi_handler *handler;
	unsigned long irq_flags;

	raw_local_irq_save(irq_flags);
	handler = handler_at(current_level());
	if (handler)
		*handler = (struct kfi_handler){
			.func = (unsigned long)func, .agent = agent, .device = device,
			.began = fgraph_clock(), .late = late,
		};
	raw_local_irq_restore(irq_flags);
}

static void end_handler(void)
{
	const enum kfi_level level = current_level();
	struct kfi_handler *handler;
	unsigned long irq_flags;

	raw_local_irq_save(irq_flags);
	handler = handler_at(level);
	if (handler && handler->func && level != KFI_NR_LEVELS)
		kfi_history_handled(level, handler->func, handler->began, fgraph_clock());
	if (handler)
		handler->func = 0;
	raw_local_irq_restore(irq_flags);
}

/* A pending interrupt is taken where interrupts are enabled, or in the unlock that enables them. */
static unsigned long interrupted_function(struct pt_regs *regs)
{
	unsigned long frames[UNLOCK_FRAMES];
	unsigned int count;

	pause_graph_tracing();
	count = stack_trace_save_regs(regs, frames, ARRAY_SIZE(frames), 0);
	unpause_graph_tracing();

	for (unsigned int i = 0; i < count; i++) {
		if (!in_lock_functions(frames[i]))
			return kfi_is_return_hook(frames[i]) ? 0 : frames[i];
	}
	return 0;
}

/* The tick is an hrtimer too, so this also explains the late timers of the timer wheel. */
static void note_irqs_off(u64 late)
{
	struct pt_regs *regs = get_irq_regs();
	u64 since;

	if (!regs || user_mode(regs) || is_idle_task(current))
		return;

	since = fgraph_clock();
	since = kfi_history_irqs_off_since(since - min(since, late));
	if (since)
		kfi_history_irqs_off(interrupted_function(regs), since);
}

static void hrtimer_begins(void *data, struct hrtimer *timer, ktime_t *now)
{
	const u64 late = max_t(s64, ktime_sub(*now, hrtimer_get_expires(timer)), 0);

	begin_handler(KFI_AGENT_TIMER, timer->function, NULL, late);
	if (late >= KFI_NOTABLE && in_hardirq())
		note_irqs_off(late);
}

static void hrtimer_ends(void *data, struct hrtimer *timer)
{
	end_handler();
}

/* The wheel rounds an expiry up to @bucket. Only what comes after that is lateness. */
static void timer_begins(void *data, struct timer_list *timer, unsigned long bucket)
{
	u64 late = 0;

	if (time_after(jiffies, bucket) && !(timer->flags & TIMER_DEFERRABLE)) {
		pause_graph_tracing();
		late = (u64)(jiffies - bucket) * TICK_NSEC +
		       clamp_t(s64, ktime_get_mono_fast_ns() - ktime_get_coarse_ns(), 0, TICK_NSEC);
		unpause_graph_tracing();
	}
	begin_handler(KFI_AGENT_TIMER, timer->function, NULL, late);
}

static void timer_ends(void *data, struct timer_list *timer)
{
	end_handler();
}

static void device_begins(void *data, int irq, struct irqaction *action)
{
	begin_handler(KFI_AGENT_DEVICE, action->handler, action->name, 0);
}

static void device_ends(void *data, int irq, struct irqaction *action, int ret)
{
	end_handler();
}

static void tasklet_begins(void *data, struct tasklet_struct *tasklet, void *func)
{
	begin_handler(KFI_AGENT_SOFTIRQ, func, NULL, 0);
}

static void tasklet_ends(void *data, struct tasklet_struct *tasklet, void *func)
{
	end_handler();
}

/* Returns 0 or an errno. The ends are hooked first, so that no handler seems to go on. */
int kfi_interrupts_hook(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		memset(per_cpu_ptr(&handlers, cpu), 0, sizeof(handlers));

	return register_trace_hrtimer_expire_exit(hrtimer_ends, NULL) ?:
	       register_trace_timer_expire_exit(timer_ends, NULL) ?:
	       register_trace_irq_handler_exit(device_ends, NULL) ?:
	       register_trace_tasklet_exit(tasklet_ends, NULL) ?:
	       register_trace_hrtimer_expire_entry(hrtimer_begins, NULL) ?:
	       register_trace_timer_expire_entry(timer_begins, NULL) ?:
	       register_trace_irq_handler_entry(device_begins, NULL) ?:
	       register_trace_tasklet_entry(tasklet_begins, NULL);
}

void kfi_interrupts_unhook(void)
{
	unregister_trace_tasklet_entry(tasklet_begins, NULL);
	unregister_trace_irq_handler_entry(device_begins, NULL);
	unregister_trace_timer_expire_entry(timer_begins, NULL);
	unregister_trace_hrtimer_expire_entry(hrtimer_begins, NULL);
	unregister_trace_tasklet_exit(tasklet_ends, NULL);
	unregister_trace_irq_handler_exit(device_ends, NULL);
	unregister_trace_timer_expire_exit(timer_ends, NULL);
	unregister_trace_hrtimer_expire_exit(hrtimer_ends, NULL);
}
