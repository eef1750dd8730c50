// SPDX-License-Identifier: GPL-2.0
/* Decoding the records of a trace.dat that are not calls */
#include <stdio.h>
#include <string.h>

#include "read/dat/decode/decode.h"

/* Room for the strings of one record, or for the names in its stack trace */
#define TEXTS_SIZE		16384

/* On x86 the symbols of per-CPU variables are small offsets, which no pointer holds. */
#define LOWEST_POINTEE		(UINT64_C(16) << 20)

/* Returns the start of a string field and sets @size, which never reaches past the record. */
static const char *find_string(struct dat *dat, const struct tep_format_field *field,
			       const struct tep_record *record, size_t *size)
{
	size_t offset = field->offset, length = field->size ?: record->size;

	if (field->flags & TEP_FIELD_IS_DYNAMIC) {
		uint64_t place =
			tep_read_number(dat->tep, (char *)record->data + offset, field->size);

		offset = (place & 0xffff) +
			 (field->flags & TEP_FIELD_IS_RELATIVE ? offset + field->size : 0);
		length = place >> 16 & 0xffff;
	}
	offset = min_u64(offset, record->size);
	*size = strnlen((char *)record->data + offset, min_u64(length, record->size - offset));
	return (char *)record->data + offset;
}

/* Write the names of the addresses between two offsets of a record, up to the first null. */
static size_t name_frames(struct dat *dat, const struct tep_record *record, int from, int to,
			  int word, const char *separator, char *text, size_t size)
{
	size_t used = 0;

	*text = '\0';
	for (int at = from; at > 0 && at <= to - word && used < size; at += word) {
		uint64_t address = tep_read_number(dat->tep, (char *)record->data + at, word);

		if (!address || address == UINT64_MAX >> (64 - 8 * word))
			break;
		used += snprintf(text + used, size - used, "%s%s", used ? separator : "",
				 dat_func(dat, address, false)->name);
	}
	return min_u64(used + 1, size);
}

static void add_fields(struct dat *dat, const struct tep_event *format,
		       const struct tep_record *record, struct event *event, char *texts)
{
	size_t used = 0, size;

	for (const struct tep_format_field *field = format->format.fields; field;
	     field = field->next) {
		uint64_t number;

		if (field->offset < 0 || field->size < 0 ||
		    field->size > record->size - field->offset)
			continue;

		if (field->flags & TEP_FIELD_IS_STRING) {
			const char *text = find_string(dat, field, record, &size);

			if (size >= TEXTS_SIZE - used)
				continue;
			*(char *)mempcpy(texts + used, text, size) = '\0';
			event_add(event, field->name, texts + used, 0);
			used += size + 1;
		} else if (!strcmp(field->name, "where") && used < TEXTS_SIZE) {
			event_add(event, field->name, texts + used, 0);
			used += name_frames(dat, record, field->offset, field->offset + field->size,
					    field->elementsize == 4 ? 4 : 8, "<", texts + used,
					    TEXTS_SIZE - used);
		} else if (!(field->flags & TEP_FIELD_IS_ARRAY) && field->size &&
			   field->size <= 8) {
			number = tep_read_number(dat->tep, (char *)record->data + field->offset,
						 field->size);
			if ((field->flags & TEP_FIELD_IS_SIGNED) && number >> (8 * field->size - 1))
				number |= UINT64_MAX << (8 * field->size - 1);
			event_add(event, field->name,
				  is_code_field(field->name) ? dat_func(dat, number, false)->name :
							       NULL,
				  number);
		}
	}
}

/* The array of callers extends past its declared size, to the end of the record. */
static void add_stack(struct dat *dat, const struct tep_event *format,
		      const struct tep_record *record, struct event *event, char *texts)
{
	const struct tep_format_field *field = tep_find_field((struct tep_event *)format, "caller");

	name_frames(dat, record, field ? field->offset : -1, record->size,
		    field && field->elementsize == 4 ? 4 : 8, "\n", texts, TEXTS_SIZE);
	event_add(event, "stack", texts, 0);
}

/* If a watched pointer holds the address of a symbol, add the field @name with that symbol. */
static void add_pointee(struct dat *dat, struct event *event, const char *name, uint64_t address)
{
	const struct label *label =
		labels_find(&dat->trace->names.labels, event_text(event, "name"));
	const struct func *func;

	if (!label || label->kind != VALUE_POINTER || address < LOWEST_POINTEE ||
	    (address >= UNLOADED_SLOT(0) && address <= LABEL_SLOT(UINT32_MAX)) ||
	    tep_find_function_address(dat->tep, address) != address)
		return;
	func = dat_func(dat, address, false);
	if (!strcmp(func->name, tep_find_function(dat->tep, address)))
		event_add(event, name, func->name, 0);
}

void dat_take_event(struct dat *dat, const struct tep_event *format, const char *kind,
		    const struct tep_record *record, const struct origin *origin)
{
	char texts[TEXTS_SIZE];
	struct event event;

	event.origin = *origin;
	event.kind = kind;
	event.count = 0;
	if (!strcmp(kind, "kernel_stack") || !strcmp(kind, "user_stack"))
		add_stack(dat, format, record, &event, texts);
	else
		add_fields(dat, format, record, &event, texts);
	if (skip_prefix(kind, "ksym_")) {
		add_pointee(dat, &event, "old_symbol", event_number(&event, "old"));
		add_pointee(dat, &event, "new_symbol", event_number(&event, "new"));
	}

	if (dat->trace->names.is_prescanning)
		names_follow_event(&dat->trace->names, &event);
	else
		emit_event(dat->trace, &event);
}
