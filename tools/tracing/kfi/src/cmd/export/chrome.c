// SPDX-License-Identifier: GPL-2.0
/* Chrome's trace JSON, as Perfetto reads it: the walk, and the calls and marks */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/export/chrome.h"
#include "write/write.h"

/* The records that become instant events with a text. A mark is drawn across all tracks. */
static const struct {
	const char *kind, *field, *category, *scope;
} text_records[] = {
	{ "kptrace_mark", "text", "mark", "g" },
	{ "kptrace_print", "text", "print", "t" },
	{ "print", "buf", "print", "t" },
	{ "console", "msg", "printk", "t" },
};

static void put_values(struct chrome *chrome, const struct node *node)
{
	char *args __free(free) = call_args_text(chrome->export->trace, node);
	char *result __free(free) = call_result_text(node);

	if (node->flags & CALL_ARGS)
		chrome_put_text("args", args);
	if (node->flags & CALL_RESULT)
		chrome_put_text("result", result);
}

static void put_call(struct chrome *chrome, const struct visit *visit)
{
	const struct node *node = &visit->node;

	chrome_begin_slice(chrome, node->func->name, node->context ? "interrupt" : "call",
			   track_of_calls(chrome, visit->task), node->start, visit->end);
	printf("\"self_ns\":%" PRIu64 ",\"sleeping_ns\":%" PRIu64 ",\"cpu\":%u%s", node->self,
	       node->sleeping, node->cpu,
	       node->flags & CALL_UNFINISHED ? ",\"unfinished\":true" : "");
	if (node->unknown)
		printf(",\"unknown_ns\":%" PRIu64, node->unknown);
	if (node->missing)
		printf(",\"missing_ns\":%" PRIu64, node->missing);
	if (node->caller)
		chrome_put_text("caller", node->caller->name);
	if (node->flags & (CALL_ARGS | CALL_RESULT))
		put_values(chrome, node);
	printf(",\"runnable_ns\":%" PRIu64 ",\"interrupted_ns\":%" PRIu64 "}}", node->runnable,
	       node->interrupted);
}

/* The state of a visit is set if that call, or one around it, has given its task a turn. */
static bool enter(void *data, struct visit *visit)
{
	const struct visit *parent = visit->selected_parent;
	struct chrome *chrome = data;

	put_call(chrome, visit);
	if (!chrome->coverage.is_timed)
		return true;
	if ((parent && parent->state) || chrome_cpus_take_call(chrome, visit))
		visit->state = chrome;
	return true;
}

static void put_instant(struct chrome *chrome, const struct origin *origin, const char *text,
			const char *category, const char *scope)
{
	chrome_begin(chrome, 'i', *text ? text : category, track_of_calls(chrome, origin->task));
	chrome_put_time("ts", origin->time);
	printf(",\"cat\":\"%s\",\"s\":\"%s\",\"args\":{\"text\":", category, scope);
	chrome_put_string(text);
	fputs("}}", stdout);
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
	struct chrome *chrome = data;

	if (chrome->coverage.is_timed) {
		chrome_cpus_take(chrome, event);
		chrome_points_take(chrome, event);
		chrome_states_make_room(chrome, event->origin.time);
	}
	if (is_recorder_mark(event))
		return;
	chrome_watches_take(chrome, event);
	for (size_t i = 0; i < ARRAY_SIZE(text_records); i++) {
		if (!strcmp(event->kind, text_records[i].kind) && is_placed(chrome, event))
			put_instant(chrome, &event->origin,
				    event_text(event, text_records[i].field),
				    text_records[i].category, text_records[i].scope);
	}
}

static void take_gap(void *data, const struct gap *gap)
{
	chrome_begin(data, 'i', "records lost", track_of_watches());
	chrome_put_time("ts", gap->time);
	printf(",\"s\":\"g\",\"args\":{\"cpu\":%d,\"lost\":%" PRIu64 "}}", gap->cpu, gap->count);
}

/*
 * Mark a partial trace with an instant event, since Perfetto does not show
 * otherData by the tracks.
 */
static void mark_partial(struct chrome *chrome)
{
	char *summary __free(free) = trace_summary(chrome->export->trace);

	chrome_begin(chrome, 'i', "the trace is partial", track_of_watches());
	chrome_put_time("ts", trace_facts(chrome->export->trace)->first);
	fputs(",\"s\":\"g\",\"args\":{\"text\":", stdout);
	chrome_put_string(summary);
	fputs("}}", stdout);
}

/* Exit if the trace has nothing to export, and warn about what is left out. */
static void check_result(const struct chrome *chrome)
{
	const struct export *export = chrome->export;
	const struct trace_facts *facts = trace_facts(export->trace);
	const bool is_empty = !chrome->tracks.tasks.count && !chrome->tracks.added.count &&
			      !chrome->tracks.has_watches;

	if (!facts->calls && is_empty && facts->system_events && !facts->untimed &&
	    selection_is_given(&export->selection))
		warning("no record in %s passes the filters", facts->path);
	else if (facts->calls ? !export->selection.passed : is_empty)
		selection_check(&export->selection, export->trace);

	if (chrome->untimed)
		warning("%" PRIu64 " marks and hits are left out: the trace's clock is not a time",
			chrome->untimed);
}

void export_chrome(struct export *export)
{
	struct json_object *about __free(json) = new_result();
	struct chrome chrome = { .export = export };
	struct visitor visitor = {
		.enter = enter,
		.event = take_event,
		.gap = take_gap,
		.data = &chrome,
		.selection = &export->selection,
	};

	coverage_read(&chrome.coverage, export->trace);
	if (chrome.coverage.is_timed)
		visitor.timeline = &chrome.timeline;
	forest_walk(export->trace, &visitor);
	chrome_points_finish(&chrome);
	chrome_cpus_finish(&chrome);
	chrome_states_finish(&chrome);
	check_result(&chrome);

	if (trace_is_partial(export->trace))
		mark_partial(&chrome);
	chrome_name_tracks(&chrome);
	fputs(export_begin(export) ? "{\"traceEvents\":[" : "\n", stdout);
	fputs("],\"displayTimeUnit\":\"ns\",\"otherData\":", stdout);
	trace_describe(export->trace, about);
	put_json(about);
	puts("}");
	chrome_free_tracks(&chrome.tracks);
	coverage_free(&chrome.coverage);
}
