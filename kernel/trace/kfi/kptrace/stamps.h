/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KPTRACE_STAMPS_H
#define _KFI_KPTRACE_STAMPS_H

#include <linux/types.h>

struct kptrace_point;
struct kptrace_stamps;

struct kptrace_stamps *kptrace_stamps_new(void);
void kptrace_stamps_put(struct kptrace_stamps *stamps, const struct kptrace_point *point,
			unsigned long sp);
u64 kptrace_stamps_take(struct kptrace_stamps *stamps, const struct kptrace_point *point,
			unsigned long sp, bool *was_evicted);

#endif /* _KFI_KPTRACE_STAMPS_H */
