// SPDX-License-Identifier: GPL-2.0
/* Detecting the format of a log in text, or explaining why it cannot be read */
#include <string.h>

#include "read/text/private.h"

/* A console's log may begin with a whole boot. */
#define SEARCH_MIB	16
#define ENOUGH_RECORDS	200

/* Up to this many of a boot's messages may look like records by chance. */
#define STRAY_RECORDS	2

/* This many lines of the maximum length show that a terminal cut or wrapped them. */
#define EDGE_LINES	5

/* The formats of text. A line belongs to the first one that recognises it. */
static const struct syntax * const syntaxes[] = {
	&ftrace_syntax,
	&graph_syntax,
	&kft_syntax,
	&dmesg_syntax,
};

#define NO_ROW	ARRAY_SIZE(syntaxes)

static size_t row_of_line(const char *line)
{
	size_t row = 0;

	while (row < NO_ROW && !syntaxes[row]->begins_record(line))
		row++;
	return row;
}

/* Returns NULL for a line that is not a record in any format. */
const struct syntax *syntax_of_line(const char *line)
{
	size_t row = row_of_line(line);

	return row < NO_ROW ? syntaxes[row] : NULL;
}

static bool begins_any_record(const char *line)
{
	return row_of_line(line) < NO_ROW;
}

static bool lacks_context(const char *line)
{
	uint64_t duration, self, depth;

	return scan_time(&line, 1, &duration) && scan_time(&line, 1, &self) &&
	       scan_number(&line, &depth) && scan_literal(&line, "|");
}

/* "PID CPU TIME", in 8, 8 and 16 digits */
static bool is_hex_record(const char *line)
{
	static const char digits[] = "0123456789abcdef";

	return strspn(line, digits) == 8 && line[8] == ' ' && strspn(line + 9, digits) == 8 &&
	       line[17] == ' ' && strspn(line + 18, digits) == 16;
}

/* With the option bin, a record that has no such form is printed as "type: N". */
static bool is_binary_record(const char *line)
{
	const char *at = strstr(line, "type: ");
	uint64_t type;

	return at && (unsigned char)*line != ' ' && at - line <= 16 && scan_literal(&at, "type:") &&
	       scan_number(&at, &type) && !*at;
}

static bool is_kd_title(const char *line)
{
	static const char * const titles[] = { "Entry", "Duration", "Local", "Pid" };

	for (size_t i = 0; i < ARRAY_SIZE(titles); i++)
		scan_literal(&line, titles[i]);
	return scan_literal(&line, "Trace") && !*line;
}

static bool is_json_message(const char *line)
{
	return scan_literal(&line, "\"dmesg\": [") || (*line == '{' && strstr(line, "\"MESSAGE\""));
}

static bool is_profile(const char *line)
{
	return scan_literal(&line, "Event:") && strstr(line, " Total: ");
}

static bool is_header(const char *line)
{
	return strstr(line, "# tracer:") || strstr(line, "Kernel Instrumentation Run") ||
	       skip_prefix(line, "cpus=") || skip_prefix(line, DUMP_TITLE);
}

static bool is_boot_message(const char *line)
{
	return skip_prefix(line, "Linux version ");
}

/* Lines that explain why a file has no records, with the message for each. Earlier rows win. */
static const struct reason {
	bool		(*fits)(const char *line);
	const char	*text;
} reasons[] = {
	{ is_json_message, "is a log in JSON; save it as plain text" },
	{ is_kd_title, "is a tree that kd has printed, not a trace; give the log that kd read" },
	{ lacks_context, "does not say which task made each call; set the option context-info" },
	{ lacks_graph_durations,
	  "has no durations; set the options funcgraph-duration and context-info" },
	{ is_hex_record, "was printed with the option hex, which leaves out the calls; clear it" },
	{ is_binary_record,
	  "was printed with the option bin, which leaves out the calls; clear it" },
	{ is_profile, "is a summary by trace-cmd; give the trace.dat, or leave out --profile" },
	{ is_header, "has a header but no records" },
	{ is_boot_message,
	  "is a kernel log with no dump of a trace; for 'kfi boot', boot with initcall_debug" },
};

static const struct reason *find_reason(const char *line, const struct reason *best)
{
	for (const struct reason *reason = reasons; reason < best; reason++) {
		if (reason->fits(line))
			return reason;
	}
	return best;
}

/* Each line votes for a format, since a cut line or a message may look like anything. */
const struct syntax *text_detect(const struct trace *trace)
{
	const struct reason *none = reasons + ARRAY_SIZE(reasons), *reason = none;
	unsigned int votes[NO_ROW + 1] = {}, log_votes = 0;
	const struct syntax *kernel_log = NULL;
	size_t best = NO_ROW, widest = 0, at_edge = 0;
	bool has_header = false;
	struct lines lines;

	lines_open(&lines, trace->fd, begins_any_record);
	lines.limit = (uint64_t)SEARCH_MIB << 20;
	while (votes[best] < ENOUGH_RECORDS && reason != reasons && lines_next(&lines)) {
		size_t row = row_of_line(lines.text);

		at_edge = lines.width > widest ? 1 : at_edge + (lines.width == widest);
		widest = max_u64(widest, lines.width);
		if (row == NO_ROW) {
			reason = find_reason(lines.text, reason);
			has_header |= is_header(lines.text);
		} else if (syntaxes[row]->format == FORMAT_DMESG) {
			kernel_log = syntaxes[row];
			log_votes++;
		} else if (++votes[row] > votes[best]) {
			best = row;
		}
	}
	lines_close(&lines);

	/* Choose the kernel log only if there is no real trace among its messages. */
	if (log_votes > votes[best] &&
	    (!votes[best] || (votes[best] <= STRAY_RECORDS && !has_header)))
		return kernel_log;
	if (best != NO_ROW && reason != reasons)
		return syntaxes[best];
	if (reason != none && reason->fits == is_header && at_edge >= EDGE_LINES)
		die("%s has no whole record: its lines are cut or wrapped at column %zu",
		    trace->facts.path, widest);
	if (reason != none)
		die("%s %s", trace->facts.path, reason->text);
	die("%s is not a trace: it is no trace.dat, and has no line of tracefs or of a KFT log%s",
	    trace->facts.path, trace->size > lines.limit ? " in its first 16 MiB" : "");
}
