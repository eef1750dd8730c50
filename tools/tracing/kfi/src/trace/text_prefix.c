// SPDX-License-Identifier: GPL-2.0
/*
 * The columns that ftrace puts before a record, in each of their forms:
 *
 *            sleep-71      (     71) [000] d.h1.    12.345678: ...
 *      sleep-71        0d.h1. 165411us+: ...	latency-format, and a dump
 *   71 0 12345678000 ...			raw
 *   NAME:     sleep-71    [000]    12.345678: ...	trace-cmd, of an instance
 *
 * A task's name can be any 15 bytes, so the line is parsed from each hyphen.
 */
#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "trace/text.h"

#define COMM_WIDTH	16

/* Room for a terminal's own stamp, and for an instance */
#define HYPHEN_COLUMN_MAX	128

static bool scan_stamp(const char **at, struct prefix *prefix)
{
	const char *start = *at;
	uint64_t whole;

	if (!scan_number(at, &whole))
		return false;
	if (**at == '.') {
		*at = start;
		return scan_time(at, NSEC_PER_SEC, &prefix->stamp.time);
	}

	prefix->untimed = !scan_literal(at, "us");
	prefix->stamp.time = prefix->untimed ? whole : whole * NSEC_PER_USEC;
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
	if (!scan_context(&at, &prefix->stamp.context) && !bracket)
		return false;
	if (!scan_stamp(&at, prefix) || *at != ':')
		return false;

	prefix->pid = (int)pid;
	prefix->stamp.cpu = cpu;
	prefix->body = at + 1 + strspn(at + 1, BLANKS);
	return true;
}

static bool parse_at_hyphen(const char *line, size_t hyphen, struct prefix *prefix)
{
	size_t start = hyphen > COMM_WIDTH ? hyphen - COMM_WIDTH : 0;
	size_t label = strcspn(line, BLANKS);

	prefix->stamp.context = CONTEXT_TASK;
	if (line[hyphen] != '-' || !parse_from_pid(line + hyphen + 1, prefix))
		return false;

	if (label > 1 && label <= start && label <= sizeof(prefix->instance) &&
	    line[label - 1] == ':')
		memcpy(prefix->instance, line, label - 1);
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
	    !scan_number(&at, &prefix->stamp.time) || pid > INT_MAX || cpu > UINT16_MAX)
		return false;
	prefix->pid = (int)pid;
	prefix->stamp.cpu = cpu;
	prefix->body = at + strspn(at, BLANKS);

	/* A row of a KFT log begins with three numbers too. */
	if (!scan_symbol(&at, &symbol) || at[-1] == ':')
		return at > prefix->body;
	if (!scan_symbol(&at, &symbol))
		return false;
	while (scan_number(&at, &number))
		numbers++;
	return numbers == 5 && is_at_end(at);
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
	return parse_raw(line, prefix);
}
