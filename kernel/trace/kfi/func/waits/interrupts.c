// SPDX-License-Identifier: GPL-2.0
/*
 * The time of interrupts.
 *
 * An interrupt's time goes to the ledger of the task that it interrupts, when it
 * ends. The frames that were open at its start have their marks by then, and those
 * that it has opened itself are not charged. On PREEMPT_RT a softirq runs in a task
 * that can be preempted, so only hard interrupts count.
 */
#include <linux/kfi.h>

#include "internal.h"

/* A hard interrupt inside another is a part of that one. */
static bool is_counted(enum kfi_level level)
{
	return level != KFI_NR_LEVELS && hardirq_count() <= HARDIRQ_OFFSET;
}

static bool is_outermost(enum kfi_level level)
{
	return IS_ENABLED(CONFIG_PREEMPT_RT) || level == KFI_IN_SOFTIRQ || !in_serving_softirq();
}

void __kfi_interrupt_enter(void (*action)(void))
{
	const enum kfi_level level = kfi_current_level();
	struct kfi_task_waits *waits;
	unsigned long irq_flags;
	u64 now;

	if (!is_counted(level))
		return;

	raw_local_irq_save(irq_flags);
	now = kfi_clock();
	kfi_history_enter(level, (unsigned long)action, now);
	waits = kfi_waits_of_current();
	if (waits) {
		kfi_close_stopped_runs(now);
		kfi_mark_frames();
		if (is_outermost(level)) {
			waits->ledger.irq_since = now;
			waits->ledger.irq_before = waits->ledger.sums.interrupted;
		}
	}
	raw_local_irq_restore(irq_flags);
}

void __kfi_interrupt_exit(void)
{
	struct kfi_task_waits *waits = kfi_waits_of(current);
	const enum kfi_level level = kfi_current_level();
	unsigned long irq_flags;
	u64 now, time;

	if (!is_counted(level))
		return;

	raw_local_irq_save(irq_flags);
	now = kfi_clock();
	time = kfi_history_exit(level, now);
	if (level == KFI_IN_HARDIRQ)
		kfi_hardirq_handled();
	if (waits) {
		waits->ledger.sums.interrupted += time;
		waits->ledger.changed_at = now;
		if (is_outermost(level))
			waits->ledger.irq_since = 0;
	}
	raw_local_irq_restore(irq_flags);
}
