// SPDX-License-Identifier: GPL-2.0
/*
 * A record of function_graph from its duration on, as the kernel or trace-cmd prints it:
 *
 *                 |  name() {
 *   + 12.345 us   |    name();
 *   ! 123.456 us  |  }
 *
 * Each form may also have arguments, the caller, the depth and the return value.
 */
#include <string.h>

#include "read/text/formats/formats.h"

/* Returns what follows the bar, or NULL. With no duration, @ns is left alone. */
const char *skip_graph_duration(const char *at, uint64_t *ns)
{
	at += strspn(at, BLANKS "+!#*@$");
	if (scan_time(&at, NSEC_PER_USEC, ns) && !scan_literal(&at, "us"))
		return NULL;
	return scan_literal(&at, "|") ? at : NULL;
}

/* Does the text after the bar begin like a call, an exit or a comment? */
bool is_graph_function(const char *at)
{
	struct symbol_text symbol;

	return scan_literal(&at, "}") || scan_literal(&at, "/*") ||
	       (scan_symbol(&at, &symbol) && *at == '(');
}

static void leave_exactly(struct text *text, struct call *call, uint64_t calltime, uint64_t rettime)
{
	call->duration = excess(rettime, calltime);
	call->flags = CALL_EXACT_START;
	call->start = emit_start_time(text->trace, call, calltime);
	graph_leave(&text->graph, call);
}

static bool scan_depth(const char **at, struct call *call)
{
	uint64_t depth;

	if (!scan_number(at, &depth) || depth >= GRAPH_DEPTH_MAX)
		return false;
	call->depth = depth;
	return true;
}

/* From "trace-cmd report -N": "--> NAME (DEPTH)", or "<-- NAME (DEPTH) (start: HEX  end: HEX)" */
static enum line_kind take_arrow(struct text *text, const char *at, bool is_entry,
				 struct call *call)
{
	struct symbol_text symbol;
	uint64_t start, end;

	if (!scan_symbol(&at, &symbol) || !scan_literal(&at, "(") || !scan_depth(&at, call) ||
	    !scan_literal(&at, ")"))
		return LINE_BAD;
	call->func = func_of_symbol(text->trace, &symbol, true);
	if (is_entry) {
		graph_enter(&text->graph, call);
		return LINE_RECORD;
	}

	if (!scan_literal(&at, "(start:") || !scan_hex(&at, &start) || !scan_literal(&at, "end:") ||
	    !scan_hex(&at, &end) || !scan_literal(&at, ")"))
		return LINE_BAD;
	leave_exactly(text, call, start, end);
	return LINE_RECORD;
}

static const char *find_field(const char *text, const char *label)
{
	const char *at = strstr(text, label);

	return at ? at + strlen(label) : "";
}

/* From "trace-cmd report -R". An exit's times are in hexadecimal, with or without 0x. */
static enum line_kind take_fields(struct text *text, const char *at, struct call *call)
{
	const char *depth = find_field(at, " depth="), *overrun = find_field(at, " overrun=");
	const char *calltime = find_field(at, " calltime="), *rettime = find_field(at, " rettime=");
	struct symbol_text symbol;
	uint64_t start, end, overruns;

	/* Since trace-cmd 3.3 the address follows the name, or stands alone if there is no name. */
	scan_literal(&at, "(");
	if (!scan_symbol(&at, &symbol) || !scan_depth(&depth, call))
		return LINE_BAD;
	call->func = func_of_symbol(text->trace, &symbol, true);
	if (!*calltime && !*overrun && !strstr(at, " retval=")) {
		graph_enter(&text->graph, call);
		return LINE_RECORD;
	}

	if (!scan_hex(&calltime, &start) || !scan_hex(&rettime, &end) ||
	    (end < start && !text->lines.is_ended))
		return LINE_BAD;
	leave_exactly(text, call, start, end);
	if (scan_number(&overrun, &overruns))
		graph_note_overruns(&text->graph, call->origin.task, overruns);
	return LINE_RECORD;
}

/* Parse what follows "}", which may be a comment with the function's name. */
static enum line_kind take_exit(struct text *text, const char *at, struct call *call)
{
	struct symbol_text symbol;

	if (call->duration == NO_DURATION)
		return LINE_BAD;
	if (scan_literal(&at, "/*") && scan_symbol(&at, &symbol) && strstr(at, "*/"))
		call->func = func_of_symbol(text->trace, &symbol, true);
	if (!text->trace->facts.untimed)
		call->start = excess(call->start, call->duration);

	/* An exit has no name if its entry came before the file begins, or is a damaged line. */
	if (!graph_leave(&text->graph, call) && !text->trace->facts.bad_lines)
		emit_damage(text->trace, "some calls end with no name; set the option %s",
			    text->trace->facts.format == FORMAT_GRAPH_TEXT ?
			    "funcgraph-tail" : "-O fgraph:tailprint");
	return LINE_RECORD;
}

static enum line_kind take_entry(struct text *text, const char *at, struct call *call)
{
	bool is_leaf = call->duration != NO_DURATION;
	struct symbol_text symbol = {};

	/* trace-cmd 3.4 prints only ") {" for a function that it has no name for. */
	if (!scan_literal(&at, ") {") &&
	    (!scan_symbol(&at, &symbol) || *at != '(' ||
	     !(is_leaf ? strstr(at, ");") : strstr(at, ") {") ?: strstr(at, "*/ {"))))
		return LINE_BAD;

	call->func = func_of_symbol(text->trace, &symbol, true);
	graph_enter(&text->graph, call);
	if (is_leaf) {
		call->origin.time += call->duration;
		graph_leave(&text->graph, call);
	}
	return LINE_RECORD;
}

enum line_kind take_graph_body(struct text *text, const char *body, const struct origin *origin)
{
	struct call call = { .origin = *origin, .start = origin->time, .duration = NO_DURATION };
	const char *at = body;
	size_t indent;

	if (scan_literal(&at, "-->") || scan_literal(&at, "<--"))
		return take_arrow(text, at, at[-1] == '>', &call);
	if (scan_literal(&at, "func="))
		return take_fields(text, at, &call);

	at = skip_graph_duration(body, &call.duration);
	indent = at ? strspn(at, " ") : 0;
	if (!at || indent >= (size_t)GRAPH_DEPTH_MAX * GRAPH_INDENT)
		return LINE_BAD;
	call.depth = excess(indent, GRAPH_INDENT) / GRAPH_INDENT;

	/*
	 * The call moved to a CPU whose clock is behind, and its negative duration was
	 * printed unsigned.
	 */
	if (call.duration != NO_DURATION && call.duration > INT64_MAX)
		call.duration = 0;
	return scan_literal(&at, "}") ? take_exit(text, at, &call) : take_entry(text, at, &call);
}
