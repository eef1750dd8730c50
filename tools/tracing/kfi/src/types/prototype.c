// SPDX-License-Identifier: GPL-2.0
/*
 * Building a prototype, and its form in a trace. That is one word, with "~" for a blank:
 *
 *	FUNCTION:NR_ARGS:TYPE,,SPELLING[:TYPE,NAME,SPELLING...]
 *
 * The result comes first, and each TYPE is in hexadecimal.
 */
#include <stdio.h>
#include <string.h>

#include "types/internal.h"

struct prototype *prototype_new(void)
{
	return must_have(calloc(1, sizeof(struct prototype)));
}

static void free_declaration(struct declaration *declaration)
{
	free(declaration->name);
	free(declaration->spelling);
}

void prototype_free(struct prototype *prototype)
{
	if (!prototype)
		return;
	free_declaration(&prototype->result);
	for (size_t i = 0; i < ARGS_MAX; i++)
		free_declaration(&prototype->args[i]);
	free(prototype);
}

static bool fits(uint8_t type, size_t word_size)
{
	return type == TYPE_VOID || (type & TYPE_SIZE && (type & TYPE_SIZE) <= word_size);
}

/*
 * These take @spelling over. A @type that is too large for its size bits has none. They
 * return false once the registers no longer match the declarations, as after a structure.
 */
bool prototype_set_result(struct prototype *prototype, char *spelling, uint8_t type,
			  size_t word_size)
{
	prototype->result = (struct declaration){ NULL, spelling, type };
	if (fits(type, word_size))
		return true;

	/* A wide result may be returned through a pointer that comes before the arguments. */
	prototype->result.type = (type & TYPE_KIND) == TYPE_SIGNED ? TYPE_UNKNOWN : TYPE_OTHER;
	prototype->nr_args = ARGS_MAX;
	return false;
}

bool prototype_add_arg(struct prototype *prototype, const char *name, char *spelling, uint8_t type,
		       size_t word_size)
{
	if (prototype->nr_args == ARGS_MAX || !fits(type, word_size)) {
		prototype->nr_args = ARGS_MAX;
		free(spelling);
		return false;
	}
	prototype->args[prototype->nr_args++] =
		(struct declaration){ name && *name ? format("%s", name) : NULL, spelling, type };
	return true;
}

static void put_part(FILE *out, const char *text)
{
	fputc(',', out);
	for (const char *at = text ?: ""; *at; at++)
		fputc(*at <= ' ' || strchr(":,", *at) ? '~' : *at, out);
}

static void put_declaration(FILE *out, const struct declaration *declaration)
{
	fprintf(out, ":%x", declaration->type);
	put_part(out, declaration->name);
	put_part(out, declaration->spelling);
}

char *prototype_encode(const char *name, const struct prototype *prototype)
{
	char *text;
	size_t size;
	FILE *out = must_have(open_memstream(&text, &size));

	fprintf(out, "%s:%u", name, prototype->nr_args);
	put_declaration(out, &prototype->result);
	for (size_t i = 0; i < prototype->nr_args; i++)
		put_declaration(out, &prototype->args[i]);
	return must_have(fclose(out) ? NULL : text);
}

static char *take_part(char **rest)
{
	const char *part = strsep(rest, ",");

	return part && *part ? format("%s", part) : NULL;
}

static struct declaration take_declaration(char **rest)
{
	char *text = strsep(rest, ":");
	struct declaration declaration = {};

	if (text) {
		declaration.type = strtoul(strsep(&text, ","), NULL, 16);
		declaration.name = take_part(&text);
		declaration.spelling = take_part(&text);
	}
	return declaration;
}

/* Whatever is missing from @text stays unknown. */
void types_add_encoded(struct types *types, const char *text)
{
	char *copy __free(free) = format("%s", text);
	struct prototype *prototype = prototype_new();
	char *rest = copy;
	const char *name;
	uint64_t count;

	for (char *tilde = copy; (tilde = strchr(tilde, '~'));)
		*tilde = ' ';
	name = strsep(&rest, ":");
	if (!parse_number(strsep(&rest, ":") ?: "", 0, ARGS_MAX, &count))
		count = ARGS_MAX;
	prototype->nr_args = count;
	prototype->result = take_declaration(&rest);
	for (size_t i = 0; i < prototype->nr_args; i++)
		prototype->args[i] = take_declaration(&rest);
	types_add(types, name, prototype);
}
