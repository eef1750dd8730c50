// SPDX-License-Identifier: GPL-2.0
/* Copying the formats of the events from tracefs into the header of a trace.dat */
#include <string.h>

#include "record/save/internal.h"

static void put_header(FILE *out, struct tracefs_instance *instance, const char *name)
{
	char *file __free(free) = format("events/%s", name);
	char *text __free(free) = tracing_read(instance, file);

	header_put_string(out, name);
	header_put_sized(out, 8, text);
}

/* Whether @lines, as for put_system(), has @event of @system, or any event of it if NULL */
static bool has_line(const char *lines, const char *system, const char *event)
{
	char *line __free(free) = format("\n%s:%s%s", system, event ?: "", event ? "\n" : "");

	return !lines || strstr(lines, line);
}

/*
 * Write the formats of the wanted events of @system. @wanted has a newline
 * before and after each SYSTEM:EVENT, or is NULL for all events.
 */
static void put_system(FILE *out, const char *system, const char *wanted)
{
	char **events = tracefs_system_events(NULL, system);
	struct bytes formats __free(bytes) = {};
	FILE *list = open_bytes(&formats);
	uint32_t count = 0;

	for (size_t i = 0; events && events[i]; i++) {
		char *file __free(free) = format("events/%s/%s/format", system, events[i]);
		char *text __free(free) = NULL;

		if (has_line(wanted, system, events[i]))
			text = tracing_try_read(NULL, file);
		if (text) {
			header_put_sized(list, 8, text);
			count++;
		}
	}
	close_bytes(list);
	tracefs_list_free(events);

	header_put_number(out, 4, count);
	fwrite(formats.data, formats.size, 1, out);
}

static void put_systems(FILE *out, const char *wanted)
{
	char **systems = tracefs_event_systems(NULL);
	struct words chosen = {};

	for (size_t i = 0; systems && systems[i]; i++) {
		if (strcmp(systems[i], "ftrace") != 0 && has_line(wanted, systems[i], NULL))
			words_add(&chosen, systems[i]);
	}

	header_put_number(out, 4, chosen.count + 1);
	for (size_t i = 0; i < chosen.count; i++) {
		header_put_string(out, chosen.list[i]);
		put_system(out, chosen.list[i], wanted);
	}
	header_put_note_format(out);
	free(chosen.list);
	tracefs_list_free(systems);
}

/**
 * event_formats - make PART_FORMATS: the file from its start through the event formats
 * @instance: the instance that the pages come from
 * @events: the text of its set_event, or NULL for all events. All events add
 *	megabytes to the file, and seconds to each report on it.
 *
 * Return: the contents of the part.
 */
struct bytes event_formats(struct tracefs_instance *instance, const char *events)
{
	char *wanted __free(free) = events ? format("\n%s", events) : NULL;
	struct bytes bytes = {};
	FILE *out = open_bytes(&bytes);

	header_put_start(out);
	put_header(out, instance, HEADER_PAGE);
	put_header(out, instance, "header_event");
	put_system(out, "ftrace", NULL);
	put_systems(out, wanted);
	close_bytes(out);
	return bytes;
}
