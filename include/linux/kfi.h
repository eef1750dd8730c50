/* SPDX-License-Identifier: GPL-2.0 */
/* What the boot and exec tell the kfi tracer. See Documentation/trace/kfi-boot.rst. */
#ifndef _LINUX_KFI_H
#define _LINUX_KFI_H

#include <linux/types.h>

#ifdef CONFIG_KFI_FUNCTION
void kfi_to_userspace(void);
void kfi_pid_changing(void);
#else
static inline void kfi_to_userspace(void) { }
static inline void kfi_pid_changing(void) { }
#endif

#ifdef CONFIG_KFI_BOOT
void kfi_start_boot_runs(bool last_chance);
#else
static inline void kfi_start_boot_runs(bool last_chance) { }
#endif

#endif /* _LINUX_KFI_H */
