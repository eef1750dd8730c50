/* SPDX-License-Identifier: GPL-2.0 */
/* Writing records, but for those of the quick path */
#ifndef _KFI_FUNC_LOG_H
#define _KFI_FUNC_LOG_H

#include <linux/smp.h>

struct kfi_call_entry;
struct kfi_engine;
struct module;
struct task_struct;

/* The flags of a kfi_call record */
#define KFI_CALL_UNFINISHED	BIT(0)
#define KFI_CALL_TAIL		BIT(1)

/* A record without the padding that ends the structure */
#define KFI_CALL_SIZE		offsetofend(struct kfi_call_entry, flags)

/* Any context, with interrupts off */
bool kfi_logs_by_event(const struct kfi_engine *engine);
bool kfi_log_is_wanted(const struct kfi_engine *engine);
bool kfi_log_is_full(const struct kfi_engine *engine);
bool kfi_log_is_exhausted(const struct kfi_engine *engine);
bool kfi_log_take_closing_room(struct kfi_engine *engine, size_t bytes);
void kfi_log_renew_closing_room(struct kfi_engine *engine);
bool kfi_log_call(struct kfi_engine *engine, const struct kfi_call_entry *call,
		  struct task_struct *task, unsigned int context, u64 stamp);
void kfi_log_new_pid(struct kfi_engine *engine);
bool kfi_log_start(struct kfi_engine *engine);

/* These need kfi_lock. */
void kfi_log_on_any_cpu(const struct kfi_engine *engine, smp_call_func_t func, void *data);
void kfi_log_late_start(struct kfi_engine *engine);
void kfi_log_pruned(struct kfi_engine *engine);
void kfi_log_stop(struct kfi_engine *engine);
void kfi_log_module(struct kfi_engine *engine, const struct module *mod);

#endif /* _KFI_FUNC_LOG_H */
