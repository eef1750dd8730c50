/* SPDX-License-Identifier: GPL-2.0 */
/* The records of a run other than those of calls, and the room that is left for them */
#ifndef _KFI_FUNC_LOG_H
#define _KFI_FUNC_LOG_H

#include "engine.h"

/* The flags in the record of a call */
#define KFI_CALL_UNFINISHED	BIT(0)
#define KFI_CALL_TAIL		BIT(1)
#define KFI_CALL_RESULT		BIT(2)	/* it has the result */
#define KFI_CALL_ARGS		BIT(3)	/* it has the arguments */
#define KFI_CALL_TRANSLATED	BIT(4)	/* the last call that it made failed with another error */
/* If its error was there at its entry: the number of that argument, or KFI_GIVEN_STALE */
#define KFI_CALL_GIVEN		GENMASK(7, 5)
#define KFI_GIVEN_STALE		7	/* in the register of the result */
#define KFI_CALL_BLIND		BIT(8)	/* it failed, and this kernel cannot tell KFI_CALL_GIVEN */

/* The size of a kfi_call record, without the padding that ends the structure */
#define KFI_CALL_SIZE		offsetofend(struct kfi_call_entry, flags)

/* The type and the size of the record of a call that has these flags */
static __always_inline int kfi_call_type(unsigned int flags)
{
	if (flags & KFI_CALL_ARGS)
		return TRACE_KFI_CALL_ARGS;
	return flags & KFI_CALL_RESULT ? TRACE_KFI_CALL_RESULT : TRACE_KFI_CALL;
}

static __always_inline size_t kfi_call_size(unsigned int flags)
{
	if (flags & KFI_CALL_ARGS)
		return offsetofend(struct kfi_call_entry, args);
	return flags & KFI_CALL_RESULT ? offsetofend(struct kfi_call_entry, result) : KFI_CALL_SIZE;
}

static inline struct trace_buffer *kfi_log_buffer(const struct kfi_engine *engine)
{
	return kfi_buffer_of(kfi_engine_tr(engine));
}

/* These may be called in any context, with interrupts off. */
bool kfi_logs_by_event(const struct kfi_engine *engine);
bool kfi_log_is_wanted(const struct kfi_engine *engine);
void *kfi_log_reserve(struct kfi_engine *engine, struct trace_buffer *buffer, int type,
		      size_t size);
bool kfi_log_start(struct kfi_engine *engine);
void kfi_log_cost(struct kfi_engine *engine);
void kfi_log_new_pid(struct kfi_engine *engine);

bool kfi_log_is_full(const struct kfi_engine *engine);
bool kfi_log_is_exhausted(const struct kfi_engine *engine);
bool kfi_log_take_closing_room(struct kfi_engine *engine, size_t bytes);
void kfi_log_renew_closing_room(struct kfi_engine *engine);

/* These need kfi_lock. */
void kfi_log_on_any_cpu(const struct kfi_engine *engine, smp_call_func_t func, void *data);
void kfi_log_late_start(struct kfi_engine *engine);
void kfi_log_stop(struct kfi_engine *engine);
void kfi_log_module(struct kfi_engine *engine, const struct module *mod);
void kfi_log_blocked_task(struct kfi_engine *engine, struct task_struct *task);

#endif /* _KFI_FUNC_LOG_H */
