// SPDX-License-Identifier: GPL-2.0
/* The text of the flag for a record of a watch */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../src/read/stream/unloaded.h"
#include "../src/types/labels.h"
#include "watches.h"

struct labels *watch_labels_load(struct tep_handle *tep)
{
	struct labels *labels = calloc(1, sizeof(*labels));

	for (uint64_t slot = LABEL_SLOT(0); labels && tep_find_function_address(tep, slot) == slot;
	     slot++) {
		const char *symbol = tep_find_function(tep, slot);

		if (strncmp(symbol, LABEL_HEAD, strlen(LABEL_HEAD)) != 0)
			break;
		labels_add_encoded(labels, symbol + strlen(LABEL_HEAD));
	}
	return labels;
}

void watch_labels_free(struct labels *labels)
{
	if (labels)
		labels_free(labels);
	free(labels);
}

/* A field that the record lacks, as one of an older kernel may, reads as 0. */
static uint64_t number(const struct watch_line *line, const char *name)
{
	struct tep_format_field *field = tep_find_field(line->event, name);
	unsigned long long value = 0;

	if (field && field->offset >= 0 && field->size <= line->raw->size - field->offset)
		tep_read_number_field(field, line->raw->data, &value);
	return value;
}

static const struct label *label_of(const struct watch_line *line)
{
	return line->labels ? labels_find(line->labels, line->name) : NULL;
}

static const char *expression_of(const struct watch_line *line)
{
	return line->labels ? labels_expression(line->labels, line->name) : line->name;
}

static struct value_text value(const struct watch_line *line, const char *name)
{
	return show_value(label_of(line), number(line, name), number(line, "bits"),
			  number(line, "is_signed"));
}

/* For a hit, or for an unseen change, which has no function */
void watch_change_text(const struct watch_line *line, char *text, size_t size)
{
	const char *when = number(line, "freed") ? ", after the free" : "";
	const char *in = line->function ? " in " : ", unseen", *function = line->function ?: "";

	if (number(line, "old") == number(line, "new"))
		snprintf(text, size, "%s = %s%s%s%s", expression_of(line), value(line, "new").text,
			 in, function, when);
	else
		snprintf(text, size, "%s: %s -> %s%s%s%s", expression_of(line),
			 value(line, "old").text, value(line, "new").text, in, function, when);
}

void watch_object_text(const struct watch_line *line, const char *state, char *text, size_t size)
{
	snprintf(text, size, "%s: object %" PRIu64 " %s%s%s", expression_of(line),
		 number(line, "object"), strcmp(state, "until") ? state : "released",
		 line->function ? " in " : "", line->function ?: "");
}
