// SPDX-License-Identifier: GPL-2.0
/*
 * The text of function_graph, and of the latency tracers with display-graph. Each
 * column before the duration is optional:
 *
 *   4.924774 |   1)   sleep-71   |  d.h1. | + 12.345 us   |    name();
 *
 * The latency tracers count the time in "us" from their start. Without the task's
 * column, a banner says when a CPU changes task. Other events are comments.
 */
#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "read/text/formats/formats.h"

#define NO_DEPTH	(-1)

/**
 * struct comm_pid - a task, as a line names it
 * @pid: its pid, or PID_UNKNOWN
 * @comm: its name, which may be truncated
 */
struct comm_pid {
	int	pid;
	char	comm[17];
};

/**
 * struct columns - the columns before the duration
 * @origin: the time, CPU and context; its task is not set
 * @has_time: the line has a time
 * @is_relative: the time is a latency tracer's, which counts from its start
 * @has_cpu: the line has a CPU
 * @owner: the task, if the line has that column
 * @body: the duration, the bar and the function
 */
struct columns {
	struct origin	origin;
	bool		has_time;
	bool		is_relative;
	bool		has_cpu;
	struct comm_pid	owner;
	const char	*body;
};

/**
 * struct cpu - the state of one CPU in one listing
 * @owner: the task that is running on it
 * @left: the pid of the task that a banner has just switched out, or PID_UNKNOWN
 * @has_switched: its last record was a context switch
 */
struct cpu {
	struct comm_pid	owner;
	int		left;
	bool		has_switched;
};

/**
 * struct cpus - the state of this format, which finds the task of each line
 * @map: a struct cpu for each listing and CPU number
 * @only: the CPU of the lines that name none, taken from the banners
 * @is_mixed: the lines that name no CPU, and no task or the idle one, come from several CPUs
 * @last: the task of the last record
 * @is_at_mark: the last record marked an end of a latency tracer's section
 */
struct cpus {
	struct map		map;
	uint16_t		only;
	bool			is_mixed;
	const struct task	*last;
	bool			is_at_mark;
};

static struct cpus *state_of(const struct text *text)
{
	return text->state;
}

/* "NAME-PID", with blanks around */
static bool parse_comm_pid(const char *text, size_t size, struct comm_pid *owner)
{
	size_t start = strspn(text, BLANKS), end;

	while (size && isblank((unsigned char)text[size - 1]))
		size--;
	for (end = size; size && isdigit((unsigned char)text[size - 1]);)
		size--;
	if (!size || size == end || text[size - 1] != '-' || size - start > sizeof(owner->comm))
		return false;
	*owner = (struct comm_pid){ .pid = (int)min_u64(strtoull(text + size, NULL, 10), INT_MAX) };
	memcpy(owner->comm, text + start, size - 1 - start);
	return true;
}

static bool scan_cpu(const char **at, uint16_t *cpu)
{
	const char *next = *at;
	uint64_t number;

	if (!scan_number(&next, &number) || number > UINT16_MAX || *next++ != ')')
		return false;
	*cpu = number;
	*at = next;
	return true;
}

static void parse_columns(const char *at, struct columns *columns)
{
	const char *next = at;
	uint64_t time;

	*columns = (struct columns){ .owner.pid = PID_UNKNOWN };
	if (scan_time(&next, NSEC_PER_SEC, &time) && scan_literal(&next, "|")) {
		columns->origin.time = time;
		columns->has_time = true;
		at = next;
	}
	next = at;
	if (scan_number(&next, &time) && scan_literal(&next, "us |") &&
	    scan_cpu(&next, &columns->origin.cpu)) {
		if (!columns->has_time)
			columns->origin.time = time * NSEC_PER_USEC;
		columns->has_time = true;
		columns->is_relative = true;
		at = next;
	}
	columns->has_cpu = columns->is_relative || scan_cpu(&at, &columns->origin.cpu);

	/* The task's name may itself contain a bar. */
	for (const char *bar = strchr(at, '|'); bar && bar - at < 24; bar = strchr(bar + 1, '|')) {
		if (parse_comm_pid(at, bar - at, &columns->owner)) {
			at = bar + 1;
			break;
		}
	}
	next = at;
	if (scan_context(&next, &columns->origin.context) && scan_literal(&next, "|"))
		at = next;
	columns->body = at;
}

/* Returns what follows the last bar, or NULL if the line is no record. */
static const char *find_function(const struct columns *columns, uint64_t *duration)
{
	const char *at;

	*duration = NO_DURATION;
	at = skip_graph_duration(columns->body, duration);
	if (at && !columns->has_cpu && columns->owner.pid == PID_UNKNOWN && !columns->has_time &&
	    *duration == NO_DURATION && !is_graph_function(at))
		return NULL;
	return at;
}

static bool begins_record(const char *line)
{
	struct columns columns;
	uint64_t duration;

	parse_columns(line, &columns);
	return find_function(&columns, &duration);
}

/* Is this the line of a call, but without the duration column? */
bool lacks_graph_durations(const char *line)
{
	struct symbol_text symbol;
	struct columns columns;

	parse_columns(line, &columns);
	if (!columns.has_cpu && *line == ' ' && !columns.has_time &&
	    columns.owner.pid == PID_UNKNOWN)
		return false;
	line = columns.body;
	if (!scan_symbol(&line, &symbol) || *line != '(')
		return false;
	/* With funcgraph-args, the parentheses hold "NAME=VALUE, ...". */
	if (line[1] != ')' && line[strcspn(line, "= )")] != '=')
		return false;
	return strstr(line, ") {") || strstr(line, ");");
}

static bool identify(const char *line, struct identity *identity)
{
	struct columns columns;

	parse_columns(line, &columns);
	identity->time = columns.is_relative ? 0 : columns.origin.time;
	identity->cpu = columns.origin.cpu;
	identity->kind = 0;
	return find_function(&columns, &identity->value) && identity->value != NO_DURATION;
}

/* "1)  sleep-71  =>  <idle>-0" */
static bool parse_banner(const char *line, uint16_t *cpu, struct comm_pid *prev,
			 struct comm_pid *next)
{
	const char *arrow = strstr(line, " => ");

	return arrow && scan_cpu(&line, cpu) && arrow > line &&
	       parse_comm_pid(line, arrow - line, prev) &&
	       parse_comm_pid(arrow + 4, strlen(arrow + 4), next);
}

static struct cpu *cpu_of(struct cpus *cpus, uint64_t listing, uint16_t number)
{
	struct cpu *cpu = map_get(&cpus->map, listing, number);

	if (!cpu) {
		cpu = map_get_or_make(&cpus->map, listing, number, sizeof(*cpu));
		cpu->owner.pid = PID_UNKNOWN;
		cpu->left = PID_UNKNOWN;
	}
	return cpu;
}

/*
 * Does this line continue at the depth where the previous line ended? The lines of
 * one CPU always do. Updates @depth.
 */
static bool follows_on(const char *function, uint64_t duration, int *depth)
{
	int expected = *depth;
	int level = (int)(excess(strspn(function, " "), GRAPH_INDENT) / GRAPH_INDENT);
	bool is_exit = scan_literal(&function, "}");

	if (scan_literal(&function, "/*") && !is_exit)
		return true;
	*depth = level + (duration == NO_DURATION);
	/* An interrupt may come one level too deep, and is then followed by a step back. */
	return expected == NO_DEPTH || abs(level + is_exit - expected) <= !is_exit;
}

/**
 * struct preview - the state of a first pass over the whole log
 * @listing: the number of the current listing
 * @has_cpus: the lines of the current listing have the CPU column
 * @depth: the depth at which the last line with no CPU ended, or NO_DEPTH
 * @has_banner: a banner of a context switch has been seen
 * @bare_lines: the number of lines with neither a CPU nor a task
 * @cut_lines: the number of lines that begin with a CPU but end before their last bar
 */
struct preview {
	uint64_t	listing;
	bool		has_cpus;
	int		depth;
	bool		has_banner;
	uint64_t	bare_lines;
	uint64_t	cut_lines;
};

static void preview_record(struct text *text, struct preview *preview, const char *line)
{
	struct columns columns;
	const char *function;
	uint64_t duration;

	parse_columns(line, &columns);
	function = find_function(&columns, &duration);
	preview->has_cpus = function && columns.has_cpu;
	preview->cut_lines += !function && columns.has_cpu;
	if (!function || columns.has_cpu)
		return;

	text->trace->facts.unknown_cpus = true;
	preview->bare_lines += columns.owner.pid == PID_UNKNOWN;
	if (columns.owner.pid <= 0 && !follows_on(function, duration, &preview->depth))
		state_of(text)->is_mixed = true;
}

/* The task of a CPU's first lines is known only from the first banner that follows them. */
static void preview_line(struct text *text, struct preview *preview, const char *line)
{
	struct cpus *cpus = text->state;
	struct comm_pid prev, next;
	uint16_t number;

	if (begins_listing(line)) {
		preview->listing++;
		preview->has_cpus = false;
		preview->depth = NO_DEPTH;
	} else if (parse_banner(line, &number, &prev, &next)) {
		struct cpu *cpu = cpu_of(cpus, preview->listing, number);

		if (cpu->owner.pid == PID_UNKNOWN)
			cpu->owner = prev;
		cpus->is_mixed |= preview->has_banner && number != cpus->only;
		cpus->only = number;
		preview->has_banner = true;
		preview->depth = NO_DEPTH;
	} else if (!preview->has_cpus) {
		preview_record(text, preview, line);
	}
}

static void begin(struct text *text)
{
	struct preview preview = { .depth = NO_DEPTH };
	struct trace_facts *facts = &text->trace->facts;
	struct lines lines;

	text->state = must_have(calloc(1, sizeof(struct cpus)));
	lines_open(&lines, text->trace->fd, begins_record);
	while (next_line(text->trace, &lines))
		preview_line(text, &preview, lines.text);
	lines_close(&lines);

	if (preview.bare_lines && preview.cut_lines >= preview.bare_lines)
		die("%s has no whole record: its lines are wrapped", facts->path);
	if (preview.bare_lines && state_of(text)->is_mixed)
		die("%s does not say which CPU each line is of; set the option funcgraph-cpu",
		    facts->path);
}

/* A banner shows that a task left the CPU since its last record, but not when, or for how long. */
static void take_banner_before(struct text *text, struct cpu *cpu, const struct columns *columns)
{
	struct event event = { .origin = columns->origin, .kind = "graph_switch" };

	if (cpu->left != PID_UNKNOWN && !cpu->has_switched && columns->has_time &&
	    columns->has_cpu) {
		event_add(&event, "prev_pid", NULL, cpu->left);
		event_add(&event, "next_pid", NULL, cpu->owner.pid);
		emit_event(text->trace, &event);
	}
	cpu->left = PID_UNKNOWN;
	cpu->has_switched = false;
}

/* A comment holds any other record. If that has several lines, the first does not close it. */
static enum line_kind take_comment(struct text *text, struct cpu *cpu, char *body,
				   const struct origin *origin)
{
	struct event event = { .origin = *origin, .kind = "unknown" };
	size_t size = strlen(body);
	bool is_whole = size >= 3 && !strcmp(body + size - 3, " */");

	if (is_whole)
		body[size - 3] = '\0';
	parse_event(text->trace, body + strspn(body, BLANKS), &event);
	cpu->has_switched = is_switch(&event);
	if (cpu->has_switched && !is_whole)
		return LINE_BAD;

	/* Skip the kfi:call event, since function_graph has logged the same calls itself. */
	if (strcmp(event.kind, "call") != 0)
		emit_event(text->trace, &event);
	return LINE_RECORD;
}

static enum line_kind take_record(struct text *text, struct cpu *cpu, char *line,
				  struct columns *columns)
{
	const char *function;
	uint64_t duration;

	function = find_function(columns, &duration);
	if (!columns->has_time) {
		text->trace->facts.untimed = true;
		columns->origin.time = text->graph.now;
	}
	take_banner_before(text, cpu, columns);
	if (scan_literal(&function, "/*"))
		return take_comment(text, cpu, line + (function - line), &columns->origin);

	/* The header counts a leaf as two records, an entry and an exit. */
	text->records += duration != NO_DURATION && function[strspn(function, " ")] != '}';

	/*
	 * A latency tracer marks both ends of its section with a top-level leaf of zero
	 * duration.
	 */
	if (columns->is_relative && !duration && strspn(function, " ") <= GRAPH_INDENT &&
	    strstr(function, "();")) {
		state_of(text)->is_at_mark = true;
		return LINE_RECORD;
	}
	return take_graph_body(text, columns->body, &columns->origin);
}

/*
 * irqsoff and preemptoff end a section with a mark and a stack trace, so this listing is
 * not truncated. They do not print the calls beneath a function of .irqentry.text, such
 * as arm64's gic_handle_irq(), but their header counts them.
 */
static void end_section(struct text *text)
{
	const uint64_t hidden = excess(missing_records(text), text->missed_before);

	text->expected -= hidden;
	if (hidden)
		emit_loss(text->trace, "it lacks %" PRIu64 " record%s that the header counts; %s",
			  hidden, plural(hidden),
			  "irqsoff and preemptoff do not print the calls of interrupt handlers");
}

static enum line_kind take_other(struct text *text, const char *line, const struct columns *columns)
{
	struct comm_pid prev, next;
	struct prefix prefix;
	uint64_t overruns;
	uint16_t number;

	if (parse_banner(line, &number, &prev, &next)) {
		struct cpu *cpu = cpu_of(state_of(text), text->listing, number);

		cpu->left = prev.pid;
		cpu->owner = next;
		return LINE_OTHER;
	}
	if (scan_literal(&line, "(Overruns:") && scan_number(&line, &overruns)) {
		graph_note_overruns(&text->graph, state_of(text)->last, overruns);
		return LINE_OTHER;
	}
	/* Stack traces keep their usual form, and the header counts them. */
	if (parse_prefix(line, &prefix)) {
		text->records += !strchr(prefix.body, '|');
		if (state_of(text)->is_at_mark && strstr(prefix.body, "<stack trace>"))
			end_section(text);
		return LINE_OTHER;
	}

	/* The arrows at the ends of an interrupt */
	if (strstr(columns->body, "=========="))
		return LINE_OTHER;
	return (columns->has_cpu && strchr(line, '|')) || lacks_graph_durations(line) ||
	       (strstr(line, " us ") && strstr(line, "|  ")) ? LINE_BAD : LINE_OTHER;
}

static enum line_kind take(struct text *text, char *line)
{
	struct names *names = &text->trace->names;
	struct columns columns;
	const struct comm_pid *owner;
	const char *function;
	struct task *task;
	uint64_t duration;
	struct cpu *cpu;

	parse_columns(line, &columns);
	function = find_function(&columns, &duration);
	if (!function)
		return take_other(text, line, &columns);
	if (!emit_wants(text->trace, text->instance))
		return LINE_RECORD;

	if (!columns.has_cpu)
		columns.origin.cpu = state_of(text)->only;
	cpu = cpu_of(state_of(text), text->listing, columns.origin.cpu);
	owner = columns.owner.pid == PID_UNKNOWN ? &cpu->owner : &columns.owner;
	if (!owner->pid && !columns.has_cpu && state_of(text)->is_mixed &&
	    !scan_literal(&function, "/*")) {
		emit_loss(text->trace,
			  "the calls of the idle tasks are left out; set the option funcgraph-cpu");
		text->records += duration != NO_DURATION && !scan_literal(&function, "}");
		return LINE_RECORD;
	}

	task = names_task(names, text->instance, owner->pid, columns.origin.cpu);
	if (*owner->comm)
		names_set_comm(names, task, owner->comm);
	columns.origin.task = task;
	state_of(text)->last = task;
	state_of(text)->is_at_mark = false;
	return take_record(text, cpu, line, &columns);
}

static void end(struct text *text)
{
	map_free(&state_of(text)->map, free);
	free(text->state);
}

const struct syntax graph_syntax = {
	.name = "function_graph text",
	.format = FORMAT_GRAPH_TEXT,
	.begins_record = begins_record,
	.identify = identify,
	.begin = begin,
	.take = take,
	.end = end,
};
