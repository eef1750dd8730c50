// SPDX-License-Identifier: GPL-2.0
/* From the text of an event back to its fields: "KIND: [NAME] KEY=VALUE..." */
#include <ctype.h>
#include <string.h>

#include "trace/text.h"
#include "util/text.h"

#define KEY_LETTERS	"abcdefghijklmnopqrstuvwxyz_0123456789"

enum value_kind {
	VALUE_ANY,	/* a number if it looks like one */
	VALUE_TEXT,
	VALUE_WORD,	/* text, up to a blank */
	VALUE_POINTER,	/* hexadecimal, with no 0x */
};

/* A user's text may hold anything, so it ends only at what is known to follow it. */
static const struct key {
	const char	*name;
	enum value_kind	kind;
	const char	*until;
} keys[] = {
	{ "comm", VALUE_TEXT, " pid=" },
	{ "prev_comm", VALUE_TEXT, " prev_pid=" },
	{ "next_comm", VALUE_TEXT, " next_pid=" },
	{ "path", VALUE_TEXT, " path2=" },
	{ "path2", VALUE_TEXT, "\n" },
	{ "name", VALUE_TEXT, NULL },
	{ "device", VALUE_TEXT, NULL },
	{ "prev_state", VALUE_WORD, NULL },
	{ "ptr", VALUE_POINTER, NULL },
	{ "addr", VALUE_POINTER, NULL },
	{ "object", VALUE_POINTER, NULL },
	{ "timer", VALUE_POINTER, NULL },
	{ "skb", VALUE_POINTER, NULL },
	{ "sock", VALUE_POINTER, NULL },
}, any_key = { "", VALUE_ANY, NULL }, last_text = { "text", VALUE_TEXT, "\n" };

/* These have one text, under this name. */
static const struct {
	const char *printed, *kind, *field;
} notes[] = {
	{ "kptrace_print", "kptrace_print", "text" },
	{ "kptrace_mark", "kptrace_mark", "text" },
	{ "kptrace_pause", "kptrace_pause", "text" },
	{ "kptrace_restart", "kptrace_restart", "text" },
	{ "console", "console", "msg" },
	{ "tracing_mark_write", "print", "buf" },
};

static const struct key *find_key(const struct event *event, const char *name)
{
	/* In the record of a module, it is an address. */
	if (!strcmp(name, last_text.name) && !strcmp(event->kind, "kptrace_task"))
		return &last_text;
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (!strcmp(name, keys[i].name))
			return &keys[i];
	}
	return &any_key;
}

static bool is_key(const char *text)
{
	return islower((unsigned char)*text) && text[strspn(text, KEY_LETTERS)] == '=';
}

/* End @text at the blank before the next key, and return that key. */
static char *cut_at_key(char *text, const char *until)
{
	char *blank = until ? strstr(text, until) : strchr(text, ' ');

	while (!until && blank && !is_key(blank + 1))
		blank = strchr(blank + 1, ' ');
	if (!blank)
		return strchr(text, '\0');
	*blank = '\0';
	return blank + 1;
}

static bool parse_any_number(const char *text, uint64_t *number)
{
	bool negative = scan_literal(&text, "-");

	if (!(skip_prefix(text, "0x") ? scan_hex(&text, number) : scan_number(&text, number)))
		return false;
	if (negative)
		*number = -*number;
	return !*text || *text == ' ';
}

static void add_arguments(struct event *event, const char *list)
{
	static const char * const names[] = { "arg0", "arg1", "arg2", "arg3", "arg4", "arg5" };
	uint64_t number;

	for (size_t i = 0; i < ARRAY_SIZE(names) && scan_literal(&list, i ? "," : "{") &&
	     scan_hex(&list, &number); i++)
		event_add(event, names[i], NULL, number);
}

static void add_value(struct trace *trace, struct event *event, const char *name,
		      enum value_kind kind, char *value)
{
	struct symbol_text symbol;
	const char *at = value;
	uint64_t number;

	if (kind == VALUE_WORD)
		value[strcspn(value, " ")] = '\0';

	if (!strcmp(name, "args") && *value == '{')
		add_arguments(event, value);
	else if (is_code_field(name) && scan_symbol(&at, &symbol))
		event_add(event, name, func_of_symbol(trace, &symbol, false)->name, symbol.address);
	else if (kind == VALUE_POINTER ? scan_hex(&at, &number) :
					 kind == VALUE_ANY && parse_any_number(value, &number))
		event_add(event, name, NULL, number);
	else
		event_add(event, name, value, 0);
}

static void add_pairs(struct trace *trace, struct event *event, char *text)
{
	while (is_key(text)) {
		char *name = text, *value = strchr(text, '=');
		const struct key *key;

		*value++ = '\0';
		key = find_key(event, name);
		text = cut_at_key(value, key->until);
		add_value(trace, event, name, key->kind, value);
	}
}

/* ksym_tracer's own columns: NAME MODE FUNCTION old=... */
static bool parse_access(struct trace *trace, char *body, struct event *event)
{
	char *pairs = strstr(body, " old="), *rest;
	const char *name, *mode;

	if (!pairs)
		return false;
	*pairs++ = '\0';
	name = strtok_r(body, BLANKS, &rest);
	mode = strtok_r(NULL, BLANKS, &rest);
	if (!mode || mode[strspn(mode, "RW")])
		return false;

	event->kind = "ksym_access";
	event_add(event, "name", name, 0);
	event_add(event, "mode", mode, 0);
	add_value(trace, event, "ip", VALUE_ANY, rest);
	add_pairs(trace, event, pairs);
	return true;
}

/* @body is cut up, and holds the fields. Returns false if it is not of this form. */
bool parse_event(struct trace *trace, char *body, struct event *event)
{
	size_t length = strcspn(body, BLANKS);
	char *text = body + length + strspn(body + length, BLANKS);

	if (length < 2 || body[length - 1] != ':')
		return parse_access(trace, body, event);
	body[length - 1] = '\0';
	event->kind = strcmp(body, "access") ? body : "ksym_access";

	for (size_t i = 0; i < ARRAY_SIZE(notes); i++) {
		if (!strcmp(body, notes[i].printed)) {
			event->kind = notes[i].kind;
			event_add(event, notes[i].field, strcmp(text, "-") ? text : "", 0);
			return true;
		}
	}

	if (*text && !is_key(text)) {
		event_add(event, "name", text, 0);
		text = cut_at_key(text, NULL);
	}
	add_pairs(trace, event, text);

	/* After the name, comm and pid, it prints "KEY=VALUE" for the two fields of those names. */
	if (!strcmp(body, "kptrace_task") && event->count > 3) {
		event_add(event, "key", event->fields[3].name, 0);
		event->fields[3].name = "value";
	}
	return true;
}
