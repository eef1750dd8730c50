/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this directory share. The functions need kfi_lock, but for the worker. */
#ifndef _KFI_FUNC_INSTANCE_INTERNAL_H
#define _KFI_FUNC_INSTANCE_INTERNAL_H

#include "../../ftrace_hooks.h"
#include "../call/call.h"
#include "../prune/prune.h"
#include "../stats/stats.h"
#include "instance.h"

/* arm.c */
enum kfi_error kfi_engine_arm(struct kfi_engine *engine, const struct kfi_block *block,
			      struct kfi_missing *missing);
enum kfi_error kfi_engine_replan(struct kfi_engine *engine, const struct kfi_block *block,
				 struct kfi_missing *missing);
bool kfi_engine_outdated(const struct kfi_engine *engine, const struct kfi_block *block);
void kfi_engine_disarm(struct kfi_engine *engine);

/* instance.c */
enum kfi_error kfi_renew_stats(struct kfi_instance *kfi);

/* notify.c */
void kfi_update_hooks(struct kfi_instance *kfi, const char *cause, const char *module);

/* sequence.c */
enum kfi_error kfi_prime_next(struct kfi_instance *kfi);
void kfi_worker(struct work_struct *work);

/* users.c */
extern struct kfi_consumers kfi_consumers;

void kfi_update_users(struct kfi_instance *kfi);
enum kfi_error kfi_use_added(struct trace_array *tr, enum kfi_use use);
void kfi_use_removed(struct trace_array *tr, enum kfi_use use);

#endif /* _KFI_FUNC_INSTANCE_INTERNAL_H */
