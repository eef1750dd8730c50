// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the critical path of a task.
 *
 * A sleep that a task ended is replaced by what that waker did meanwhile, and so are
 * the waker's own sleeps. A wait for a CPU or a lock is replaced by the holder, for
 * as long as it held them. Every other wait stays on the path.
 *
 * A hop never reaches outside the wait that it replaces, so clocks that differ
 * between CPUs cannot make the segments overlap.
 */
#include "analysis/critical.h"

#define HOPS_MAX	64

static const struct hop *add_hop(struct critical_path *path, struct hop hop)
{
	struct hop *kept = must_have(malloc(sizeof(*kept)));

	*kept = hop;
	kept->depth = hop.waiter ? hop.waiter->depth + 1 : 0;
	path->hops = grow_array(path->hops, path->hop_count, sizeof(struct hop *));
	path->hops[path->hop_count++] = kept;
	return kept;
}

static void add_segment(struct critical_path *path, struct segment segment)
{
	if (segment.start >= segment.end)
		return;
	path->segments = grow_array(path->segments, path->segment_count, sizeof(segment));
	path->segments[path->segment_count++] = segment;
}

/*
 * Can the path go from @hop to the agent of @wait? An idle task does no work that could
 * be followed. A task that is already waiting on the path would close a circle.
 */
static bool leads_on(const struct hop *hop, const struct wait *wait)
{
	if (wait->agent != AGENT_TASK && wait->agent != AGENT_IRQS_OFF)
		return false;
	if (!wait->task || wait->task->pid <= 0 || hop->depth == HOPS_MAX)
		return false;
	for (; hop; hop = hop->waiter) {
		if (hop->task == wait->task)
			return false;
	}
	return true;
}

/*
 * Returns the time from which the trace can tell what the waker did. If the waker has
 * never slept, it did not exist earlier. If it has no waits, it may not have been traced.
 */
static uint64_t waker_known_from(const struct timeline *timeline, const struct wait *sleep)
{
	if (!sleep->past.awake ||
	    (sleep->past.slept && timeline_waits(timeline, sleep->task, 0, UINT64_MAX).count))
		return 0;
	return excess(sleep->woken, sleep->past.awake);
}

/*
 * The trace says for how long the holder had the CPU, but not when. Returns the start of
 * the last part of @wait in which the holder was not waiting for that long.
 */
static uint64_t holder_known_from(const struct timeline *timeline, const struct wait *wait)
{
	const struct waits own = timeline_waits(timeline, wait->task, wait->start, wait->end);
	uint64_t time = wait->end, left = wait->held;

	for (size_t i = own.count; i-- && excess(time, own.list[i].end) < left;) {
		if (own.list[i].kind == WAIT_SPIN)
			continue;
		left -= excess(time, own.list[i].end);
		time = own.list[i].start;
	}
	return excess(time, left);
}

/* A task that is off its CPU holds up nobody, so that time stays with the waiter. */
static void follow_holder(struct critical_path *path, const struct timeline *timeline,
			  const struct hop *hop)
{
	const struct waits own = timeline_waits(timeline, hop->task, hop->start, hop->end);
	uint64_t time = hop->start;

	for (size_t i = 0; i < own.count; i++) {
		const uint64_t start = max_u64(own.list[i].start, time);

		if (own.list[i].kind == WAIT_SPIN)
			continue;
		add_segment(path, (struct segment){ hop, time, start, NULL });
		time = min_u64(own.list[i].end, hop->end);
		add_segment(path, (struct segment){ hop->waiter, start, time, hop->reason });
	}
	add_segment(path, (struct segment){ hop, time, hop->end, NULL });
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than HOPS_MAX */
static void follow(struct critical_path *path, const struct timeline *timeline,
		   const struct hop *hop)
{
	const struct waits own = timeline_waits(timeline, hop->task, hop->start, hop->end);
	uint64_t time = hop->start;

	for (size_t i = 0; i < own.count; i++) {
		const struct wait *wait = &own.list[i];
		const uint64_t start = max_u64(wait->start, time);
		struct hop next = {
			.task = wait->task,
			.start = UINT64_MAX,
			.end = min_u64(wait->end, hop->end),
			.waiter = hop,
			.reason = wait,
		};

		if (leads_on(hop, wait))
			next.start = wait->kind == WAIT_SLEEP ? waker_known_from(timeline, wait) :
								holder_known_from(timeline, wait);
		next.start = min_u64(max_u64(next.start, start), next.end);

		add_segment(path, (struct segment){ hop, time, start, NULL });
		add_segment(path, (struct segment){ hop, start, next.start, wait });
		if (next.start < next.end && wait->kind == WAIT_SLEEP)
			follow(path, timeline, add_hop(path, next));
		else if (next.start < next.end)
			follow_holder(path, timeline, add_hop(path, next));
		time = next.end;
	}
	add_segment(path, (struct segment){ hop, time, hop->end, NULL });
}

/* Append the path of @task between @from and @to. The timeline must be complete. */
void critical_path_extend(struct critical_path *path, const struct timeline *timeline,
			  const struct task *task, uint64_t from, uint64_t to)
{
	if (from < to)
		follow(path, timeline,
		       add_hop(path, (struct hop){ .task = task, .start = from, .end = to }));
}

void critical_path_free(struct critical_path *path)
{
	for (size_t i = 0; i < path->hop_count; i++)
		free(path->hops[i]);
	free(path->hops);
	free(path->segments);
	*path = (struct critical_path){};
}
