/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between the watchpoints of x86 and arm64 */
#ifndef _KFI_KSYM_ARCH_H
#define _KFI_KSYM_ARCH_H

#include <linux/init.h>
#include <linux/perf_event.h>

#include "../hit.h"

#ifdef CONFIG_X86
#define KSYM_TELLS_READS	false
#define ksym_arch_initcall	early_initcall
#else
#define KSYM_TELLS_READS	true
#define ksym_arch_initcall	arch_initcall_sync
#endif

#ifdef CONFIG_X86
/* Learn what must be known of the CPU before a watch is armed. This needs ksym_lock. */
void ksym_arch_calibrate(void);

/* Take the present value as the old one of the next hit. No watch sees this read. */
void ksym_arch_note_value(struct ksym_slot *slot);
#else
static inline void ksym_arch_calibrate(void) { }
static inline void ksym_arch_note_value(struct ksym_slot *slot) { }
#endif

static inline bool ksym_needs_write_event(const struct ksym_request *request)
{
	return !KSYM_TELLS_READS && request->options.count && request->mode == KSYM_EITHER;
}

/* An event on @cpu whose hits go to ksym_take_hit(), or an error pointer */
struct perf_event *ksym_arch_create_event(struct ksym_slot *slot, struct perf_event_attr *attr,
					  unsigned int cpu);

/* Store up to @size return addresses, with @hit->ip first. Returns how many. */
unsigned int ksym_arch_unwind(const struct ksym_hit *hit, unsigned long *frames, unsigned int size);

#endif /* _KFI_KSYM_ARCH_H */
