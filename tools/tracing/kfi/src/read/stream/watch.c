// SPDX-License-Identifier: GPL-2.0
/* Reading the fields of ksym_tracer's records, and the text of their values */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "read/stream/watch.h"

/* The name that a record has for memory with no symbol */
#define NO_NAME	"-"

static const char * const kinds[] = {
	[WATCH_NOTE]	= "ksym_note",
	[WATCH_HIT]	= "ksym_access",
	[WATCH_OBJECT]	= "ksym_object",
	[WATCH_UNSEEN]	= "ksym_unseen",
};

/* In the text of a note, a sentence follows the name. */
static const char *name_of(struct names *names, const struct event *event)
{
	const char *field = event_text(event, "name");

	char *name __free(free) = strcmp(field, NO_NAME) ?
				  must_have(strndup(field, strcspn(field, " "))) :
				  format("0x%" PRIx64, event_number(event, "addr"));

	return names_text(names, name);
}

/* Returns NULL if the field is missing, or is a null address. */
static const char *symbol_in(struct names *names, const struct event *event, const char *field)
{
	const char *text = event_text(event, field);

	return *text && strcmp(text, "0x0") != 0 ? names_text(names, text) : NULL;
}

/* Fill in @record. Returns false if @event is not one of ksym_tracer's. */
bool watch_record_of(struct names *names, const struct event *event, struct watch_record *record)
{
	size_t kind = 0;

	if (!skip_prefix(event->kind, "ksym_"))
		return false;
	while (strcmp(event->kind, kinds[kind]) != 0) {
		if (++kind == ARRAY_SIZE(kinds))
			return false;
	}

	*record = (struct watch_record){
		.kind = kind,
		.origin = event->origin,
		.name = name_of(names, event),
		.mode = names_text(names, event_text(event, "mode")),
		.state = names_text(names, event_text(event, "state")),
		.func = symbol_in(names, event, "ip"),
		.taken_in = symbol_in(names, event, "origin"),
		.old = { event_number(event, "old"), symbol_in(names, event, "old_symbol") },
		.new = { event_number(event, "new"), symbol_in(names, event, "new_symbol") },
		.object = event_number(event, "object"),
		.counts = {
			event_number(event, "object"), event_number(event, "busy"),
			event_number(event, "skipped"), event_number(event, "refused"),
			event_number(event, "missed"),
		},
		.length = event_number(event, "len"),
		.copy = event_field(event, "copy") ? (int)event_number(event, "copy") : -1,
		.is_percpu = event_number(event, "percpu"),
		.is_freed = event_number(event, "freed"),
	};
	record->label = labels_find(&names->labels, record->name);
	record->expression = record->label ? names_text(names, record->label->expression) :
					     record->name;
	record->bits = min_u64(event_number(event, "bits") ?: record->length * UINT64_C(8), 64);
	record->is_signed = value_is_signed(record->label, event_number(event, "is_signed"));
	return true;
}

/* The text of the old or the new @value of @record */
struct value_text show_watched(const struct watch_record *record, const struct watch_value *value)
{
	struct value_text shown;

	if (!value->symbol)
		return show_value(record->label, value->word, record->bits, record->is_signed);
	snprintf(shown.text, sizeof(shown.text), "%s", value->symbol);
	return shown;
}

bool is_negative(const struct watch_record *record, const struct watch_value *value)
{
	return record->is_signed && value_extended(value->word, record->bits) < 0;
}

/* Each record has running totals, but those of two CPUs may be logged out of order. */
void object_counts_update(struct object_counts *totals, const struct object_counts *counts)
{
	totals->watched = max_u64(totals->watched, counts->watched);
	totals->busy = max_u64(totals->busy, counts->busy);
	totals->skipped = max_u64(totals->skipped, counts->skipped);
	totals->refused = max_u64(totals->refused, counts->refused);
	totals->missed = max_u64(totals->missed, counts->missed);
}
