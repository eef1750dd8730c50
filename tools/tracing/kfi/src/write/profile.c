// SPDX-License-Identifier: GPL-2.0
/* A profile as JSON, with a row for each function */
#include <inttypes.h>

#include "write/write.h"

/* Add "name", and "address" if another function has the same name. */
void add_func(json_object *object, const struct func *func)
{
	char *address __free(free) = func->has_twin ? format("0x%" PRIx64, func->address) : NULL;

	add_text(object, "name", func->name);
	if (address)
		add_text(object, "address", address);
}

static void add_tally(json_object *row, struct tally *tally)
{
	struct quantiles *durations = &tally->durations;

	add_func(row, tally->func);
	add_number(row, "count", durations->count);
	add_number(row, "total_ns", tally->total);
	add_number(row, "self_ns", tally->self);
	add_number(row, "sum_ns", tally->sum);
	add_number(row, "min_ns", durations->min);
	add_number(row, "avg_ns", durations->count ? tally->sum / durations->count : 0);
	add_number(row, "max_ns", durations->max);
	add_number(row, "p50_ns", quantiles_get(durations, 50));
	add_number(row, "p99_ns", quantiles_get(durations, 99));
	add_number(row, "running_ns", tally_running(tally));
	add_number(row, "sleeping_ns", tally->sleeping);
	add_number(row, "runnable_ns", tally->runnable);
	add_number(row, "interrupted_ns", tally->interrupted);
	add_number(row, "unknown_ns", tally->unknown);
	add_number(row, "unfinished", tally->unfinished);
	add_number(row, "unfinished_ns", tally->unfinished_total);
}

/* The tracer's cost is an average, so it can exceed a short call. The result is then 0. */
static void add_correction(json_object *row, const struct tally *tally)
{
	add_number(row, "corrected_ns", excess(tally->total, tally->overhead / PSEC_PER_NSEC));
	add_number(row, "corrected_self_ns",
		   excess(tally->self, tally->self_overhead / PSEC_PER_NSEC));
}

/* Add an array with a row for each tally, in no order. */
json_object *profile_rows(const struct profile *profile, const struct trace_facts *facts,
			  json_object *result, const char *key)
{
	void **tallies __free(free) = map_values(&profile->tallies);
	json_object *rows = add_array(result, key);

	for (size_t i = 0; tallies[i]; i++) {
		json_object *row = add_object(rows, NULL);
		struct tally *tally = tallies[i];

		add_tally(row, tally);
		/* Calls that were too deep or paused had a cost too, beneath unknown callers. */
		if (tally->durations.count && !tally->uncosted &&
		    !facts->too_deep && !facts->paused)
			add_correction(row, tally);
	}
	return rows;
}
