/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KPTRACE_MISSED_H
#define _KFI_KPTRACE_MISSED_H

#include <linux/atomic.h>

struct kptrace_point;

/* The counts of a kptrace_missed record */
enum kptrace_miss {
	KPTRACE_MISSED_CALLS,		/* neither the entry nor the return was seen */
	KPTRACE_MISSED_RETURNS,		/* only the entry was */
	KPTRACE_MISSED_POINTS,		/* a point was not armed, since ftrace was off */
	KPTRACE_NR_MISSES
};

/**
 * struct kptrace_missed - what one user has missed
 * @counts: since its last closing record
 * @closing: the next is being written
 */
struct kptrace_missed {
	atomic_long_t	counts[KPTRACE_NR_MISSES];
	atomic_t	closing;
};

/* hit.h has the rules. */
void kptrace_note_missed(struct kptrace_point *point, enum kptrace_miss what, unsigned long nr);
void kptrace_miss_return(struct kptrace_point *point, unsigned int duties);

/* Any context */
void kptrace_collect_misses(void);

#endif /* _KFI_KPTRACE_MISSED_H */
