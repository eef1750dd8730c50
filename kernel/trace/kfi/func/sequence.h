/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_SEQUENCE_H
#define _KFI_FUNC_SEQUENCE_H

#include "instance.h"

/* These need kfi_lock. After any but the last, call that before dropping the lock. */
void kfi_close_run(struct kfi_instance *kfi, enum kfi_cause by);
enum kfi_error kfi_prime(struct kfi_instance *kfi, unsigned int block);
enum kfi_error kfi_prime_next(struct kfi_instance *kfi);
void kfi_settle(struct kfi_instance *kfi);

void kfi_worker(struct work_struct *work);

#endif /* _KFI_FUNC_SEQUENCE_H */
