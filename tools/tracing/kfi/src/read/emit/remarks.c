// SPDX-License-Identifier: GPL-2.0
/* The messages that a reader attaches to a trace, for every report on it to print */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "read/emit/emit.h"

/* Say why a part of the file cannot be read. Only the first cause is kept. */
void emit_damage(struct trace *trace, const char *text, ...)
{
	va_list args;

	va_start(args, text);
	if (!trace->facts.damage && vasprintf(&trace->facts.damage, text, args) < 0)
		must_have(NULL);
	va_end(args);
}

static __printf(3, 0) void add_remark(struct trace_facts *facts, bool is_loss, const char *format,
				      va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		must_have(NULL);
	for (size_t i = 0; i < facts->remark_count; i++) {
		if (!strcmp(facts->remarks[i].text, text)) {
			free(text);
			return;
		}
	}
	facts->remarks = grow_array(facts->remarks, facts->remark_count, sizeof(*facts->remarks));
	facts->remarks[facts->remark_count++] = (struct remark){ text, is_loss };
}

/* Say what the trace is known to lack. Every report on it is then partial. */
void emit_loss(struct trace *trace, const char *text, ...)
{
	va_list args;

	va_start(args, text);
	add_remark(&trace->facts, true, text, args);
	va_end(args);
}

/* Add a message that does not make the reports partial. */
void emit_note(struct trace *trace, const char *text, ...)
{
	va_list args;

	va_start(args, text);
	add_remark(&trace->facts, false, text, args);
	va_end(args);
}

/* Reset the facts of the last reading, and free their memory. */
void emit_forget(struct trace *trace)
{
	struct trace_facts *facts = &trace->facts;

	for (size_t i = 0; i < facts->remark_count; i++)
		free(facts->remarks[i].text);
	free(facts->remarks);
	free(facts->damage);
	map_free(&facts->pruned, NULL);
	*facts = (struct trace_facts){
		.path = facts->path, .format = facts->format, .format_name = facts->format_name
	};
}
