// SPDX-License-Identifier: GPL-2.0
/*
 * The hits of ksym_tracer's watches, by the function that made them and by the
 * value that it left
 */
#include <inttypes.h>
#include <string.h>

#include "cmd/report/report.h"

/* The most values that are listed for one accessor, since a counter has a new one at each hit */
#define VALUES_MAX	32

/**
 * struct accessor - a function that touched a watched variable
 * @watch: what the user called the variable
 * @piece: what the kernel calls it
 * @name: the function
 * @reads: some hit was a read, or may have been
 * @writes: some hit was a write, or may have been
 * @hits: the number of hits
 * @changes: how many of them changed the value
 * @values: how many of its values have a row
 * @other_values: the number of hits whose value has no row
 */
struct accessor {
	const char	*watch;
	const char	*piece;
	const char	*name;
	bool		reads;
	bool		writes;
	uint64_t	hits;
	uint64_t	changes;
	unsigned int	values;
	uint64_t	other_values;
};

struct value {
	const struct accessor	*accessor;
	uint64_t		value;
	struct value_text	text;
	uint64_t		hits;
	struct origin		first;
};

void watches_add(struct watches *watches, const struct watch_record *hit)
{
	struct accessor *accessor = map_get_or_make(&watches->accessors, (uintptr_t)hit->name,
						    (uintptr_t)hit->func, sizeof(*accessor));
	const uint64_t new = hit->new.word;
	struct value *value = map_get(&watches->values, (uintptr_t)accessor, new);

	accessor->watch = hit->expression;
	accessor->piece = hit->name;
	accessor->name = hit->func ?: "";
	accessor->reads |= !!strchr(hit->mode, 'R');
	accessor->writes |= !!strchr(hit->mode, 'W');
	accessor->hits++;
	accessor->changes += new != hit->old.word;

	if (!value && accessor->values < VALUES_MAX) {
		value = map_get_or_make(&watches->values, (uintptr_t)accessor, new, sizeof(*value));
		*value = (struct value){
			accessor, new, show_watched(hit, &hit->new), 0, hit->origin
		};
		accessor->values++;
	}
	if (value)
		value->hits++;
	else
		accessor->other_values++;
}

static int compare_accessors(const struct accessor *first, const struct accessor *second)
{
	return strcmp(first->watch, second->watch) ?: descending(first->hits, second->hits) ?:
	       strcmp(first->name, second->name) ?: strcmp(first->piece, second->piece);
}

static int by_accessor(const void *a, const void *b)
{
	return compare_accessors(*(struct accessor * const *)a, *(struct accessor * const *)b);
}

static int by_value(const void *a, const void *b)
{
	const struct value *first = *(struct value *const *)a, *second = *(struct value *const *)b;

	return compare_accessors(first->accessor, second->accessor) ?:
	       descending(first->hits, second->hits) ?: descending(second->value, first->value);
}

static json_object *add_row(json_object *rows, const struct accessor *accessor, uint64_t hits)
{
	json_object *row = add_object(rows, NULL);

	add_text(row, "watch", accessor->watch);
	add_text(row, "name", accessor->piece);
	add_text(row, "function", accessor->name);
	add_number(row, "hits", hits);
	return row;
}

static void add_accessors(const struct watches *watches, json_object *rows)
{
	void **list __free(free) = map_values(&watches->accessors);

	qsort(list, watches->accessors.count, sizeof(*list), by_accessor);
	for (size_t i = 0; list[i]; i++) {
		const struct accessor *accessor = list[i];
		json_object *row = add_row(rows, accessor, accessor->hits);

		add_text(row, "mode", !accessor->writes ? "R" : accessor->reads ? "RW" : "W");
		add_number(row, "changes", accessor->changes);
		add_number(row, "other_values", accessor->other_values);
	}
}

static void add_values(const struct watches *watches, json_object *rows)
{
	void **list __free(free) = map_values(&watches->values);

	qsort(list, watches->values.count, sizeof(*list), by_value);
	for (size_t i = 0; list[i]; i++) {
		const struct value *value = list[i];
		json_object *row = add_row(rows, value->accessor, value->hits);

		char *hex __free(free) = format("0x%" PRIx64, value->value);

		add_number(row, "value", value->value);
		add_text(row, "text", value->text.text);
		add_text(row, "hex", hex);
		add_number(row, "first_ns", value->first.time);
		add_task(row, value->first.task);
	}
}

/* Add "watch_accessors" and "watch_values". A @limit of 0 shows all rows. */
void watches_describe(const struct watches *watches, json_object *result, uint64_t limit)
{
	json_object *accessors = add_array(result, "watch_accessors");
	json_object *values = add_array(result, "watch_values");

	add_accessors(watches, accessors);
	add_values(watches, values);
	limit_rows(accessors, limit);
	limit_rows(values, limit);
}

void watches_print(const json_object *result)
{
	static const struct column accessors[] = {
		{ "HITS", "hits", COLUMN_NUMBER, false },
		{ "CHANGES", "changes", COLUMN_NUMBER, false },
		{ "UNLISTED", "other_values", COLUMN_NUMBER, true },
		{ "TYPE", "mode", COLUMN_TEXT, false },
		{ "WATCH", "watch", COLUMN_TEXT, false },
		{ "FUNCTION", "function", COLUMN_TEXT, false },
		{}
	}, values[] = {
		{ "HITS", "hits", COLUMN_NUMBER, false },
		{ "VALUE", "text", COLUMN_NUMBER, false },
		{ "HEX", "hex", COLUMN_NUMBER, false },
		{ "WATCH", "watch", COLUMN_TEXT, false },
		{ "FUNCTION", "function", COLUMN_TEXT, false },
		{ "FIRST AT", "first_ns", COLUMN_TIMESTAMP, false },
		{ "PID", "pid", COLUMN_NUMBER, false },
		{ "TASK", "task", COLUMN_TEXT, false },
		{}
	};

	if (!json_object_array_length(member(result, "watch_accessors")))
		return;
	print_heading("Watch hits by accessor");
	print_table(accessors, member(result, "watch_accessors"));
	print_heading("Watch hits by value");
	print_table(values, member(result, "watch_values"));
}

void watches_free(struct watches *watches)
{
	map_free(&watches->accessors, free);
	map_free(&watches->values, free);
}
