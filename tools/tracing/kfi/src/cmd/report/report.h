/* SPDX-License-Identifier: GPL-2.0 */
/* kfi report: the parts of its result besides the table of functions */
#ifndef KFI_REPORT_H
#define KFI_REPORT_H

#include "write/write.h"

/* One bucket from 0, and three for each power of ten: from 1, 2 and 5 times that power */
#define HISTOGRAM_BUCKETS	(1 + 3 * 19)

/* A zeroed histogram is empty. */
struct histogram {
	uint64_t	counts[HISTOGRAM_BUCKETS];
	uint64_t	sums[HISTOGRAM_BUCKETS];
};

/* histogram.c */
void histogram_add(struct histogram *histogram, uint64_t ns);
void histogram_describe(const struct histogram *histogram, json_object *rows);
void histogram_print(json_object *rows);

/**
 * struct focus - the options --callers, --callees and --histogram; a zeroed one asks for nothing
 * @callers_of: the functions whose callers are wanted
 * @callees_of: the functions whose callees are wanted
 * @histogram_of: the functions whose durations are wanted
 * @callers: the calls of @callers_of, by the function that made them
 * @callees: the children of the calls of @callees_of, by function
 * @histogram: the durations of the calls of @histogram_of that returned
 */
struct focus {
	struct patterns		callers_of;
	struct patterns		callees_of;
	struct patterns		histogram_of;
	struct profile		callers;
	struct profile		callees;
	struct histogram	histogram;
};

static inline bool focus_is_wanted(const struct focus *focus)
{
	return focus->callers_of.words.count || focus->callees_of.words.count ||
	       focus->histogram_of.words.count;
}

/* focus.c */
bool focus_enter(struct focus *focus, const struct visit *visit);
void focus_leave(struct focus *focus, const struct visit *visit);
void focus_free(struct focus *focus);

/*
 * The hits of ksym_tracer's watches, by the function that made them and by the
 * value that it left
 */
/**
 * struct watches - the sums of all hits; a zeroed one is empty
 * @accessors: a struct accessor for each watch and function
 * @values: a struct value for each accessor and new value
 */
struct watches {
	struct map	accessors;
	struct map	values;
};

/* watches.c */
void watches_add(struct watches *watches, const struct watch_record *hit);
void watches_describe(const struct watches *watches, json_object *result, uint64_t limit);
void watches_print(const json_object *result);
void watches_free(struct watches *watches);

/* sampled.c: @suspects starts empty; free it with map_free() and free(). */
void suspects_add(struct map *suspects, struct names *names, const struct visit *visit);
void suspects_describe(const struct map *suspects, json_object *result);
void suspects_print(json_object *result);

/* tracer.c: add "overhead" to @result, which must already have its "functions". */
void tracer_describe(const struct trace_facts *facts, struct json_object *result);

void tracer_print_cost(json_object *result);
void tracer_print_pruned(json_object *result, bool all);

#endif
