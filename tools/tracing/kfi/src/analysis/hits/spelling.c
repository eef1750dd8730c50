// SPDX-License-Identifier: GPL-2.0
/* Taking the name of a watch apart: "mod:f(result)+8", "ptr->8", "counts+4&0x38" */
#include <ctype.h>
#include <string.h>

#include "analysis/hits/internal.h"

/* Returns the end of the variable's name in "(TYPE)MODULE:VARIABLE.member" and the like. */
static const char *end_of_variable(const char *at, bool is_c)
{
	const char *colon;

	for (int depth = 0; *at && (depth || strchr("( \t*", *at)); at++)
		depth += (*at == '(') - (*at == ')');
	colon = at + strcspn(at, ":.[(+&/>");
	if (*colon == ':')
		at = colon + 1;
	while (isalnum((unsigned char)*at) || *at == '_' ||
	       (*at == '.' && (!is_c || isdigit((unsigned char)at[1]))))
		at++;
	return at;
}

/* Returns the watch on the copy that @cpu has of a variable, or NULL if @record names a copy. */
char *watch_on_copy(const struct watch_record *record, const char *cpu)
{
	const char *text = record->expression, *rest = end_of_variable(text, record->label);
	const char *mask = strchrnul(rest, '&');

	if (strchr(text, '@'))
		return NULL;
	/* The kernel's name lacks the length, which is 4 after an offset unless it is given. */
	if (!record->label && *rest && record->length && record->length != 4)
		return format("%.*s@%s%.*s/%u%s", (int)(rest - text), text, cpu,
			      (int)(mask - rest), rest, record->length, mask);
	return format("%.*s@%s%s", (int)(rest - text), text, cpu, rest);
}

/* Returns the function from which the watch @name takes its objects, or NULL if none does. */
char *watch_function(const char *name, bool *is_result)
{
	const char *open = strchr(name, '('), *colon;

	if (!open)
		return NULL;
	colon = memchr(name, ':', open - name);
	name = colon ? colon + 1 : name;
	*is_result = skip_prefix(open, "(result)");
	return must_have(strndup(name, open - name));
}

/* Returns the length of @name without its last @offset. */
static size_t split_offset(const char *name, uint64_t *offset)
{
	size_t length = strlen(name);

	while (length && isdigit((unsigned char)name[length - 1]))
		length--;
	*offset = strtoull(name + length, NULL, 10);
	return length - (length && name[length - 1] == '+');
}

/* May @piece be a part of the range that begins at @first? If so, @distance is how far in. */
bool is_later_piece(const char *piece, const char *first, uint64_t *distance)
{
	uint64_t offset, first_offset;
	const size_t length = split_offset(piece, &offset);

	if (length != split_offset(first, &first_offset) || strncmp(piece, first, length) != 0)
		return false;
	*distance = offset - first_offset;
	return offset > first_offset;
}
