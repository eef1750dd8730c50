/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the readers of text */
#ifndef KFI_TRACE_TEXT_H
#define KFI_TRACE_TEXT_H

#include "read/graph.h"
#include "read/lines.h"
#include "read/scan.h"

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
 * @promised: the records that the headers have counted
 * @records: those that have come
 * @last_record: the number of the last line that was one, or a part of one
 * @strays: the lines after a header that are neither records nor comments
 * @at_edge: the damaged lines that end where the longest do
 * @foreign: the lines in a row that are records of another format
 * @has_callers: calls name their callers
 * @has_offsets: the lines are of "trace-cmd report --debug"
 * @dump: the state of one
 * @graph: for function_graph's lines
 * @stack: the event whose frames are being collected, if it has a kind
 * @frames: those
 * @cpus: the state of function_graph's own text, or NULL
 * @kft: the state of an old log, or NULL
 * @dmesg: the state of a kernel log, or NULL
 */
struct text {
	struct trace	*trace;
	struct lines	lines;
	const char	*instance;
	const char	*next_instance;
	uint64_t	listing;
	uint64_t	promised;
	uint64_t	records;
	uint64_t	last_record;
	uint64_t	strays;
	uint64_t	at_edge;
	unsigned int	foreign;
	bool		has_callers;
	bool		has_offsets;
	struct dump	dump;
	struct graph	graph;
	struct event	stack;
	char		*frames;
	struct cpus	*cpus;
	struct kft	*kft;
	struct dmesg	*dmesg;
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

enum verdict {
	LINE_OTHER,	/* a header, a prompt, a message */
	LINE_RECORD,
	LINE_BAD,	/* a part of a record */
};

/**
 * struct syntax - a format of text
 * @begins_record: a quick test of a line, which changes nothing
 * @identify: returns false for a line that has no identity; or NULL
 * @begin: before the first line, or NULL
 * @take: reads the current line
 * @end: after the last, or NULL
 */
struct syntax {
	bool		(*begins_record)(const char *line);
	bool		(*identify)(const char *line, struct identity *identity);
	void		(*begin)(struct text *text);
	enum verdict	(*take)(struct text *text, char *line);
	void		(*end)(struct text *text);
};

extern const struct syntax ftrace_syntax, graph_syntax, kft_syntax, dmesg_syntax;

/**
 * struct prefix - the columns that ftrace puts before a record
 * @instance: as trace-cmd names it; else empty
 * @comm: the task's name, or empty
 * @pid: the task
 * @stamp: with no task
 * @untimed: the clock counts something other than time
 * @is_relative: the time counts from the start of the trace
 * @body: what follows
 */
struct prefix {
	char		instance[64];
	char		comm[17];
	int		pid;
	struct stamp	stamp;
	bool		untimed;
	bool		is_relative;
	const char	*body;
};

/* text.c */
bool ends_at_edge(const struct text *text);
bool next_line(const struct trace *trace, struct lines *lines);

/* text_detect.c */
const struct syntax *syntax_of(enum trace_format format);
enum trace_format format_of(const char *line);

/* text_pstore.c */
bool is_pstore_header(const char *line);
void sort_pstore_parts(struct trace *trace);

/* text_remark.c */
void lose_records(struct text *text, const char *instance, int cpu, uint64_t count);
void take_remark(struct text *text, const char *line);
void end_dump(struct text *text);

/* text_repeat.c */
bool begins_listing(const char *line);
uint64_t hash_text(const char *text, size_t size);
void find_repeats(struct trace *trace);

/* text_prefix.c */
bool parse_prefix(const char *line, struct prefix *prefix);

/* text_event.c */
bool parse_event(struct trace *trace, char *body, struct event *event);

/* text_plugin.c */
bool parse_plugin_event(char *text, struct event *event);

/* text_graph_body.c */
#define NO_DURATION	UINT64_MAX
#define GRAPH_INDENT	2

const char *skip_graph_duration(const char *at, uint64_t *ns);
bool is_graph_function(const char *at);
enum verdict take_graph_body(struct text *text, const char *body, const struct stamp *stamp);

/* text_graph.c */
bool lacks_graph_durations(const char *line);

#endif
