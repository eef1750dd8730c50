/* SPDX-License-Identifier: GPL-2.0 */
/* The hits of ksym_tracer's watches, by who made them and by the value that they left */
#ifndef KFI_WATCHES_H
#define KFI_WATCHES_H

#include "write/write.h"

/**
 * struct watches - all zeros is none
 * @names: the texts in the keys
 * @accessors: by watch and function
 * @values: by accessor and new value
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
