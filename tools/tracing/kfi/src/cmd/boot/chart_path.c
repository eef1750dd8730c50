// SPDX-License-Identifier: GPL-2.0
/* The critical path in the chart of a boot: one row for the whole, and the lanes of its tasks */
#include <string.h>

#include "cmd/boot/chart.h"

/*
 * Unless all rows are wanted, the tasks that are on the path for less than 1/LANE_PART of the
 * boot share one lane, and a lane for less than 1/TALL_PART has only a few rows.
 */
#define LANE_PART	200
#define TALL_PART	40
#define FEW_ROWS	2

#define COLOUR_OWN	0xc2c2c2

static char *label_at(const struct task *task, uint64_t time)
{
	const struct task then = task_at(task, time);

	return task_label(&then);
}

/* Returns "; WAITER slept in FUNCTION" or the like, for the caller to free. */
static char *reason_of(const struct boot *boot, const struct hop *hop)
{
	static const char * const verbs[] = {
		[WAIT_SLEEP] = "slept", [WAIT_LATE] = "waited for a late timer",
		[WAIT_QUEUED] = "waited for the CPU", [WAIT_PREEMPTED] = "was preempted",
		[WAIT_SPIN] = "spun on a lock",
	};

	char *waiter __free(free) = NULL;
	const struct func *func;

	if (!hop->waiter)
		return format("%s", "");
	waiter = label_at(hop->waiter->task, hop->start);
	func = boot_waited_in(boot, hop->waiter->task, hop->reason);
	return format("; %s %s%s%s", waiter, verbs[hop->reason->kind], func ? " in " : "",
		      func ? func->name : "");
}

static void put_task(struct chart *chart, const struct hop *hop, struct span window)
{
	char *times __free(free) = times_of(window.start, window.end);
	char *reason __free(free) = reason_of(chart->boot, hop);
	char *details __free(free) = format("%s%s", times, reason);
	char *label __free(free) = hop->task->pid ? label_at(hop->task, window.start) : NULL;

	put_box(chart, (struct box){
		0, window.start, window.end - window.start, label ?: "start_kernel", details,
		hop->waiter ? COLOUR_AGENT : COLOUR_OWN, false
	});
}

static void put_wait(struct chart *chart, const struct segment *segment)
{
	const struct wait *wait = segment->wait;
	const struct func *func = boot_waited_in(chart->boot, segment->hop->task, wait);
	const char *agent = wait->device ?: wait->func ? wait->func->name : NULL;
	const char *verb = wait->kind == WAIT_SLEEP ? "ended" : "held up";
	const bool is_sleep = wait->kind == WAIT_SLEEP || wait->kind == WAIT_LATE;

	char *times __free(free) = times_of(segment->start, segment->end);
	char *label __free(free) = label_at(segment->hop->task, segment->start);
	char *ending __free(free) = agent ? format("; %s by %s", verb, agent) : NULL;
	char *details __free(free) = format("%s; %s%s%s%s", times, label, func ? " in " : "",
					    func ? func->name : "", ending ?: "");

	put_box(chart, (struct box){
		0, segment->start, segment->end - segment->start,
		is_sleep ? "[sleeping]" : "[runnable]", details,
		is_sleep ? COLOUR_SLEEP : COLOUR_RUNNABLE, false
	});
}

static bool is_drawn(const struct chart *chart, uint64_t start, uint64_t end)
{
	return end - start >= chart->picture.span / NARROWEST;
}

/* One row that says, for each moment, which task or wait the boot depended on */
void put_path(struct chart *chart)
{
	const struct critical_path *path = &chart->boot->path;

	if (path->segment_count)
		begin_lane(chart, "The critical path");
	for (size_t i = 0; i < path->segment_count; i++) {
		const struct segment *segment = &path->segments[i];

		if (!is_drawn(chart, segment->start, segment->end))
			continue;
		if (segment->wait && segment->wait->kind != WAIT_SPIN)
			put_wait(chart, segment);
		else
			put_task(chart, segment->hop,
				 (struct span){ segment->start, segment->end });
	}
}

/* Draw the task of @hop with the calls that it had open in @window. */
static void put_work(struct chart *chart, const struct hop *hop, struct span window)
{
	const struct call_list later = boot_calls_from(chart->boot, hop->task, window.start);
	const struct boot_call *call = boot_call_at(chart->boot, hop->task, window.start);

	if (!is_drawn(chart, window.start, window.end))
		return;
	put_task(chart, hop, window);

	while (call && parent_of(call))
		call = parent_of(call);
	if (call)
		put_tree(chart, call, window, 1);
	for (size_t i = 0; i < later.count && later.list[i]->visit.node.start < window.end;
	     i += later.list[i]->after - later.list[i]->index) {
		if (!parent_of(later.list[i]))
			put_tree(chart, later.list[i], window, 1);
	}
}

static void put_own_lane(struct chart *chart, const struct path_task *task)
{
	char *label __free(free) = label_at(task->task, task->named_at);
	char *heading __free(free) =
		format("%s, on the critical path for %s%s%s", label,
		       show_duration(task->total).text,
		       task->waited_in ? " while the boot slept in " : "",
		       task->waited_in ? task->waited_in->name : "");
	const struct critical_path *path = &chart->boot->path;

	begin_lane(chart, heading);
	for (size_t i = 0; i < path->hop_count; i++) {
		const struct hop *hop = path->hops[i];

		if (hop->task == task->task)
			put_work(chart, hop, (struct span){ hop->start, hop->end });
	}
}

/* The hops of different tasks may overlap, so this lane has their segments. */
static void put_shared_lane(struct chart *chart, const struct map *tasks)
{
	char *heading __free(free) = format("%zu task%s briefly on the critical path", tasks->count,
					    plural(tasks->count));
	const struct critical_path *path = &chart->boot->path;

	begin_lane(chart, heading);
	for (size_t i = 0; i < path->segment_count; i++) {
		const struct segment *segment = &path->segments[i];

		if (map_get(tasks, (uintptr_t)segment->hop->task, 0))
			put_work(chart, segment->hop,
				 (struct span){ segment->start, segment->end });
	}
}

/* This order puts a waiter above its waker. */
static int by_total(const void *a, const void *b)
{
	const struct path_task *first = a, *second = b;

	return descending(first->total, second->total) ?:
	       descending(second->time.total, first->time.total) ?:
	       descending(second->task->id, first->task->id);
}

/* The boot's own tasks have no lane here, since they have that of the steps. */
void put_path_lanes(struct chart *chart)
{
	const struct boot *boot = chart->boot;

	struct path_task *tasks __free(free) = must_have(calloc(boot->task_count + 1,
								sizeof(*tasks)));
	const uint64_t rows = chart->rows, span = rows == UINT64_MAX ? 0 : chart->picture.span;
	struct map brief = {};

	memcpy(tasks, boot->tasks, boot->task_count * sizeof(*tasks));
	qsort(tasks, boot->task_count, sizeof(*tasks), by_total);
	for (struct path_task *task = tasks; task->task; task++) {
		if (task->is_own)
			continue;
		if (task->total < span / TALL_PART)
			chart->rows = min_u64(rows, FEW_ROWS);
		if (task->total < span / LANE_PART)
			map_put(&brief, (uintptr_t)task->task, 0, task);
		else
			put_own_lane(chart, task);
	}
	if (brief.count)
		put_shared_lane(chart, &brief);
	chart->rows = rows;
	map_free(&brief, NULL);
}
