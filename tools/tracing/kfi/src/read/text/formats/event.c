// SPDX-License-Identifier: GPL-2.0
/* Parsing the text of an event, "KIND: [NAME] KEY=VALUE...", back into its fields */
#include <ctype.h>
#include <string.h>

#include "read/text/formats/formats.h"

#define TRACE_CMD_KIND_WIDTH	21

#define KEY_LETTERS	"abcdefghijklmnopqrstuvwxyz_0123456789"

enum key_kind {
	KEY_ANY,	/* a number if it looks like one */
	KEY_TEXT,
	KEY_WORD,	/* a text that ends at a blank */
	KEY_POINTER,	/* hexadecimal, with no 0x */
};

/*
 * The keys that need special parsing. A text from a user may hold anything, so it
 * ends only at a key that is known to follow it.
 */
static const struct key {
	const char	*name;
	enum key_kind	kind;
	const char	*until[2];
} keys[] = {
	{ "comm", KEY_TEXT, { " pid=", " clone_flags=" } },
	{ "prev_comm", KEY_TEXT, { " prev_pid=", " next_comm=" } },
	{ "next_comm", KEY_TEXT, { " next_pid=", " prev_pid=" } },
	{ "waker_comm", KEY_TEXT, { "\n" } },
	{ "holder_comm", KEY_TEXT, { "\n" } },
	{ "oldcomm", KEY_TEXT, { " newcomm=" } },
	{ "newcomm", KEY_TEXT, { " oom_score_adj=" } },
	{ "filename", KEY_TEXT, { " pid=" } },
	{ "path", KEY_TEXT, { " path2=" } },
	{ "path2", KEY_TEXT, { "\n" } },
	{ "buf", KEY_TEXT, { "\n" } },
	{ "name", KEY_TEXT, {} },
	{ "device", KEY_TEXT, {} },
	{ "prev_state", KEY_WORD, {} },
	{ "ptr", KEY_POINTER, {} },
	{ "addr", KEY_POINTER, {} },
	{ "object", KEY_POINTER, {} },
	{ "timer", KEY_POINTER, {} },
	{ "skb", KEY_POINTER, {} },
	{ "sock", KEY_POINTER, {} },
}, any_key = { "", KEY_ANY, {} }, last_text = { "text", KEY_TEXT, { "\n" } };

/* Records that are a single text: the printed name, the kind in the stream, and the text's field */
static const struct {
	const char *printed, *kind, *field;
} text_records[] = {
	{ "kptrace_print", "kptrace_print", "text" },
	{ "kptrace_mark", "kptrace_mark", "text" },
	{ "kptrace_pause", "kptrace_pause", "text" },
	{ "kptrace_restart", "kptrace_restart", "text" },
	{ "kfi_missing", "kfi_missing", "text" },
	{ "console", "console", "msg" },
	{ "tracing_mark_write", "print", "buf" },
	{ "print", "print", "buf" },
};

static const struct key *find_key(const struct event *event, const char *name)
{
	/* "text" is a string only in kptrace_task. In the record of a module it is an address. */
	if (!strcmp(name, last_text.name) && !strcmp(event->kind, "kptrace_task"))
		return &last_text;
	/* In the records of a watch, the object is a serial number, and any key may follow comm. */
	if (skip_prefix(event->kind, "ksym_") && !strcmp(name, "object"))
		return &any_key;
	if (skip_prefix(event->kind, "ksym_") && !strcmp(name, "comm"))
		name = "name";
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

/* Terminate @text at the blank before the next key, and return that key. */
static char *cut_at_key(char *text, const struct key *key)
{
	char *blank = *key->until ? NULL : strchr(text, ' ');

	while (blank && !is_key(blank + 1))
		blank = strchr(blank + 1, ' ');
	for (size_t i = 0; i < ARRAY_SIZE(key->until) && key->until[i]; i++) {
		char *found = strstr(text, key->until[i]);

		blank = found && (!blank || found < blank) ? found : blank;
	}
	if (!blank)
		return strchr(text, '\0');
	*blank = '\0';
	return blank + 1;
}

static bool parse_any_number(const char *text, uint64_t *number)
{
	const char *decimal = skip_prefix(text, "0x") ? strstr(text, " (-") : NULL;
	bool negative;

	/* With the option "fields" a number is printed twice, and only the second has its sign. */
	text = decimal ? decimal + 2 : text;
	negative = scan_literal(&text, "-");
	if (!(skip_prefix(text, "0x") ? scan_hex(&text, number) : scan_number(&text, number)))
		return false;
	if (negative)
		*number = -*number;
	return !*text || *text == ' ' || (decimal && *text == ')');
}

static void add_arguments(struct event *event, const char *list)
{
	static const char * const names[] = { "arg0", "arg1", "arg2", "arg3", "arg4", "arg5" };
	uint64_t number;
	size_t count = 0;

	while (count < ARRAY_SIZE(names) && scan_literal(&list, count ? "," : "{") &&
	       scan_hex(&list, &number))
		event_add(event, names[count++], NULL, number);
	/* A list of six may be padded. */
	if (count < ARRAY_SIZE(names) && *list == '}')
		event_add(event, "nr_args", NULL, count);
}

/* In "ret=NUMBER (WORD)" of kptrace_return, WORD is hexadecimal, "void" or the name of an error. */
static void add_meaning(struct event *event, char *value)
{
	char *word = strstr(value, " ("), *end = word ? strpbrk(word, "?)") : NULL;

	if (!end || isdigit((unsigned char)word[2]) || word[2] == '-')
		return;
	if (skip_prefix(word + 2, "void"))
		event_add(event, "ret_type", NULL, TYPE_VOID);
	else
		event_add(event, "ret_type", NULL, *end == '?' ? 0 : TYPE_SIGNED | sizeof(int64_t));
	*end = '\0';
	event_add(event, "error", word + 2, 0);
}

static void add_value(struct trace *trace, struct event *event, const char *name,
		      enum key_kind kind, char *value)
{
	struct symbol_text symbol;
	const char *at = value;
	uint64_t number;

	if (kind == KEY_WORD)
		value[strcspn(value, " ")] = '\0';
	/* trace-cmd -R prints only "(ADDRESS)" for a function that it has no name for. */
	if (is_code_field(name))
		scan_literal(&at, "(");

	if (!strcmp(name, "args") && *value == '{')
		add_arguments(event, value);
	else if (is_code_field(name) && scan_symbol(&at, &symbol))
		event_add(event, name, func_of_symbol(trace, &symbol, false)->name, symbol.address);
	else if (kind == KEY_POINTER ? scan_hex(&at, &number) :
					 kind != KEY_TEXT && parse_any_number(value, &number))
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
		text = cut_at_key(value, key);
		add_value(trace, event, name, key->kind, value);
		if (!strcmp(name, "ret") && !strcmp(event->kind, "kptrace_return"))
			add_meaning(event, value);
	}
}

/* Returns false if there are no @pairs, because the text had another form. */
static bool add_rest(struct trace *trace, struct event *event, char *pairs)
{
	if (pairs)
		add_pairs(trace, event, pairs);
	return pairs;
}

/*
 * Is this the output of trace-cmd -R? It pads the record's name to a fixed width,
 * and with -R it adds one more blank before the first field.
 */
static bool is_raw(size_t length, size_t blanks)
{
	return blanks == 2 + excess(TRACE_CMD_KIND_WIDTH, length);
}

static void add_text_field(struct event *event, const char *field, char *text, bool raw)
{
	size_t size = strlen(field);
	char *at = raw ? strstr(text, field) : NULL;
	const char *mark = strcmp(field, "buf") ? NULL : skip_prefix(text, "tracing_mark_write: ");

	if (at && at[size] == '=')
		text = at + size + 1;
	event_add(event, field, mark ?: strcmp(text, "-") ? text : "", 0);
}

/* Parse @body, which is modified; the fields point into it. Returns false if it is not an event. */
bool parse_event(struct trace *trace, char *body, struct event *event)
{
	size_t length = strcspn(body, BLANKS);
	char *text = body + length + strspn(body + length, BLANKS);
	bool has_name;

	if (length < 2 || body[length - 1] != ':')
		return add_rest(trace, event, parse_hit_columns(trace, body, event));
	body[length - 1] = '\0';
	event->kind = strcmp(body, "access") ? body : "ksym_access";

	for (size_t i = 0; i < ARRAY_SIZE(text_records); i++) {
		if (!strcmp(body, text_records[i].printed)) {
			event->kind = text_records[i].kind;
			add_text_field(event, text_records[i].field, text,
				       is_raw(length, text - body - length));
			return true;
		}
	}

	if (parse_plugin_event(text, event) ||
	    add_rest(trace, event, parse_watch_words(trace, text, event)))
		return true;

	has_name = *text && !is_key(text);
	if (has_name) {
		event_add(event, "name", text, 0);
		text = cut_at_key(text, &any_key);
	}
	add_pairs(trace, event, text);

	/*
	 * After the name, comm and pid, this record prints its fields "key" and "value"
	 * as KEY=VALUE.
	 */
	if (!strcmp(body, "kptrace_task") && has_name && event->count > 3) {
		event_add(event, "key", event->fields[3].name, 0);
		event->fields[3].name = "value";
	}
	return true;
}
