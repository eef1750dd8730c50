/* SPDX-License-Identifier: GPL-2.0 */
/* The hot path, and the calls that are open. Other directories include only this header. */
#ifndef _KFI_FUNC_CALL_H
#define _KFI_FUNC_CALL_H

#include <linux/static_call.h>

#include "args.h"
#include "clock.h"
#include "fgraph.h"
#include "parts.h"

/*
 * The hot path's only call upward: pass a kept call to the kfi:call event. It runs
 * with interrupts off and the guard taken; @irq_flags are those of the traced code.
 */
typedef void kfi_fire_event_t(struct kfi_engine *engine, const struct kfi_call_entry *call,
			      const struct kfi_parts *parts, unsigned long irq_flags);
DECLARE_STATIC_CALL(kfi_fire_event, kfi_fire_event_t);

/* A probe of sched_switch, whose data is the engine */
void kfi_task_leaves(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		     unsigned int prev_state);

/* These need interrupts off. @task is the current task, or is being switched in. */
bool kfi_has_open_call(const struct kfi_engine *engine, const struct task_struct *task);
u64 kfi_find_call_before(const struct kfi_engine *engine, const struct task_struct *task, u64 time);
bool kfi_list_open_calls(const struct kfi_engine *engine, unsigned long *funcs, unsigned int room);

/* These log the calls that have not returned. The first two may be called in any context. */
void kfi_log_current_task(struct kfi_engine *engine);
void kfi_log_sleeping_tasks(struct kfi_engine *engine);
void kfi_log_if_stopped(struct kfi_engine *engine);
void kfi_log_all_tasks(struct kfi_engine *engine);

/* The selftests stall the return callback for this long, to race with rmdir. */
extern unsigned int kfi_test_stall_ms;
DECLARE_STATIC_KEY_FALSE(kfi_test_may_stall);

#endif /* _KFI_FUNC_CALL_H */
