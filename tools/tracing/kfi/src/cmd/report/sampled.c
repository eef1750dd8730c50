// SPDX-License-Identifier: GPL-2.0
/* The pruned functions that samples show in the self time of recorded calls */
#include <string.h>

#include "cmd/report/report.h"

#define ROWS_SHOWN	10

/**
 * struct suspect - the time of a pruned function in the self time of a recorded one
 * @func: the pruned function
 * @around: the recorded one
 * @kind: how the time was spent, as in struct explanation
 * @time: how much
 * @samples: the number of samples that show it
 */
struct suspect {
	const struct func	*func;
	const struct func	*around;
	const char		*kind;
	uint64_t		time;
	uint64_t		samples;
};

/* Explain the self time of a call that is being left, as if it had no callees. */
void suspects_add(struct map *suspects, struct names *names, const struct visit *visit)
{
	struct paths paths = {};
	struct branch *branch = paths_add(&paths, NULL, visit);
	struct explanation found;
	struct suspect *suspect;

	for (size_t i = 0; i < visit->samples.count; i++) {
		if (visit->samples.list[i].level == visit->level)
			explain_add_sample(&paths, branch, visit, &visit->samples.list[i], names);
	}

	found = explain(&paths, false);
	if (found.cause.samples) {
		suspect = map_get_or_make(suspects, (uintptr_t)found.cause.func,
					  (uintptr_t)branch->func | !strcmp(found.kind, "sleeping"),
					  sizeof(*suspect));
		*suspect = (struct suspect){
			found.cause.func, branch->func, found.kind,
			suspect->time + found.cause.time, suspect->samples + found.cause.samples
		};
	}
	free(found.steps);
	paths_free(&paths);
}

void suspects_describe(const struct map *suspects, json_object *result)
{
	void **all __free(free) = map_values(suspects);
	json_object *rows = add_array(result, "sampled");

	for (size_t i = 0; all[i]; i++) {
		const struct suspect *suspect = all[i];
		json_object *row = add_object(rows, NULL);

		add_text(row, "name", suspect->func->name);
		add_text(row, "in", suspect->around->name);
		add_text(row, "kind", suspect->kind);
		add_number(row, "time_ns", suspect->time);
		add_number(row, "samples", suspect->samples);
	}
	sort_rows(rows, "time_ns", "samples", "name");
}

void suspects_print(json_object *result)
{
	static const struct column columns[] = {
		{ "ABOUT", "time_ns", COLUMN_DURATION, false },
		{ "SAMPLES", "samples", COLUMN_NUMBER, false },
		{ "KIND", "kind", COLUMN_TEXT, false },
		{ "FUNCTION", "name", COLUMN_TEXT, false },
		{ "IN SELF OF", "in", COLUMN_TEXT, false },
		{}
	};
	json_object *rows = member(result, "sampled");

	if (!json_object_array_length(rows))
		return;
	limit_rows(rows, ROWS_SHOWN);
	print_heading("Pruned functions that were slow; sampled, not measured");
	print_table(columns, rows);
}
