/* SPDX-License-Identifier: GPL-2.0 */
/* Sums over the calls of each function, in fixed memory */
#ifndef _KFI_FUNC_STATS_H
#define _KFI_FUNC_STATS_H

#include <linux/sizes.h>
#include <linux/types.h>

#define KFI_STATS_FUNCTIONS_MAX SZ_1M

struct kfi_stats;

/**
 * struct kfi_stats_row - the calls of one function; times are in ns
 * @func: its site
 * @gone: NULL, or its name if its code has been freed
 * @count: how many calls
 * @total: the sum of their durations
 * @self: the sum of their self times
 * @min: the shortest duration
 * @max: the longest
 */
struct kfi_stats_row {
	unsigned long	func;
	const char	*gone;
	u64		count;
	u64		total;
	u64		self;
	u64		min;
	u64		max;
};

/**
 * struct kfi_stats_report - the sums of all CPUs; starts as all zero
 * @rows: by falling total; free them with kvfree(), and before the statistics
 * @count: how many
 * @functions: how many functions a CPU has room for
 * @no_room: the calls that are in no row because a table was full
 */
struct kfi_stats_report {
	struct kfi_stats_row	*rows;
	size_t			count;
	unsigned int		functions;
	u64			no_room;
};

/* Any context, with interrupts off and no recursion */
void kfi_stats_add(struct kfi_stats *stats, unsigned long func, u64 duration, u64 self);

int kfi_stats_init(void);

/* The user serializes these, but they may run beside kfi_stats_add(). */
struct kfi_stats *kfi_stats_new(unsigned int functions);
void kfi_stats_retire(struct kfi_stats *stats, unsigned long start, unsigned long size);
int kfi_stats_report(const struct kfi_stats *stats, struct kfi_stats_report *report);

void kfi_stats_free(struct kfi_stats *stats);

#endif /* _KFI_FUNC_STATS_H */
