// SPDX-License-Identifier: GPL-2.0
/* ftrace's usual format: tracefs's "trace" and "trace_pipe", a dump, and "trace-cmd report" */
#include <string.h>

#include "read/text/formats/formats.h"

#define FRAMES_SIZE_MAX	16384

static bool begins_record(const char *line)
{
	struct prefix prefix;

	return parse_prefix(line, &prefix);
}

static const char *skip_graph_kind(const char *body)
{
	return skip_prefix(body, "funcgraph_entry:") ?: skip_prefix(body, "funcgraph_exit:") ?:
	       skip_prefix(body, "fgraph_retaddr_entry:");
}

/* Round timestamps to microseconds as the kernel does, since trace-cmd may print nanoseconds. */
static bool identify(const char *line, struct identity *identity)
{
	struct prefix prefix;
	const char *at;

	if (!parse_prefix(line, &prefix))
		return false;
	identity->time = prefix.is_relative ? 0 : (prefix.origin.time + 500) / NSEC_PER_USEC;
	identity->cpu = prefix.origin.cpu;
	identity->kind = 0;

	at = prefix.body;
	if (scan_time(&at, NSEC_PER_USEC, &identity->value) && strchr(at, '|'))
		return true;
	at = strstr(prefix.body, " duration=");
	if (at && !skip_prefix(prefix.body, "kfi_parts:") &&
	    !skip_prefix(prefix.body, "kfi_dropped:") && scan_literal(&at, "duration=") &&
	    scan_number(&at, &identity->value))
		return true;
	identity->value = hash_text(prefix.body, strlen(prefix.body));
	identity->kind = hash_text(prefix.body, strcspn(prefix.body, BLANKS));
	return true;
}

static void set_flags(struct trace *trace, struct call *call, uint64_t flags, uint64_t calltime)
{
	call->flags = (flags & CALL_RECORDED) | CALL_EXACT_START;
	call->start = emit_start_time(trace, call, calltime);
}

/* DURATION SELF DEPTH | FUNCTION [VALUES] [<-CALLER] [(tail call)] [(unfinished)] [NOTES] */
static bool parse_columns(struct trace *trace, const char *at, struct call *call)
{
	struct symbol_text func, caller;
	bool has_caller;
	uint64_t depth;

	if (!scan_time(&at, NSEC_PER_USEC, &call->duration) ||
	    !scan_time(&at, NSEC_PER_USEC, &call->self) || !scan_number(&at, &depth) ||
	    depth > UINT16_MAX || !scan_literal(&at, "|") || !scan_symbol(&at, &func))
		return false;
	call->func = func_of_symbol(trace, &func, true);
	if (!scan_values(trace, &at, call))
		return false;
	has_caller = scan_literal(&at, "<-");
	if (has_caller && !scan_symbol(&at, &caller))
		return false;
	call->flags |= scan_literal(&at, "(tail call)") ? CALL_TAIL : 0;
	call->flags |= scan_literal(&at, "(unfinished)") ? CALL_UNFINISHED : 0;
	if (!scan_error_notes(&at, call) || !is_at_end(at))
		return false;

	call->caller = has_caller ? func_of_symbol(trace, &caller, false) : NULL;
	call->depth = depth;
	call->start = excess(call->origin.time, trace->facts.untimed ? 0 : call->duration);
	return true;
}

/* With the option "raw": FUNC CALL_SITE CALLTIME DURATION SELF DEPTH FLAGS [VALUES] */
static bool parse_raw(struct trace *trace, const char *at, struct call *call)
{
	uint64_t calltime, depth, flags;
	struct symbol_text func, caller;

	if (!scan_symbol(&at, &func) || !scan_symbol(&at, &caller) ||
	    !scan_number(&at, &calltime) || !scan_number(&at, &call->duration) ||
	    !scan_number(&at, &call->self) || !scan_number(&at, &depth) || depth > UINT16_MAX ||
	    !scan_hex(&at, &flags) || !scan_raw_values(&at, flags, &call->values) ||
	    !is_at_end(at))
		return false;

	call->func = func_of_symbol(trace, &func, true);
	call->caller = func_of_symbol(trace, &caller, false);
	call->depth = depth;
	set_flags(trace, call, flags, calltime);
	return true;
}

static const struct func *func_of_field(struct trace *trace, const struct field *field)
{
	return field && field->text ? names_func(&trace->names, field->text, field->number) : NULL;
}

/*
 * Make a call of the kfi:call event, or of kfi_call as trace-cmd prints it. "flags"
 * is the last field, so a line that has it is complete.
 */
static bool call_of_event(struct trace *trace, const struct event *event, struct call *call)
{
	const struct field *flags = event_field(event, "flags");

	call->func = func_of_field(trace, event_field(event, "func"));
	if (!call->func || !flags || flags->text)
		return false;
	call->caller = func_of_field(trace, event_field(event, "call_site"));
	call->duration = event_number(event, "duration");
	call->self = event_number(event, "self");
	call->depth = event_number(event, "depth");
	set_flags(trace, call, flags->number, event_number(event, "calltime"));
	if (call->flags & (CALL_RESULT | CALL_ARGS))
		call->values = values_of_event(event);
	if (event_field(event, "sleeping")) {
		call->parts = parts_of_event(event);
		call->flags |= CALL_SPLIT;
	}
	return true;
}

static void end_stack(struct text *text)
{
	if (!text->stack.kind)
		return;
	event_add(&text->stack, "stack", text->frames ?: "", 0);
	emit_event(text->trace, &text->stack);
	free(text->frames);
	text->frames = NULL;
	text->stack.kind = NULL;
}

/* "=> NAME", or "=> NAME (ADDRESS)", or "=>  <ADDRESS>". trace-cmd -N pads a stack with zeros. */
static bool take_frame(struct text *text, const char *line)
{
	struct symbol_text symbol;
	char *frames;

	if (!text->stack.kind || !scan_literal(&line, "=>"))
		return false;
	scan_literal(&line, "<");
	if (!scan_symbol(&line, &symbol) || (!symbol.length && !symbol.address) ||
	    strlen(text->frames ?: "") > FRAMES_SIZE_MAX)
		return true;

	frames = format("%s%s%s", text->frames ?: "", text->frames ? "\n" : "",
			func_of_symbol(text->trace, &symbol, false)->name);
	free(text->frames);
	text->frames = frames;
	return true;
}

/* The first line of a stack has a title. With trace-cmd -N it has a frame, and with -R bytes. */
static bool begin_stack(struct text *text, const char *body, const struct origin *origin)
{
	const char *kernel = skip_prefix(body, "kernel_stack:") ?: skip_prefix(body, "<stack ");
	const char *user = skip_prefix(body, "user_stack:") ?: skip_prefix(body, "<user stack ");
	const char *rest = kernel ?: user;

	if (!rest)
		return false;
	text->stack = (struct event){
		.origin = *origin, .kind = kernel ? "kernel_stack" : "user_stack"
	};
	if (!take_frame(text, rest) && strchr(rest, '='))
		emit_note(text->trace, "the stacks were printed raw, and name no functions");
	return true;
}

static enum line_kind take_body(struct text *text, char *body, const struct origin *origin)
{
	const char *graph = skip_graph_kind(body);
	struct event event = { .origin = *origin, .kind = "unknown" };
	struct call call = { .origin = *origin };
	struct trace *trace = text->trace;
	bool has_columns = body[strspn(body, "0123456789")] == '.' || !*body;

	if (graph)
		return take_graph_body(text, graph, origin);
	if (parse_columns(trace, body, &call) || parse_raw(trace, body, &call)) {
		/* The end of the file, or the edge of a screen, may have cut the name. */
		if (text->has_callers && !call.caller &&
		    (!text->lines.is_ended || ends_at_edge(text)))
			return LINE_BAD;
		text->has_callers = call.caller;
		emit_call(trace, &call);
		return LINE_RECORD;
	}
	if (has_columns)
		return LINE_BAD;
	if (skip_prefix(body, "UNKNOWN TYPE ")) {
		emit_damage(trace, "the option fields has left out the calls");
		return LINE_RECORD;
	}

	if (begin_stack(text, body, origin))
		return LINE_RECORD;

	if (parse_event(trace, body, &event) &&
	    (!strcmp(event.kind, "call") || skip_prefix(event.kind, "kfi_call"))) {
		if (!call_of_event(trace, &event, &call))
			return LINE_BAD;
		emit_call(trace, &call);
	} else {
		/*
		 * If this line lost its last field to a terminal, calls may lose their
		 * callers too.
		 */
		text->has_callers |= !strcmp(event.kind, "kfi_start") && ends_at_edge(text) &&
				     !event_field(&event, "hides_calls");
		emit_event(trace, &event);
	}
	return LINE_RECORD;
}

/* Is this the tail of a call's line, whose beginning was lost or split off by a message? */
static bool is_stray_end(const char *line)
{
	return *line != '#' && strstr(line, " |  ") && strstr(line, " <-");
}

/* "trace-cmd report --debug" ends a line with " [DELTA:0xOFFSET:SIZE]". */
static void cut_offsets(char *line)
{
	char *bracket = strrchr(line, '[');

	if (bracket && bracket > line &&
	    bracket[1 + strspn(bracket + 1, "-:x0123456789abcdef")] == ']')
		bracket[-1] = '\0';
}

static enum line_kind take(struct text *text, char *line)
{
	struct names *names = &text->trace->names;
	struct prefix prefix;
	const char *instance;
	struct task *task;

	if (take_frame(text, line))
		return LINE_OTHER;
	if (text->has_offsets && !strstr(line, "SUBBUFFER START"))
		cut_offsets(line);
	if (!parse_prefix(line, &prefix))
		return is_stray_end(line) ? LINE_BAD : LINE_OTHER;
	end_stack(text);

	instance = *prefix.instance ? names_text(names, prefix.instance) :
				      text->next_instance ?: text->instance;
	text->next_instance = NULL;
	if (!emit_wants(text->trace, instance))
		return LINE_RECORD;
	task = names_task(names, instance, prefix.pid, prefix.origin.cpu);
	if (*prefix.comm)
		names_set_comm(names, task, prefix.comm);
	prefix.origin.task = task;
	text->trace->facts.untimed |= prefix.untimed;
	return take_body(text, line + (prefix.body - line), &prefix.origin);
}

const struct syntax ftrace_syntax = {
	.name = "text",
	.format = FORMAT_TEXT,
	.begins_record = begins_record,
	.identify = identify,
	.take = take,
	.end = end_stack,
};
