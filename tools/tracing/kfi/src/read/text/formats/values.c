// SPDX-License-Identifier: GPL-2.0
/* The arguments and the result of a call, in each of the forms that text gives them */
#include <string.h>

#include "read/text/formats/formats.h"

#define NAME_LETTERS	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

/* The kernel prints only a signed number in decimal if it is negative or large. */
static bool scan_word(const char **at, uint64_t *word, uint8_t *type)
{
	const bool is_negative = scan_literal(at, "-");

	*type = TYPE_UNKNOWN;
	if (scan_literal(at, "0x"))
		return !is_negative && scan_hex(at, word);
	if (!scan_number(at, word))
		return false;
	if (is_negative || *word > UINT16_MAX)
		*type = TYPE_SIGNED | sizeof(int64_t);
	*word = is_negative ? -*word : *word;
	return true;
}

/* [NAME=]WORD, ...) */
static bool scan_args(const char **at, struct call_values *values, struct prototype *prototype)
{
	for (; !scan_literal(at, ")"); values->nr_args++) {
		size_t length;
		uint8_t type;

		if (values->nr_args == ARGS_MAX || (values->nr_args && !scan_literal(at, ", ")))
			return false;
		length = strspn(*at, NAME_LETTERS);
		if ((*at)[length] == '=') {
			prototype->args[values->nr_args].name = format("%.*s", (int)length, *at);
			*at += length + 1;
		}
		if (!scan_word(at, &values->args[values->nr_args], &type))
			return false;
	}
	prototype->nr_args = values->nr_args;
	return true;
}

/* void, or WORD, or -ERRNO (NAME), or -ERRNO (NAME? [WORD]) */
static bool scan_result(const char **at, struct call_values *values)
{
	const char *name;

	if (scan_literal(at, "void")) {
		values->type = TYPE_VOID;
		return true;
	}
	if (!scan_word(at, &values->result, &values->type))
		return false;

	name = *at;
	if (!scan_literal(&name, "(") || (*name != 'E' && !skip_prefix(name, "error")))
		return true;
	*at = name + strspn(name, NAME_LETTERS);
	values->error = -values->result;
	if (scan_literal(at, "?")) {
		values->type = TYPE_UNKNOWN;
		scan_hex(at, &values->result);
	}
	return scan_literal(at, ")");
}

/* What follows the function of @call in the columns of tracefs: [(ARGS)] [= RESULT] */
bool scan_values(struct trace *trace, const char **at, struct call *call)
{
	if (**at == '(') {
		struct prototype *prototype = prototype_new();
		bool ok;

		++*at;
		ok = scan_args(at, &call->values, prototype);
		if (ok && prototype->args[0].name && !types_find(trace->types, call->func->name, 0))
			types_add(trace->types, call->func->name, prototype);
		else
			prototype_free(prototype);
		if (!ok)
			return false;
		call->flags |= CALL_ARGS;
	}
	if (!scan_literal(at, "="))
		return true;
	call->flags |= CALL_RESULT;
	return scan_result(at, &call->values);
}

/* What ends that line: [(stale)] [(given in argN)] [(translated)] [(args unseen)] */
bool scan_error_notes(const char **at, struct call *call)
{
	uint64_t given = scan_literal(at, "(stale)") ? GIVEN_STALE : 0;

	if (scan_literal(at, "(given in arg") &&
	    (!scan_number(at, &given) || given > ARGS_MAX || !scan_literal(at, ")")))
		return false;
	call->flags |= given << GIVEN_SHIFT;
	call->flags |= scan_literal(at, "(translated)") ? CALL_TRANSLATED : 0;
	call->flags |= scan_literal(at, "(args unseen)") ? CALL_BLIND : 0;
	return true;
}

/* What follows the flags with the option "raw", if they say so: TYPE RESULT ERROR [ARG...] */
bool scan_raw_values(const char **at, uint64_t flags, struct call_values *values)
{
	uint64_t type, error;

	if (!(flags & (CALL_RESULT | CALL_ARGS)))
		return true;
	if (!scan_hex(at, &type) || !scan_hex(at, &values->result) || !scan_number(at, &error))
		return false;

	values->type = type;
	values->error = error;
	while (values->nr_args < ARGS_MAX && scan_hex(at, &values->args[values->nr_args]))
		values->nr_args++;
	return true;
}

/* The fields of the kfi:call event, or of a record as trace-cmd prints it */
struct call_values values_of_event(const struct event *event)
{
	struct call_values values = {
		.result = event_number(event, "result"),
		.error = event_number(event, "error"),
		.type = event_number(event, "result_type"),
		.nr_args = event_number(event, "nr_args"),
	};
	char name[] = "arg1";

	for (size_t i = 0; i < ARGS_MAX; i++, name[3]++)
		values.args[i] = event_number(event, name);
	return values;
}
