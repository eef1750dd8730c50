// SPDX-License-Identifier: GPL-2.0
/* Reading a log in text: which kind it is, and what every kind has between its records */
#include <inttypes.h>
#include <string.h>

#include "trace/text.h"

/* A console's log may begin with a whole boot. */
#define SEARCH_MIB	16
#define ENOUGH_RECORDS	200

#define HEADER_COUNTS	"entries-in-buffer/entries-written:"

static const struct syntax * const syntaxes[] = {
	[FORMAT_TEXT] = &ftrace_syntax,
	[FORMAT_GRAPH_TEXT] = &graph_syntax,
	[FORMAT_KFT] = &kft_syntax,
};

/* Returns FORMAT_DAT for a line that is no record. */
static enum trace_format format_of(const char *line)
{
	for (enum trace_format format = FORMAT_TEXT; format < ARRAY_SIZE(syntaxes); format++) {
		if (syntaxes[format]->begins_record(line))
			return format;
	}
	return FORMAT_DAT;
}

static bool begins_any_record(const char *line)
{
	return format_of(line) != FORMAT_DAT;
}

/* What a line that is no record says of a file that has none */
static const char *explain(const char *line)
{
	const char *at = line;
	uint64_t duration, self, depth;

	if (scan_time(&at, 1, &duration) && scan_time(&at, 1, &self) && scan_number(&at, &depth) &&
	    scan_literal(&at, "|"))
		return "does not say which task made each call; set the option context-info";
	if (strstr(line, "# tracer:") || strstr(line, "Kernel Instrumentation Run"))
		return "has a header but no records";
	return NULL;
}

/* By a vote, since a cut line or a message may look like anything */
enum trace_format text_detect(struct trace *trace)
{
	unsigned int votes[ARRAY_SIZE(syntaxes)] = {};
	enum trace_format best = FORMAT_DAT;
	const char *reason = NULL;
	struct lines lines;

	lines_open(&lines, trace->fd, begins_any_record);
	lines.limit = (uint64_t)SEARCH_MIB << 20;
	while (votes[best] < ENOUGH_RECORDS && lines_next(&lines)) {
		enum trace_format format = format_of(lines.text);

		if (format == FORMAT_DAT)
			reason = explain(lines.text) ?: reason;
		else if (++votes[format] > votes[best])
			best = format;
	}
	lines_close(&lines);

	if (best != FORMAT_DAT)
		return best;
	if (reason)
		die("%s %s", trace->facts.path, reason);
	die("%s is not a trace: it is no trace.dat, and has no line of tracefs or of a KFT log%s",
	    trace->facts.path, trace->size > lines.limit ? " in its first 16 MiB" : "");
}

static void lose(struct text *text, int cpu, uint64_t count)
{
	const struct gap gap = { text->instance, text->trace->facts.last, count, cpu };

	emit_gap(text->trace, &gap);
}

/* The header of "trace", and the marks of trace_pipe and of trace-cmd */
static void take_remark(struct text *text, const char *line)
{
	const char *counts = strstr(line, HEADER_COUNTS);
	uint64_t cpu, kept, written, lost = 0;

	if (counts && scan_literal(&counts, HEADER_COUNTS) && scan_number(&counts, &kept) &&
	    scan_literal(&counts, "/") && scan_number(&counts, &written)) {
		text->promised += kept;
		if (written > kept)
			lose(text, -1, written - kept);
	} else if (scan_literal(&line, "CPU:") && scan_number(&line, &cpu) &&
		   scan_literal(&line, "[") && strstr(line, "EVENTS")) {
		scan_literal(&line, "LOST");
		scan_number(&line, &lost);
		lose(text, (uint16_t)cpu, lost);
	}
}

static void take_line(struct text *text, const struct syntax *syntax)
{
	struct trace_facts *facts = &text->trace->facts;
	const struct lines *lines = &text->lines;
	enum verdict verdict;

	/* More was to come, so this line may have been cut in the middle of a name. */
	if (!lines->is_ended && text->records + 1 < text->promised)
		return;

	verdict = syntax->take(text, lines->text);
	if (verdict == LINE_OTHER) {
		take_remark(text, lines->text);
	} else if (verdict == LINE_RECORD) {
		text->records++;
	} else if (!lines->is_ended) {
		emit_damage(text->trace, "the file is truncated in line %" PRIu64, lines->number);
	} else if (text->records || text->promised) {
		/* Before those, the capture had not quite begun. */
		facts->first_bad_line = facts->first_bad_line ?: lines->number;
		facts->bad_lines++;
		lose(text, -1, 0);
	}
}

void text_read(struct trace *trace)
{
	const struct syntax *syntax = syntaxes[trace->facts.format];
	struct text text = {
		.trace = trace,
		.instance = names_text(&trace->names, ""),
		.graph = { .trace = trace },
	};

	if (syntax != &ftrace_syntax && !emit_wants(trace, text.instance))
		return;

	if (syntax->begin)
		syntax->begin(&text);
	lines_open(&text.lines, trace->fd, syntax->begins_record);
	while (lines_next(&text.lines))
		take_line(&text, syntax);
	lines_close(&text.lines);
	if (syntax->end)
		syntax->end(&text);
	graph_finish(&text.graph);

	if (text.records + trace->facts.bad_lines < text.promised)
		emit_damage(trace, "the header counts %" PRIu64 " records and the file has %" PRIu64
			    ", so it is truncated%s", text.promised, text.records,
			    syntax == &ftrace_syntax ? ", or was read while tracing was on" : "");
}
