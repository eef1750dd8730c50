/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The formats of logs in text. Each is a struct syntax in a file of its own. Other
 * directories include only this header.
 */
#ifndef KFI_FORMATS_H
#define KFI_FORMATS_H

#include "read/graph/graph.h"
#include "read/lines/lines.h"

/**
 * struct repeat - a range of lines whose records the log also lists elsewhere
 * @from: the number of the first line
 * @to: the number of the last line
 * @has_more: some of its records are listed nowhere else
 */
struct repeat {
	uint64_t	from;
	uint64_t	to;
	bool		has_more;
};

/**
 * struct text_layout - what is found out about a log when it is opened
 * @syntax: the format of the log
 * @widest: the length of the longest line that begins a record
 * @was_wrapped: lines of that length were wrapped, and have been joined again
 * @missing_parts: the number of parts of a pstore dump that the file lacks
 * @repeats: the listings to skip, in the order of the file
 * @repeat_count: the number of @repeats
 */
struct text_layout {
	const struct syntax	*syntax;
	size_t			widest;
	bool			was_wrapped;
	uint64_t		missing_parts;
	struct repeat		*repeats;
	size_t			repeat_count;
};

/**
 * struct dump - the state of a dump of the trace buffer among the kernel's messages
 * @is_announced: its title has been read, but not yet the opening line of dashes
 * @is_open: the opening line of dashes has been read, but not yet the closing one
 */
struct dump {
	bool	is_announced;
	bool	is_open;
};

/**
 * struct text - the state of one reading of a log
 * @trace: the trace that receives the records
 * @lines: the file
 * @instance: the instance of the records that do not name one
 * @next_instance: the instance of the next record only, or NULL
 * @listing: the number of listings that have begun; see begins_listing()
 * @expected: the number of records that the headers have announced
 * @records: the number of records that have been read
 * @missed_before: what missing_records() was at the last header
 * @last_record: the number of the last line that was a record or a part of one
 * @stray_lines: the number of lines after a header that are neither records nor comments
 * @at_edge: the number of damaged lines that are as long as the longest record
 * @foreign_lines: the number of consecutive lines that are records of another format
 * @has_callers: the lines of calls name their callers
 * @has_offsets: the log is the output of "trace-cmd report --debug"
 * @dump: the state of a dump
 * @graph: pairs the entries and exits of function_graph
 * @stack: the stack trace whose frames are being collected; its kind is NULL if none is
 * @frames: the frames collected so far
 * @state: the format's own, from its begin() to its end()
 */
struct text {
	struct trace	*trace;
	struct lines	lines;
	const char	*instance;
	const char	*next_instance;
	uint64_t	listing;
	uint64_t	expected;
	uint64_t	records;
	uint64_t	missed_before;
	uint64_t	last_record;
	uint64_t	stray_lines;
	uint64_t	at_edge;
	unsigned int	foreign_lines;
	bool		has_callers;
	bool		has_offsets;
	struct dump	dump;
	struct graph	graph;
	struct event	stack;
	char		*frames;
	void		*state;
};

/* The number of records that the headers have announced, and that no line has held yet */
static inline uint64_t missing_records(const struct text *text)
{
	return excess(text->expected, text->records + text->trace->facts.bad_lines);
}

/**
 * struct identity - what identifies a record, whichever options it was printed with
 * @value: a call's duration, or a hash of any other record
 * @kind: 0 for a call; else a hash of the record's first word, since the rest depends on the
 *	program that printed it
 * @time: its timestamp, if that counts from the boot; else 0
 * @cpu: the CPU that wrote it
 */
struct identity {
	uint64_t	value;
	uint64_t	kind;
	uint64_t	time;
	uint16_t	cpu;
};

enum line_kind {
	LINE_OTHER,	/* a header, a prompt, a message */
	LINE_RECORD,
	LINE_BAD,	/* a damaged record */
};

/**
 * struct syntax - a format of text
 * @name: what the JSON output calls the format
 * @format: FORMAT_OTHER, unless some code treats the format specially
 * @begins_record: tests quickly, with no side effects, whether a line begins like a record
 * @identify: finds the identity of a line, or returns false; NULL if listings never repeat
 * @begin: is called before the first line; may be NULL
 * @take: parses the current line, and emits its record
 * @end: is called after the last line; may be NULL
 */
struct syntax {
	const char		*name;
	enum trace_format	format;
	bool			(*begins_record)(const char *line);
	bool			(*identify)(const char *line, struct identity *identity);
	void			(*begin)(struct text *text);
	enum line_kind		(*take)(struct text *text, char *line);
	void			(*end)(struct text *text);
};

/* The table in read/text/detect.c lists these. */
extern const struct syntax ftrace_syntax;
extern const struct syntax graph_syntax;
extern const struct syntax kft_syntax;
extern const struct syntax dmesg_syntax;

/**
 * struct prefix - the columns that ftrace puts before a record
 * @instance: the instance, if trace-cmd printed one; else empty
 * @comm: the task's name, or empty
 * @pid: the task's pid
 * @origin: the time, CPU and context; its task is not set
 * @untimed: the clock counts something other than time
 * @is_relative: the time counts from the start of the trace
 * @body: the rest of the line
 */
struct prefix {
	char		instance[64];
	char		comm[17];
	int		pid;
	struct origin	origin;
	bool		untimed;
	bool		is_relative;
	const char	*body;
};

/* log.c */
bool ends_at_edge(const struct text *text);
bool next_unrepeated_line(const struct trace *trace, struct lines *lines);
bool parse_pstore_header(const char *line, uint64_t *title, uint64_t *number);
bool is_pstore_header(const char *line);
bool begins_listing(const char *line);
uint64_t hash_mix(uint64_t hash, uint64_t value);
uint64_t hash_text(const char *text, size_t size);

/* Like lines_next(), but skips the listings that repeat others. */
static inline bool next_line(const struct trace *trace, struct lines *lines)
{
	return trace->layout->repeat_count ? next_unrepeated_line(trace, lines) : lines_next(lines);
}

/* prefix.c */
bool parse_prefix(const char *line, struct prefix *prefix);

/* event.c */
bool parse_event(struct trace *trace, char *body, struct event *event);

/* plugin.c */
bool parse_plugin_event(char *text, struct event *event);

/* watch.c */
char *parse_hit_columns(struct trace *trace, char *body, struct event *event);
char *parse_watch_words(struct trace *trace, char *text, struct event *event);

/* graph_body.c */
#define NO_DURATION	UINT64_MAX
#define GRAPH_INDENT	2

const char *skip_graph_duration(const char *at, uint64_t *ns);
bool is_graph_function(const char *at);
enum line_kind take_graph_body(struct text *text, const char *body, const struct origin *origin);

/* graph.c */
bool lacks_graph_durations(const char *line);

/* values.c */
bool scan_values(struct trace *trace, const char **at, struct call *call);
bool scan_error_notes(const char **at, struct call *call);
bool scan_raw_values(const char **at, uint64_t flags, struct call_values *values);
struct call_values values_of_event(const struct event *event);

#endif
