// SPDX-License-Identifier: GPL-2.0
/* The files of ksym_tracer, for its back end and for "kfi watch" */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "record/backends/internal.h"

void ksym_require(void)
{
	tracing_require("ksym_tracer", WATCH_FILTER, "CONFIG_KFI_KSYM");
}

/* @requests are lines for ksym_trace_filter. This dies if the kernel refuses them. */
void ksym_add_watches(struct tracefs_instance *instance, const char *requests)
{
	config_amend(&(struct config){ .instance = instance, .file = WATCH_FILTER }, requests);
}

/* If the next line in *@text begins with @key, take the line and return the rest of it. */
static const char *take_row(char **text, const char *key)
{
	const char *rest = *text ? skip_prefix(*text + strspn(*text, " "), key) : NULL;

	if (rest)
		strsep(text, "\n");
	return rest;
}

/*
 * Parse the next watch in *@text, the text of ksym_trace_stat, which is cut up
 * to hold its strings. Returns false at the end.
 */
bool watch_count_next(char **text, struct watch_count *watch)
{
	enum { MODE, NAME, HITS, READS, WRITES, SKIPPED, LOST, COLUMNS };

	for (char *line; (line = strsep(text, "\n"));) {
		const char *words[COLUMNS];
		size_t count = 0;

		while (line && count < COLUMNS) {
			line += strspn(line, " ");
			words[count++] = strsep(&line, " ");
		}
		/* Skip the rows of functions, which are shorter, and the headings. */
		if (line && parse_number(words[HITS], 0, UINT64_MAX, &watch->hits) &&
		    parse_number(words[LOST], 0, UINT64_MAX, &watch->lost)) {
			watch->name = words[NAME];
			line += strspn(line, " ");
			watch->state = strsep(&line, ";");
			watch->blind = line ? line + strspn(line, " ") : NULL;
			watch->objects = take_row(text, "objects: ");
			watch->unseen = strtoull(take_row(text, "unseen: ") ?: "0", NULL, 10);
			return true;
		}
	}
	return false;
}

/* Returns a sentence with the counts of @watch, which is called @name. The caller frees it. */
char *watch_count_text(const struct watch_count *watch, const char *name)
{
	char *objects __free(free) = watch->objects ? format("%s", watch->objects) : NULL;
	char *text = NULL;
	size_t size;
	FILE *out = must_have(open_memstream(&text, &size));

	fprintf(out, "%s had %" PRIu64 " hit%s", name, watch->hits, plural(watch->hits));
	if (watch->unseen)
		fprintf(out, " and %" PRIu64 " unseen change%s", watch->unseen,
			plural(watch->unseen));

	for (char *rest = objects, *count; (count = strsep(&rest, " "));) {
		const char *key = strsep(&count, "=");

		if (count && key == objects)
			fprintf(out, "; objects: %s %s", count, key);
		else if (count && (strcmp(count, "0") != 0 || !strcmp(key, "busy")))
			fprintf(out, ", %s %s", count, key);
	}
	return must_have(fclose(out) ? NULL : text);
}

/**
 * watch_name_of_change - find the watch that a request has added or replaced
 * @before: the text of ksym_trace_filter before the request
 * @after: its text after the request
 * @table: the text of ksym_trace_stat, which lists the watches in the same order; it is cut up
 *
 * Return: the name in the watch's records, to free; or NULL if no line is new.
 */
char *watch_name_of_change(const char *before, const char *after, char *table)
{
	char *old_lines __free(free) = format("\n%s", before);
	struct watch_count watch;

	for (size_t length; *after && watch_count_next(&table, &watch); after += length) {
		char *line __free(free) = NULL;

		length = strcspn(after, "\n");
		length += !!after[length];
		line = format("\n%.*s", (int)length, after);
		if (!strstr(old_lines, line))
			return format("%s", watch.name);
	}
	return NULL;
}
