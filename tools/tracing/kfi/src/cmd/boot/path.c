// SPDX-License-Identifier: GPL-2.0
/*
 * The critical path of a boot, and the calls along it.
 *
 * The boot begins in the first CPU's idle task, and goes on in init as soon as that exists.
 */
#include "cmd/boot/boot.h"

/* @task was alive at @time. */
void boot_see_task(struct boot *boot, const struct task *task, uint64_t time)
{
	if (!task->pid && !task->cpu && !boot->own[0])
		boot->own[0] = task;
	if (task->pid == 1 && (!boot->own[1] || time < boot->init_from)) {
		boot->own[1] = task;
		boot->init_from = time;
	}
}

/* Take the time from @from to @to as self time, without the waits that have a record. */
static void add_gap(const struct boot *boot, const struct task *task, uint64_t from, uint64_t to,
		    struct self_time *rest)
{
	const struct waits waits = timeline_waits(&boot->timeline, task, from, to);

	rest->total += excess(to, from);
	for (size_t i = 0; i < waits.count; i++) {
		const struct wait *wait = &waits.list[i];
		uint64_t *part = self_time_part(rest, wait->kind);

		rest->total -= wait_overlap(wait, from, to);
		if (part && wait_middle(wait) >= from && wait_middle(wait) < to)
			*part = excess(*part, wait->end - wait->start);
	}
}

/* Returns the self time of @call outside the timeline's waits. It still has the shorter ones. */
static struct self_time *rest_of(const struct boot *boot, struct map *cache,
				 const struct boot_call *call)
{
	struct self_time *rest = map_get(cache, (uintptr_t)call, 0);
	uint64_t time = call->visit.node.start;

	if (rest)
		return rest;

	rest = map_get_or_make(cache, (uintptr_t)call, 0, sizeof(*rest));
	*rest = self_time_of(&call->visit.node);
	rest->total = 0;
	rest->unproven += call->visit.node.missing;
	for (size_t i = call->index + 1; i < call->after; i = boot->calls[i]->after) {
		add_gap(boot, call->visit.task, time, boot->calls[i]->visit.node.start, rest);
		time = boot->calls[i]->visit.end;
	}
	add_gap(boot, call->visit.task, time, call->visit.end, rest);
	return rest;
}

/* Take @share of @part, but no more than is @left. */
static uint64_t take_part(uint64_t *part, double share, uint64_t *left)
{
	const uint64_t time = min_u64((uint64_t)((double)*part * share), *left);

	*part = excess(*part, time);
	*left -= time;
	return time;
}

/* The trace does not say when in a self time its parts were, so each slice gets its share. */
static struct self_time take_share(struct self_time *rest, uint64_t length)
{
	const double share = (double)length / (double)max_u64(rest->total, length);
	struct self_time time = { .total = length };
	uint64_t left = length;

	time.slept = take_part(&rest->slept, share, &left);
	time.queued = take_part(&rest->queued, share, &left);
	time.preempted = take_part(&rest->preempted, share, &left);
	time.stolen = take_part(&rest->stolen, share, &left);
	time.unproven = take_part(&rest->unproven, share, &left);
	rest->total = excess(rest->total, length);
	return time;
}

static void add_slice(struct boot *boot, struct slice slice)
{
	boot->slices = grow_array(boot->slices, boot->slice_count, sizeof(slice));
	boot->slices[boot->slice_count++] = slice;
}

static void slice_wait(struct boot *boot, const struct segment *segment)
{
	struct slice slice = {
		.segment = segment,
		.call = boot_call_at(boot, segment->hop->task, wait_middle(segment->wait)),
		.time.total = segment->end - segment->start,
	};
	uint64_t *part = self_time_part(&slice.time, segment->wait->kind);

	if (part)
		*part = slice.time.total;
	add_slice(boot, slice);
}

static void slice_work(struct boot *boot, struct map *cache, const struct segment *segment)
{
	const struct task *task = segment->hop->task;

	for (uint64_t time = segment->start, end; time < segment->end; time = end) {
		const struct call_list later = boot_calls_from(boot, task, time);
		const struct boot_call *call = boot_call_at(boot, task, time);

		end = min_u64(segment->end, call ? call->visit.end : UINT64_MAX);
		if (later.count)
			end = min_u64(end, later.list[0]->visit.node.start);
		add_slice(boot, (struct slice){
			segment, call,
			call ? take_share(rest_of(boot, cache, call), end - time) :
			       (struct self_time){ .total = end - time, .unproven = end - time }
		});
	}
}

void boot_find_path(struct boot *boot)
{
	const struct task *idle = boot->own[0], *init = boot->own[1];
	uint64_t handover = init ? min_u64(boot->init_from, boot->end) : boot->end;
	struct map cache = {};

	if (!boot->timeline.count)
		return;

	handover = idle ? max_u64(handover, boot->start) : boot->start;
	if (idle)
		critical_path_extend(&boot->path, &boot->timeline, idle, boot->start, handover);
	if (init)
		critical_path_extend(&boot->path, &boot->timeline, init, handover, boot->end);

	for (size_t i = 0; i < boot->path.segment_count; i++) {
		const struct segment *segment = &boot->path.segments[i];

		if (segment->wait)
			slice_wait(boot, segment);
		else
			slice_work(boot, &cache, segment);
	}
	map_free(&cache, free);
}
