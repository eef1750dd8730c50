/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of log/ share with one another only */
#ifndef _KFI_KPTRACE_LOG_INTERNAL_H
#define _KFI_KPTRACE_LOG_INTERNAL_H

#include "log.h"

/**
 * struct kptrace_missed - what the probes have missed while one consumer recorded
 * @counts: the totals since the consumer's last closing record
 * @closing: a closing record is being written
 */
struct kptrace_missed {
	atomic_long_t	counts[KPTRACE_NR_MISSES];
	atomic_t	closing;
};

/* An instance that has the tracer selected, some of its events enabled, or both */
struct kptrace_consumer {
	struct kfi_consumer	base;
	struct kptrace_missed	missed;
};

/* consumers.c. An event's number among the consumer's events is its enum kptrace_kind. */
extern struct kfi_consumers kptrace_consumers;
int kptrace_event_reg(struct trace_event_call *call, enum trace_reg type, void *data);
bool kptrace_anybody_records(void);
bool kptrace_anybody_filters_pids(void);

/* records.c: the kptrace:* event of each kind of record */
extern struct trace_event_call * const kptrace_events[KPTRACE_NR_KINDS];

/* run.c */
bool kptrace_switch_logging(bool on, const char *cause, unsigned long ip);

/* write.c and records.c: the way of a kptrace_missed record */
void kptrace_write_unfiltered(const struct kfi_consumer *consumer,
			      const struct kptrace_record *record);
void kptrace_log_missed(const struct kfi_consumer *consumer, const char *point,
			const unsigned long *totals, bool closing);

/* stack.c and user_stack.c */
void kptrace_log_stack(const struct kptrace_hit *hit, struct trace_array *tr, unsigned int context);
void kptrace_save_user_stack(const struct kptrace_hit *hit, unsigned long *frames, unsigned int nr);

#endif /* _KFI_KPTRACE_LOG_INTERNAL_H */
