// SPDX-License-Identifier: GPL-2.0
/*
 * ksym_tracer's own text, as far as it is not KEY=VALUE:
 *
 *	NAME MODE FUNCTION VALUES [object=N] [(after the free)]
 *	ksym_unseen: NAME changed unseen VALUES [object=N] [copy=N]
 *	ksym_object: NAME STATE object=N [in FUNCTION] busy=N ...
 *
 * VALUES is "old=1 new=-1 (0x1 -> 0xffffffff)". Each function here returns the pairs that
 * are left for event.c, or NULL if the text has another form.
 */
#include <string.h>

#include "read/text/formats/formats.h"

/* Add the field "ip". Returns the end of the function's text. */
static const char *take_function(struct trace *trace, const char *at, struct event *event)
{
	struct symbol_text symbol;

	if (scan_symbol(&at, &symbol))
		event_add(event, "ip", func_of_symbol(trace, &symbol, false)->name, symbol.address);
	return at;
}

/* A negative number shows that the value is signed, and its hexadecimal form gives the width. */
static char *take_values(char *pairs, struct event *event)
{
	const char *at = strstr(pairs, " (0x");
	const bool is_old_negative = skip_prefix(pairs, "old=-");
	uint64_t old, new, negative;

	if ((!is_old_negative && !strstr(pairs, " new=-")) || !at || !scan_literal(&at, "(") ||
	    !scan_hex(&at, &old) || !scan_literal(&at, "->") || !scan_hex(&at, &new) ||
	    !scan_literal(&at, ")"))
		return pairs;

	negative = is_old_negative ? old : new;
	event_add(event, "old", NULL, old);
	event_add(event, "new", NULL, new);
	event_add(event, "bits", NULL, 64 - __builtin_clzll(negative | 1));
	event_add(event, "is_signed", NULL, 1);
	return pairs + (at - pairs) + strspn(at, BLANKS);
}

char *parse_hit_columns(struct trace *trace, char *body, struct event *event)
{
	char *pairs = strstr(body, " old="), *rest;
	const char *name, *mode;

	if (!pairs)
		return NULL;
	*pairs++ = '\0';
	name = strtok_r(body, BLANKS, &rest);
	mode = strtok_r(NULL, BLANKS, &rest);
	if (!mode || mode[strspn(mode, "RW")])
		return NULL;

	event->kind = "ksym_access";
	event_add(event, "name", name, 0);
	event_add(event, "mode", mode, 0);
	take_function(trace, rest, event);
	if (strstr(pairs, " (after the free)"))
		event_add(event, "freed", NULL, 1);
	return take_values(pairs, event);
}

static char *parse_unseen(char *text, struct event *event)
{
	static const char words[] = " changed unseen ";
	char *end = strstr(text, words);

	if (!end)
		return NULL;
	*end = '\0';
	event_add(event, "name", text, 0);
	return take_values(end + strlen(words), event);
}

static char *parse_object(struct trace *trace, char *text, struct event *event)
{
	char *pairs = strstr(text, " object="), *rest, *in;

	if (!pairs || memchr(text, '=', pairs - text))
		return NULL;
	*pairs++ = '\0';
	event_add(event, "name", strtok_r(text, BLANKS, &rest) ?: "", 0);
	event_add(event, "state", strtok_r(NULL, BLANKS, &rest) ?: "", 0);

	in = strstr(pairs, " in ");
	if (in)
		memset(in, ' ', take_function(trace, in + strlen(" in "), event) - in);
	return pairs;
}

/* The KEY=VALUE form of a hit or a change has VALUES too, between other pairs. */
static char *parse_change_pairs(char *pairs, struct event *event)
{
	char *values = strstr(pairs, " old=");
	const char *rest;

	if (values) {
		rest = take_values(++values, event);
		memmove(values, rest, strlen(rest) + 1);
	}
	return pairs;
}

/* The kind of @event must be set, and @text is what follows it. */
char *parse_watch_words(struct trace *trace, char *text, struct event *event)
{
	if (skip_prefix(event->kind, "ksym_") && skip_prefix(text, "name="))
		return parse_change_pairs(text, event);
	if (!strcmp(event->kind, "ksym_unseen"))
		return parse_unseen(text, event);
	return strcmp(event->kind, "ksym_object") ? NULL : parse_object(trace, text, event);
}
