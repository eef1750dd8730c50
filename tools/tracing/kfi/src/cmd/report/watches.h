/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hits of ksym_tracer's watches, by the function that made them and by the
 * value that it left
 */
#ifndef KFI_WATCHES_H
#define KFI_WATCHES_H

#include "write/write.h"

/**
 * struct watches - the sums of all hits; a zeroed one is empty
 * @names: holds the strings in the keys
 * @accessors: a struct accessor for each watch and function
 * @values: a struct value for each accessor and new value
 */
struct watches {
	struct names	names;
	struct map	accessors;
	struct map	values;
};

void watches_add(struct watches *watches, const struct event *access);
void watches_describe(const struct watches *watches, json_object *result, uint64_t limit);
void watches_print(const json_object *result);
void watches_free(struct watches *watches);

#endif
