// SPDX-License-Identifier: GPL-2.0
/*
 * Logs what the probes miss, so that no reader takes a partial trace for a complete
 * one. Each miss writes a record with the consumer's totals so far. A flight recorder
 * overwrites those records, so a closing record repeats the totals just before the
 * buffer is switched off.
 */
#include <linux/kprobes.h>

#include "../../ftrace_hooks.h"
#include "internal.h"

/* perf never gets a closing record, so its totals are those since the boot. */
static struct kptrace_missed missed_by_perf;

static struct kptrace_missed *missed_by(struct kfi_consumer *consumer)
{
	return consumer ? &container_of(consumer, struct kptrace_consumer, base)->missed :
			  &missed_by_perf;
}

/* Does @consumer record any kind that a kprobe or a uprobe writes, or the misses themselves? */
static bool is_affected(const struct kfi_consumer *consumer)
{
	static const enum kptrace_kind kinds[] = {
		KPTRACE_RECORD_CALL, KPTRACE_RECORD_RETURN, KPTRACE_RECORD_MEMORY,
		KPTRACE_RECORD_MISSED,
	};

	if (!tracer_tracing_is_on(consumer->tr))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (kfi_event_is_logged(READ_ONCE(consumer->events[kinds[i]])))
			return true;
	}
	return READ_ONCE(consumer->selected);
}

/* Add to the totals of @consumer, or of perf if that is NULL, and log them. */
static void add_and_log(struct kfi_consumer *consumer, const struct kptrace_point *point,
			enum kptrace_miss what, unsigned long nr)
{
	struct kptrace_missed *missed = missed_by(consumer);
	unsigned long totals[KPTRACE_NR_MISSES];

	atomic_long_add(nr, &missed->counts[what]);
	for (enum kptrace_miss i = 0; i < KPTRACE_NR_MISSES; i++)
		totals[i] = atomic_long_read(&missed->counts[i]);
	kptrace_log_missed(consumer, point->name, totals, false);
}

/* Tell each consumer that is affected that @point has missed @nr of @what. */
void kptrace_report_miss(struct kptrace_point *point, enum kptrace_miss what, unsigned long nr)
{
	struct kfi_consumer *consumer;

	/*
	 * A hit during a pause would not have been logged anyway. A disarmed point
	 * does count, since it may still be disarmed after the pause.
	 */
	if (what != KPTRACE_MISSED_POINTS && !READ_ONCE(kptrace_run.logging))
		return;

	WRITE_ONCE(point->has_missed, true);
	kfi_for_each_consumer(consumer, &kptrace_consumers) {
		/* Only a missed return is known to be the current task's, and can be filtered. */
		if (is_affected(consumer) &&
		    !(what == KPTRACE_MISSED_RETURNS && kptrace_ignores_task(consumer->tr)))
			add_and_log(consumer, point, what, nr);
	}
	if (test_bit(KPTRACE_RECORD_MISSED, &kptrace_consumers.perf))
		add_and_log(NULL, point, what, nr);
}

/* The return of the current task's call will not be seen. @flags are those of the hit. */
void kptrace_miss_return(struct kptrace_point *point, unsigned int flags)
{
	this_cpu_inc(point->counts->misses);
	if (flags & KPTRACE_LOG_RETURN)
		kptrace_report_miss(point, KPTRACE_MISSED_RETURNS, 1);
}

/*
 * kprobes skips a hit that interrupts one of its handlers, and only counts it.
 * Log the hits of @point that it has skipped since the last call.
 */
void kptrace_report_kprobe_misses(struct kptrace_point *point)
{
	unsigned long reported = READ_ONCE(point->reported_misses);
	unsigned long all = READ_ONCE(point->kprobe->nmissed);

	if (all > reported && try_cmpxchg(&point->reported_misses, &reported, all) &&
	    (READ_ONCE(point->flags) & KPTRACE_LOG_ENTRY))
		kptrace_report_miss(point, KPTRACE_MISSED_CALLS, all - reported);
}

/* Log the skipped hits of all points without waiting for their next hits. Preemption may be on. */
void kptrace_collect_misses(void)
{
	struct kptrace_point *point;
	struct list_head *points;

	guard(preempt_notrace)();

	points = kptrace_running_points();
	if (!points)
		return;

	list_for_each_entry_lockless(point, points, node) {
		if (point->kprobe)
			kptrace_report_kprobe_misses(point);
	}
}

/* Log the totals of @consumer if any is not 0, and reset them. */
static void log_closing(struct kfi_consumer *consumer, struct list_head *points)
{
	unsigned long totals[KPTRACE_NR_MISSES], disarmed = 0;
	const struct kptrace_point *point;
	const char *name = "-";

	list_for_each_entry_lockless(point, points, node) {
		bool is_disarmed = READ_ONCE(point->error) == KFI_ERR_FTRACE_OFF;

		disarmed += is_disarmed;
		if (is_disarmed || READ_ONCE(point->has_missed))
			name = point->name;
	}

	for (enum kptrace_miss i = 0; i < KPTRACE_NR_MISSES; i++)
		totals[i] = atomic_long_xchg(&missed_by(consumer)->counts[i], 0);
	totals[KPTRACE_MISSED_POINTS] = max(totals[KPTRACE_MISSED_POINTS], disarmed);

	if (memchr_inv(totals, 0, sizeof(totals)))
		kptrace_log_missed(consumer, name, totals, true);
}

/* ftrace is about to switch off the buffer of @tr. Preemption may be on. */
void kptrace_buffer_freezing(struct trace_array *tr)
{
	struct kfi_consumer *consumer;
	struct list_head *points;

	guard(preempt_notrace)();

	points = kptrace_running_points();
	if (!points)
		return;

	kfi_for_each_consumer(consumer, &kptrace_consumers) {
		/* A traceoff trigger on the closing record would recurse into this function. */
		if (consumer->tr != tr || !is_affected(consumer) ||
		    atomic_xchg(&missed_by(consumer)->closing, 1))
			continue;
		kptrace_collect_misses();
		log_closing(consumer, points);
		atomic_set(&missed_by(consumer)->closing, 0);
	}
}
