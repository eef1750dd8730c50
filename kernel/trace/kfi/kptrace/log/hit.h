/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The first steps of every hit, inline: count it, act on its triggers, and decide
 * whether to log it. A probe looks like this:
 *
 *	struct kptrace_hit hit = kptrace_hit(point);
 *
 *	if (kptrace_enter(&hit))
 *		kptrace_log_something(&hit, ...);
 *
 * A probe runs in any context, NMIs included, with preemption off. That also keeps the
 * plan and the consumers from being freed under it.
 */
#ifndef _KFI_KPTRACE_HIT_H
#define _KFI_KPTRACE_HIT_H

#include <linux/instruction_pointer.h>
#include <linux/sched/clock.h>

#include "point.h"

struct kptrace_pegs;
struct pt_regs;

/**
 * struct kptrace_run - what the hot path needs to know of the running plan
 * @logging: the run is not paused. It is an int for the sake of xchg().
 * @freeze: a stopon also switches the buffers off
 * @id: tells this run's entry times in a task_struct from older ones; never 0
 * @stack_depth: the number of frames in a call stack
 * @pegs: the plan's time pegs, or NULL if there is no run
 * @points: the plan's points on functions and in programs, or NULL if there is no run
 */
struct kptrace_run {
	int			logging;
	bool			freeze;
	u32			id;
	unsigned int		stack_depth;
	struct kptrace_pegs	*pegs;
	struct list_head	*points;
};

/* The counts of what a run did not record that belong to no single point */
enum kptrace_loss {
	KPTRACE_SKIPPED,	/* a record, because logging was paused */
	KPTRACE_LOST,		/* a record, because there was no room for it */
	KPTRACE_TRUNCATED,	/* the end of a text or a path */
	KPTRACE_PEGS_DROPPED,
	KPTRACE_NR_LOSSES
};

extern struct kptrace_run kptrace_run;
DECLARE_PER_CPU(unsigned long [KPTRACE_NR_LOSSES], kptrace_losses);

/* The run's points on functions and in programs, or NULL if there is no run */
static inline struct list_head *kptrace_running_points(void)
{
	/* Pairs with kptrace_run_begin(), so that the scratch memory and the pegs are seen too. */
	return smp_load_acquire(&kptrace_run.points);
}

static __always_inline void kptrace_count_loss(enum kptrace_loss loss)
{
	this_cpu_inc(kptrace_losses[loss]);
}

/**
 * struct kptrace_hit - one entry or one return
 * @point: the point that was hit; NULL for a record that has none, such as a message
 * @flags: the point's flags, less those that turn out not to apply to this hit
 * @ip: where the call stack begins; at a function's entry, the caller
 * @regs: the registers at a function's entry, those of user space, or NULL
 * @duration: for a return, the time since the entry in ns
 */
struct kptrace_hit {
	struct kptrace_point	*point;
	unsigned int		flags;
	unsigned long		ip;
	struct pt_regs		*regs;
	u64			duration;
};

/* Begin a hit of @point. This must be inline, so that _RET_IP_ is the probe's. */
static __always_inline struct kptrace_hit kptrace_hit(struct kptrace_point *point)
{
	return (struct kptrace_hit){
		.point = point,
		/* Pairs with kptrace_plan_set_flags(), so that all of the point is seen. */
		.flags = smp_load_acquire(&point->flags),
		.ip = _RET_IP_,
	};
}

/*
 * Copy a hit for a call that is rarely made. If the original were passed, even by
 * value, the compiler would keep it in memory on the fast path too.
 */
static __always_inline const struct kptrace_hit *kptrace_copy_hit(struct kptrace_hit *copy,
								  const struct kptrace_hit *hit)
{
	copy->point = hit->point;
	copy->flags = hit->flags;
	copy->ip = hit->ip;
	copy->regs = hit->regs;
	copy->duration = hit->duration;
	return copy;
}

#define KPTRACE_HIT_COPY(hit)	kptrace_copy_hit(&(struct kptrace_hit){ }, hit)

/* The same time as trace_clock_local(), which would turn preemption off a second time */
static __always_inline u64 kptrace_clock(void)
{
	return sched_clock_noinstr();
}

/* Returns false, and counts a skipped record, if the run is paused. */
static __always_inline bool kptrace_is_logging(void)
{
	if (likely(READ_ONCE(kptrace_run.logging)))
		return true;
	kptrace_count_loss(KPTRACE_SKIPPED);
	return false;
}

/* hit.c */
unsigned int kptrace_fire_triggers(struct kptrace_point *point, unsigned int flags);
void kptrace_push_handler(const struct kptrace_hit *hit, const void *func);
bool kptrace_pop_handler(struct kptrace_hit *hit, const void **func);

/* pegs.c */
void kptrace_hit_peg(const struct kptrace_point *point, bool at_return);

/* Count an entry, and act on its triggers. Returns true if the entry is to be logged. */
static __always_inline bool kptrace_enter(struct kptrace_hit *hit)
{
	lockdep_assert_preemption_disabled();
	if (!hit->flags)
		return false;

	this_cpu_inc(hit->point->counts->hits);
	if (unlikely(hit->flags & (KPTRACE_STARTS | KPTRACE_STOPS | KPTRACE_PEG_ENTRY))) {
		hit->flags = kptrace_fire_triggers(hit->point, hit->flags);
		if (hit->flags & KPTRACE_STOPS)
			return true;
	}
	return (hit->flags & KPTRACE_LOG_ENTRY) && kptrace_is_logging();
}

/*
 * Count a return, and set its duration. @entered is the time of the entry, or 0 if
 * that is not known. Returns true if the return is to be logged.
 */
static __always_inline bool kptrace_leave(struct kptrace_hit *hit, u64 entered)
{
	struct kptrace_counts __percpu *counts;

	if (!hit->flags)
		return false;

	/* The two times may come from different CPUs, whose clocks can differ. */
	hit->duration = likely(entered) ? max_t(s64, kptrace_clock() - entered, 0) : 0;

	counts = hit->point->counts;
	this_cpu_inc(counts->returns);
	this_cpu_add(counts->total, hit->duration);
	if (unlikely(hit->duration > __this_cpu_read(counts->max)))
		__this_cpu_write(counts->max, hit->duration);

	if (unlikely(hit->flags & KPTRACE_PEG_RETURN))
		kptrace_hit_peg(hit->point, true);

	/* A call stack and a stopon belong to the entry only. */
	hit->flags &= KPTRACE_LOG_RETURN;
	return hit->flags && kptrace_is_logging();
}

/*
 * Save in the task_struct the time at which the task began something that may sleep.
 * @nr says what that is. While one plan replaces another, the probes of both are
 * attached, and those of the plan that is not running must not write here.
 */
static __always_inline void kptrace_save_task_entry(const struct kptrace_hit *hit, int nr)
{
	if (!hit->flags)
		return;
	current->kptrace_run = READ_ONCE(kptrace_run.id);
	current->kptrace_nr = nr;
	current->kptrace_entered = kptrace_clock();
}

/* Does the task_struct hold an entry time of this run? If so, this return uses it up. */
static __always_inline bool kptrace_take_task_entry(const struct kptrace_hit *hit)
{
	if (!hit->flags || current->kptrace_run != READ_ONCE(kptrace_run.id))
		return false;
	current->kptrace_run = 0;
	return true;
}

#endif /* _KFI_KPTRACE_HIT_H */
