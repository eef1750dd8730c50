// SPDX-License-Identifier: GPL-2.0
/* Building a result with json-c */
#include <stdio.h>
#include <string.h>

#include "write/json.h"
#include "write/style.h"

static json_object *add(json_object *parent, const char *key, json_object *value)
{
	if (key ? json_object_object_add_ex(parent, key, value, JSON_C_OBJECT_KEY_IS_CONSTANT) :
		  json_object_array_add(parent, value))
		must_have(NULL);
	return value;
}

json_object *add_object(json_object *parent, const char *key)
{
	return add(parent, key, new_result());
}

json_object *add_array(json_object *parent, const char *key)
{
	return add(parent, key, must_have(json_object_new_array()));
}

/* Bytes that are not UTF-8, as in a task's name, are escaped. A @text of NULL becomes null. */
void add_text(json_object *parent, const char *key, const char *text)
{
	char *valid __free(free) = text ? escape_text(text, false) : NULL;

	add(parent, key, valid ? must_have(json_object_new_string(valid)) : NULL);
}

void add_number(json_object *parent, const char *key, uint64_t number)
{
	add(parent, key, must_have(json_object_new_uint64(number)));
}

void add_signed(json_object *parent, const char *key, int64_t number)
{
	add(parent, key, must_have(json_object_new_int64(number)));
}

void add_flag(json_object *parent, const char *key, bool flag)
{
	add(parent, key, must_have(json_object_new_boolean(flag)));
}

/* Add "task", "pid" and, unless it is the top level, "instance". */
void add_task(json_object *parent, const struct task *task)
{
	add_text(parent, "task", task->name);
	add_signed(parent, "pid", task->pid);
	if (*task->instance)
		add_text(parent, "instance", task->instance);
}

/* Add @part as a percentage of @whole, with one decimal. */
void add_share(json_object *parent, const char *key, uint64_t part, uint64_t whole)
{
	double percent = whole ? 100.0 * (double)part / (double)whole : 0;

	char *text __free(free) = format("%.1f", percent);

	add(parent, key, must_have(json_object_new_double_s(percent, text)));
}

json_object *member(const json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

const char *text_at(const json_object *object, const char *key)
{
	return json_object_get_string(member(object, key)) ?: "";
}

uint64_t number_at(const json_object *object, const char *key)
{
	return json_object_get_uint64(member(object, key));
}

json_object *new_result(void)
{
	return must_have(json_object_new_object());
}

static const char *text_of(json_object *object, int flags)
{
	flags |= JSON_C_TO_STRING_NOSLASHESCAPE;
	return must_have((char *)json_object_to_json_string_ext(object, flags));
}

/* Print a whole result, indented. */
void print_json(json_object *object)
{
	puts(text_of(object, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED));
}

/* Print one item of a result that is too large to build in memory, with no newline. */
void put_json(json_object *object)
{
	fputs(text_of(object, JSON_C_TO_STRING_PLAIN), stdout);
}

/* Print a non-empty object, left open, and begin an array @key in it. The caller prints "]}". */
void put_json_up_to(json_object *object, const char *key)
{
	const char *text = text_of(object, JSON_C_TO_STRING_PLAIN);

	printf("%.*s,\"%s\":[", (int)strlen(text) - 1, text, key);
}
