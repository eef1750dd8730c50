/* SPDX-License-Identifier: GPL-2.0 */
/* What the readers of the formats share */
#ifndef KFI_READER_H
#define KFI_READER_H

#include "read/names.h"
#include "read/trace.h"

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
 * @widest: the length of the longest line that begins a record
 * @was_wrapped: lines of that length went on in the next, and have been joined
 * @missing_parts: the parts of a dump from pstore that are not in the file
 * @repeats: in the order of the file
 * @repeat_count: their number
 */
struct text_layout {
	size_t		widest;
	bool		was_wrapped;
	uint64_t	missing_parts;
	struct repeat	*repeats;
	size_t		repeat_count;
};

/**
 * struct trace - an open trace
 * @facts: of the last reading
 * @fd: a regular file
 * @size: its bytes
 * @was_interrupted: Ctrl-C ended the pipe that it was read from
 * @only_instance: or NULL
 * @names: they last from one reading to the next
 * @sink: of this reading
 * @instances: a struct instance_state for each name
 * @layout: of a log in text
 */
struct trace {
	struct trace_facts	facts;
	int			fd;
	uint64_t		size;
	bool			was_interrupted;
	const char		*only_instance;
	struct names		names;
	const struct sink	*sink;
	struct map		instances;
	struct text_layout	layout;
};

/* emit.c: from a reader to the sink */
bool emit_wants(const struct trace *trace, const char *instance);
void emit_call(struct trace *trace, struct call *call);
void emit_event(struct trace *trace, const struct event *event);
void emit_gap(struct trace *trace, const struct gap *gap);
void emit_end(struct trace *trace);
__printf(2, 3) void emit_damage(struct trace *trace, const char *text, ...);
__printf(2, 3) void emit_loss(struct trace *trace, const char *text, ...);
__printf(2, 3) void emit_note(struct trace *trace, const char *text, ...);
void emit_forget(struct trace *trace);
uint64_t emit_start_time(struct trace *trace, const struct call *call, uint64_t calltime);

/* event.c */
void event_add(struct event *event, const char *name, const char *text, uint64_t number);
bool is_code_field(const char *name);

/* trace.c */
void trace_replace_file(struct trace *trace, int fd, uint64_t size);

/* dat.c, text_detect.c, text_mend.c and text.c */
#define DAT_MAGIC	"\x17\x08\x44tracing"
void dat_read(struct trace *trace);
enum trace_format text_detect(struct trace *trace);
void text_mend(struct trace *trace);
void text_read(struct trace *trace);

#endif
