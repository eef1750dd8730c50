// SPDX-License-Identifier: GPL-2.0
/* The allocations that have no free in the trace, summed by caller */
#include <string.h>

#include "cmd/kptrace_report/system.h"

/* kfree() can also free a cache's object, so only pages have a separate set of pointers. */
static const struct action {
	const char	*point;
	bool		frees;
	bool		is_pages;
} actions[] = {
	{ "kmalloc", false, false },
	{ "kfree", true, false },
	{ "kmem_cache_alloc", false, false },
	{ "kmem_cache_free", true, false },
	{ "kmem_cache_free_bulk", true, false },
	{ "kfree_rcu", true, false },
	{ "vmalloc", false, false },
	{ "vfree", true, false },
	{ "alloc_pages", false, true },
	{ "free_pages", true, true },
};

/**
 * struct block - an allocation, or the sum of those of one caller
 * @action: the allocator
 * @caller: the function that allocated, or NULL if the record does not say
 * @count: the number of allocations
 * @bytes: their total size
 * @time: the time of the oldest
 * @unproven: how many of them may have been freed with no record
 */
struct block {
	const struct action	*action;
	const char		*caller;
	uint64_t		count;
	uint64_t		bytes;
	uint64_t		time;
	uint64_t		unproven;
};

static const struct action *action_of(const char *point)
{
	for (size_t i = 0; i < ARRAY_SIZE(actions); i++) {
		if (!strcmp(point, actions[i].point))
			return &actions[i];
	}
	return NULL;
}

/*
 * A free by any task ends an allocation. So does a second allocation of the same
 * pointer, since a trace may lack frees.
 */
void memory_take(struct system *system, const struct event *event, bool is_selected)
{
	const struct action *action = action_of(event_text(event, "name"));
	uint64_t pointer = event_number(event, "ptr"), bytes = event_number(event, "bytes");
	const char *caller = event_text(event, "call_site");
	struct block *block;

	if (!action)
		return;
	system->has_memory = true;
	system->unknown_pointers += !action->frees && strstr(event_text(event, "ptr"), "ptrval");
	free(map_remove(&system->blocks, pointer, action->is_pages));
	if (action->frees || !is_selected || !pointer || !bytes)
		return;

	caller = *caller && strcmp(caller, "0x0") != 0 ? names_text(&system->names, caller) : NULL;
	block = map_get_or_make(&system->blocks, pointer, action->is_pages, sizeof(*block));
	*block = (struct block){
		action, caller, 1, bytes, event->origin.time, !event_number(event, "all_frees")
	};
}

static int by_bytes(const void *a, const void *b)
{
	const struct block *first = *(struct block * const *)a;
	const struct block *second = *(struct block * const *)b;

	return descending(first->bytes, second->bytes) ?: (int)(first->action - second->action) ?:
	       strcmp(first->caller ?: "", second->caller ?: "");
}

static void sum_by_caller(const struct system *system, struct map *sums)
{
	void **blocks __free(free) = map_values(&system->blocks);

	for (size_t i = 0; blocks[i]; i++) {
		const struct block *block = blocks[i];
		struct block *sum = map_get_or_make(sums, (uintptr_t)block->action,
						    (uintptr_t)block->caller, sizeof(*sum));

		*sum = (struct block){
			block->action, block->caller, sum->count + 1, sum->bytes + block->bytes,
			sum->count ? min_u64(sum->time, block->time) : block->time,
			sum->unproven + (block->unproven || block->time < system->frees_known_from)
		};
	}
}

/* Add "allocations". */
void memory_describe(const struct system *system, json_object *result)
{
	void **list __free(free) = NULL;
	json_object *rows = add_array(result, "allocations");
	struct map sums = {};

	sum_by_caller(system, &sums);
	list = map_values(&sums);
	qsort(list, sums.count, sizeof(*list), by_bytes);
	for (size_t i = 0; list[i]; i++) {
		const struct block *sum = list[i];
		json_object *row = add_object(rows, NULL);

		add_text(row, "allocator", sum->action->point);
		add_text(row, "caller", sum->caller);
		add_number(row, "count", sum->count);
		add_number(row, "unproven", sum->unproven);
		add_number(row, "bytes", sum->bytes);
		if (!trace_facts(system->trace)->untimed)
			add_number(row, "oldest_ns", sum->time);
	}
	map_free(&sums, free);
	add_flag(result, "has_memory_records", system->has_memory);
}
