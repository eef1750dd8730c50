/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a kfi instance that the callbacks see */
#ifndef _KFI_FUNC_ENGINE_H
#define _KFI_FUNC_ENGINE_H

#include <linux/atomic.h>
#include <linux/ftrace.h>
#include <linux/percpu.h>

#include "config.h"
#include "plan.h"

/* The flags of a kfi_call record. Bit 0 is set aside for unfinished calls. */
#define KFI_CALL_TAIL		BIT(1)

/* trace_options */
#define KFI_OPT_LOG		BIT(0)
#define KFI_OPT_CALLER		BIT(1)
#define KFI_OPT_INDENT		BIT(2)

extern struct tracer_flags kfi_options;

enum kfi_state {
	KFI_CLOSED,	/* the callbacks do nothing */
	KFI_PRIMED,	/* they wait for the start */
	KFI_STARTING,	/* one caller has won the race to start the run */
	KFI_RUNNING,
};

enum kfi_counter {
	KFI_KEPT,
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
	KFI_TOO_DEEP,
	KFI_LOST,
	KFI_NR_COUNTERS
};

/**
 * struct kfi_cpu - one CPU's share of a run
 * @busy: a record is being written here
 * @busy_in_nmi: the same for an NMI, which may interrupt that
 * @last_return: when the last call that was kept here returned
 * @count: each call that ends, or is refused, is in one of these; a lost
 *	call is in KFI_KEPT too
 */
struct kfi_cpu {
	bool	busy;
	bool	busy_in_nmi;
	u64	last_return;
	u64	count[KFI_NR_COUNTERS];
};

/**
 * struct kfi_engine - the hooks of one instance, and the run that they serve
 * @state: an enum kfi_state; any context may move it from primed to running
 * @entry_filters: some filter has to look at each entry
 * @quick_mintime: mintime if the core's times can be trusted for it, else 0
 * @cpu: counters
 * @sole_tag: ends a frame that kfi alone has; 0 while the slot is not known
 * @since: frames older than this are another run's, or another user's
 * @filters: with tracing_thresh filled in, and U64_MAX for no maxtime
 * @plan: NULL when disarmed; read with interrupts off, where RCU may not be
 *	watching, so the writer waits with kfi_engine_sync()
 * @started_at: on the local clock; 0 before the start
 * @hooked: @gops is registered
 * @gops: its private member is the trace_array
 *
 * The user serializes the kfi_engine_*() calls, except kfi_engine_start().
 */
struct kfi_engine {
	atomic_t			state;
	bool				entry_filters;
	unsigned long			quick_mintime;
	struct kfi_cpu __percpu		*cpu;
	unsigned long			sole_tag;
	u64				since;
	struct kfi_filters		filters;
	struct kfi_plan __rcu		*plan;
	u64				started_at;
	bool				hooked;
	struct fgraph_ops		gops;
};

static inline struct trace_array *kfi_engine_tr(const struct kfi_engine *engine)
{
	return engine->gops.private;
}

/* engine.c */
int kfi_engine_init(struct kfi_engine *engine, struct trace_array *tr);
void kfi_engine_destroy(struct kfi_engine *engine);
enum kfi_error kfi_engine_prime(struct kfi_engine *engine, const struct kfi_config *config,
				struct kfi_missing *missing);
enum kfi_error kfi_engine_replan(struct kfi_engine *engine, const struct kfi_config *config,
				 struct kfi_missing *missing);
bool kfi_engine_outdated(const struct kfi_engine *engine, const struct kfi_config *config);
void kfi_engine_close(struct kfi_engine *engine);
void kfi_engine_disarm(struct kfi_engine *engine);
u64 kfi_engine_count(const struct kfi_engine *engine, enum kfi_counter counter);

/* callbacks.c */
void kfi_engine_start(struct kfi_engine *engine, u64 now);
void kfi_set_callbacks(struct fgraph_ops *gops);

/* The selftests stall the return callback for this long, to race with rmdir. */
extern unsigned int kfi_test_stall_ms;

#endif /* _KFI_FUNC_ENGINE_H */
