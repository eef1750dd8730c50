/* SPDX-License-Identifier: GPL-2.0 */
/* Following one call down to where its time went */
#ifndef KFI_EXPLAIN_H
#define KFI_EXPLAIN_H

#include "analysis/paths.h"

bool only_waits(const struct func *func);
void explain(struct paths *paths, bool awake, struct json_object *call);
char *cause_in_words(const struct json_object *call);
bool is_unproven(const json_object *call);
void print_explanation(const json_object *call, size_t rank);
void print_unproven_hint(void);

#endif
