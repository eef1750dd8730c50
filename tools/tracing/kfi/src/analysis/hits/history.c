// SPDX-License-Identifier: GPL-2.0
/* What led to a finding: where its object came from, who freed it, and the calls around it */
#include <string.h>

#include "analysis/hits/internal.h"

/* How many of the calls that ended before a hit are shown */
#define BEFORE_MAX	3

/* No stack is this deep, so only a damaged trace fills a list. */
#define LIST_MAX	512

/**
 * struct search - the state of the second reading
 * @hits: the findings
 * @pairing: the records of objects on their way to a finding
 * @object_names: for each finding that is shown, the name in the records of its object, or NULL
 * @task_ids: for each of them, the task whose calls it has collected. Another reading may
 *	number the tasks differently, so a finding's own task is found by its pid.
 */
struct search {
	struct hits	*hits;
	struct pairing	pairing;
	const char	**object_names;
	size_t		*task_ids;
};

/* The records of an object have the name of the first piece of its range. */
static const char *object_name_of(const struct hits *hits, const struct watch_record *hit)
{
	void **names __free(free) = map_values(&hits->object_names);
	uint64_t distance, nearest = UINT64_MAX;
	const char *found = NULL;

	if (!hit->object)
		return NULL;
	for (size_t i = 0; names[i]; i++) {
		if (names[i] == hit->name)
			return hit->name;
		if (is_later_piece(hit->name, names[i], &distance) && distance < nearest) {
			nearest = distance;
			found = names[i];
		}
	}
	return found;
}

/* A watch that is set again counts from 1 again, so the last record before the hit is the one. */
static void keep(struct sighting *kept, const struct sighting *sighting, const char *stack,
		 const struct sighting *hit)
{
	if (kept->record.name && sighting->serial > hit->serial)
		return;
	free(kept->stack);
	*kept = *sighting;
	kept->stack = own_stack(&sighting->record, stack);
}

static void take_record(void *data, const struct sighting *sighting, const char *stack)
{
	const struct watch_record *record = &sighting->record;
	struct search *search = data;

	for (size_t i = 0; record->kind == WATCH_OBJECT && i < search->hits->shown; i++) {
		struct hit_group *group = search->hits->ranked[i];
		const struct sighting *hit = &group->first;

		if (record->name != search->object_names[i] ||
		    record->object != hit->record.object ||
		    sighting->task.instance != hit->task.instance)
			continue;
		if (!strcmp(record->state, "taken"))
			keep(&group->taken, sighting, stack, hit);
		else if (hit->record.is_freed &&
			 (!strcmp(record->state, "freed") || !strcmp(record->state, "until")))
			keep(&group->freed, sighting, stack, hit);
	}
}

/* The calls so far are not those of @task if an earlier task had its pid. */
static void collect_for(struct search *search, size_t finding, const struct task *task)
{
	if (search->task_ids[finding] != task->id)
		search->hits->ranked[finding]->before.count = 0;
	search->task_ids[finding] = task->id;
}

static void take_event(void *data, const struct event *event)
{
	struct search *search = data;
	const struct hits *hits = search->hits;

	for (size_t i = 0; i < hits->shown; i++) {
		if (hits->ranked[i]->first.serial == trace_facts(hits->trace)->events)
			collect_for(search, i, event->origin.task);
	}
	pairing_take_event(&search->pairing, event);
}

static void take_gap(void *data, const struct gap *gap)
{
	pairing_take_gap(&((struct search *)data)->pairing, gap);
}

static void remove_calls(struct hit_calls *list, size_t first, size_t count)
{
	if (!count)
		return;
	list->count -= count;
	memmove(list->nodes + first, list->nodes + first + count,
		(list->count - first) * sizeof(*list->nodes));
}

static void append(struct hit_calls *list, const struct call *call)
{
	if (list->count == LIST_MAX)
		remove_calls(list, 0, 1);
	list->nodes = must_have(reallocarray(list->nodes, list->count + 1, sizeof(*list->nodes)));
	list->nodes[list->count++] = (struct node){
		.func = call->func, .start = call->start, .duration = call->duration,
		.values = call->values, .depth = call->depth, .flags = call->flags,
	};
}

/* A call replaces those that it made. Each depth keeps its last few, for when deeper ones go. */
static void add_ended(struct hit_calls *list, const struct call *call)
{
	while (list->count && list->nodes[list->count - 1].depth > call->depth)
		list->count--;
	if (list->count >= BEFORE_MAX && list->nodes[list->count - BEFORE_MAX].depth == call->depth)
		remove_calls(list, list->count - BEFORE_MAX, 1);
	append(list, call);
}

static bool has_same_pid(const struct task *a, const struct task *b)
{
	return a->pid == b->pid && a->cpu == b->cpu && a->instance == b->instance;
}

static void take_call(void *data, const struct call *call)
{
	struct search *search = data;
	const struct hits *hits = search->hits;
	const struct trace_facts *facts = trace_facts(hits->trace);
	/* A timestamp in text is rounded, so a call that begins just after a hit may seem open. */
	const uint64_t slack = facts->format == FORMAT_DAT ? 0 : NSEC_PER_USEC;

	for (size_t i = 0; i < hits->shown; i++) {
		struct hit_group *group = hits->ranked[i];
		const struct origin *hit = &group->first.record.origin;

		if (!has_same_pid(call->origin.task, &group->first.task) ||
		    call->origin.context != hit->context || group->rank == RANK_UNSEEN)
			continue;
		if (facts->events < group->first.serial) {
			collect_for(search, i, call->origin.task);
			add_ended(&group->before, call);
		} else if (call->start + slack <= hit->time) {
			append(&group->open, call);
		}
	}
}

static void finish_calls(struct hit_group *group)
{
	struct hit_calls *open = &group->open, *before = &group->before;
	size_t first = excess(before->count, BEFORE_MAX);

	for (size_t i = 0; i < open->count / 2; i++) {
		const struct node inner = open->nodes[i];

		open->nodes[i] = open->nodes[open->count - 1 - i];
		open->nodes[open->count - 1 - i] = inner;
	}
	/* Only a call that is open shows which calls belong to the same interrupt. */
	while (group->first.record.origin.context != CONTEXT_TASK && first < before->count &&
	       (!open->count || before->nodes[first].start < open->nodes[0].start))
		first++;
	remove_calls(before, 0, first);
}

/* Call this after hits_rank(). It may read the trace again, which ends the life of its tasks. */
void hits_find_history(struct hits *hits)
{
	const char **names __free(free) = must_have(calloc(hits->shown + 1, sizeof(*names)));
	size_t *ids __free(free) = must_have(calloc(hits->shown + 1, sizeof(*ids)));
	const struct trace_facts *facts = trace_facts(hits->trace);
	const uint64_t incomplete = facts->incomplete;
	struct search search = {
		hits, { .trace = hits->trace, .take = take_record, .data = &search }, names, ids
	};
	const struct sink sink = {
		facts->calls && !facts->untimed ? take_call : NULL, take_event, take_gap, &search
	};
	bool is_needed = false;

	for (size_t i = 0; i < hits->shown; i++) {
		names[i] = object_name_of(hits, &hits->ranked[i]->first.record);
		is_needed |= names[i] || sink.call;
	}
	if (!is_needed)
		return;

	trace_read(hits->trace, &sink);
	trace_note_incomplete(hits->trace, incomplete);
	pairing_end(&search.pairing);
	for (size_t i = 0; i < hits->shown; i++)
		finish_calls(hits->ranked[i]);
}
