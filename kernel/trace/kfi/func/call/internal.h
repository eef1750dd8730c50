/* SPDX-License-Identifier: GPL-2.0 */
/* What the hot path calls in the other files here, with interrupts off and the guard taken */
#ifndef _KFI_FUNC_CALL_INTERNAL_H
#define _KFI_FUNC_CALL_INTERNAL_H

#include "call.h"

static inline bool kfi_fires(const struct kfi_engine *engine, enum kfi_trigger trigger,
			     unsigned long func)
{
	return kfi_ipset_contains(&kfi_engine_plan(engine)->triggers[trigger], func);
}

/* callers.c */
void kfi_charge_caller(const struct kfi_engine *engine, const struct task_struct *task, void *top,
		       u64 time, u64 now);
void kfi_pass_on_children(const struct kfi_engine *engine, const struct task_struct *task,
			  const struct kfi_frame *frame, u64 self, u64 now);
unsigned int kfi_count_callers(const struct kfi_engine *engine, const struct task_struct *task,
			       void *top);
unsigned long kfi_visible_caller(const struct kfi_engine *engine, const struct kfi_frame *frame);
bool kfi_has_passed_caller(const struct kfi_engine *engine, void *top);

/* parts.c */
bool kfi_log_parts(struct kfi_engine *engine, const struct kfi_call_entry *call,
		   const struct kfi_parts *parts, const struct task_struct *task,
		   unsigned int context, u64 stamp);
bool kfi_log_dropped(struct kfi_engine *engine, const struct kfi_call_entry *call, u32 calls,
		     const struct task_struct *task, unsigned int context, u64 stamp);

static __always_inline bool kfi_has_dropped(const struct kfi_engine *engine,
					    const struct kfi_frame *frame)
{
	return engine->counts_dropped && *kfi_frame_dropped(frame);
}

/* unfinished.c */
void kfi_log_entering_call(struct kfi_engine *engine);
void kfi_log_returning_call(struct kfi_engine *engine, const struct kfi_frame *frame, u64 now,
			    unsigned long irq_flags);
void kfi_exiting_task_leaves(struct kfi_engine *engine, bool is_dead);

/* This one needs neither. */
struct task_struct *kfi_get_next_task(int *nr);

/* stack.c */
void kfi_log_stacks(struct kfi_engine *engine, const struct kfi_frame *frame, unsigned int context);

#endif /* _KFI_FUNC_CALL_INTERNAL_H */
