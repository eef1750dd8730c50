/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between the watchpoints of x86 and arm64 */
#ifndef _KFI_KSYM_ARCH_H
#define _KFI_KSYM_ARCH_H

#include <linux/init.h>
#include <linux/perf_event.h>

#include "../hit/hit.h"

#ifdef CONFIG_X86
#define ksym_arch_initcall	early_initcall

/* Learn how the CPU reports a write to @word, on which @watch has two registers. */
bool ksym_arch_calibrate(struct ksym_watch *watch, u32 *word);
#else
#define ksym_arch_initcall	arch_initcall_sync
#define ksym_arch_calibrate	NULL
#endif

/* Returns a perf event on @cpu whose hits go to ksym_take_hit(), or an error pointer. */
struct perf_event *ksym_arch_create_event(struct ksym_slot *slot, struct perf_event_attr *attr,
					  unsigned int cpu);

#endif /* _KFI_KSYM_ARCH_H */
