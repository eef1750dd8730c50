/* SPDX-License-Identifier: GPL-2.0 */
/* What probes.c calls for each kind of probe */
#ifndef _KFI_KPTRACE_PROBES_INTERNAL_H
#define _KFI_KPTRACE_PROBES_INTERNAL_H

#include "probes.h"

/* tracepoints.c */
enum kfi_error kptrace_tracepoints_arm(struct kptrace_probes *probes);
void kptrace_tracepoints_disarm(struct kptrace_probes *probes);

/* kprobes.c */
enum kfi_error kptrace_function_arm(struct kptrace_point *point);
void kptrace_functions_disarm(struct kptrace_probes *probes);
void kptrace_function_free(struct kptrace_point *point);

/* uprobes.c. Without CONFIG_UPROBES, the calls of these are compiled out. */
enum kfi_error kptrace_uprobe_arm(struct kptrace_probes *probes, struct kptrace_point *point);
void kptrace_uprobes_disarm(struct kptrace_probes *probes);
void kptrace_uprobe_free(struct kptrace_point *point);

/* entry_times.c */
struct kptrace_entry_times *kptrace_entry_times_new(void);
void kptrace_entry_times_put(struct kptrace_entry_times *table, const struct kptrace_point *point,
			     unsigned long sp);
u64 kptrace_entry_times_take(struct kptrace_entry_times *table, const struct kptrace_point *point,
			     unsigned long sp, bool *was_evicted);

#endif /* _KFI_KPTRACE_PROBES_INTERNAL_H */
