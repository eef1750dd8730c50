// SPDX-License-Identifier: GPL-2.0
/*
 * The reader of logs in text.
 *
 * When a log is opened, detect.c finds its format and repair.c undoes the damage
 * that saving it has done. Each reading then passes the lines to that format's
 * parser in formats/. This file counts the records and the bad lines, and headers.c
 * reads the lines that are not records.
 */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "read/text/private.h"

/* This many consecutive lines in another format are taken for a second trace. */
#define FOREIGN_RECORDS	3

/* This many damaged lines that end in one column show that a terminal cut them. */
#define CUT_LINES	3

static void report_layout(struct trace *trace)
{
	const struct text_layout *layout = trace->layout;
	bool has_more = false;

	if (layout->missing_parts)
		emit_loss(trace, "%" PRIu64 " part%s of the dump from pstore %s missing",
			  layout->missing_parts, plural(layout->missing_parts),
			  layout->missing_parts == 1 ? "is" : "are");
	if (!layout->repeat_count)
		return;

	emit_note(trace, "it lists the same records %zu times; only the longest listing is read",
		  layout->repeat_count + 1);
	for (size_t i = 0; i < layout->repeat_count && !has_more; i++) {
		has_more = layout->repeats[i].has_more;
		if (has_more)
			emit_loss(trace, "some records are only in the listing at line %" PRIu64,
				  layout->repeats[i].from);
	}
}

/*
 * Warn if the log also has calls in another format. Only lines with a bar count,
 * which excludes kernel messages and the stack traces of function_graph.
 */
static void check_other_format(struct text *text, const char *line)
{
	const struct syntax *syntax = strchr(line, '|') ? syntax_of_line(line) : NULL;

	text->foreign_lines = syntax && syntax != text->trace->layout->syntax ?
			      text->foreign_lines + 1 : 0;
	if (text->foreign_lines == FOREIGN_RECORDS)
		emit_loss(text->trace, "it also has calls in another format, which are left out");
}

/* Calls that are open at the end of one listing do not continue in the next. */
static void begin_listing(struct text *text)
{
	end_dump(text);
	graph_finish(&text->graph);
	text->instance = names_text(&text->trace->names, "");
	text->has_callers = false;
	text->listing++;
}

static void take_line(struct text *text, const struct syntax *syntax)
{
	struct trace_facts *facts = &text->trace->facts;
	const struct lines *lines = &text->lines;
	unsigned int records_in_line = syntax->format == FORMAT_GRAPH_TEXT ? 2 : 1;
	enum line_kind kind;

	/* The header promised more records, so this unterminated line may be cut inside a name. */
	if (!lines->is_ended && text->records + records_in_line < text->expected)
		return;

	if (begins_listing(lines->text))
		begin_listing(text);
	kind = syntax->take(text, lines->text);
	if (kind == LINE_OTHER) {
		/*
		 * Indented and empty lines belong to the record before them: stack traces,
		 * overruns, and the places of lines that were unwrapped.
		 */
		if (text->last_record + 1 == lines->number && !isgraph((unsigned char)*lines->text))
			text->last_record++;
		take_other_line(text, lines->text);
		check_other_format(text, lines->text);
		text->stray_lines += text->expected && isalnum((unsigned char)*lines->text) &&
				     !lines->message.is_message;
	} else if (kind == LINE_RECORD) {
		text->records++;
		text->last_record = lines->number;
		text->foreign_lines = 0;
	} else if (!lines->is_ended) {
		emit_damage(text->trace, "the file is truncated in line %" PRIu64, lines->number);
	} else if (text->records || text->expected || text->listing) {
		/* A bad line before any record or header is only the ragged start of a capture. */
		facts->first_bad_line = facts->first_bad_line ?: lines->number;
		facts->bad_lines++;
		text->at_edge += ends_at_edge(text);
		lose_records(text, text->instance, -1, 0);
	}
}

static void check_count(const struct text *text)
{
	const struct trace_facts *facts = &text->trace->facts;
	uint64_t missing = missing_records(text);

	if (!missing)
		return;
	emit_damage(text->trace, "the header counts %" PRIu64 " records and the file has %" PRIu64
		    ", so it is truncated%s%s", text->expected, text->records,
		    facts->format != FORMAT_KFT ? ", or was read while tracing was on" : "",
		    facts->format == FORMAT_TEXT && missing <= text->stray_lines ?
		    ", or with printk-msg-only" :
		    facts->format == FORMAT_GRAPH_TEXT ? ", or with nofuncgraph-irqs" : "");
}

static void text_read(struct trace *trace)
{
	const struct syntax *syntax = trace->layout->syntax;
	struct text text = {
		.trace = trace,
		.instance = names_text(&trace->names, ""),
		.graph = { .trace = trace },
	};

	/* These formats have no instances, so all their records are of the top level. */
	if ((syntax->format == FORMAT_KFT || syntax->format == FORMAT_DMESG) &&
	    !emit_wants(trace, text.instance))
		return;

	report_layout(trace);
	if (syntax->begin)
		syntax->begin(&text);
	lines_open(&text.lines, trace->fd, syntax->begins_record);
	while (next_line(trace, &text.lines)) {
		if (syntax->format == FORMAT_DMESG)
			syntax->take(&text, text.lines.text);
		else
			take_line(&text, syntax);
	}
	lines_close(&text.lines);
	if (syntax->end)
		syntax->end(&text);
	end_dump(&text);
	graph_finish(&text.graph);
	if (text.at_edge >= CUT_LINES || (trace->layout->was_wrapped && trace->facts.bad_lines))
		emit_damage(trace, "its lines are cut or wrapped at column %zu",
			    trace->layout->widest);
	check_count(&text);
}

/* Read the log once into an empty sink, to learn of the changes that it logs too late. */
static void text_prescan(struct trace *trace)
{
	static const struct sink nowhere;
	struct names *names = &trace->names;

	if (!names->is_prescanned && text_has_changes(trace)) {
		trace->sink = &nowhere;
		names->is_prescanning = true;
		text_read(trace);
		emit_end(trace);
		names->is_prescanning = false;
	}
	names->is_prescanned = true;
}

static void text_open(struct trace *trace)
{
	const struct syntax *syntax;

	convert_utf16(trace);
	syntax = text_detect(trace);
	trace->facts.format = syntax->format;
	trace->facts.format_name = syntax->name;
	trace->layout = must_have(calloc(1, sizeof(*trace->layout)));
	trace->layout->syntax = syntax;
	text_repair(trace);
}

static void text_close(struct trace *trace)
{
	free(trace->layout->repeats);
	free(trace->layout);
}

const struct reader text_reader = {
	.open = text_open,
	.prescan = text_prescan,
	.read = text_read,
	.close = text_close,
};
