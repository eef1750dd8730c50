/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every probe does:
 *
 *	struct kptrace_hit hit = kptrace_hit(point);
 *
 *	if (kptrace_enter(&hit))
 *		kptrace_log_something(&hit, ...);
 *
 * Any context, NMIs included, with preemption off. That is also what keeps a
 * plan and the list of users from being freed.
 */
#ifndef _KFI_KPTRACE_HIT_H
#define _KFI_KPTRACE_HIT_H

#include <linux/instruction_pointer.h>
#include <linux/sched/clock.h>

#include "point.h"

struct kptrace_pegs;
struct kptrace_plan;
struct pt_regs;

/**
 * struct kptrace_run - what the hot path needs of the running plan
 * @active: a plan is running
 * @logging: and it is not paused
 * @freeze: a stopon also switches the buffers off
 * @id: tells this run's stamps in a task from older ones; never 0
 * @stack_depth: frames in a call stack
 * @pegs: the plan's time pegs, or NULL
 * @plan: the plan, or NULL
 */
struct kptrace_run {
	bool			active;
	int			logging;
	bool			freeze;
	u32			id;
	unsigned int		stack_depth;
	struct kptrace_pegs	*pegs;
	struct kptrace_plan	*plan;
};

/* What goes unrecorded, and belongs to no point */
enum kptrace_loss {
	KPTRACE_SKIPPED,	/* while paused */
	KPTRACE_LOST,		/* a buffer had no room */
	KPTRACE_TRUNCATED,	/* a text or a path was cut */
	KPTRACE_PEGS_DROPPED,
	KPTRACE_NR_LOSSES
};

extern struct kptrace_run kptrace_run;
DECLARE_PER_CPU(unsigned long [KPTRACE_NR_LOSSES], kptrace_losses);

static __always_inline void kptrace_count_loss(enum kptrace_loss loss)
{
	this_cpu_inc(kptrace_losses[loss]);
}

/**
 * struct kptrace_hit - one entry, or one return
 * @point: where; NULL for a note
 * @duties: what is left to do for it
 * @ip: where its stack begins; at a function's entry, the caller
 * @regs: those of a function's entry, or of user space
 * @duration: of a return
 */
struct kptrace_hit {
	struct kptrace_point	*point;
	unsigned int		duties;
	unsigned long		ip;
	struct pt_regs		*regs;
	u64			duration;
};

/* Inline, so that _RET_IP_ is the probe's. */
static __always_inline struct kptrace_hit kptrace_hit(struct kptrace_point *point)
{
	return (struct kptrace_hit){
		.point = point,
		/* Pairs with kptrace_plan_publish(): the point is complete. */
		.duties = smp_load_acquire(&point->duties),
		.ip = _RET_IP_,
	};
}

/* For a rare call. A hit that is passed whole, even by value, has to live in memory. */
static __always_inline const struct kptrace_hit *kptrace_copy_hit(struct kptrace_hit *copy,
								  const struct kptrace_hit *hit)
{
	copy->point = hit->point;
	copy->duties = hit->duties;
	copy->ip = hit->ip;
	copy->regs = hit->regs;
	copy->duration = hit->duration;
	return copy;
}

#define KPTRACE_HIT_COPY(hit)	kptrace_copy_hit(&(struct kptrace_hit){ }, hit)

/* The local trace clock, without its turning preemption off once more */
static __always_inline u64 kptrace_clock(void)
{
	return sched_clock_noinstr();
}

static __always_inline bool kptrace_is_logging(void)
{
	if (likely(READ_ONCE(kptrace_run.logging)))
		return true;
	kptrace_count_loss(KPTRACE_SKIPPED);
	return false;
}

/* hit.c */
unsigned int kptrace_act(struct kptrace_point *point, unsigned int duties);
void kptrace_hit_peg(const struct kptrace_point *point, bool at_return);
bool kptrace_switch_logging(bool on, const char *cause, unsigned long ip);
void kptrace_push(const struct kptrace_hit *hit, const void *func);
bool kptrace_pop(struct kptrace_hit *hit, const void **func);

/* Count an entry and act on it. Returns true if it is to be logged. */
static __always_inline bool kptrace_enter(struct kptrace_hit *hit)
{
	if (!hit->duties)
		return false;

	this_cpu_inc(hit->point->counts->hits);
	if (unlikely(hit->duties & (KPTRACE_STARTS | KPTRACE_STOPS | KPTRACE_PEG_ENTRY))) {
		hit->duties = kptrace_act(hit->point, hit->duties);
		if (hit->duties & KPTRACE_STOPS)
			return true;
	}
	return (hit->duties & KPTRACE_LOG_ENTRY) && kptrace_is_logging();
}

/* The same for a return. @entered is 0 if the time of the entry is not known. */
static __always_inline bool kptrace_leave(struct kptrace_hit *hit, u64 entered)
{
	struct kptrace_counts __percpu *counts;

	if (!hit->duties)
		return false;

	/* The stamps may be those of two CPUs. */
	hit->duration = likely(entered) ? max_t(s64, kptrace_clock() - entered, 0) : 0;

	counts = hit->point->counts;
	this_cpu_inc(counts->returns);
	this_cpu_add(counts->total, hit->duration);
	if (unlikely(hit->duration > __this_cpu_read(counts->max)))
		__this_cpu_write(counts->max, hit->duration);

	if (unlikely(hit->duties & KPTRACE_PEG_RETURN))
		kptrace_hit_peg(hit->point, true);

	/* A stack and a stop go with the entry. */
	hit->duties &= KPTRACE_LOG_RETURN;
	return hit->duties && kptrace_is_logging();
}

/*
 * Note in the task when it began something that may sleep; @nr says what. While
 * one plan replaces another, both have their probes in. The idle one keeps off.
 */
static __always_inline void kptrace_stamp_task(const struct kptrace_hit *hit, int nr)
{
	if (!hit->duties)
		return;
	current->kptrace_run = READ_ONCE(kptrace_run.id);
	current->kptrace_nr = nr;
	current->kptrace_entered = kptrace_clock();
}

/* Is there a stamp of this run in the task? It is good for one return. */
static __always_inline bool kptrace_take_stamp(const struct kptrace_hit *hit)
{
	if (!hit->duties || current->kptrace_run != READ_ONCE(kptrace_run.id))
		return false;
	current->kptrace_run = 0;
	return true;
}

#endif /* _KFI_KPTRACE_HIT_H */
