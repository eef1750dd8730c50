// SPDX-License-Identifier: GPL-2.0
/* Reading the calls of a boot into memory, and finding them by task and time */
#include <string.h>

#include "cmd/boot/boot.h"

static bool keep_call(void *data, struct visit *visit)
{
	struct boot_call *call = must_have(malloc(sizeof(*call)));
	const size_t size = visit->samples.count * sizeof(struct sample);
	struct boot *boot = data;

	*call = (struct boot_call){ .visit = *visit, .index = boot->call_count };
	call->visit.parent = visit->parent ? visit->parent->state : NULL;
	call->visit.selected_parent = call->visit.parent;
	call->visit.samples.list =
		size ? memcpy(must_have(malloc(size)), visit->samples.list, size) : NULL;
	visit->state = call;
	boot->calls = grow_array(boot->calls, boot->call_count, sizeof(struct boot_call *));
	boot->calls[boot->call_count++] = call;
	boot_see_task(boot, visit->task, visit->node.start);
	return true;
}

static void end_call(void *data, struct visit *visit)
{
	((struct boot_call *)visit->state)->after = ((struct boot *)data)->call_count;
}

static void list_by_task(struct boot *boot)
{
	for (size_t i = 0; i < boot->call_count; i++) {
		const struct boot_call *call = boot->calls[i];
		struct call_list *calls = map_get_or_make(&boot->lists, (uintptr_t)call->visit.task,
							  0, sizeof(*calls));

		calls->list = grow_array(calls->list, calls->count, sizeof(struct boot_call *));
		calls->list[calls->count++] = call;
	}
}

/* Read the trace up to the end of the boot, and find the critical path. */
void boot_read_path(struct boot *boot, struct trace *trace)
{
	const struct visitor visitor = {
		.enter = keep_call,
		.leave = end_call,
		.event = boot_take_event,
		.data = boot,
		.timeline = &boot->timeline,
		.overheads = &boot->sources.overheads,
		.is_quiet = boot->is_quiet,
	};
	const struct trace_facts *facts = trace_facts(trace);

	boot->sources.names = trace_names(trace);
	forest_walk(trace, &visitor);
	if (facts->untimed)
		die("%s has no timestamps to chart", facts->path);
	boot->start = facts->first;
	boot_cut(boot, facts);
	list_by_task(boot);
	boot_find_path(boot);
}

/* Returns how many of @calls were entered no later than @time. */
static size_t entered_by(const struct call_list *calls, uint64_t time)
{
	size_t low = 0, high = calls->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (calls->list[middle]->visit.node.start > time)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* Returns the calls that @task entered after @time. */
struct call_list boot_calls_from(const struct boot *boot, const struct task *task, uint64_t time)
{
	const struct call_list *calls = map_get(&boot->lists, (uintptr_t)task, 0);
	const size_t first = calls ? entered_by(calls, time) : 0;

	return calls ? (struct call_list){ calls->list + first, calls->count - first } :
		       (struct call_list){};
}

/* Returns the innermost call that @task had open at @time, or NULL. */
const struct boot_call *boot_call_at(const struct boot *boot, const struct task *task,
				     uint64_t time)
{
	const struct call_list *calls = map_get(&boot->lists, (uintptr_t)task, 0);
	const size_t count = calls ? entered_by(calls, time) : 0;
	const struct boot_call *call = count ? calls->list[count - 1] : NULL;

	while (call && call->visit.end <= time)
		call = parent_of(call);
	return call;
}

/* Returns the function of @call or, if that only waits, the one that asked for it; or NULL. */
const struct func *boot_doer_of(const struct boot_call *call)
{
	while (call && parent_of(call) && only_waits(call->visit.node.func))
		call = parent_of(call);
	return call ? call->visit.node.func : NULL;
}

/* Returns the function that asked for a wait of @task, or NULL. */
const struct func *boot_waited_in(const struct boot *boot, const struct task *task,
				  const struct wait *wait)
{
	return boot_doer_of(boot_call_at(boot, task, wait_middle(wait)));
}

static void free_list(void *data)
{
	struct call_list *calls = data;

	free(calls->list);
	free(calls);
}

void boot_free(struct boot *boot)
{
	for (size_t i = 0; i < boot->call_count; i++)
		boot_call_free(boot->calls[i]);
	for (size_t i = 0; i < boot->step_count; i++)
		free(boot->steps[i]);
	free(boot->calls);
	free(boot->steps);
	free(boot->phases);
	free(boot->messages);
	free(boot->slices);
	free(boot->tasks);
	critical_path_free(&boot->path);
	overheads_free(&boot->sources.overheads);
	timeline_free(&boot->timeline);
	map_free(&boot->lists, free_list);
	map_free(&boot->open, NULL);
	names_free(&boot->names);
}
