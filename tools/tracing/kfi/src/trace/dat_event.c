// SPDX-License-Identifier: GPL-2.0
/* The records of a trace.dat that are not calls, and the names of its addresses */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "trace/dat.h"

/* The library takes any address for a part of the symbol below it. These are too far. */
#define ENTRY_OFFSET_MAX	64
#define FUNCTION_SIZE_MAX	(256 * 1024UL)

/* For the strings of one record, or the names in its stack */
#define TEXTS_SIZE		16384

static const struct dat_module *module_at(const struct dat *dat, uint64_t address)
{
	for (size_t i = dat->module_count; i--;) {
		if (address - dat->modules[i].start < dat->modules[i].size)
			return &dat->modules[i];
	}
	return NULL;
}

/* The symbols are those at the end of the recording, when a module may have gone. */
static const struct func *look_up(struct dat *dat, uint64_t address, bool is_entry)
{
	char *name __free(free) = NULL;
	const struct dat_module *module = module_at(dat, address);
	uint64_t start = tep_find_function_address(dat->tep, address);
	struct names *names = &dat->trace->names;

	if (start && address - start <= (is_entry ? ENTRY_OFFSET_MAX : FUNCTION_SIZE_MAX) &&
	    module == module_at(dat, start))
		return names_func(names, tep_find_function(dat->tep, address), start);
	if (!module)
		return names_unnamed_func(names, address);

	name = format("%s:0x%" PRIx64, module->name, address - module->start);
	return names_func(names, name, address);
}

/* @is_entry: the address is where ftrace hooks a function, not just anywhere in one */
const struct func *dat_func(struct dat *dat, uint64_t address, bool is_entry)
{
	const struct func *func = map_get(&dat->sites, address, is_entry);

	if (!func) {
		func = look_up(dat, address, is_entry);
		map_put(&dat->sites, address, is_entry, (void *)func);
	}
	return func;
}

static void add_module(struct dat *dat, const char *name, uint64_t start, uint64_t size)
{
	dat->modules = grow_array(dat->modules, dat->module_count, sizeof(*dat->modules));
	dat->modules[dat->module_count++] = (struct dat_module){
		names_text(&dat->trace->names, name), start, size
	};
}

static void note_module(struct dat *dat, const struct event *event)
{
	char *init __free(free) = format("%s.init", event_text(event, "name"));

	add_module(dat, event_text(event, "name"), event_number(event, "text"),
		   event_number(event, "text_size"));
	add_module(dat, init, event_number(event, "init_text"),
		   event_number(event, "init_text_size"));
	map_free(&dat->sites, NULL);
}

/* The kernel remembers few names, but a switch has two. */
static void note_task(struct dat *dat, const struct event *event, const char *pid, const char *comm)
{
	struct names *names = &dat->trace->names;
	int number = (int)event_number(event, pid);

	if (number > 0 && *event_text(event, comm) && !tep_is_pid_registered(dat->tep, number))
		names_call_task(names, names_task(names, dat->instance, number, -1),
				event_text(event, comm));
}

/* Returns the bytes of a string, up to the end of the record at most, and sets @size. */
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

/* The array goes on past its size in the format, to the end of the record. */
static void add_stack(struct dat *dat, const struct tep_event *format,
		      const struct tep_record *record, struct event *event, char *texts)
{
	const struct tep_format_field *field = tep_find_field((struct tep_event *)format, "caller");
	int word = field && field->elementsize == 4 ? 4 : 8;
	size_t used = 0;

	*texts = '\0';
	for (int at = field ? field->offset : -1; at > 0 && at <= record->size - word; at += word) {
		uint64_t address = tep_read_number(dat->tep, (char *)record->data + at, word);

		if (!address || address == UINT64_MAX >> (64 - 8 * word) || used >= TEXTS_SIZE)
			break;
		used += snprintf(texts + used, TEXTS_SIZE - used, "%s%s", used ? "\n" : "",
				 dat_func(dat, address, false)->name);
	}
	event_add(event, "stack", texts, 0);
}

void dat_take_event(struct dat *dat, const struct tep_event *format, const char *kind,
		    const struct tep_record *record, const struct stamp *stamp)
{
	char texts[TEXTS_SIZE];
	struct event event;

	event.stamp = *stamp;
	event.kind = kind;
	event.count = 0;
	if (!strcmp(kind, "kernel_stack") || !strcmp(kind, "user_stack"))
		add_stack(dat, format, record, &event, texts);
	else
		add_fields(dat, format, record, &event, texts);

	if (!strcmp(kind, "kfi_module") || !strcmp(kind, "kptrace_module"))
		note_module(dat, &event);
	if (is_switch(&event)) {
		note_task(dat, &event, "prev_pid", "prev_comm");
		note_task(dat, &event, "next_pid", "next_comm");
	}
	emit_event(dat->trace, &event);
}
