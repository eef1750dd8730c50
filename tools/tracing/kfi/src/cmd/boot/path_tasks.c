// SPDX-License-Identifier: GPL-2.0
/* The critical path in the summary: the share of each task, and the segments for JSON */
#include "cmd/boot/boot.h"

/* The time of each function in one task, and the function that has the most so far */
struct ranking {
	struct map		times;
	const struct func	*first;
	uint64_t		most;
};

/* What is summed up for one task */
struct task_sums {
	struct path_task	task;
	struct ranking		funcs;
	struct ranking		waits;
};

static void rank(struct ranking *ranking, const struct func *func, uint64_t time)
{
	uint64_t *sum;

	if (!func)
		return;
	sum = map_get_or_make(&ranking->times, (uintptr_t)func, 0, sizeof(*sum));
	*sum += time;
	if (*sum > ranking->most) {
		ranking->most = *sum;
		ranking->first = func;
	}
}

static struct task_sums *sums_of(struct map *tasks, const struct hop *hop)
{
	return map_get_or_make(tasks, (uintptr_t)hop->task, 0, sizeof(struct task_sums));
}

static void add_hop(const struct boot *boot, struct task_sums *sums, const struct hop *hop)
{
	const uint64_t time = hop->end - hop->start;

	sums->task.task = hop->task;
	sums->task.named_at = hop->end;
	sums->task.total += time;
	sums->task.is_own |= !hop->waiter;

	while (hop->waiter && hop->waiter->waiter)
		hop = hop->waiter;
	if (hop->waiter && hop->reason->kind == WAIT_SLEEP)
		rank(&sums->waits, boot_waited_in(boot, hop->waiter->task, hop->reason), time);
}

static void add_slice(struct task_sums *sums, const struct slice *slice)
{
	struct self_time *time = &sums->task.time;

	time->total += slice->time.total;
	time->slept += slice->time.slept;
	time->queued += slice->time.queued;
	time->preempted += slice->time.preempted;
	time->stolen += slice->time.stolen;
	time->unproven += slice->time.unproven;
	rank(&sums->funcs, boot_doer_of(slice->call), slice->time.total);
}

static int by_time(const void *a, const void *b)
{
	const struct path_task *first = a, *second = b;

	return descending(first->time.total, second->time.total) ?:
	       descending(second->task->id, first->task->id);
}

/* Set the tasks of @boot. */
void boot_sum_path(struct boot *boot)
{
	void **all __free(free) = NULL;
	struct map tasks = {};

	for (size_t i = 0; i < boot->path.hop_count; i++)
		add_hop(boot, sums_of(&tasks, boot->path.hops[i]), boot->path.hops[i]);
	for (size_t i = 0; i < boot->slice_count; i++)
		add_slice(sums_of(&tasks, boot->slices[i].segment->hop), &boot->slices[i]);

	all = map_values(&tasks);
	boot->tasks = must_have(calloc(tasks.count + 1, sizeof(*boot->tasks)));
	for (size_t i = 0; all[i]; i++) {
		struct task_sums *sums = all[i];

		sums->task.func = sums->funcs.first;
		sums->task.func_time = sums->funcs.most;
		if (sums->waits.most > sums->task.total / 2)
			sums->task.waited_in = sums->waits.first;
		boot->tasks[boot->task_count++] = sums->task;
		map_free(&sums->funcs.times, free);
		map_free(&sums->waits.times, free);
	}
	qsort(boot->tasks, boot->task_count, sizeof(*boot->tasks), by_time);
	map_free(&tasks, free);
}

static void describe_task(const struct boot *boot, const struct path_task *entry, json_object *row)
{
	const struct task task = task_at(entry->task, entry->named_at);
	const struct self_time *time = &entry->time;
	const uint64_t runnable = time->queued + time->preempted;

	add_task(row, &task);
	add_number(row, "total_ns", entry->total);
	add_number(row, "time_ns", time->total);
	add_share(row, "percent", time->total, boot->end - boot->start);
	add_number(row, "running_ns",
		   time->total - time->slept - runnable - time->stolen - time->unproven);
	add_number(row, "sleeping_ns", time->slept);
	add_number(row, "interrupted_ns", time->stolen);
	add_number(row, "runnable_ns", runnable);
	add_number(row, "unknown_ns", time->unproven);
	add_text(row, "name", entry->func ? entry->func->name : NULL);
	add_number(row, "self_ns", entry->func_time);
	add_text(row, "waited_in", entry->waited_in ? entry->waited_in->name : NULL);
}

static void describe_agent(const struct wait *wait, json_object *object)
{
	static const char * const kinds[] = {
		[AGENT_TASK] = "task", [AGENT_IRQS_OFF] = "irqs_off", [AGENT_TIMER] = "timer",
		[AGENT_DEVICE] = "device", [AGENT_SOFTIRQ] = "softirq", [AGENT_HARDIRQ] = "hardirq",
	};

	add_text(object, "kind", kinds[wait->agent]);
	add_text(object, "name", wait->device ?: wait->func ? wait->func->name : NULL);
	if (wait->task && (wait->agent == AGENT_TASK || wait->agent == AGENT_IRQS_OFF)) {
		const struct task task = task_at(wait->task, wait->end);

		add_task(object, &task);
	}
}

static void describe_segment(const struct boot *boot, const struct segment *segment,
			     json_object *row)
{
	static const char * const kinds[] = {
		[WAIT_SLEEP] = "sleeping", [WAIT_LATE] = "late", [WAIT_QUEUED] = "runnable",
		[WAIT_PREEMPTED] = "preempted", [WAIT_SPIN] = "spinning",
	};
	const struct hop *hop = segment->hop;
	const struct task task = task_at(hop->task, segment->start);
	const struct wait *wait = segment->wait;
	json_object *waiters;

	add_task(row, &task);
	add_number(row, "start_ns", segment->start);
	add_number(row, "duration_ns", segment->end - segment->start);
	add_text(row, "kind", wait ? kinds[wait->kind] : "active");
	if (wait && wait->agent)
		describe_agent(wait, add_object(row, wait->kind == WAIT_SLEEP ? "ended_by" :
										"held_by"));

	waiters = add_array(row, "waiters");
	for (; hop->waiter; hop = hop->waiter) {
		const struct func *func = boot_waited_in(boot, hop->waiter->task, hop->reason);
		const struct task waiter = task_at(hop->waiter->task, segment->start);
		json_object *object = add_object(waiters, NULL);

		add_task(object, &waiter);
		add_text(object, "kind", kinds[hop->reason->kind]);
		add_text(object, "name", func ? func->name : NULL);
	}
}

/* Add "critical_tasks" and "critical_path". */
void boot_describe_path(const struct boot *boot, struct json_object *result)
{
	json_object *rows = add_array(result, "critical_tasks");

	for (size_t i = 0; i < boot->task_count; i++)
		describe_task(boot, &boot->tasks[i], add_object(rows, NULL));

	rows = add_array(result, "critical_path");
	for (size_t i = 0; i < boot->path.segment_count; i++)
		describe_segment(boot, &boot->path.segments[i], add_object(rows, NULL));
}

/* Print the first @limit tasks, or all if that is 0. */
void boot_print_path(const struct json_object *result, uint64_t limit)
{
	static const struct column columns[] = {
		{ "TIME", "time_ns", COLUMN_DURATION, false },
		{ "SHARE", "percent", COLUMN_SHARE, false },
		{ "RUNNING", "running_ns", COLUMN_DURATION, true },
		{ "PID", "pid", COLUMN_NUMBER, false },
		{ "TASK", "task", COLUMN_TEXT, false },
		{ "SELF", "self_ns", COLUMN_DURATION, true },
		{ "TOP FUNCTION", "name", COLUMN_TEXT, true },
		{ "THE BOOT SLEPT IN", "waited_in", COLUMN_TEXT, true },
		{}
	};
	const json_object *tasks = member(result, "critical_tasks");

	json_object *rows __free(json) = must_have(json_object_new_array());

	for (size_t i = 0; i < json_object_array_length(tasks) && (!limit || i < limit); i++)
		json_object_array_add(rows, json_object_get(json_object_array_get_idx(tasks, i)));
	if (!json_object_array_length(rows))
		return;
	print_heading("The tasks on the critical path");
	print_table(columns, rows);
}
