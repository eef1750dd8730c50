// SPDX-License-Identifier: GPL-2.0
/* Grouping the hits of a trace, and ranking the groups */
#include <string.h>

#include "analysis/hits/internal.h"

/* Beyond this many groups, the hits of one culprit are no longer told apart by their stacks. */
#define GROUPS_MAX	4096

static struct watch_sum *sum_of(struct hits *hits, const char *expression)
{
	struct watch_sum *sum = map_get_or_make(&hits->watches, (uintptr_t)expression, 0,
						sizeof(*sum));

	sum->expression = expression;
	return sum;
}

static uint64_t hash_more(uint64_t hash, const char *text)
{
	do {
		hash = (hash ^ (unsigned char)*text) * 0x100000001b3ULL;
	} while (*text++);
	return hash;
}

static bool has_frame(const struct patterns *patterns, const char *stack)
{
	char *frames __free(free) = format("%s", stack);

	for (char *rest = frames, *frame; (frame = strsep(&rest, "\n"));) {
		if (patterns_match_name(patterns, frame))
			return true;
	}
	return false;
}

/* Anyone may have made an unseen change, so only its time can leave it out. */
static bool is_selected(struct hits *hits, const struct hit_group *hit, const char *stack)
{
	const struct watch_record *record = &hit->first.record;
	const uint64_t start = trace_facts(hits->trace)->first;
	struct selection *selection = hits->selection;

	if (record->kind == WATCH_UNSEEN)
		return selection_has_time(selection, record->origin.time, start);
	if (selection->funcs.words.count &&
	    !patterns_match_name(&selection->funcs, record->func ?: "") &&
	    !patterns_match_name(&selection->funcs, hit->culprit.name ?: ""))
		return false;
	return (!selection->under.words.count || has_frame(&selection->under, stack)) &&
	       selection_has_event(selection, &record->origin, start);
}

static enum hit_rank rank_of(const struct hit_group *hit)
{
	const struct watch_record *record = &hit->first.record;

	if (record->kind == WATCH_UNSEEN)
		return RANK_UNSEEN;
	if (record->is_freed)
		return hit->has_changed || strchr(record->mode, 'R') ? RANK_FREED : RANK_FREED_SAME;
	if (!hit->has_changed)
		return RANK_SAME;
	return hit->culprit.is_copy || hit->goes_negative ? RANK_SUSPECT : RANK_CHANGE;
}

/* Returns the place of the group of @hit among the groups of its watch. */
static uint64_t key_of(const struct hit_group *hit, const char *stack)
{
	const struct watch_record *record = &hit->first.record;
	const uint64_t traits = hit->rank << 4 | hit->has_changed << 3 | hit->goes_negative << 2;
	const uint64_t place = record->kind == WATCH_UNSEEN ? (uint32_t)record->copy :
							      record->origin.context;
	const uint64_t hash = hash_more(traits << 32 | place, record->mode);

	return hash_more(hash_more(hash, hit->first.task.instance), stack);
}

static void add_to_group(struct hits *hits, const struct hit_group *hit, const char *stack)
{
	const struct watch_record *record = &hit->first.record;
	const char *writer = hit->culprit.name ?: hit->culprit.through;
	uint64_t *changes = map_get_or_make(&hits->writers, (uintptr_t)record->expression,
					    (uintptr_t)writer, sizeof(*changes));
	uint64_t key = key_of(hit, stack);
	struct hit_group *group;

	if (hits->groups.count >= GROUPS_MAX &&
	    !map_get(&hits->groups, (uintptr_t)record->name, key))
		key = key_of(hit, writer ?: "");
	group = map_get_or_make(&hits->groups, (uintptr_t)record->name, key, sizeof(*group));

	/* A hit that waited for a stack in vain may come after later hits of other CPUs. */
	if (!group->count || hit->first.serial < group->first.serial) {
		const struct hit_group earlier = *group;

		free(earlier.first.stack);
		*group = *hit;
		group->first.stack = format("%s", stack);
		group->writer_count = changes;
		group->count = earlier.count;
		group->last_time = earlier.last_time;
	}
	group->count++;
	group->last_time = max_u64(group->last_time, record->origin.time);
	*changes += hit->has_changed;
}

static bool follows_unseen(struct watch_sum *sum, const struct watch_record *hit)
{
	struct watch_record *unseen = &sum->last_unseen;

	if (unseen->name != hit->name || hit->origin.time < unseen->origin.time ||
	    (hit->is_percpu && unseen->copy != hit->origin.cpu))
		return false;
	unseen->name = NULL;
	return unseen->object == hit->object && unseen->new.word == hit->old.word;
}

static void take_change(struct hits *hits, struct watch_sum *sum, const struct sighting *sighting,
			const char *stack)
{
	const struct watch_record *record = &sighting->record;
	struct hit_group hit = { .first = *sighting };

	char *own __free(free) = own_stack(record, stack);

	/* A read may find a value that differs from the last one, but it did not make it so. */
	hit.has_changed = record->old.word != record->new.word && strcmp(record->mode, "R") != 0;
	hit.goes_negative = hit.has_changed && is_negative(record, &record->new) &&
			    !is_negative(record, &record->old);
	hit.follows_unseen = record->kind == WATCH_HIT && follows_unseen(sum, record);
	hit.culprit = culprit_of(trace_names(hits->trace), own);
	hit.rank = rank_of(&hit);
	hits->records++;
	if (is_selected(hits, &hit, own))
		add_to_group(hits, &hit, own);
}

static void take_record(void *data, const struct sighting *sighting, const char *stack)
{
	const struct watch_record *record = &sighting->record;
	struct hits *hits = data;
	struct watch_sum *sum = sum_of(hits, record->expression);

	if (record->kind == WATCH_OBJECT) {
		sum->has_objects = true;
		object_counts_update(&sum->objects, &record->counts);
		map_put(&hits->object_names, (uintptr_t)record->name, 0, (void *)record->name);
	} else if (record->kind == WATCH_UNSEEN) {
		sum->unseen++;
		sum->last_unseen = *record;
		take_change(hits, sum, sighting, NULL);
	} else if (record->kind == WATCH_HIT) {
		sum->hits++;
		if (record->is_percpu)
			sum->percpu_hit = *record;
		take_change(hits, sum, sighting, stack);
	}
}

/* @hits must not move after this. It is then given each event and gap of one reading. */
void hits_begin(struct hits *hits, struct trace *trace, struct selection *selection)
{
	*hits = (struct hits){
		.trace = trace,
		.selection = selection,
		.pairing = { .trace = trace, .take = take_record, .data = hits },
	};
}

void hits_take_event(struct hits *hits, const struct event *event)
{
	pairing_take_event(&hits->pairing, event);
}

void hits_take_gap(struct hits *hits, const struct gap *gap)
{
	pairing_take_gap(&hits->pairing, gap);
}

/*
 * Whoever changes a value all the time is probably its owner, so the rarest writer leads. Of
 * two that are as rare, the earlier may only have initialised it.
 */
static int compare_changes(const struct hit_group *first, const struct hit_group *second)
{
	const struct sighting *a = &first->first, *b = &second->first;

	return descending(*second->writer_count, *first->writer_count) ?:
	       descending(second->count, first->count) ?:
	       descending(a->record.origin.context, b->record.origin.context) ?:
	       descending(a->serial, b->serial);
}

static int by_suspicion(const void *a, const void *b)
{
	const struct hit_group *first = *(struct hit_group * const *)a;
	const struct hit_group *second = *(struct hit_group * const *)b;

	if (first->rank != second->rank)
		return descending(second->rank, first->rank);
	if (first->rank == RANK_SUSPECT || first->rank == RANK_CHANGE)
		return compare_changes(first, second);
	return descending(first->has_changed, second->has_changed) ?:
	       descending(second->count, first->count) ?:
	       descending(second->first.serial, first->first.serial);
}

/* Call this after the reading, and before the next one. The first @limit groups are shown. */
void hits_rank(struct hits *hits, uint64_t limit)
{
	struct names *names = trace_names(hits->trace);

	pairing_end(&hits->pairing);
	for (const struct label *label = names->labels.first; label; label = label->next)
		sum_of(hits, names_text(names, label->expression));

	hits->ranked = (struct hit_group **)map_values(&hits->groups);
	qsort(hits->ranked, hits->groups.count, sizeof(void *), by_suspicion);
	hits->shown = min_u64(limit, hits->groups.count);
}

static void free_group(void *data)
{
	struct hit_group *group = data;

	free(group->first.stack);
	free(group->taken.stack);
	free(group->freed.stack);
	free(group->open.nodes);
	free(group->before.nodes);
	free(group);
}

void hits_free(struct hits *hits)
{
	map_free(&hits->pairing.cpus, free);
	map_free(&hits->groups, free_group);
	map_free(&hits->writers, free);
	map_free(&hits->watches, free);
	map_free(&hits->object_names, NULL);
	free(hits->ranked);
}
