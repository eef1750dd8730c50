/* SPDX-License-Identifier: GPL-2.0 */
/* The states of a run, and the causes of its start and its stop */
#ifndef _KFI_FUNC_STATE_H
#define _KFI_FUNC_STATE_H

#include <linux/atomic.h>

#include "../config/config.h"

struct kfi_engine;

/*
 *	CLOSED -> HELD <-> PRIMED -> RUNNING -> STOPPING -> CLOSED
 *
 * Each step from HELD to RUNNING leads through STARTING. Only the holder of
 * kfi_lock leaves or enters CLOSED.
 */
enum kfi_state {
	KFI_CLOSED,	/* The callbacks do nothing. */
	KFI_HELD,	/* The run waits for tracing_on. */
	KFI_PRIMED,	/* The run waits for a start trigger. */
	KFI_STARTING,	/* One CPU, with interrupts off, is changing the state. */
	KFI_RUNNING,
	KFI_STOPPING,	/* The calls that were open at the stop are being logged. */
};

enum kfi_cause {
	KFI_BY_NONE,
	KFI_BY_ENTRY,
	KFI_BY_EXIT,
	KFI_BY_SLOW,
	KFI_BY_FAILED,
	KFI_BY_TIME,
	KFI_BY_FULL,
	KFI_BY_LOGENTRIES,
	KFI_BY_START_KERNEL,
	KFI_BY_TO_USERSPACE,
	KFI_BY_USER,
	/* These are not triggers: no other run follows, and nothing is frozen. */
	KFI_BY_TRACING_ON,
	KFI_BY_TRACER,
	KFI_BY_CONFIG,
	KFI_BY_EVENT,
	KFI_BY_ERROR,
	KFI_NR_CAUSES
};

static inline bool kfi_is_trigger(enum kfi_cause cause)
{
	return cause != KFI_BY_NONE && cause <= KFI_BY_USER;
}

/**
 * struct kfi_transition - a start or a stop
 * @by: the cause; KFI_BY_NONE until it has happened
 * @func: the function that fired the trigger, or 0
 * @at: the time; on the run's clock, like all times of a run; see clocks.h
 */
struct kfi_transition {
	enum kfi_cause	by;
	unsigned long	func;
	u64		at;
};

/**
 * struct kfi_run - the current or last run
 * @id: the number of the run, from 1
 * @block: the index of its block in the config
 * @bounds: a copy of that block's bounds
 * @at_once: the cause if the run needs no trigger to start; else KFI_BY_NONE
 * @start_due: when the time trigger starts it, or KFI_NEVER
 * @stop_due: when the time trigger stops it, or KFI_NEVER; set at the start
 * @started: valid in the states after STARTING, and in CLOSED
 * @start_logged: the start record has been written, or counted as lost
 * @end: 0, or the time of the stop. Whoever sets it has stopped the run.
 * @stopped: valid in STOPPING and CLOSED
 * @reported: the kept calls that the CPUs have reported; see limit.c
 * @last_calls: those that have been counted near the limit of logentries
 */
struct kfi_run {
	unsigned int		id;
	unsigned int		block;
	struct kfi_bounds	bounds;
	enum kfi_cause		at_once;
	u64			start_due;
	u64			stop_due;
	struct kfi_transition	started;
	bool			start_logged;
	atomic64_t		end;
	struct kfi_transition	stopped;
	atomic64_t		reported ____cacheline_aligned_in_smp;
	atomic64_t		last_calls;
};

/* These may be called in any context. If several CPUs race to start or stop, one gets true. */
bool kfi_run_start(struct kfi_engine *engine, enum kfi_cause by, unsigned long func, u64 at);
bool kfi_run_stop(struct kfi_engine *engine, enum kfi_cause by, unsigned long func);
void kfi_run_poll(struct kfi_engine *engine, u64 now);
const char *kfi_cause_name(enum kfi_cause cause);

/* limit.c */
void kfi_limit_reset(struct kfi_engine *engine);
s64 kfi_limit_take(struct kfi_engine *engine);

/* These need kfi_lock. */
void kfi_run_prime(struct kfi_engine *engine, const struct kfi_config *config, unsigned int index);
bool kfi_run_hold(struct kfi_engine *engine);
void kfi_run_end(struct kfi_engine *engine, enum kfi_cause by);
u64 kfi_run_next_due(const struct kfi_engine *engine);

#endif /* _KFI_FUNC_STATE_H */
