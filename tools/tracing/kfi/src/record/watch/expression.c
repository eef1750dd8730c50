// SPDX-License-Identifier: GPL-2.0
/* Parsing the C that names a fixed place in memory: [MODULE:]VARIABLE{.MEMBER|[INDEX]} */
#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "record/watch/internal.h"

#define NO_POINTERS	"a watch is on a fixed address, so it cannot follow a pointer; " \
			"watch the pointer itself, or the 0xADDRESS that it holds"

static char *take_name(const char **at)
{
	const char *start = *at;

	if (isdigit((unsigned char)*start))
		return NULL;
	while (isalnum((unsigned char)**at) || **at == '_' || **at == '$')
		++*at;
	return *at == start ? NULL : must_have(strndup(start, *at - start));
}

/* Parse a decimal, octal or hexadecimal index, and the "]" after it. */
static bool take_index(const char **at, uint64_t *index)
{
	char *end;

	if (!isdigit((unsigned char)**at))
		return false;
	errno = 0;
	*index = strtoull(*at, &end, 0);
	*at = end + (*end == ']');
	return !errno && *end == ']';
}

/* Parse one step. Returns NULL, or a sentence that says what is wrong. */
static const char *take_step(const char **at, struct step *step)
{
	if (skip_prefix(*at, "->"))
		return NO_POINTERS;

	switch (*(*at)++) {
	case '.':
		step->member = take_name(at);
		return step->member ? NULL : "the name of a member must follow '.'";
	case '[':
		return take_index(at, &step->index) ? NULL : "an index is a number in [ and ]";
	default:
		return "only .MEMBER and [INDEX] can follow the variable";
	}
}

static const char *parse(const char *at, struct expression *expression)
{
	const char *colon = strchr(at, ':'), *wrong = NULL;

	if (colon && colon != at) {
		expression->module = must_have(strndup(at, colon - at));
		/* The kernel spells a module's name with "_" where its file has "-". */
		for (char *dash = expression->module; (dash = strchr(dash, '-'));)
			*dash = '_';
		at = colon + 1;
	}
	if (*at == '*')
		return NO_POINTERS;
	expression->variable = take_name(&at);
	if (!expression->variable)
		return "it must begin with the name of a variable";

	while (*at && !wrong) {
		struct step *step;

		expression->steps = grow_array(expression->steps, expression->count, sizeof(*step));
		step = &expression->steps[expression->count++];
		*step = (struct step){ .at = (int)(at - expression->text) };
		wrong = take_step(&at, step);
	}
	return wrong;
}

/* Returns NULL, or a message to free. Either way @expression needs cleanup_expression(). */
char *expression_parse(const char *text, struct expression *expression)
{
	const char *wrong;

	*expression = (struct expression){ .text = text };
	wrong = parse(text, expression);
	return wrong ? format("cannot watch '%s': %s", text, wrong) : NULL;
}

void cleanup_expression(struct expression *expression)
{
	for (size_t i = 0; i < expression->count; i++)
		free(expression->steps[i].member);
	free(expression->steps);
	free(expression->module);
	free(expression->variable);
}
