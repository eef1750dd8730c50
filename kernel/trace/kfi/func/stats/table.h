/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of table.c, and the usual case of adding a call, which the hot path has inline */
#ifndef _KFI_FUNC_STATS_TABLE_H
#define _KFI_FUNC_STATS_TABLE_H

#include <linux/hash.h>
#include <linux/percpu.h>
#include <linux/seqlock.h>

/**
 * struct kfi_stats_row - the calls of one function; times are in ns
 * @func: the function's ftrace site
 * @gone: NULL, or the function's name if its code has been freed
 * @count: the number of calls
 * @total: the sum of their durations
 * @self: the sum of their self times
 * @min: the shortest duration
 * @max: the longest duration
 * @sleeping: the part of @total in which the task was asleep
 * @runnable: the part in which it waited for a CPU
 * @interrupted: the part that was spent in interrupts
 */
struct kfi_stats_row {
	unsigned long	func;
	const char	*gone;
	u64		count;
	u64		total;
	u64		self;
	u64		min;
	u64		max;
	u64		sleeping;
	u64		runnable;
	u64		interrupted;
};

/**
 * struct kfi_table - one writer's rows
 * @seq: lets a reader see all of a call or none, with 32-bit stores too
 * @used: the rows in use
 * @room: the rows allocated
 * @shift: BITS_PER_LONG less the log2 of the size of @index, which is at most half full
 * @no_room: the calls that found no row
 * @index: a hash table of row numbers from 1, with linear probing
 * @rows: in the order of first use
 */
struct kfi_table {
	seqcount_t		seq;
	unsigned int		used;
	unsigned int		room;
	unsigned int		shift;
	u64			no_room;
	u32			*index;
	struct kfi_stats_row	*rows;
};

struct kfi_tables {
	struct kfi_table of[2];		/* The second is for NMIs. */
};

struct kfi_stats {
	unsigned int			functions;
	struct kfi_tables __percpu	*cpu;
	struct hlist_node		hotplug;
};

/* hash_long(), with the subtraction done beforehand */
static __always_inline unsigned long kfi_first_slot(const struct kfi_table *table,
						    unsigned long func)
{
	return func * GOLDEN_RATIO_PRIME >> table->shift;
}

static __always_inline void kfi_add_to_row(struct kfi_stats_row *row,
					   const struct kfi_stats_row *more)
{
	row->count += more->count;
	row->total += more->total;
	row->self += more->self;
	if (unlikely(more->min < row->min))
		row->min = more->min;
	if (unlikely(more->max > row->max))
		row->max = more->max;
}

static __always_inline void kfi_add_call(struct kfi_stats_row *row, u64 duration, u64 self)
{
	kfi_add_to_row(row, &(const struct kfi_stats_row){
		.count = 1, .total = duration, .self = self, .min = duration, .max = duration,
	});
}

/* Returns the row of @func. Or else returns NULL, with the free slot that is due to it in @slot. */
static __always_inline struct kfi_stats_row *
kfi_look_up_row(const struct kfi_table *table, unsigned long func, unsigned long *slot)
{
	for (*slot = kfi_first_slot(table, func); likely(table->index[*slot]);
	     *slot = (*slot + 1) & (ULONG_MAX >> READ_ONCE(table->shift))) {
		struct kfi_stats_row *row = READ_ONCE(table->rows) + table->index[*slot] - 1;

		if (likely(row->func == func && !READ_ONCE(row->gone)))
			return row;
	}
	return NULL;
}

/* These three add a call that has run all the time, with interrupts off and not in an NMI. */
static __always_inline struct kfi_table *kfi_stats_here(const struct kfi_stats *stats)
{
	return &raw_cpu_ptr(stats->cpu)->of[false];
}

/* Returns NULL if @func has no row yet; kfi_stats_add() makes one. */
static __always_inline struct kfi_stats_row *kfi_stats_row_of(const struct kfi_table *table,
							      unsigned long func)
{
	unsigned long slot;

	return kfi_look_up_row(table, func, &slot);
}

static __always_inline void kfi_stats_add_to(struct kfi_table *table, struct kfi_stats_row *row,
					     u64 duration, u64 self)
{
	raw_write_seqcount_begin(&table->seq);
	kfi_add_call(row, duration, self);
	raw_write_seqcount_end(&table->seq);
}

#endif /* _KFI_FUNC_STATS_TABLE_H */
