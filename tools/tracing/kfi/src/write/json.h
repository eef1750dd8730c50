/* SPDX-License-Identifier: GPL-2.0 */
/* Building a result as JSON objects, reading it back, and printing it */
#ifndef KFI_JSON_H
#define KFI_JSON_H

#include <json-c/json.h>

#include "read/read.h"

/* Each adds a value to @parent, which is an array if @key is NULL. @key is not copied. */
struct json_object *add_object(struct json_object *parent, const char *key);
json_object *add_array(json_object *parent, const char *key);
void add_text(json_object *parent, const char *key, const char *text);
void add_number(json_object *parent, const char *key, uint64_t number);
void add_signed(json_object *parent, const char *key, int64_t number);
void add_flag(json_object *parent, const char *key, bool flag);
void add_task(json_object *parent, const struct task *task);
void add_share(json_object *parent, const char *key, uint64_t part, uint64_t whole);

/* A key that is missing reads as NULL, "" or 0. */
json_object *member(const json_object *object, const char *key);
const char *text_at(const json_object *object, const char *key);
uint64_t number_at(const json_object *object, const char *key);

json_object *new_result(void);
void print_json(json_object *object);
void put_json(json_object *object);
void put_json_up_to(json_object *object, const char *key);

/* For "json_object *result __free(json)" */
static inline void cleanup_json(json_object **object)
{
	json_object_put(*object);
}

#endif
