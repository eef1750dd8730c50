/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lowest layer of kptrace: it takes a hit, builds the record and writes it to
 * every consumer. Other directories include only this header.
 *
 * Unless a comment says otherwise, the functions of this directory can be called
 * in any context, NMIs included, and need preemption to be off.
 */
#ifndef _KFI_KPTRACE_LOG_H
#define _KFI_KPTRACE_LOG_H

#include "../../core/core.h"
#include "../config/config.h"
#include "hit.h"
#include "records.h"
#include "scratch.h"
#include "syscall_records.h"
#include "write.h"

/*
 * Protects the config, the plan and the consumers. It is taken under event_mutex
 * and trace_types_lock, so nothing that takes those may be called under it.
 */
extern struct mutex kptrace_lock;

/**
 * enum kptrace_demand - what the consumers, taken together, want to have armed
 * @KPTRACE_DEMAND_NONE: nothing, since there is no consumer
 * @KPTRACE_DEMAND_CUSTOM: a config that differs from the default one. All that is
 *	in use are events that were enabled with their whole system.
 * @KPTRACE_DEMAND_ANY: the config, even if it is the default one
 */
enum kptrace_demand {
	KPTRACE_DEMAND_NONE,
	KPTRACE_DEMAND_CUSTOM,
	KPTRACE_DEMAND_ANY,
};

/* Arms or disarms the points, under kptrace_lock. An error goes to the error_log of @tr. */
typedef enum kfi_error (*kptrace_demand_fn)(struct trace_array *tr, enum kptrace_demand demand);

/* consumers.c and entries.c. The functions may sleep. */
extern struct kfi_producer kptrace_producer;
void kptrace_set_demand_hook(kptrace_demand_fn hook);
int kptrace_register_entries(void);

/* run.c. These two need kptrace_lock, and preemption may be on. */
void kptrace_run_begin(const struct kptrace_config *config, struct list_head *points,
		       struct kptrace_pegs *pegs);
void kptrace_run_end(void);

/* run.c. Preemption may be on. @ip is the caller, or 0 for user space. */
bool kptrace_post_message(enum kptrace_kind kind, const char *text, unsigned long ip);
bool kptrace_set_logging(bool on, const char *cause, unsigned long ip);

/* missed.c */
void kptrace_report_miss(struct kptrace_point *point, enum kptrace_miss what, unsigned long nr);
void kptrace_miss_return(struct kptrace_point *point, unsigned int flags);
void kptrace_report_kprobe_misses(struct kptrace_point *point);
void kptrace_collect_misses(void);

/* user_stack.c */
unsigned long kptrace_real_return_address(unsigned long address, unsigned long sp);

/* The number of time pegs that a run has room for. They are numbered from 1. */
#define KPTRACE_NR_PEGS	128

/* The times from one peg to the next, in ns */
struct kptrace_interval {
	u64	count;
	u64	total;
	u64	min;
	u64	max;
};

/* pegs.c. The first two may sleep, and only kptrace_pegs_hit() needs preemption off. */
struct kptrace_pegs *kptrace_pegs_new(void);
void kptrace_pegs_free(struct kptrace_pegs *pegs);
unsigned int kptrace_pegs_find(struct kptrace_pegs *pegs, const char *name);
void kptrace_pegs_hit(struct kptrace_pegs *pegs, unsigned int peg);
const char *kptrace_pegs_name(const struct kptrace_pegs *pegs, unsigned int peg);
struct kptrace_interval kptrace_pegs_sum(const struct kptrace_pegs *pegs, unsigned int from,
					 unsigned int to);

#endif /* _KFI_KPTRACE_LOG_H */
