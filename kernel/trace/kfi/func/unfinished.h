/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_UNFINISHED_H
#define _KFI_FUNC_UNFINISHED_H

#include <linux/types.h>

struct ftrace_ret_stack;
struct kfi_engine;
struct kfi_frame;
struct task_struct;

/* For the callbacks, with interrupts off and the guard taken */
void kfi_log_entering_call(struct kfi_engine *engine, struct ftrace_ret_stack *core);
void kfi_log_returning_call(struct kfi_engine *engine, const struct kfi_frame *frame, u64 now,
			    unsigned long irq_flags);

/* A probe of sched_switch */
void kfi_log_dying_task(struct kfi_engine *engine, struct task_struct *task);

/* Any context */
void kfi_log_current_task(struct kfi_engine *engine);
void kfi_log_sleeping_tasks(struct kfi_engine *engine);

/* This sleeps. */
void kfi_log_all_tasks(struct kfi_engine *engine);

#endif /* _KFI_FUNC_UNFINISHED_H */
