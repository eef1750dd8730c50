// SPDX-License-Identifier: GPL-2.0
/*
 * The columns that ftrace puts before a record, in each of their forms:
 *
 *            sleep-71      (     71) [000] d.h1.    12.345678: ...
 *      sleep-71        0d.h1. 165411us+: ...	latency-format, and a dump
 *      sleep   71   0 9 00000001 00000005 [00bc614e] 165.411ms (+0.012ms): ...	with verbose
 *   71 0 12345678000 ...			raw
 *            sleep-71    [000]-0x9    12.345678: (+12)    ...	trace-cmd -R --ts-diff
 *   NAME:     sleep-71    [000]    12.345678: ...	trace-cmd, of an instance
 *
 * A task's name can be any 15 bytes, so each hyphen is tried as the end of the
 * name.
 */
#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "read/text/formats/formats.h"

#define COMM_WIDTH	16

/* This leaves room for a terminal's own timestamp, and for the name of an instance. */
#define HYPHEN_COLUMN_MAX	128

static bool scan_flags(const char **at, uint8_t *context)
{
	uint64_t flags;

	if (!scan_literal(at, "-0x"))
		return scan_context(at, context);
	if (!scan_hex(at, &flags))
		return false;
	*context = context_of(flags);
	return true;
}

/* "(+12)", the time since the record before */
static const char *skip_difference(const char *at)
{
	const char *next = at;

	if (!scan_literal(&next, "(+"))
		return at;
	next += strspn(next, "-.0123456789ms");
	return *next == ')' ? next + 1 : at;
}

static bool scan_timestamp(const char **at, struct prefix *prefix)
{
	const char *start = *at;
	uint64_t whole;

	if (!scan_number(at, &whole))
		return false;
	if (**at == '.') {
		*at = start;
		return scan_time(at, NSEC_PER_SEC, &prefix->origin.time);
	}

	prefix->untimed = !scan_literal(at, "us");
	prefix->origin.time = prefix->untimed ? whole : whole * NSEC_PER_USEC;
	prefix->is_relative = !prefix->untimed;
	*at += strspn(*at, " +!#*@$");
	return true;
}

static bool parse_from_pid(const char *at, struct prefix *prefix)
{
	uint64_t pid, cpu;
	bool bracket;

	if (!isdigit((unsigned char)*at) || !scan_number(&at, &pid) || pid > INT_MAX)
		return false;
	if (scan_literal(&at, "(")) {
		at += strspn(at, " -0123456789");
		if (!scan_literal(&at, ")"))
			return false;
	}

	bracket = scan_literal(&at, "[");
	if (!scan_number(&at, &cpu) || cpu > UINT16_MAX || (bracket && !scan_literal(&at, "]")))
		return false;
	if (!scan_flags(&at, &prefix->origin.context) && !bracket)
		return false;
	if (!scan_timestamp(&at, prefix) || *at != ':')
		return false;

	prefix->pid = (int)pid;
	prefix->origin.cpu = cpu;
	at = skip_difference(at + 1);
	prefix->body = at + strspn(at, BLANKS);
	return true;
}

static bool parse_at_hyphen(const char *line, size_t hyphen, struct prefix *prefix)
{
	size_t start = hyphen > COMM_WIDTH ? hyphen - COMM_WIDTH : 0;
	size_t indent, label;

	prefix->origin.context = CONTEXT_TASK;
	if (line[hyphen] != '-' || !parse_from_pid(line + hyphen + 1, prefix))
		return false;

	/* The latency format has no brackets, and half the room for the name. */
	if (hyphen > COMM_WIDTH / 2 + 1 && line[hyphen - COMM_WIDTH / 2 - 1] == ' ' &&
	    line[hyphen - COMM_WIDTH / 2 - 2] == ':' &&
	    !memchr(line + hyphen, '[', prefix->body - line - hyphen))
		start = hyphen - COMM_WIDTH / 2;

	indent = strspn(line, BLANKS);
	label = strcspn(line + indent, BLANKS);
	if (label > 1 && indent + label <= start && label <= sizeof(prefix->instance) &&
	    line[indent + label - 1] == ':')
		memcpy(prefix->instance, line + indent, label - 1);
	start += strspn(line + start, BLANKS);
	memcpy(prefix->comm, line + start, hyphen - start);
	return true;
}

static bool parse_raw(const char *at, struct prefix *prefix)
{
	struct symbol_text symbol;
	uint64_t pid, cpu, number;
	int numbers = 0;

	if (!scan_number(&at, &pid) || !scan_number(&at, &cpu) ||
	    !scan_number(&at, &prefix->origin.time) || pid > INT_MAX || cpu > UINT16_MAX)
		return false;
	prefix->pid = (int)pid;
	prefix->origin.cpu = cpu;
	prefix->body = at + strspn(at, BLANKS);

	/* A mark is "# ADDRESS TEXT". A row of a KFT log begins with three numbers too. */
	if (scan_literal(&at, "# "))
		return scan_hex(&at, &number);
	if (!scan_symbol(&at, &symbol) || at[-1] == ':')
		return at > prefix->body;
	if (!scan_symbol(&at, &symbol))
		return false;
	/* The fifth number is the flags, which say whether values follow. */
	while (numbers < 4 && scan_number(&at, &number))
		numbers++;
	return numbers == 4 && scan_hex(&at, &number) &&
	       scan_raw_values(&at, number, &(struct call_values){}) && is_at_end(at);
}

/* From the pid on: PID CPU FLAGS PREEMPT_COUNT INDEX [MICROSECONDS] RELATIVE (+DIFFERENCE): */
static bool parse_verbose(const char *line, struct prefix *prefix)
{
	const char *at = line + COMM_WIDTH, *name = line + strspn(line, BLANKS);
	uint64_t pid, cpu, flags, ignored;

	if (name > at || !scan_number(&at, &pid) || !scan_number(&at, &cpu) ||
	    !scan_number(&at, &flags) || !scan_hex(&at, &ignored) || !scan_hex(&at, &ignored) ||
	    !scan_literal(&at, "[") || !scan_hex(&at, &prefix->origin.time) ||
	    !scan_literal(&at, "]") || !scan_time(&at, 1, &ignored) || pid > INT_MAX ||
	    cpu > UINT16_MAX)
		return false;
	prefix->untimed = !scan_literal(&at, "ms");
	at = skip_difference(at);
	if (*at++ != ':')
		return false;

	memcpy(prefix->comm, name, line + COMM_WIDTH - name);
	prefix->pid = (int)pid;
	prefix->origin.cpu = cpu;
	prefix->origin.context = context_of(flags);
	prefix->origin.time *= prefix->untimed ? 1 : NSEC_PER_USEC;
	prefix->body = at + strspn(at, BLANKS);
	return true;
}

bool parse_prefix(const char *line, struct prefix *prefix)
{
	size_t length = strnlen(line, HYPHEN_COLUMN_MAX);

	*prefix = (struct prefix){};
	if (length > COMM_WIDTH && parse_at_hyphen(line, COMM_WIDTH, prefix))
		return true;
	for (size_t hyphen = 0; hyphen < length; hyphen++) {
		if (parse_at_hyphen(line, hyphen, prefix))
			return true;
	}
	*prefix = (struct prefix){};
	if (length > COMM_WIDTH && parse_verbose(line, prefix))
		return true;
	*prefix = (struct prefix){};
	return parse_raw(line, prefix);
}
