/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The parts of a call's time: asleep, waiting for a CPU, and in interrupts.
 *
 * Each task has a ledger with the sum of each part. A call's parts are what the
 * sums have gained since its entry. But copying them at each entry would tax every
 * call, and most are never disturbed. So the copy is made by whatever is about to
 * add to the sums: it marks each open frame that has no mark yet, and saves the sums
 * in that frame's slot. A call that returns unmarked has run all the time.
 *
 * The marks and the ledger serve all engines. waits/ keeps the ledger.
 */
#ifndef _KFI_FUNC_PARTS_H
#define _KFI_FUNC_PARTS_H

#include "fgraph.h"

/* Why a task is off its CPU */
enum kfi_absence {
	KFI_ASLEEP,
	KFI_PREEMPTED,
	KFI_NEW_TASK,
};

/**
 * struct kfi_ledger - the time in which a task has not run; it begins the task's area
 * @sums: the parts, up to the end of its last absence or interrupt
 * @changed_at: when that was
 * @left: when it last left a CPU
 * @woken: when it was last woken, or 0 if it has been switched in since. Its waker
 *	writes this, perhaps even before the task has left.
 * @was_left: when the last absence that has ended began
 * @runnable_at: when that became a wait for a CPU
 * @back: when it ended
 * @irq_since: when the outermost interrupt that is still under way began, or 0
 * @irq_before: the time of interrupts in @sums at that moment
 * @absence: why it last left a CPU
 * @was_preempted: the last absence that has ended was a preemption
 * @is_away: it has not come back yet
 *
 * All but @woken are written on the task's CPU, with interrupts off.
 */
struct kfi_ledger {
	struct kfi_parts	sums;
	u64			changed_at;
	u64			left;
	u64			woken;
	u64			was_left;
	u64			runnable_at;
	u64			back;
	u64			irq_since;
	u64			irq_before;
	enum kfi_absence	absence;
	bool			was_preempted;
	bool			is_away;
};

/* @task must have a shadow stack. */
static __always_inline struct kfi_ledger *kfi_ledger_of(const struct task_struct *task)
{
	return kfi_task_area(task);
}

/* Returns how much of the time from @start to @end lies between @from and @to. */
static __always_inline u64 kfi_overlap(u64 start, u64 end, u64 from, u64 to)
{
	start = max(start, from);
	end = min(end, to);
	return end - min(start, end);
}

/* This and the rest need interrupts off. */
static inline void kfi_ledger_leave(struct kfi_ledger *ledger, enum kfi_absence absence, u64 now)
{
	ledger->left = now;
	ledger->absence = absence;
	/* A waker that sees the task away must see when it left. */
	smp_store_release(&ledger->is_away, true);
}

void kfi_mark_frames(void);
void kfi_ledger_return(struct kfi_ledger *ledger, u64 now);
bool kfi_get_parts(const struct task_struct *task, const struct kfi_frame *frame, u64 duration,
		   struct kfi_parts *parts);
bool kfi_get_unfinished_parts(const struct task_struct *task, const struct kfi_frame *frame,
			      u64 duration, struct kfi_parts *parts);

#endif /* _KFI_FUNC_PARTS_H */
