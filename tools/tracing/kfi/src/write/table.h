/* SPDX-License-Identifier: GPL-2.0 */
/* Printing an array of JSON objects as a table */
#ifndef KFI_TABLE_H
#define KFI_TABLE_H

#include "write/json.h"

enum column_kind {
	COLUMN_TEXT,
	COLUMN_NUMBER,
	COLUMN_DURATION,	/* in ns */
	COLUMN_CHANGE,		/* in ns, signed; more is red and less is green */
	COLUMN_TIMESTAMP,	/* in ns, shown as a timestamp */
	COLUMN_SHARE,		/* from add_share() */
};

/**
 * struct column - one column of a table; a zeroed one ends a list
 * @title: the heading, in capitals
 * @key: the key of the value in each row's object; a row without it shows "-"
 * @kind: how the value is formatted
 * @optional: leave the column out if it is 0 or empty in every row
 */
struct column {
	const char		*title;
	const char		*key;
	enum column_kind	kind;
	bool			optional;
};

void print_heading(const char *text);
void print_comment(const char *text);
void print_table(const struct column *columns, const json_object *rows);
void sort_rows(json_object *rows, const char *key, const char *tie_key, const char *name_key);
void limit_rows(json_object *rows, uint64_t count);

#endif
