// SPDX-License-Identifier: GPL-2.0
/*
 * What the probes miss goes into the trace, so that no reader takes the trace
 * for whole. Each miss writes a record with the totals of the instance so far.
 * A flight recorder overwrites those records, so a closing record repeats the
 * totals just before the buffer is switched off.
 */
#include "../ftrace_hooks.h"
#include "function.h"
#include "log.h"
#include "missed.h"
#include "plan.h"

/* perf has no buffer that closes, so its totals are those since the boot. */
static struct kptrace_missed missed_by_perf;

/* Does @user record any kind that a kprobe or a uprobe writes, or the misses themselves? */
static bool is_affected(const struct kptrace_user *user)
{
	static const enum kptrace_kind kinds[] = {
		KPTRACE_RECORD_CALL, KPTRACE_RECORD_RETURN, KPTRACE_RECORD_MEMORY,
		KPTRACE_RECORD_MISSED,
	};

	if (!tracer_tracing_is_on(user->tr))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (kfi_event_is_logged(READ_ONCE(user->events[kinds[i]])))
			return true;
	}
	return READ_ONCE(user->selected);
}

/* @user is NULL for perf. */
static void add_and_log(const struct kptrace_user *user, struct kptrace_missed *missed,
			const struct kptrace_point *point, enum kptrace_miss what, unsigned long nr)
{
	unsigned long totals[KPTRACE_NR_MISSES];

	atomic_long_add(nr, &missed->counts[what]);
	for (enum kptrace_miss i = 0; i < KPTRACE_NR_MISSES; i++)
		totals[i] = atomic_long_read(&missed->counts[i]);
	kptrace_log_missed(user, point->name, totals, false);
}

void kptrace_note_missed(struct kptrace_point *point, enum kptrace_miss what, unsigned long nr)
{
	struct kptrace_user *user;

	/* A hit during a pause would not have been logged. A point may stay blind past it. */
	if (what != KPTRACE_MISSED_POINTS && !READ_ONCE(kptrace_run.logging))
		return;

	WRITE_ONCE(point->has_missed, true);
	kptrace_for_each_user(user) {
		/* Only a return is known to be the current task's. */
		if (is_affected(user) &&
		    !(what == KPTRACE_MISSED_RETURNS && kptrace_ignores_task(user->tr)))
			add_and_log(user, &user->missed, point, what, nr);
	}
	if (test_bit(KPTRACE_RECORD_MISSED, &kptrace_perf_kinds))
		add_and_log(NULL, &missed_by_perf, point, what, nr);
}

/* The return of the current task's call will not be seen. @duties are those of the hit. */
void kptrace_miss_return(struct kptrace_point *point, unsigned int duties)
{
	this_cpu_inc(point->counts->misses);
	if (duties & KPTRACE_LOG_RETURN)
		kptrace_note_missed(point, KPTRACE_MISSED_RETURNS, 1);
}

static struct kptrace_plan *running_plan(void)
{
	/* Pairs with kptrace_plan_publish(). */
	return smp_load_acquire(&kptrace_run.plan);
}

/* Log the hits that kprobes has skipped, of points that have not been hit since. */
void kptrace_collect_misses(void)
{
	struct kptrace_function *function;
	struct kptrace_plan *plan;

	guard(preempt_notrace)();

	plan = running_plan();
	if (!plan)
		return;

	list_for_each_entry_lockless(function, &plan->functions, node)
		kptrace_function_log_misses(function);
}

static void log_closing(struct kptrace_user *user, const struct kptrace_plan *plan)
{
	unsigned long totals[KPTRACE_NR_MISSES], blind = 0;
	const struct kptrace_point *point;
	const char *name = "-";

	list_for_each_entry_lockless(point, &plan->points, node) {
		bool is_blind = READ_ONCE(point->trouble) == KFI_ERR_FTRACE_OFF;

		blind += is_blind;
		if (is_blind || READ_ONCE(point->has_missed))
			name = point->name;
	}

	for (enum kptrace_miss i = 0; i < KPTRACE_NR_MISSES; i++)
		totals[i] = atomic_long_xchg(&user->missed.counts[i], 0);
	totals[KPTRACE_MISSED_POINTS] = max(totals[KPTRACE_MISSED_POINTS], blind);

	if (memchr_inv(totals, 0, sizeof(totals)))
		kptrace_log_missed(user, name, totals, true);
}

/* Any context. The buffer of @tr is about to be switched off. */
void kptrace_buffer_freezing(struct trace_array *tr)
{
	const struct kptrace_plan *plan;
	struct kptrace_user *user;

	guard(preempt_notrace)();

	plan = running_plan();
	if (!plan)
		return;

	kptrace_for_each_user(user) {
		/* A traceoff trigger on the closing record comes here again. */
		if (user->tr != tr || !is_affected(user) || atomic_xchg(&user->missed.closing, 1))
			continue;
		kptrace_collect_misses();
		log_closing(user, plan);
		atomic_set(&user->missed.closing, 0);
	}
}
