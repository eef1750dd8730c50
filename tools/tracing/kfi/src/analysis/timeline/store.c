// SPDX-License-Identifier: GPL-2.0
/* Keeping the waits of each task in order, in a bounded amount of memory */
#include <string.h>

#include "analysis/timeline/internal.h"

/* With more waits than this, the shortest are dropped. */
#define WAITS_MAX	262144

struct task_waits *waits_of(struct timeline *timeline, const struct task *task)
{
	struct task_waits *waits = map_get_or_make(&timeline->tasks, (uintptr_t)task, 0,
						   sizeof(*waits));

	waits->task = task;
	return waits;
}

static void drop_short_waits(struct timeline *timeline, struct task_waits *waits)
{
	struct wait *all __free(free) = waits->list;
	const size_t count = waits->count;

	waits->list = NULL;
	waits->count = 0;
	for (size_t i = 0; i < count; i++) {
		if (all[i].end - all[i].start < timeline->shortest)
			continue;
		waits->list = grow_array(waits->list, waits->count, sizeof(*waits->list));
		waits->list[waits->count++] = all[i];
	}
	timeline->count -= count - waits->count;
}

static void make_room(struct timeline *timeline)
{
	void **tasks __free(free) = map_values(&timeline->tasks);

	while (timeline->count > WAITS_MAX / 2) {
		timeline->shortest = 2 * timeline->shortest ?: NSEC_PER_USEC;
		for (size_t i = 0; tasks[i]; i++)
			drop_short_waits(timeline, tasks[i]);
	}
}

/* Put @wait in the place of the waits from @first up to @end. */
static void replace(struct timeline *timeline, struct task_waits *waits, size_t first, size_t end,
		    const struct wait *wait)
{
	if (first == end)
		waits->list = grow_array(waits->list, waits->count, sizeof(*wait));
	memmove(waits->list + first + 1, waits->list + end, (waits->count - end) * sizeof(*wait));
	waits->list[first] = *wait;
	waits->count = waits->count + 1 - (end - first);
	timeline->count = timeline->count + 1 - (end - first);
}

/*
 * Add a wait of @task; most come after all its others. A wait of the kfi tracer replaces
 * what the switches have shown of the same time, and shortens an earlier one of its
 * own. The two sources read the clock separately, so their times differ a little.
 */
void timeline_add(struct timeline *timeline, const struct task *task, struct wait wait)
{
	struct task_waits *waits = waits_of(timeline, task);
	size_t first, end = waits->count;

	if (wait.end <= wait.start || wait.end - wait.start < timeline->shortest)
		return;

	while (end && waits->list[end - 1].start >= wait.end)
		end--;
	for (first = end; first && waits->list[first - 1].end > wait.start; first--) {
		struct wait *other = &waits->list[first - 1];

		if (wait.is_from_switches && !other->is_from_switches)
			return;
		if (other->start < wait.start && wait.is_from_switches == other->is_from_switches) {
			other->end = wait.start;
			break;
		}
	}

	replace(timeline, waits, first, end, &wait);
	if (timeline->count > WAITS_MAX)
		make_room(timeline);
}

/* Returns the index of the first wait that ends after @time. */
static size_t first_after(struct waits waits, uint64_t time)
{
	size_t low = 0, high = waits.count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (waits.list[middle].end > time)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* Returns those of @waits that lie at least partly between @from and @to. */
struct waits waits_between(struct waits waits, uint64_t from, uint64_t to)
{
	size_t first, end;

	if (!waits.count || from >= to)
		return (struct waits){};

	first = first_after(waits, from);
	end = first_after(waits, to);
	end += end < waits.count && waits.list[end].start < to;
	return (struct waits){ waits.list + first, end - first };
}

/*
 * The same for all waits of @task. While the trace is being read, the result is valid only
 * until the next record. When a call is visited, its task's waits are known up to its end.
 */
struct waits timeline_waits(const struct timeline *timeline, const struct task *task,
			    uint64_t from, uint64_t to)
{
	const struct task_waits *waits = map_get(&timeline->tasks, (uintptr_t)task, 0);

	return waits ? waits_between((struct waits){ waits->list, waits->count }, from, to) :
		       (struct waits){};
}

/* Drop the first @count waits of @task. A reader that does so in time loses no short waits. */
void timeline_forget(struct timeline *timeline, const struct task *task, size_t count)
{
	struct task_waits *waits = map_get(&timeline->tasks, (uintptr_t)task, 0);

	if (!count)
		return;
	waits->count -= count;
	timeline->count -= count;
	memmove(waits->list, waits->list + count, waits->count * sizeof(*waits->list));
	if (!waits->count) {
		free(waits->list);
		waits->list = NULL;
	}
}

static int by_id(const void *a, const void *b)
{
	return descending((*(const struct task * const *)b)->id,
			  (*(const struct task * const *)a)->id);
}

/* Returns the tasks that have waits, and then NULL. The caller frees the array. */
const struct task **timeline_tasks(const struct timeline *timeline)
{
	void **all __free(free) = map_values(&timeline->tasks);
	const struct task **tasks = must_have(calloc(timeline->tasks.count + 1, sizeof(void *)));
	size_t count = 0;

	for (size_t i = 0; all[i]; i++) {
		const struct task_waits *waits = all[i];

		if (waits->count)
			tasks[count++] = waits->task;
	}
	qsort(tasks, count, sizeof(void *), by_id);
	return tasks;
}

static void free_waits(void *data)
{
	struct task_waits *waits = data;

	free(waits->list);
	free(waits);
}

void timeline_free(struct timeline *timeline)
{
	map_free(&timeline->tasks, free_waits);
	map_free(&timeline->cpus, free);
	map_free(&timeline->backtraces, free);
	*timeline = (struct timeline){};
}
