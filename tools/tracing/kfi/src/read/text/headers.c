// SPDX-License-Identifier: GPL-2.0
/* The lines between the records: headers, marks of lost records, and the start and end of a dump */
#include <string.h>

#include "read/text/private.h"

#define HEADER_COUNTS	"entries-in-buffer/entries-written:"
#define DUMP_RULE	"---------------------------------"

/* What the kernel, journald and rsyslog print when they drop messages during a dump */
static const char * const dropped_messages[] = {
	" printk messages dropped", "/dev/kmsg buffer overrun", " kernel messages",
	" messages lost due to rate-limiting", "message repeated ",
};

void lose_records(struct text *text, const char *instance, int cpu, uint64_t count)
{
	const struct gap gap = { instance, text->trace->facts.last, count, cpu };

	if (emit_wants(text->trace, instance))
		emit_gap(text->trace, &gap);
}

/* "KEPT/WRITTEN" */
static void take_counts(struct text *text, const char *at)
{
	uint64_t kept, written;

	if (!scan_number(&at, &kept) || !scan_literal(&at, "/") || !scan_number(&at, &written))
		return;
	text->missed_before = missing_records(text);
	text->expected += kept;
	if (written > kept)
		lose_records(text, text->instance, -1, written - kept);
}

static void take_header(struct text *text, const char *line)
{
	const char *counts = strstr(line, HEADER_COUNTS);

	if (counts)
		take_counts(text, counts + strlen(HEADER_COUNTS));
	else if (scan_literal(&line, "# latency:") && strchr(line, '#'))
		take_counts(text, strchr(line, '#') + 1);
	else if (strstr(line, "DEPTH    FUNCTION <"))
		text->has_callers = true;
	else if (strstr(line, "MAY BE MISSING FUNCTION EVENTS"))
		emit_loss(text->trace, "the kernel had turned function tracing off after an error");
	else if (skip_prefix(line, "##### CPU ") && !text->trace->facts.gaps)
		lose_records(text, text->instance, -1, 0);
}

/*
 * Parse "CPU:0 [LOST 5 EVENTS]", or trace-cmd's "CPU:0 [5 EVENTS DROPPED]".
 * trace-cmd prints the name of an instance before this mark instead of before the
 * next record.
 */
static void take_cpu_mark(struct text *text, const char *line)
{
	const char *start = line + strspn(line, BLANKS), *at = strstr(start, "CPU:");
	const char *instance = text->instance;
	uint64_t cpu, lost = 0;

	if (!at || (at > start && (at - start < 3 || at[-2] != ':')))
		return;
	if (at > start) {
		char *label __free(free) = must_have(strndup(start, at - start - 2));

		instance = names_text(&text->trace->names, label);
	}
	if (!scan_literal(&at, "CPU:") || !scan_number(&at, &cpu) || !scan_literal(&at, "["))
		return;

	if (scan_literal(&at, "SUBBUFFER START]")) {
		text->has_offsets = *at;
	} else if (strstr(at, "EVENTS")) {
		scan_literal(&at, "LOST");
		scan_number(&at, &lost);
		lose_records(text, instance, (uint16_t)cpu, lost);
	} else {
		return;
	}
	if (instance != text->instance)
		text->next_instance = instance;
}

/* "Dumping ftrace buffer:" or "Dumping ftrace instance NAME buffer:" */
static void take_dump_title(struct text *text, const char *at)
{
	text->dump.is_announced = true;
	if (scan_literal(&at, "instance ")) {
		char *name __free(free) = must_have(strndup(at, strcspn(at, BLANKS)));

		text->instance = names_text(&text->trace->names, name);
	}
}

/*
 * Handle the line of dashes at either end of a dump. pstore and the kernel's log
 * keep only the newest messages, so a dump often lacks its start.
 */
static void take_dump_rule(struct text *text)
{
	struct dump *dump = &text->dump;

	if (!dump->is_announced && !dump->is_open && text->records &&
	    text->last_record + 1 >= text->lines.number)
		emit_loss(text->trace, "the beginning of the dump is missing");
	dump->is_open = dump->is_announced || (!dump->is_open && !text->records);
	dump->is_announced = false;
}

void end_dump(struct text *text)
{
	if (text->dump.is_open && text->records)
		emit_loss(text->trace, "the end of the dump is missing");
	text->dump = (struct dump){};
}

/* Called for each line that is not a record. */
void take_other_line(struct text *text, const char *line)
{
	const char *at = line;

	if (scan_literal(&at, DUMP_TITLE))
		take_dump_title(text, at);
	else if (scan_literal(&at, DUMP_RULE) && !*at && text->trace->facts.format != FORMAT_KFT)
		take_dump_rule(text);
	else if (scan_literal(&at, "(ftrace buffer empty)"))
		text->dump.is_announced = false;
	else if (scan_literal(&at, LABEL_LINE))
		labels_add_encoded(&text->trace->names.labels, at);

	for (size_t i = 0; text->dump.is_open && i < ARRAY_SIZE(dropped_messages); i++) {
		if (strstr(line, dropped_messages[i]))
			lose_records(text, text->instance, -1, 0);
	}
	take_header(text, line);
	take_cpu_mark(text, line);
}
