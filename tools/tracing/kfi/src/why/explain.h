/* SPDX-License-Identifier: GPL-2.0 */
/* Following one call down to where its time went */
#ifndef KFI_EXPLAIN_H
#define KFI_EXPLAIN_H

#include "analysis/paths.h"

void explain(struct paths *paths, bool awake, struct json_object *call);
void print_explanation(const json_object *call, size_t rank);

#endif
