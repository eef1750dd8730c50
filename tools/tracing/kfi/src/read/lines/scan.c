// SPDX-License-Identifier: GPL-2.0
/* Parsing the numbers, times, symbols and flags in a line of a log */
#include <ctype.h>
#include <string.h>

#include "read/lines/lines.h"

#define HEX_DIGITS	"0123456789abcdefABCDEF"

/* The kernel's KSYM_NAME_LEN */
#define NAME_MAX_SIZE	512

static const char *skip_blanks(const char *at)
{
	while (*at == ' ' || *at == '\t')
		at++;
	return at;
}

static bool move(const char **at, const char *to)
{
	if (to)
		*at = to;
	return to;
}

bool is_at_end(const char *at)
{
	return !*skip_blanks(at);
}

bool scan_literal(const char **at, const char *literal)
{
	return move(at, skip_prefix(skip_blanks(*at), literal));
}

bool scan_number(const char **at, uint64_t *value)
{
	return move(at, parse_digits(skip_blanks(*at), value));
}

/* With or without 0x */
bool scan_hex(const char **at, uint64_t *value)
{
	const char *text = skip_prefix(skip_blanks(*at), "0x") ?: skip_blanks(*at);
	size_t digits = strspn(text, HEX_DIGITS);

	if (!digits || digits > 16)
		return false;
	*value = strtoull(text, NULL, 16);
	return move(at, text + digits);
}

/* A number of @unit nanoseconds, which may have a fraction */
bool scan_time(const char **at, uint64_t unit, uint64_t *ns)
{
	return move(at, scan_decimal(skip_blanks(*at), unit, ns));
}

/* NAME[+0xOFFSET[/0xSIZE]] [[MODULE]] [<ADDRESS>], or just an address */
bool scan_symbol(const char **at, struct symbol_text *symbol)
{
	const char *name = skip_blanks(*at), *text = name, *next;
	uint64_t ignored;

	while (isalnum((unsigned char)*text) || (*text && strchr("_.$:", *text)))
		text++;
	*symbol = (struct symbol_text){ .name = name, .length = text - name };
	if (!symbol->length || symbol->length >= NAME_MAX_SIZE)
		return false;

	next = name;
	if ((isdigit((unsigned char)*name) || symbol->length == 8 || symbol->length == 16) &&
	    scan_hex(&next, &symbol->address) && next == text)
		symbol->length = 0;
	else
		symbol->address = 0;

	if (*text == '+' && (text++, !scan_hex(&text, &ignored)))
		return false;
	if (*text == '/' && (text++, !scan_hex(&text, &ignored)))
		return false;
	next = text;
	if (scan_literal(&next, "[") && next[strcspn(next, "[]")] == ']')
		text = strchr(next, ']') + 1;
	next = text;
	if (scan_literal(&next, "<") && scan_hex(&next, &ignored) && *next == '>') {
		symbol->address = ignored;
		text = next + 1;
	}
	return move(at, text);
}

/* ftrace's column of flags, such as "d.h1." */
bool scan_context(const char **at, uint8_t *context)
{
	const char *flags = skip_blanks(*at);
	size_t length = strcspn(flags, BLANKS "|");

	if (length < 4 || length > 8 || !strchr(".dDbX", *flags))
		return false;

	/* The context is the third flag. Some PREEMPT_RT kernels print one more flag before it. */
	*context = CONTEXT_TASK;
	for (size_t i = 2; i < 4; i++) {
		if (strchr("zZ", flags[i]))
			*context = CONTEXT_NMI;
		else if (strchr("hH", flags[i]))
			*context = CONTEXT_HARDIRQ;
		else if (flags[i] == 's')
			*context = CONTEXT_SOFTIRQ;
	}
	return move(at, flags + length);
}

/*
 * Returns the function that @symbol names. Its address can tell two functions of
 * one name apart only if it is an entry address, which @is_entry says.
 */
const struct func *func_of_symbol(struct trace *trace, const struct symbol_text *symbol,
				  bool is_entry)
{
	char name[NAME_MAX_SIZE];

	if (!symbol->length)
		return names_unnamed_func(&trace->names, symbol->address);
	*(char *)mempcpy(name, symbol->name, symbol->length) = '\0';
	return names_func(&trace->names, name, is_entry ? symbol->address : 0);
}
