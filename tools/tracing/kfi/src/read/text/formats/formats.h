/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the readers of text */
#ifndef KFI_FORMATS_H
#define KFI_FORMATS_H

#include "read/graph/graph.h"
#include "read/lines/lines.h"

/**
 * struct repeat - lines of a log that list records which it also has elsewhere
 * @from: the number of the first
 * @to: that of the last
 * @has_more: some of their records are nowhere else
 */
struct repeat {
	uint64_t	from;
	uint64_t	to;
	bool		has_more;
};

/**
 * struct text_layout - what is found out about a log in text when it is opened
 * @syntax: the format of the log
 * @widest: the length of the longest line that begins a record
 * @was_wrapped: lines of that length went on in the next, and have been joined
 * @missing_parts: the parts of a dump from pstore that are not in the file
 * @repeats: in the order of the file
 * @repeat_count: their number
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
 * struct dump - the dump of a buffer among the kernel's messages
 * @is_announced: its title has come, and its first rule has not
 * @is_open: that rule has come, and the last one has not
 */
struct dump {
	bool	is_announced;
	bool	is_open;
};

/**
 * struct text - a log, while it is read
 * @trace: where the records go
 * @lines: the file
 * @instance: the name of that which the lines are of, unless they say otherwise
 * @next_instance: that of the next record alone, or NULL
 * @listing: the listings that have begun; see begins_listing()
 * @expected: the records that the headers have counted
 * @records: those that have come
 * @last_record: the number of the last line that was one, or a part of one
 * @stray_lines: the lines after a header that are neither records nor comments
 * @at_edge: the damaged lines that end where the longest do
 * @foreign_lines: the lines in a row that are records of another format
 * @has_callers: calls name their callers
 * @has_offsets: the lines are of "trace-cmd report --debug"
 * @dump: the state of one
 * @graph: for function_graph's lines
 * @stack: the event whose frames are being collected, if it has a kind
 * @frames: those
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

/**
 * struct identity - what tells a record from others, whichever options it was printed with
 * @value: a call's duration, or a hash of any other record
 * @kind: a hash of its first word if it is no call, since the rest depends on the printer; else 0
 * @time: its timestamp, if that counts from the boot; else 0
 * @cpu: on which it was written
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
	LINE_BAD,	/* a part of a record */
};

/**
 * struct syntax - a format of text
 * @name: what the JSON output calls the format
 * @format: FORMAT_OTHER, unless some code treats the format specially
 * @begins_record: a quick test of a line, which changes nothing
 * @identify: returns false for a line that has no identity; or NULL
 * @begin: before the first line, or NULL
 * @take: reads the current line
 * @end: after the last, or NULL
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
 * @instance: as trace-cmd names it; else empty
 * @comm: the task's name, or empty
 * @pid: the task
 * @origin: with no task
 * @untimed: the clock counts something other than time
 * @is_relative: the time counts from the start of the trace
 * @body: what follows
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
bool next_line(const struct trace *trace, struct lines *lines);
bool parse_pstore_header(const char *line, uint64_t *title, uint64_t *number);
bool is_pstore_header(const char *line);
bool begins_listing(const char *line);
uint64_t hash_mix(uint64_t hash, uint64_t value);
uint64_t hash_text(const char *text, size_t size);

/* prefix.c */
bool parse_prefix(const char *line, struct prefix *prefix);

/* event.c */
bool parse_event(struct trace *trace, char *body, struct event *event);

/* plugin.c */
bool parse_plugin_event(char *text, struct event *event);

/* graph_body.c */
#define NO_DURATION	UINT64_MAX
#define GRAPH_INDENT	2

const char *skip_graph_duration(const char *at, uint64_t *ns);
bool is_graph_function(const char *at);
enum line_kind take_graph_body(struct text *text, const char *body, const struct origin *origin);

/* graph.c */
bool lacks_graph_durations(const char *line);

#endif
