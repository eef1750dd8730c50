// SPDX-License-Identifier: GPL-2.0
/* The statistics of kptrace report: passing each record to its counters, and building the result */
#include <inttypes.h>
#include <string.h>

#include "cmd/kptrace_report/system.h"
#include "read/emit/emit.h"

static void take_mark(struct system *system, const struct event *event)
{
	json_object *row;

	if (system->mark_count++ >= MARKS_MAX)
		return;
	row = add_object(system->marks, NULL);
	add_number(row, "time_ns", event->origin.time);
	add_number(row, "cpu", event->origin.cpu);
	add_task(row, event->origin.task);
	add_text(row, "text", event_text(event, "text"));
}

/* Once the instance is known, sched_switch counts like kptrace's own switch point. */
static bool is_counted(struct system *system, const struct event *event)
{
	if (!skip_prefix(event->kind, "kptrace_") &&
	    !(is_switch(event) && event->origin.task->instance == system->instance))
		return false;
	return !switch_is_whole(event) || !switch_is_repeated(&system->last_switches, event);
}

static void take_event(void *data, const struct event *event)
{
	const struct origin *origin = &event->origin;
	struct system *system = data;
	bool is_selected;

	if (is_switch(event) && !system->switch_instance)
		system->switch_instance = origin->task->instance;
	if (system_take_recorder_mark(system, event) || !is_counted(system, event))
		return;
	system->instance = system->instance ?: origin->task->instance;
	/* Every instance that is armed gets the same records. */
	if (origin->task->instance != system->instance) {
		system->ignored++;
		return;
	}

	if (!system->counted++)
		system->first = origin->time;
	system->last = max_u64(system->last, origin->time);
	is_selected = system_selects(system, origin);
	system->selected += is_selected;
	threads_take(system, event);
	if (system->is_paused || !strcmp(event->kind, "kptrace_restart"))
		system->frees_known_from = origin->time;
	if (!strcmp(event->kind, "kptrace_memory"))
		memory_take(system, event, is_selected);
	else if (is_selected && !strcmp(event->kind, "kptrace_mark"))
		take_mark(system, event);
	else if (is_selected)
		points_take(system, event);
}

static void take_gap(void *data, const struct gap *gap)
{
	struct system *system = data;

	if (!system->instance || gap->instance == system->instance || !*gap->instance) {
		threads_lose(system, gap->cpu);
		system->frees_known_from = max_u64(system->frees_known_from, gap->time);
	}
}

void system_read(struct system *system)
{
	const struct sink sink = { .event = take_event, .gap = take_gap, .data = system };

	system->marks = must_have(json_object_new_array());
	trace_read(system->trace, &sink);

	/*
	 * With no records of kptrace, count the context switches alone. Do not do so in
	 * a trace of calls, which often has only the switches of the tasks that it
	 * follows.
	 */
	if (!system->instance && system->switch_instance && !trace_facts(system->trace)->calls) {
		system->instance = system->switch_instance;
		system->has_gap = false;
		system->frees_known_from = 0;
		trace_read(system->trace, &sink);
	}
}

/* Build the result. Call this once, after system_read(). A @limit of 0 shows all rows. */
void system_describe(struct system *system, json_object *result, uint64_t limit)
{
	static const char * const tables[] = {
		"tasks", "interrupts", "syscalls", "functions", "allocations", "marks"
	};

	if (system->damaged)
		emit_loss(system->trace, "%" PRIu64 " incomplete record%s left out",
			  system->damaged, plural(system->damaged));
	trace_describe(system->trace, result);
	threads_describe(system, add_array(result, "tasks"));
	if (!trace_facts(system->trace)->untimed) {
		add_number(result, "elapsed_ns", system->last - system->first);
		add_number(result, "paused_ns", system->paused);
	}
	add_flag(result, "lacks_switches", system->lacks_switches);
	if (system->recorders.count && !system->lacks_switches)
		add_number(result, "recorder_cpu_ns", system->recorder_time);
	points_describe(system, result);
	memory_describe(system, result);
	if (json_object_object_add(result, "marks", json_object_get(system->marks)))
		must_have(NULL);
	add_number(result, "mark_count", system->mark_count);

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		limit_rows(member(result, tables[i]), limit);
}

void system_free(struct system *system)
{
	selection_free(&system->selection);
	map_free(&system->execs, free);
	names_free(&system->names);
	map_free(&system->points, free);
	map_free(&system->cpus, free);
	map_free(&system->threads, free);
	map_free(&system->last_switches, free);
	map_free(&system->recorders, NULL);
	map_free(&system->blocks, free);
	json_object_put(system->marks);
	trace_close(system->trace);
}
