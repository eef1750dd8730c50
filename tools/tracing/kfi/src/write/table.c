// SPDX-License-Identifier: GPL-2.0
/* Printing an array of JSON objects as a table */
#include <stdio.h>
#include <string.h>

#include "write/style.h"
#include "write/table.h"

#define COLUMNS_MAX	24

void print_heading(const char *text)
{
	printf("\n%s", style(STYLE_BOLD));
	put_text(text);
	printf("%s\n", style(STYLE_PLAIN));
}

void print_comment(const char *text)
{
	printf("%s# %s%s\n", style(STYLE_FAINT), text, style(STYLE_PLAIN));
}

/* Pad the unit "s" to two characters, so that the decimal points line up. */
static char *pad_unit(struct shown time)
{
	return format("%s%s", time.text, strstr(time.text, " s") ? " " : "");
}

static char *cell(const struct column *column, json_object *value)
{
	if (!value)
		return format("-");

	switch (column->kind) {
	case COLUMN_DURATION:
		return pad_unit(show_duration(json_object_get_uint64(value)));
	case COLUMN_CHANGE:
		return pad_unit(show_change(json_object_get_int64(value)));
	case COLUMN_TIMESTAMP:
		return format("%s", show_timestamp(json_object_get_uint64(value)).text);
	case COLUMN_SHARE:
		return format("%s%%", json_object_get_string(value));
	default:
		return escape_text(json_object_get_string(value), true);
	}
}

static int characters(const char *text)
{
	int count = 0;

	for (; *text; text++)
		count += (*text & 0xc0) != 0x80;
	return count;
}

/* Returns 0 for a column that is left out. */
static int width_of(const struct column *column, const json_object *rows)
{
	int width = characters(column->title);
	bool wanted = !column->optional;

	for (size_t i = 0; i < json_object_array_length(rows); i++) {
		json_object *value = member(json_object_array_get_idx(rows, i), column->key);

		char *text __free(free) = cell(column, value);

		wanted |= json_object_get_boolean(value);
		if (characters(text) > width)
			width = characters(text);
	}
	return wanted ? width : 0;
}

static enum style style_of(const struct column *column, json_object *value)
{
	int64_t change = column->kind == COLUMN_CHANGE ? json_object_get_int64(value) : 0;

	return change > 0 ? STYLE_BAD : change < 0 ? STYLE_GOOD : STYLE_PLAIN;
}

/* A NULL @row prints the titles. Padding waits for the next text, so no line ends in a blank. */
static void print_row(const struct column *columns, const int *widths, const json_object *row)
{
	int owed = 0;

	for (size_t i = 0; columns[i].title; i++) {
		json_object *value = member(row, columns[i].key);

		char *text __free(free) = row ? cell(&columns[i], value) : NULL;
		enum style colour = row ? style_of(&columns[i], value) : STYLE_FAINT;
		const char *shown = text ?: columns[i].title;
		int spare = widths[i] - characters(shown);
		bool left = columns[i].kind == COLUMN_TEXT;

		if (!widths[i])
			continue;
		owed += left ? 0 : spare;
		if (*shown) {
			printf("%*s%s%s%s", owed, "", colour ? style(colour) : "", shown,
			       colour ? style(STYLE_PLAIN) : "");
			owed = 0;
		}
		owed += 2 + (left ? spare : 0);
	}
	putchar('\n');
}

void print_table(const struct column *columns, const json_object *rows)
{
	int widths[COLUMNS_MAX] = {};

	for (size_t i = 0; columns[i].title; i++) {
		if (i == COLUMNS_MAX)
			abort();
		widths[i] = width_of(&columns[i], rows);
	}
	print_row(columns, widths, NULL);
	for (size_t i = 0; i < json_object_array_length(rows); i++)
		print_row(columns, widths, json_object_array_get_idx(rows, i));
}

/* The sort keys are global, since json-c passes no context to the comparison. */
static const char *sort_keys[2], *sort_name_key;

static int compare_rows(const void *a, const void *b)
{
	const json_object *first = *(json_object * const *)a, *second = *(json_object * const *)b;

	for (size_t i = 0; i < ARRAY_SIZE(sort_keys) && sort_keys[i]; i++) {
		int order = descending(number_at(first, sort_keys[i]),
				       number_at(second, sort_keys[i]));

		if (order)
			return order;
	}
	return strcmp(text_at(first, sort_name_key), text_at(second, sort_name_key));
}

/*
 * Sort by @key and then by @tie_key, the largest first, and then by the text at
 * @name_key. @tie_key may be NULL.
 */
void sort_rows(json_object *rows, const char *key, const char *tie_key, const char *name_key)
{
	sort_keys[0] = key;
	sort_keys[1] = tie_key;
	sort_name_key = name_key;
	json_object_array_sort(rows, compare_rows);
}

/* Keep the first @count rows, or all if @count is 0. */
void limit_rows(json_object *rows, uint64_t count)
{
	size_t length = json_object_array_length(rows);

	if (count && count < length)
		json_object_array_del_idx(rows, count, length - count);
}
