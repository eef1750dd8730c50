// SPDX-License-Identifier: GPL-2.0
/* The findings about watches, as JSON */
#include <inttypes.h>
#include <string.h>

#include "write/write.h"

static void add_stack(json_object *object, const char *stack)
{
	char *frames __free(free) = format("%s", stack ?: "");
	json_object *array = add_array(object, "stack");

	for (char *rest = frames, *frame; (frame = strsep(&rest, "\n")) && *frame;)
		add_text(array, NULL, frame);
}

/* Add where and when a record was written, and its stack. */
static void add_place(json_object *object, const struct hits *hits, const struct sighting *sighting)
{
	static const char * const contexts[] = { "task", "softirq", "hardirq", "nmi" };
	const struct origin *origin = &sighting->record.origin;

	add_text(object, "context", contexts[origin->context]);
	add_task(origin->context == CONTEXT_TASK ? object : add_object(object, "interrupted"),
		 &sighting->task);
	add_number(object, "cpu", origin->cpu);
	if (!trace_facts(hits->trace)->untimed)
		add_number(object, "time_ns", origin->time);
	add_stack(object, sighting->stack);
}

static void add_value(json_object *finding, const char *key, const char *text_key,
		      const struct watch_record *record, const struct watch_value *value)
{
	if (record->is_signed)
		add_signed(finding, key, value_extended(value->word, record->bits));
	else
		add_number(finding, key, value->word);
	add_text(finding, text_key, show_watched(record, value).text);
}

static void add_history(json_object *finding, const struct hits *hits,
			const struct hit_group *group)
{
	const struct watch_record *hit = &group->first.record;
	json_object *object = add_object(finding, "object"), *record;
	bool is_result = false;

	char *function __free(free) = watch_function(hit->name, &is_result);

	add_number(object, "number", hit->object);
	add_text(object, "source", !function ? "pointer" : is_result ? "result" : "argument");
	add_text(object, "function", function);
	add_text(object, "caller", group->taken.record.name ? group->taken.record.func :
							      hit->taken_in);
	if (group->taken.record.name)
		add_place(add_object(object, "taken"), hits, &group->taken);
	if (!group->freed.record.name)
		return;
	record = add_object(object, "freed");
	add_text(record, "state", group->freed.record.state);
	add_text(record, "caller", group->freed.record.func);
	add_place(record, hits, &group->freed);
}

static void add_calls(json_object *array, struct trace *trace, const struct hit_calls *calls)
{
	for (const struct node *node = calls->nodes; node != calls->nodes + calls->count; node++) {
		char *values __free(free) = call_values_text(trace, node);
		char *text __free(free) = format("%s%s", node->func->name, values);
		json_object *call = add_object(array, NULL);

		add_text(call, "name", node->func->name);
		add_text(call, "text", text);
		add_number(call, "start_ns", node->start);
		add_number(call, "duration_ns", node->duration);
	}
}

static void add_unseen(json_object *finding, const struct hits *hits,
		       const struct watch_record *record)
{
	char *cpu __free(free) = format("%d", record->copy);
	char *watch __free(free) = record->copy < 0 ? NULL : watch_on_copy(record, cpu);

	if (!trace_facts(hits->trace)->untimed)
		add_number(finding, "time_ns", record->origin.time);
	if (record->copy >= 0)
		add_number(finding, "copy", record->copy);
	if (watch)
		add_text(finding, "suggested_watch", watch);
}

static void add_access(json_object *finding, const struct hits *hits, const struct hit_group *group)
{
	add_text(finding, "mode", group->first.record.mode);
	add_text(finding, "function", group->first.record.func);
	add_text(finding, "through", group->culprit.through);
	add_flag(finding, "follows_unseen", group->follows_unseen);
	add_place(finding, hits, &group->first);
	if (group->open.count)
		add_calls(add_array(finding, "open_calls"), hits->trace, &group->open);
	if (group->before.count)
		add_calls(add_array(finding, "calls_before"), hits->trace, &group->before);
}

static void add_finding(json_object *finding, const struct hits *hits,
			const struct hit_group *group)
{
	const struct watch_record *record = &group->first.record;

	add_text(finding, "kind", record->kind == WATCH_UNSEEN ? "unseen" :
				  record->is_freed ? "use_after_free" :
				  group->has_changed ? "change" : "no_change");
	add_text(finding, "watch", record->expression);
	add_text(finding, "name", record->name);
	add_text(finding, "culprit", group->culprit.name);
	add_value(finding, "old", "old_text", record, &record->old);
	add_value(finding, "new", "new_text", record, &record->new);
	add_flag(finding, "changed", group->has_changed);
	add_flag(finding, "below_zero", group->goes_negative);
	add_number(finding, "count", group->count);
	if (!trace_facts(hits->trace)->untimed)
		add_number(finding, "last_ns", group->last_time);
	if (record->kind == WATCH_UNSEEN)
		add_unseen(finding, hits, record);
	else
		add_access(finding, hits, group);
	if (record->object)
		add_history(finding, hits, group);
}

static void add_watch(json_object *row, const struct watch_sum *sum)
{
	char *watch __free(free) = sum->percpu_hit.name ? watch_on_copy(&sum->percpu_hit, "CPU") :
							  NULL;
	json_object *objects;

	add_text(row, "watch", sum->expression);
	add_number(row, "hits", sum->hits);
	add_number(row, "unseen", sum->unseen);
	if (watch)
		add_text(row, "watch_on_copy", watch);
	if (!sum->has_objects)
		return;
	objects = add_object(row, "objects");
	add_number(objects, "watched", sum->objects.watched);
	add_number(objects, "busy", sum->objects.busy);
	add_number(objects, "skipped", sum->objects.skipped);
	add_number(objects, "refused", sum->objects.refused);
	add_number(objects, "missed", sum->objects.missed);
}

static int by_expression(const void *a, const void *b)
{
	return strcmp((*(struct watch_sum * const *)a)->expression,
		      (*(struct watch_sum * const *)b)->expression);
}

/*
 * Add "hits_left_out", "watches", and an empty "hits". These go at the head of a result,
 * while finding what belongs in "hits" has to be the last use of the trace.
 */
void hits_describe_watches(const struct hits *hits, json_object *result)
{
	void **sums __free(free) = map_values(&hits->watches);
	json_object *rows;

	if (hits->records && !hits->groups.count)
		warning("no hit in %s passes the filters", trace_facts(hits->trace)->path);
	add_array(result, "hits");
	add_number(result, "hits_left_out", hits->groups.count - hits->shown);
	rows = add_array(result, "watches");
	qsort(sums, hits->watches.count, sizeof(*sums), by_expression);
	for (size_t i = 0; sums[i]; i++)
		add_watch(add_object(rows, NULL), sums[i]);
}

/* Fill in "hits", after hits_find_history(). */
void hits_describe_findings(const struct hits *hits, json_object *result)
{
	for (size_t i = 0; i < hits->shown; i++)
		add_finding(add_object(member(result, "hits"), NULL), hits, hits->ranked[i]);
}
