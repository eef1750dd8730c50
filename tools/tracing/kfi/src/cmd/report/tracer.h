/* SPDX-License-Identifier: GPL-2.0 */
/* How the tracer itself affected the figures of a report */
#ifndef KFI_REPORT_TRACER_H
#define KFI_REPORT_TRACER_H

#include "write/write.h"

/* Add "overhead" to @result, which must already have its "functions". */
void tracer_describe(const struct trace_facts *facts, struct json_object *result);

void tracer_print_cost(json_object *result);
void tracer_print_pruned(json_object *result, bool all);

#endif
