/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the readers of text */
#ifndef KFI_TRACE_TEXT_H
#define KFI_TRACE_TEXT_H

#include "trace/graph.h"
#include "trace/lines.h"
#include "trace/scan.h"

/**
 * struct text - a log, while it is read
 * @trace: where the records go
 * @lines: the file
 * @instance: the top level's name
 * @promised: the records that the headers have counted
 * @records: those that have come
 * @has_callers: the last call named its caller
 * @graph: for function_graph's lines
 * @tasks: by CPU, the struct task that runs there, for lines that name none
 * @cpus_unknown: the CPUs that have had lines of no known task
 * @stack: the event whose frames are being collected, if it has a kind
 * @frames: those
 * @kft: the state of an old log, or NULL
 */
struct text {
	struct trace	*trace;
	struct lines	lines;
	const char	*instance;
	uint64_t	promised;
	uint64_t	records;
	bool		has_callers;
	struct graph	graph;
	struct map	tasks;
	unsigned int	cpus_unknown;
	struct event	stack;
	char		*frames;
	struct kft	*kft;
};

enum verdict {
	LINE_OTHER,	/* a header, a prompt, a message */
	LINE_RECORD,
	LINE_BAD,	/* a part of a record */
};

/**
 * struct syntax - a format of text
 * @begins_record: a quick test of a line, which changes nothing
 * @begin: before the first line, or NULL
 * @take: reads the current line
 * @end: after the last, or NULL
 */
struct syntax {
	bool		(*begins_record)(const char *line);
	void		(*begin)(struct text *text);
	enum verdict	(*take)(struct text *text, char *line);
	void		(*end)(struct text *text);
};

extern const struct syntax ftrace_syntax, graph_syntax, kft_syntax;

/**
 * struct prefix - the columns that ftrace puts before a record
 * @instance: as trace-cmd names it; else empty
 * @comm: the task's name, or empty
 * @pid: the task
 * @stamp: with no task
 * @untimed: the clock counts something other than time
 * @body: what follows
 */
struct prefix {
	char		instance[64];
	char		comm[17];
	int		pid;
	struct stamp	stamp;
	bool		untimed;
	const char	*body;
};

/* text_prefix.c */
bool parse_prefix(const char *line, struct prefix *prefix);

/* text_event.c */
bool parse_event(struct trace *trace, char *body, struct event *event);

/* text_graph.c */
enum verdict take_graph_body(struct text *text, const char *body, const struct stamp *stamp);

#endif
