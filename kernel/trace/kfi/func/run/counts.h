/* SPDX-License-Identifier: GPL-2.0 */
/* The counters of a run, which say what became of each call */
#ifndef _KFI_FUNC_COUNTS_H
#define _KFI_FUNC_COUNTS_H

#include <linux/types.h>

struct kfi_engine;

/*
 * Each call that ends, or is refused, is counted in one of these, up to KFI_TOO_DEEP.
 * A record that is lost is also counted in KFI_KEPT, KFI_UNFINISHED or KFI_WAIT_RECORDS.
 * The kfi_stop record has the counters in this order.
 */
enum kfi_counter {
	KFI_KEPT,
	KFI_UNFINISHED,
	KFI_FILTERED_MINTIME,
	KFI_FILTERED_MAXTIME,
	KFI_FILTERED_NOINTS,
	KFI_FILTERED_ONLYINTS,
	KFI_FILTERED_FUNCLIST,
	KFI_FILTERED_UNDER,
	KFI_FILTERED_DEPTH,
	KFI_FILTERED_UID,
	KFI_FILTERED_PID,
	KFI_FILTERED_CPUMASK,
	KFI_FILTERED_TRACEOFF,
	KFI_FILTERED_FAILED,
	KFI_FILTERED_ARG,
	KFI_TOO_DEEP,
	KFI_LOST,
	KFI_WAIT_RECORDS,
	KFI_NR_COUNTERS
};

/**
 * struct kfi_counts - the sums over the CPUs, whose own counters only ever rise
 * @value: the counters of this run, as of the last update
 * @seen: the CPUs' counters at that update
 * @overruns_seen: the buffer's count of overwritten records at that update
 * @buffer_epoch: changes when the buffer, and so its count, is cleared
 */
struct kfi_counts {
	u64		value[KFI_NR_COUNTERS];
	u64		seen[KFI_NR_COUNTERS];
	unsigned long	overruns_seen;
	u64		buffer_epoch;
};

const char *kfi_counter_name(enum kfi_counter counter);

/* Whoever starts the run calls this. */
void kfi_counts_begin(struct kfi_engine *engine);

/* These need kfi_lock. */
void kfi_counts_update(struct kfi_engine *engine);
void kfi_counts_unhide_records(struct kfi_engine *engine);
void kfi_counts_reset(struct kfi_engine *engine);

#endif /* _KFI_FUNC_COUNTS_H */
