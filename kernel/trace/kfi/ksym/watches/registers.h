/* SPDX-License-Identifier: GPL-2.0 */
/* Giving a watch its debug registers. All but the last need ksym_lock. */
#ifndef _KFI_KSYM_REGISTERS_H
#define _KFI_KSYM_REGISTERS_H

#include "../hit/hit.h"

enum kfi_error ksym_watch_try(struct ksym_watch *watch);
enum kfi_error ksym_watch_arm(struct ksym_watch *watch);
void ksym_watch_disarm(struct ksym_watch *watch);
void ksym_watch_set_enabled(struct ksym_watch *watch, unsigned int cpu, bool on);
bool ksym_calibrate(enum ksym_mode mode, bool (*measure)(struct ksym_watch *watch, u32 *word));
int ksym_registers_init(void);

#endif /* _KFI_KSYM_REGISTERS_H */
