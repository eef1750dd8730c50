// SPDX-License-Identifier: GPL-2.0
/* Chrome's trace JSON, as Perfetto reads it. Each event is one line, written as it comes. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/export/export.h"
#include "write/write.h"

/* Tracks that are not threads have numbers above PID_MAX_LIMIT. */
#define WATCHES_TRACK	5000000
#define FIRST_TRACK	(WATCHES_TRACK + 1)

/* The records that become instant events with a text. A mark is drawn across all tracks. */
static const struct {
	const char *kind, *field, *category, *scope;
} text_records[] = {
	{ "kptrace_mark", "text", "mark", "g" },
	{ "kptrace_print", "text", "print", "t" },
	{ "print", "buf", "print", "t" },
	{ "console", "msg", "printk", "t" },
};

/**
 * struct chrome - the state of the export
 * @export: the command line
 * @tasks: the tasks that have an event; their tracks are named at the end, once names are final
 * @has_watches: a counter for a watch has been written
 * @untimed: the number of events that were left out for lack of a time
 */
struct chrome {
	struct export	*export;
	struct map	tasks;
	bool		has_watches;
	uint64_t	untimed;
};

static uint64_t track_of(struct chrome *chrome, const struct task *task)
{
	map_put(&chrome->tasks, task->id, 0, (void *)task);
	return task->pid > 0 && !*task->instance ? (uint64_t)task->pid : FIRST_TRACK + task->id;
}

static void put_string(const char *text)
{
	char *valid __free(free) = escape_text(text, false);
	struct json_object *string __free(json) = must_have(json_object_new_string(valid));

	put_json(string);
}

static void put_time(const char *key, uint64_t ns)
{
	printf(",\"%s\":%" PRIu64 ".%03u", key, ns / NSEC_PER_USEC,
	       (unsigned int)(ns % NSEC_PER_USEC));
}

/* Begin an event. The caller adds any further members, and the closing brace. */
static void begin_event(struct chrome *chrome, char phase, const char *name, uint64_t track)
{
	fputs(export_begin(chrome->export) ? "{\"traceEvents\":[\n{\"name\":" : ",\n{\"name\":",
	      stdout);
	put_string(name);
	printf(",\"ph\":\"%c\",\"pid\":%" PRIu64 ",\"tid\":%" PRIu64, phase, track, track);
}

static bool enter(void *data, struct visit *visit)
{
	const struct node *node = &visit->node;

	begin_event(data, 'X', node->func->name, track_of(data, visit->task));
	put_time("ts", node->start);
	put_time("dur", visit->end - node->start);
	printf(",\"cat\":\"%s\",\"args\":{\"self_ns\":%" PRIu64 ",\"sleeping_ns\":%" PRIu64
	       ",\"cpu\":%u%s", node->context ? "interrupt" : "call", node->self, node->sleeping,
	       node->cpu, node->flags & CALL_UNFINISHED ? ",\"unfinished\":true" : "");
	if (node->unknown)
		printf(",\"unknown_ns\":%" PRIu64, node->unknown);
	if (node->missing)
		printf(",\"missing_ns\":%" PRIu64, node->missing);
	if (node->caller) {
		fputs(",\"caller\":", stdout);
		put_string(node->caller->name);
	}
	fputs("}}", stdout);
	return true;
}

static void put_instant(struct chrome *chrome, const struct origin *origin, const char *text,
			const char *category, const char *scope)
{
	begin_event(chrome, 'i', *text ? text : category, track_of(chrome, origin->task));
	put_time("ts", origin->time);
	printf(",\"cat\":\"%s\",\"s\":\"%s\",\"args\":{\"text\":", category, scope);
	put_string(text);
	fputs("}}", stdout);
}

/* Write the hit of a watch as a counter with the value, and as an instant event of the task. */
static void put_access(struct chrome *chrome, const struct event *event)
{
	char *text __free(free) = format("%s %s by %s", event_text(event, "name"),
					 event_text(event, "mode"), event_text(event, "ip"));

	put_instant(chrome, &event->origin, text, "watch", "t");
	begin_event(chrome, 'C', event_text(event, "name"), WATCHES_TRACK);
	put_time("ts", event->origin.time);
	printf(",\"args\":{\"value\":%" PRIu64 "}}", event_number(event, "new"));
	chrome->has_watches = true;
}

static bool is_placed(struct chrome *chrome, const struct event *event)
{
	const struct trace_facts *facts = trace_facts(chrome->export->trace);

	chrome->untimed += facts->untimed;
	return !facts->untimed &&
	       selection_has_event(&chrome->export->selection, &event->origin, facts->first);
}

static void take_event(void *data, const struct event *event)
{
	if (is_recorder_mark(event))
		return;
	if (!strcmp(event->kind, "ksym_access") && is_placed(data, event))
		put_access(data, event);
	for (size_t i = 0; i < ARRAY_SIZE(text_records); i++) {
		if (!strcmp(event->kind, text_records[i].kind) && is_placed(data, event))
			put_instant(data, &event->origin, event_text(event, text_records[i].field),
				    text_records[i].category, text_records[i].scope);
	}
}

static void take_gap(void *data, const struct gap *gap)
{
	begin_event(data, 'i', "records lost", WATCHES_TRACK);
	put_time("ts", gap->time);
	printf(",\"s\":\"g\",\"args\":{\"cpu\":%d,\"lost\":%" PRIu64 "}}", gap->cpu, gap->count);
}

/*
 * Mark a partial trace with an instant event, since Perfetto does not show
 * otherData by the tracks.
 */
static void mark_partial(struct chrome *chrome)
{
	char *summary __free(free) = trace_summary(chrome->export->trace);

	begin_event(chrome, 'i', "the trace is partial", WATCHES_TRACK);
	put_time("ts", trace_facts(chrome->export->trace)->first);
	fputs(",\"s\":\"g\",\"args\":{\"text\":", stdout);
	put_string(summary);
	fputs("}}", stdout);
}

static void name_track(struct chrome *chrome, uint64_t track, const char *name)
{
	for (int is_thread = 0; is_thread < 2; is_thread++) {
		begin_event(chrome, 'M', is_thread ? "thread_name" : "process_name", track);
		fputs(",\"args\":{\"name\":", stdout);
		put_string(name);
		fputs("}}", stdout);
	}
}

static void name_tracks(struct chrome *chrome)
{
	void **tasks __free(free) = map_values(&chrome->tasks);

	for (size_t i = 0; tasks[i]; i++) {
		char *label __free(free) = task_label(tasks[i]);
		const struct task *task = tasks[i];
		uint64_t track = track_of(chrome, task);

		name_track(chrome, track, track < FIRST_TRACK ? task->name : label);
	}
	if (chrome->has_watches)
		name_track(chrome, WATCHES_TRACK, "Watches");
}

void export_chrome(struct export *export)
{
	struct json_object *about __free(json) = new_result();
	struct chrome chrome = { .export = export };
	const struct visitor visitor = {
		.enter = enter,
		.event = take_event,
		.gap = take_gap,
		.data = &chrome,
		.selection = &export->selection,
	};

	forest_walk(export->trace, &visitor);
	if (!chrome.tasks.count)
		selection_check(&export->selection, export->trace);
	if (chrome.untimed)
		warning("%" PRIu64 " marks and hits are left out: the trace's clock is not a time",
			chrome.untimed);

	if (trace_is_partial(export->trace))
		mark_partial(&chrome);
	name_tracks(&chrome);
	fputs(export_begin(export) ? "{\"traceEvents\":[" : "\n", stdout);
	fputs("],\"displayTimeUnit\":\"ns\",\"otherData\":", stdout);
	trace_describe(export->trace, about);
	put_json(about);
	puts("}");
	map_free(&chrome.tasks, NULL);
}
