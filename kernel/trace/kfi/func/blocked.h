/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_BLOCKED_H
#define _KFI_FUNC_BLOCKED_H

struct kfi_engine;
struct task_struct;

/* This needs kfi_lock. The engine must be stopping. */
void kfi_log_blocked_task(struct kfi_engine *engine, struct task_struct *task);

#endif /* _KFI_FUNC_BLOCKED_H */
