// SPDX-License-Identifier: GPL-2.0
/*
 * On whose behalf the CPU is running: a timer, a device or a task. That tells who has
 * ended a sleep. A timer that is late also shows that interrupts have been off.
 */
#include <linux/interrupt.h>
#include <linux/timekeeping.h>
#include <asm/irq_regs.h>

#include <trace/events/irq.h>
#include <trace/events/timer.h>

#include "internal.h"

/**
 * struct kfi_raiser - who has raised a softirq
 * @handler: its agent is KFI_AGENT_DEVICE, KFI_AGENT_TASK, or else unknown
 * @pid: for a task, which one
 * @device: a copy of a device's name, since its interrupt may be freed before the softirq runs
 */
struct kfi_raiser {
	struct kfi_handler	handler;
	pid_t			pid;
	char			device[KFI_DEVICE_LEN];
};

/**
 * struct kfi_handlers - what a CPU is handling
 * @running: the handler at each level of interrupt
 * @raisers: the raiser of each softirq that is pending
 * @serving: the raiser of the one that is running
 * @started: the hrtimer that was started last, only to be compared
 * @started_at: when that was
 */
struct kfi_handlers {
	struct kfi_handler	running[KFI_NR_LEVELS];
	struct kfi_raiser	raisers[NR_SOFTIRQS];
	struct kfi_raiser	serving;
	const struct hrtimer	*started;
	u64			started_at;
};

static DEFINE_PER_CPU(struct kfi_handlers, handlers);

static struct kfi_handler *handler_at(enum kfi_level level)
{
	struct kfi_task_waits *waits;

	if (level != KFI_NR_LEVELS)
		return raw_cpu_ptr(&handlers.running[level]);
	waits = kfi_waits_of_current();
	return waits ? &waits->handler : NULL;
}

/*
 * Returns the timer or the device that the current context works for, or NULL. In a
 * softirq the agent may also be a task: the current one, whose packet is being delivered.
 */
const struct kfi_handler *kfi_current_handler(void)
{
	const enum kfi_level level = kfi_current_level();
	const struct kfi_handler *handler = handler_at(level);
	struct kfi_raiser *raiser = raw_cpu_ptr(&handlers.serving);

	if (handler && !handler->func)
		handler = NULL;
	if (level != KFI_IN_SOFTIRQ || (handler && handler->agent == KFI_AGENT_TIMER))
		return handler;

	raiser->handler.device = raiser->device;
	if (raiser->handler.agent == KFI_AGENT_DEVICE ||
	    (raiser->handler.agent == KFI_AGENT_TASK && raiser->pid == current->pid))
		return &raiser->handler;
	return handler;
}

/* This has interrupts off. Of a task's softirqs, only the loopback's delivery is its own doing. */
static void softirq_raised(void *data, unsigned int number)
{
	struct kfi_handlers *cpu = raw_cpu_ptr(&handlers);
	const struct kfi_handler *hardirq = &cpu->running[KFI_IN_HARDIRQ];
	struct kfi_raiser *raiser = &cpu->raisers[number];

	if (in_nmi() || raiser->handler.agent == KFI_AGENT_DEVICE)
		return;

	if (in_hardirq() && hardirq->func && hardirq->agent == KFI_AGENT_DEVICE) {
		raiser->handler = *hardirq;
		strscpy(raiser->device, hardirq->device);
	} else if (number != NET_RX_SOFTIRQ || in_hardirq()) {
		raiser->handler.agent = KFI_AGENT_UNKNOWN;
	} else if (in_task()) {
		raiser->handler = (struct kfi_handler){ .agent = KFI_AGENT_TASK };
		raiser->pid = current->pid;
	} else {
		*raiser = cpu->serving;
	}
}

static void softirq_begins(void *data, unsigned int number)
{
	struct kfi_handlers *cpu;
	unsigned long irq_flags;

	raw_local_irq_save(irq_flags);
	cpu = raw_cpu_ptr(&handlers);
	cpu->serving = cpu->raisers[number];
	cpu->raisers[number].handler.agent = KFI_AGENT_UNKNOWN;
	raw_local_irq_restore(irq_flags);
}

static void begin_handler(enum kfi_agent agent, const void *func, const char *device, u64 late)
{
	struct kfi_handler *handler;
	unsigned long irq_flags;

	raw_local_irq_save(irq_flags);
	handler = handler_at(kfi_current_level());
	if (handler)
		*handler = (struct kfi_handler){
			.func = (unsigned long)func, .agent = agent, .device = device,
			.began = kfi_clock(), .late = late,
		};
	raw_local_irq_restore(irq_flags);
}

static void end_handler(void)
{
	const enum kfi_level level = kfi_current_level();
	struct kfi_handler *handler;
	unsigned long irq_flags;

	raw_local_irq_save(irq_flags);
	handler = handler_at(level);
	if (handler && handler->func && level != KFI_NR_LEVELS)
		kfi_history_handled(level, handler->func, handler->began, kfi_clock());
	if (handler)
		handler->func = 0;
	raw_local_irq_restore(irq_flags);
}

/* The tick is an hrtimer too, so this also explains the late timers of the timer wheel. */
static void note_irqs_off(u64 late)
{
	struct pt_regs *regs = get_irq_regs();
	const u64 now = kfi_clock();

	if (regs && !user_mode(regs) && !is_idle_task(current))
		kfi_history_note_irqs_off(regs, now - min(now, late));
}

/* This has interrupts off. */
static void hrtimer_starts(void *data, struct hrtimer *timer, enum hrtimer_mode mode,
			   bool was_armed)
{
	struct kfi_handlers *cpu = raw_cpu_ptr(&handlers);

	cpu->started = timer;
	cpu->started_at = kfi_clock();
}

/* A timer is not late for waiting for the tick, in low resolution, or for being set in the past. */
static u64 lateness_of(const struct hrtimer *timer, ktime_t now)
{
	const struct kfi_handlers *cpu = raw_cpu_ptr(&handlers);
	const s64 overdue = ktime_sub(now, hrtimer_get_expires(timer));
	const u64 late = max_t(s64, overdue - (s64)hrtimer_resolution, 0);

	if (late < KFI_NOTABLE || timer != cpu->started)
		return late;
	return min(late, kfi_clock() - cpu->started_at);
}

static void hrtimer_begins(void *data, struct hrtimer *timer, ktime_t *now)
{
	const u64 late = lateness_of(timer, *now);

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
	const unsigned long now = jiffies;
	u64 late = 0;
	u32 in_tick;

	/* The ticks fall on multiples of their length on the monotonic clock. */
	if (time_after(now, bucket) && !(timer->flags & TIMER_DEFERRABLE)) {
		div_u64_rem(ktime_get_mono_fast_ns(), TICK_NSEC, &in_tick);
		late = (u64)(now - bucket) * TICK_NSEC + in_tick;
	}
	begin_handler(KFI_AGENT_TIMER, timer->function, NULL, late);
}

static void timer_ends(void *data, struct timer_list *timer)
{
	end_handler();
}

/* An interrupt that each CPU has for itself, such as an IPI on arm64, is not that of a device. */
static void device_begins(void *data, int irq, struct irqaction *action)
{
	if (!in_nmi())
		begin_handler(action->flags & IRQF_PERCPU ? KFI_AGENT_HARDIRQ : KFI_AGENT_DEVICE,
			      action->handler, action->name ?: "-", 0);
}

static void device_ends(void *data, int irq, struct irqaction *action, int ret)
{
	if (in_nmi())
		return;

	end_handler();
	/* The handler's thread is woken after this. */
	if (ret == IRQ_WAKE_THREAD && action->thread_fn && in_hardirq())
		begin_handler(KFI_AGENT_DEVICE, action->thread_fn, action->name ?: "-", 0);
}

/* A hard interrupt has ended. */
void kfi_hardirq_handled(void)
{
	raw_cpu_ptr(&handlers)->running[KFI_IN_HARDIRQ].func = 0;
}

static void tasklet_begins(void *data, struct tasklet_struct *tasklet, void *func)
{
	begin_handler(KFI_AGENT_SOFTIRQ, func, NULL, 0);
}

static void tasklet_ends(void *data, struct tasklet_struct *tasklet, void *func)
{
	end_handler();
}

/* The ends are hooked first, so that no handler seems to go on. */
const struct kfi_probe kfi_handler_probes[] = {
	KFI_PROBE(hrtimer_expire_exit, hrtimer_ends),
	KFI_PROBE(timer_expire_exit, timer_ends),
	KFI_PROBE(irq_handler_exit, device_ends),
	KFI_PROBE(tasklet_exit, tasklet_ends),
	KFI_PROBE(softirq_entry, softirq_begins),
	KFI_PROBE(softirq_raise, softirq_raised),
	KFI_PROBE(hrtimer_start, hrtimer_starts),
	KFI_PROBE(hrtimer_expire_entry, hrtimer_begins),
	KFI_PROBE(timer_expire_entry, timer_begins),
	KFI_PROBE(irq_handler_entry, device_begins),
	KFI_PROBE(tasklet_entry, tasklet_begins),
	{ }
};

/* The hooks must be out. */
void kfi_handlers_reset(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		memset(per_cpu_ptr(&handlers, cpu), 0, sizeof(struct kfi_handlers));
}
