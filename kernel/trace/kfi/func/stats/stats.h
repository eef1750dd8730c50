/* SPDX-License-Identifier: GPL-2.0 */
/* Sums over the calls of each function, in fixed memory. Other directories include only this. */
#ifndef _KFI_FUNC_STATS_H
#define _KFI_FUNC_STATS_H

#include "table.h"

struct kfi_parts;
struct seq_file;

/**
 * struct kfi_stats_report - the sums of all CPUs; starts as all zero
 * @rows: sorted by falling total; free them with kvfree(), before the statistics
 * @count: the number of rows
 * @functions: how many functions each CPU has room for
 * @no_room: the number of calls that are in no row because a table was full
 */
struct kfi_stats_report {
	struct kfi_stats_row	*rows;
	size_t			count;
	unsigned int		functions;
	u64			no_room;
};

int kfi_stats_show(struct seq_file *m, const struct kfi_stats *stats, bool collecting);

/*
 * kfi_stats_add() runs in any context, with interrupts off, and must not recurse. The
 * caller serializes the others, but they may run beside it.
 */
#ifdef CONFIG_KFI_STATS
extern unsigned int kfi_stats_functions;

int kfi_stats_init(void);
struct kfi_stats *kfi_stats_new(unsigned int functions);
void kfi_stats_free(struct kfi_stats *stats);
void kfi_stats_add(struct kfi_stats *stats, unsigned long func, u64 duration, u64 self,
		   const struct kfi_parts *parts);
void kfi_stats_retire(struct kfi_stats *stats, unsigned long start, unsigned long size);
int kfi_stats_report(const struct kfi_stats *stats, struct kfi_stats_report *report);
#else
#define kfi_stats_functions 0

static inline int kfi_stats_init(void) { return 0; }
static inline struct kfi_stats *kfi_stats_new(unsigned int functions) { return NULL; }
static inline void kfi_stats_free(struct kfi_stats *stats) { }
static inline void kfi_stats_add(struct kfi_stats *stats, unsigned long func, u64 ns, u64 self,
				 const struct kfi_parts *parts) { }
static inline void kfi_stats_retire(struct kfi_stats *stats, unsigned long at, unsigned long n) { }
#endif

#endif /* _KFI_FUNC_STATS_H */
