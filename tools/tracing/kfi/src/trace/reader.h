/* SPDX-License-Identifier: GPL-2.0 */
/* What the readers of the formats share */
#ifndef KFI_READER_H
#define KFI_READER_H

#include "trace/names.h"
#include "trace/trace.h"

/**
 * struct trace - an open trace
 * @facts: of the last reading
 * @fd: a regular file
 * @size: its bytes
 * @only_instance: or NULL
 * @names: they last from one reading to the next
 * @sink: of this reading
 * @instances: a struct instance_state for each name
 */
struct trace {
	struct trace_facts	facts;
	int			fd;
	uint64_t		size;
	const char		*only_instance;
	struct names		names;
	const struct sink	*sink;
	struct map		instances;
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

/* dat.c and text.c */
#define DAT_MAGIC	"\x17\x08\x44tracing"
void dat_read(struct trace *trace);
enum trace_format text_detect(struct trace *trace);
void text_read(struct trace *trace);

#endif
