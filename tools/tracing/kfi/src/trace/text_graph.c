// SPDX-License-Identifier: GPL-2.0
/*
 * The text of function_graph. Each column before the duration is an option:
 *
 *   4.924774 |   1)   sleep-71   |  d.h1. | + 12.345 us   |    name();
 *
 * Without the task's column, a banner says when a CPU changes task.
 */
#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "trace/text.h"

#define INDENT	2

/**
 * struct columns - those before the duration
 * @stamp: with no task
 * @has_time: there is one
 * @task: the task's column, or NULL
 * @task_size: its bytes
 * @body: the duration, the bar and the function
 */
struct columns {
	struct stamp	stamp;
	bool		has_time;
	const char	*task;
	size_t		task_size;
	const char	*body;
};

/* Returns the last hyphen of "NAME-PID", with blanks around, or NULL. */
static const char *find_pid(const char *task, size_t size)
{
	size_t end;

	while (size && isblank((unsigned char)task[size - 1]))
		size--;
	for (end = size; size && isdigit((unsigned char)task[size - 1]);)
		size--;
	return size && size < end && task[size - 1] == '-' ? task + size - 1 : NULL;
}

static bool parse_columns(const char *at, struct columns *columns)
{
	const char *next = at, *bar;
	uint64_t number;

	*columns = (struct columns){};
	if (scan_time(&next, NSEC_PER_SEC, &number) && scan_literal(&next, "|")) {
		columns->stamp.time = number;
		columns->has_time = true;
		at = next;
	}
	if (!scan_number(&at, &number) || number > UINT16_MAX || *at++ != ')')
		return false;
	columns->stamp.cpu = number;

	/* The name may have a bar of its own. */
	for (bar = strchr(at, '|'); bar && bar - at < 32; bar = strchr(bar + 1, '|')) {
		if (find_pid(at, bar - at)) {
			columns->task = at;
			columns->task_size = bar - at;
			at = bar + 1;
			break;
		}
	}
	next = at;
	if (scan_context(&next, &columns->stamp.context) && scan_literal(&next, "|"))
		at = next;
	columns->body = at;
	return true;
}

/* Returns what follows the bar, or NULL. With no duration, @ns is left alone. */
static const char *parse_duration(const char *at, uint64_t *ns)
{
	at += strspn(at, BLANKS "+!#*@$");
	if (scan_time(&at, NSEC_PER_USEC, ns) && !scan_literal(&at, "us"))
		return NULL;
	return scan_literal(&at, "|") ? at : NULL;
}

static bool begins_record(const char *line)
{
	struct columns columns;
	uint64_t ns;

	return parse_columns(line, &columns) && parse_duration(columns.body, &ns);
}

/* From "trace-cmd report -N": "--> NAME (DEPTH)", or "<-- NAME (DEPTH) (start: HEX  end: HEX)" */
static enum verdict take_arrow(struct text *text, const char *at, struct call *call)
{
	bool is_entry = scan_literal(&at, "-->");
	struct symbol_text symbol;
	uint64_t depth, start, end;

	scan_literal(&at, "<--");
	if (!scan_symbol(&at, &symbol) || !scan_literal(&at, "(") || !scan_number(&at, &depth) ||
	    depth >= GRAPH_DEPTH_MAX || !scan_literal(&at, ")"))
		return LINE_BAD;
	call->func = func_of_symbol(text->trace, &symbol, true);
	call->depth = depth;
	if (is_entry) {
		graph_enter(&text->graph, call);
		return LINE_RECORD;
	}

	if (!scan_literal(&at, "(start:") || !scan_hex(&at, &start) || !scan_literal(&at, "end:") ||
	    !scan_hex(&at, &end) || !scan_literal(&at, ")"))
		return LINE_BAD;
	call->duration = excess(end, start);
	call->flags = CALL_EXACT_START;
	call->start = emit_start_time(text->trace, call, start);
	graph_leave(&text->graph, call);
	return LINE_RECORD;
}

/* "name() {", "name();" or "}", the last perhaps with the name in a comment; or only a comment */
enum verdict take_graph_body(struct text *text, const char *body, const struct stamp *stamp)
{
	struct call call = { .stamp = *stamp, .start = stamp->time, .duration = UINT64_MAX };
	const char *at = parse_duration(body, &call.duration);
	size_t indent = at ? strspn(at, " ") : 0;
	struct symbol_text symbol;

	if (!at && (strstr(body, "--> ") || strstr(body, "<-- ")))
		return take_arrow(text, body, &call);
	if (!at || indent >= (size_t)GRAPH_DEPTH_MAX * INDENT)
		return strstr(body, "=====") ? LINE_OTHER : LINE_BAD;
	if (scan_literal(&at, "/*"))
		return LINE_OTHER;
	call.depth = excess(indent, INDENT) / INDENT;

	if (scan_literal(&at, "}")) {
		if (call.duration == UINT64_MAX)
			return LINE_BAD;
		if (scan_literal(&at, "/*") && scan_symbol(&at, &symbol) && strstr(at, "*/"))
			call.func = func_of_symbol(text->trace, &symbol, true);
		if (!text->trace->facts.untimed)
			call.start = excess(call.start, call.duration);
		/* With no name, its entry came before the file begins. */
		if (!graph_leave(&text->graph, &call))
			emit_damage(text->trace,
				    "some calls end with no name; set the option funcgraph-tail");
		return LINE_RECORD;
	}

	if (!scan_symbol(&at, &symbol) || *at != '(' || !strchr(at, ')'))
		return LINE_BAD;
	at = strrchr(at, ')') + 1;
	if (!scan_literal(&at, call.duration == UINT64_MAX ? "{" : ";"))
		return LINE_BAD;

	call.func = func_of_symbol(text->trace, &symbol, true);
	graph_enter(&text->graph, &call);
	if (call.duration != UINT64_MAX) {
		call.stamp.time += call.duration;
		graph_leave(&text->graph, &call);
	}
	return LINE_RECORD;
}

static struct task *task_named(struct text *text, const char *column, size_t size, int cpu)
{
	const char *name = column + strspn(column, BLANKS), *hyphen = find_pid(column, size);

	char *comm __free(free) = hyphen ? must_have(strndup(name, hyphen - name)) : NULL;
	struct names *names = &text->trace->names;
	struct task *task;

	if (!hyphen)
		return NULL;
	task = names_task(names, text->instance,
			  (int)min_u64(strtoull(hyphen + 1, NULL, 10), INT_MAX), cpu);
	names_call_task(names, task, comm);
	return task;
}

/* "1)  sleep-71  =>  <idle>-0". Returns the task before the arrow or @after it, or NULL. */
static struct task *parse_banner(struct text *text, const struct columns *columns, bool after)
{
	const char *body = columns->body, *arrow = strstr(body, " => ");

	if (!arrow || columns->task || !find_pid(body, arrow - body) || strstr(body, " | "))
		return NULL;
	if (after)
		return task_named(text, arrow + 4, strlen(arrow + 4), columns->stamp.cpu);
	return task_named(text, body, arrow - body, columns->stamp.cpu);
}

/* Only a CPU's first banner says which task its first lines were of. */
static void begin(struct text *text)
{
	struct columns columns;
	struct lines lines;

	lines_open(&lines, text->trace->fd, begins_record);
	while (lines_next(&lines)) {
		bool is_banner = strstr(lines.text, " => ") && parse_columns(lines.text, &columns);
		struct task *task = is_banner ? parse_banner(text, &columns, false) : NULL;

		if (task && !map_get(&text->tasks, columns.stamp.cpu, 0))
			map_put(&text->tasks, columns.stamp.cpu, 0, task);
	}
	lines_close(&lines);
}

static enum verdict take(struct text *text, char *line)
{
	struct trace *trace = text->trace;
	struct columns columns;
	struct task *task;
	int cpu;

	if (!parse_columns(line, &columns))
		return LINE_OTHER;
	cpu = columns.stamp.cpu;

	task = parse_banner(text, &columns, true);
	if (task) {
		map_put(&text->tasks, cpu, 0, task);
		return LINE_OTHER;
	}

	task = columns.task ? task_named(text, columns.task, columns.task_size, cpu) :
			      map_get(&text->tasks, cpu, 0);
	if (!task) {
		task = names_task(&trace->names, text->instance, PID_UNKNOWN, cpu);
		map_put(&text->tasks, cpu, 0, task);
		text->cpus_unknown++;
	}
	columns.stamp.task = task;
	if (!columns.has_time) {
		trace->facts.untimed = true;
		columns.stamp.time = text->graph.now;
	}
	return take_graph_body(text, columns.body, &columns.stamp);
}

static void end(struct text *text)
{
	text->trace->facts.unknown_tasks = text->cpus_unknown && text->tasks.count > 1;
	map_free(&text->tasks, NULL);
}

const struct syntax graph_syntax = {
	.begins_record = begins_record,
	.begin = begin,
	.take = take,
	.end = end,
};
