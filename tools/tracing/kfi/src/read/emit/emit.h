/* SPDX-License-Identifier: GPL-2.0 */
/* What a reader works with: the open trace, and the functions that pass its records to the sink */
#ifndef KFI_EMIT_H
#define KFI_EMIT_H

#include <unistd.h>

#include "read/stream/stream.h"

/**
 * struct trace - an open trace
 * @facts: what the current or the last reading has found
 * @reader: the reader of its format
 * @fd: the file, which is a regular one; text in it is UTF-8
 * @size: the size of the file in bytes
 * @was_interrupted: Ctrl-C ended the pipe that it was read from
 * @only_instance: the only instance to read, or NULL for all
 * @names: the functions and tasks, which are kept from one reading to the next
 * @sink: the sink of the current reading
 * @types: the prototypes that the trace has, and those of the user's files
 * @prototypes: by struct func, a cache of each search in @types
 * @instances: a struct instance_state for each instance
 * @layout: the text reader's own state, or NULL
 */
struct trace {
	struct trace_facts	facts;
	const struct reader	*reader;
	int			fd;
	uint64_t		size;
	bool			was_interrupted;
	const char		*only_instance;
	struct names		names;
	const struct sink	*sink;
	struct types		*types;
	struct map		prototypes;
	struct map		instances;
	struct text_layout	*layout;
};

/**
 * struct reader - the reader of an input format; read/trace.c has the table of them
 * @magic: the first bytes of such a file, or NULL to be offered any file
 * @open: examines the file once, and sets the format in the trace's facts
 * @prescan: is called before each reading; may be NULL
 * @read: passes each record to emit_call(), emit_event() or emit_gap()
 * @close: frees what @open allocated; may be NULL
 */
struct reader {
	const char	*magic;
	void		(*open)(struct trace *trace);
	void		(*prescan)(struct trace *trace);
	void		(*read)(struct trace *trace);
	void		(*close)(struct trace *trace);
};

/* Go on with a temporary copy of the trace's file. The trace owns @fd from here on. */
static inline void trace_replace_file(struct trace *trace, int fd, uint64_t size)
{
	close(trace->fd);
	trace->fd = fd;
	trace->size = size;
}

/* emit.c */
bool emit_wants(const struct trace *trace, const char *instance);
uint64_t emit_start_time(struct trace *trace, const struct call *call, uint64_t calltime);
void emit_dropped(struct trace *trace, const struct origin *origin, uint64_t duration,
		  uint32_t calls);
void emit_call(struct trace *trace, struct call *call);
void emit_event(struct trace *trace, const struct event *event);
void emit_gap(struct trace *trace, const struct gap *gap);
void emit_end(struct trace *trace);

/* values.c */
const struct prototype *emit_prototype(struct trace *trace, const struct func *func);
void emit_check_values(struct trace *trace, struct call *call);

/* remarks.c */
__printf(2, 3) void emit_damage(struct trace *trace, const char *text, ...);
__printf(2, 3) void emit_loss(struct trace *trace, const char *text, ...);
__printf(2, 3) void emit_note(struct trace *trace, const char *text, ...);
void emit_forget(struct trace *trace);

#endif
