// SPDX-License-Identifier: GPL-2.0
/* How the tracer itself affected the figures of a report: its own time, and what it pruned */
#include <inttypes.h>
#include <stdio.h>

#include "cmd/report/report.h"

#define PRUNED_SHOWN	10

static bool all_are_corrected(const json_object *rows)
{
	for (size_t i = 0; i < json_object_array_length(rows); i++) {
		json_object *row = json_object_array_get_idx(rows, i);

		if (number_at(row, "count") && !member(row, "corrected_ns"))
			return false;
	}
	return true;
}

void tracer_describe(const struct trace_facts *facts, json_object *result)
{
	overhead_describe(facts, all_are_corrected(member(result, "functions")), result);
}

void tracer_print_cost(json_object *result)
{
	json_object *overhead = member(result, "overhead");
	uint64_t dropped = number_at(overhead, "dropped");

	printf("%s", style(STYLE_FAINT));
	if (member(overhead, "not_corrected"))
		printf("# not corrected for the tracer's own time: %s",
		       text_at(overhead, "not_corrected"));
	else
		printf("# CORRECTED is TOTAL less the tracer's own time, about %s a call",
		       show_duration(number_at(overhead, "call_ps") / PSEC_PER_NSEC).text);
	if (dropped)
		printf("\n# %" PRIu64 " call%s under mintime cost about %s in all", dropped,
		       plural(dropped), show_duration(number_at(overhead, "dropped_ns")).text);
	printf("%s\n", style(STYLE_PLAIN));
}

void tracer_print_pruned(json_object *result, bool all)
{
	const json_object *names = member(member(result, "trace"), "pruned");
	size_t count = json_object_array_length(names);
	size_t shown = all ? count : min_u64(count, PRUNED_SHOWN);

	if (count)
		print_heading("Pruned for being hot and short; their time is in their callers");
	for (size_t i = 0; i < shown; i++) {
		put_text(json_object_get_string(json_object_array_get_idx(names, i)));
		putchar('\n');
	}
	if (shown < count)
		printf("and %zu more; --pruned lists all\n", count - shown);
}
