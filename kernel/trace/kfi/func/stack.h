/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_STACK_H
#define _KFI_FUNC_STACK_H

struct kfi_engine;
struct kfi_frame;

/* Interrupts off and the guard taken */
void kfi_log_stacks(struct kfi_engine *engine, const struct kfi_frame *frame, unsigned int context);

#endif /* _KFI_FUNC_STACK_H */
