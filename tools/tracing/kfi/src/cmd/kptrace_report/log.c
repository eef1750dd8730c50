// SPDX-License-Identifier: GPL-2.0
/* kptrace report --log: a line for each record, worded the same for a trace.dat and for text */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/kptrace_report/system.h"

#define TASK_WIDTH	22

/* The kernel's internal error codes for a system call that a signal has interrupted */
#define RESTART_FIRST	512
#define RESTART_LAST	516

/*
 * In a pattern, {FIELD} is a text or a number, and {FIELD:FORM} is one of these:
 *   x hexadecimal   t a duration   s a system call   r its result   a the arguments
 *   f " = " and the result of a function, if it has one
 * What is in [] is left out if its field is empty or missing.
 */
static const struct {
	const char	*kind;
	const char	*pattern;
} patterns[] = {
	{ "syscall", "> {name:s}({arg0:a})[ \"{path}\"][ \"{path2}\"]" },
	{ "syscall_return", "< {name:s} = {ret:r}[ \"{path}\"][ \"{path2}\"] in {duration:t}" },
	{ "call", "> {name}({arg0:a})[ from {call_site}]" },
	{ "return", "< {name}{ret:f} in {duration:t}" },
	{ "irq", "> irq [{irq} ]{name}" },
	{ "irq_return", "< irq [{irq} ]{name} in {duration:t}" },
	{ "softirq", "> softirq {name}" },
	{ "softirq_return", "< softirq {name} in {duration:t}" },
	{ "callback", "> {name} {func}" },
	{ "callback_return", "< {name} {func} in {duration:t}" },
	{ "switch", "switch to {next_comm}-{next_pid}, leaving {prev_comm} in state {prev_state}" },
	{ "task", "{name} {comm}-{pid} {key}={value}[ \"{text}\"]" },
	{ "timer", "{name} [{func} ]due in {timeout:t}" },
	{ "memory", "{name} {ptr:x}[, {bytes} bytes][, from {call_site}]" },
	{ "packet", "{name} {bytes} bytes, protocol {protocol:x}[, on {device}]" },
	{ "socket", "{name} {protocol} = {ret:r}" },
	{ "block", "{name} {device} {rwbs}, {bytes} bytes at sector {sector}[, error {error}]" },
	{ "module", "module {name} is loaded" },
	{ "print", "print: {text}" },
	{ "mark", "mark: {text}" },
	{ "pause", "logging pauses[: {text}]" },
	{ "restart", "logging restarts[: {text}]" },
};

/**
 * struct log - the state of the listing
 * @system: the trace and the selection
 * @json: print JSON instead of text
 * @lines: the number of lines so far
 * @sched_switches: by instance and CPU, the record number of the last sched_switch
 * @repeats: the record numbers of the sched_switch records that kptrace has logged too
 */
struct log {
	struct system	*system;
	bool		json;
	uint64_t	lines;
	struct map	sched_switches;
	struct map	repeats;
};

/* The recorder enables these events only to name the tasks. kptrace has its own points for them. */
static const char * const task_events[] = {
	"task_newtask", "task_rename", "sched_process_exec", "sched_process_exit",
};

static void put_result(FILE *out, uint64_t ret)
{
	int error = is_syscall_error(ret) ? (int)-ret : 0;

	if (error >= RESTART_FIRST && error <= RESTART_LAST)
		fprintf(out, "-%d (Interrupted by a signal)", error);
	else if (error)
		fprintf(out, "-%d (%s)", error, strerror(error));
	else
		fprintf(out, ret > INT32_MAX ? "0x%" PRIx64 : "%" PRIu64, ret);
}

/* @spec follows a "{". */
static const struct field *field_of(const struct event *event, const char *spec)
{
	char name[16];

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(spec, ":}"), spec);
	return event_field(event, name);
}

static bool is_empty(const struct field *field)
{
	if (!field)
		return true;
	if (field->text && is_code_field(field->name))
		return !strcmp(field->text, "0x0");
	if (field->text)
		return !*field->text;
	return strcmp(field->name, "irq") ? !field->number : (int)field->number < 0;
}

static void put_field(FILE *out, struct trace *trace, const struct event *event,
		      const char *spec)
{
	const struct field *field = field_of(event, spec);
	const char *form = spec + strcspn(spec, ":}");
	int letter = *form == ':' ? form[1] : 0;

	if (letter == 'a')
		put_arguments(out, trace, event);
	else if (!field)
		fputc('?', out);
	else if (field->text)
		fputs(letter == 's' ? syscall_name(field->text) : field->text, out);
	else if (letter == 'f')
		put_function_result(out, trace, event);
	else if (letter == 'r')
		put_result(out, field->number);
	else if (letter == 'x')
		fprintf(out, "0x%" PRIx64, field->number);
	else if (letter == 't' && (int64_t)field->number < 0)
		fputs(show_change((int64_t)field->number).text, out);
	else if (letter == 't')
		fputs(show_duration(field->number).text, out);
	else
		fprintf(out, "%" PRId64, (int64_t)field->number);
}

static void put_pattern(FILE *out, struct trace *trace, const struct event *event, const char *at)
{
	for (; *at; at++) {
		if (*at == '[' && is_empty(field_of(event, strchr(at, '{') + 1))) {
			at = strchr(at, ']');
		} else if (*at == '{') {
			put_field(out, trace, event, at + 1);
			at = strchr(at, '}');
		} else if (*at != '[' && *at != ']') {
			fputc(*at, out);
		}
	}
}

/* A record of a watch has the name that the user gave, and values as their type has them. */
static void put_watch_field(FILE *out, const struct watch_record *record, const struct field *field)
{
	if (!strcmp(field->name, "name"))
		fputs(record->expression, out);
	else
		fputs(show_watched(record, strcmp(field->name, "old") ? &record->new :
									&record->old).text, out);
}

static bool is_labeled_field(const struct field *field)
{
	return !strcmp(field->name, "name") || !strcmp(field->name, "old") ||
	       !strcmp(field->name, "new");
}

static void put_event(FILE *out, struct trace *trace, const struct event *event)
{
	const char *kind = skip_prefix(event->kind, "kptrace_");
	struct watch_record record;
	const bool is_watch = watch_record_of(trace_names(trace), event, &record) &&
			      record.kind != WATCH_NOTE;

	for (size_t i = 0; kind && i < ARRAY_SIZE(patterns); i++) {
		if (!strcmp(kind, patterns[i].kind)) {
			put_pattern(out, trace, event, patterns[i].pattern);
			return;
		}
	}
	fprintf(out, "%s:", event->kind);
	for (const struct field *field = event->fields; field < event->fields + event->count;
	     field++) {
		fprintf(out, " %s=", field->name);
		if (is_watch && is_labeled_field(field))
			put_watch_field(out, &record, field);
		else if (field->text)
			fputs(field->text, out);
		else
			fprintf(out, "%" PRId64, (int64_t)field->number);
	}
}

static void print_line(struct trace *trace, const struct event *event)
{
	char *label __free(free) = format("%s-%d", event->origin.task->name,
					  event->origin.task->pid);
	char *safe __free(free) = escape_text(label, true);
	char *text __free(free) = NULL;
	size_t size;
	FILE *out = must_have(open_memstream(&text, &size));

	put_event(out, trace, event);
	if (fclose(out))
		must_have(NULL);
	printf("%13s %3u  %-*s %*s", show_timestamp(event->origin.time).text, event->origin.cpu,
	       TASK_WIDTH, safe, event->origin.context == CONTEXT_TASK ? 0 : 2, "");
	put_text(text);
	putchar('\n');
}

static void print_stack(const struct event *event)
{
	char *frames __free(free) = must_have(strdup(event_text(event, "stack")));

	for (char *rest = frames, *frame; (frame = strsep(&rest, "\n")) && *frame;) {
		printf("%*sat ", TASK_WIDTH + 24, "");
		put_text(frame);
		putchar('\n');
	}
}

static void print_object(struct trace *trace, const struct event *event)
{
	struct json_object *object __free(json) = new_result();
	struct watch_record record;
	json_object *fields;

	add_number(object, "time_ns", event->origin.time);
	add_number(object, "cpu", event->origin.cpu);
	add_task(object, event->origin.task);
	add_text(object, "kind", event->kind);
	if (watch_record_of(trace_names(trace), event, &record))
		add_text(object, "watch", record.expression);
	fields = add_object(object, "fields");
	for (const struct field *field = event->fields; field < event->fields + event->count;
	     field++) {
		if (field->text)
			add_text(fields, field->name, field->text);
		else
			add_signed(fields, field->name, (int64_t)field->number);
	}
	put_json(object);
}

/* The header is printed with the first record, so that a trace with none leaves no output. */
static void begin_line(struct log *log)
{
	if (log->json)
		fputs(log->lines ? ",\n" : "{\"records\":[\n", stdout);
	else if (!log->lines)
		printf("%s#        TIME CPU  %-*s WHAT%s\n", style(STYLE_FAINT), TASK_WIDTH,
		       "TASK-PID", style(STYLE_PLAIN));
	log->lines++;
}

/* The first reading finds the instance, the recorder, and the switches that are logged twice. */
static void prescan_event(void *data, const struct event *event)
{
	const struct origin *origin = &event->origin;
	struct log *log = data;
	struct system *system = log->system;
	uint64_t *number;

	system_take_recorder_mark(system, event);
	if (!system->instance && skip_prefix(event->kind, "kptrace_"))
		system->instance = origin->task->instance;
	if (!switch_is_whole(event))
		return;

	number = map_get_or_make(&log->sched_switches, (uintptr_t)origin->task->instance,
				 origin->cpu, sizeof(*number));
	if (!strcmp(event->kind, "sched_switch"))
		*number = trace_facts(system->trace)->events;
	if (switch_is_repeated(&system->last_switches, event))
		map_put(&log->repeats, *number, 0, log);
}

static bool is_listed(struct log *log, const struct event *event)
{
	struct system *system = log->system;

	if (is_recorder_mark(event) ||
	    map_get(&log->repeats, trace_facts(system->trace)->events, 0))
		return false;
	for (size_t i = 0; system->instance && i < ARRAY_SIZE(task_events); i++) {
		if (!strcmp(event->kind, task_events[i]))
			return false;
	}
	/* Every instance that is armed gets the same records. */
	if (system->instance && event->origin.task->instance != system->instance &&
	    (skip_prefix(event->kind, "kptrace_") || is_switch(event))) {
		system->ignored++;
		return false;
	}
	/* Keep a switch away from the recorder, since it is also a switch to another task. */
	if (is_switch(event) && !selection_is_given(&system->selection))
		return true;
	return system_selects(system, &event->origin);
}

static void take_event(void *data, const struct event *event)
{
	struct log *log = data;

	if (!is_listed(log, event))
		return;
	log->system->selected++;
	begin_line(log);
	if (log->json)
		print_object(log->system->trace, event);
	else if (event_field(event, "stack"))
		print_stack(event);
	else
		print_line(log->system->trace, event);
}

static void take_gap(void *data, const struct gap *gap)
{
	struct log *log = data;

	begin_line(log);
	if (log->json) {
		printf("{\"kind\":\"gap\",\"cpu\":%d,\"lost\":%" PRIu64 "}", gap->cpu, gap->count);
		return;
	}
	printf("%s# ", style(STYLE_BAD));
	if (gap->count)
		printf("%" PRIu64 " ", gap->count);
	printf("record%s lost", plural(gap->count));
	if (gap->cpu >= 0)
		printf(" on CPU %d", gap->cpu);
	printf("%s\n", style(STYLE_PLAIN));
}

void system_print_log(struct system *system, bool json)
{
	struct json_object *facts __free(json) = new_result();
	struct log log = { .system = system, .json = json };
	const struct sink sink = { .event = take_event, .gap = take_gap, .data = &log };

	trace_read(system->trace, &(struct sink){ .event = prescan_event, .data = &log });
	trace_read(system->trace, &sink);
	map_free(&log.sched_switches, free);
	map_free(&log.repeats, NULL);

	if (!json && log.lines && trace_is_partial(system->trace))
		trace_print_summary(system->trace);
	if (!json)
		return;
	trace_describe(system->trace, facts);
	printf("%s\n],\"partial\":%s,\"trace\":", log.lines ? "" : "{\"records\":[",
	       text_at(facts, "partial"));
	put_json(member(facts, "trace"));
	puts("}");
}
