// SPDX-License-Identifier: GPL-2.0
/*
 * What a recording would hook. The tracers are armed with the buffer off and
 * the kernel is asked, so no name is looked up by a second set of rules.
 */
#include <stdio.h>
#include <string.h>

#include "record/point_list.h"
#include "record/recorder.h"
#include "util/text.h"

/* What ftrace lists for the site of a weak function that was replaced */
#define NO_FUNCTION	"__ftrace_invalid_address"

static int by_name(const void *a, const void *b)
{
	return strcmp(*(const char * const *)a, *(const char * const *)b);
}

/* Cut one of ftrace's lists, with lines of "NAME [MODULE] (USERS) ...", into sorted names. */
static struct words function_names(char *text)
{
	struct words names = {};

	for (char *line; (line = strsep(&text, "\n"));) {
		char *users = strstr(line, " (");

		if (users)
			*users = '\0';
		if (*line && !strchr(" \t", *line) && !skip_prefix(line, NO_FUNCTION))
			words_add(&names, line);
	}
	if (names.count)
		qsort(names.list, names.count, sizeof(*names.list), by_name);
	return names;
}

/* Those of @after that are not in @before. Namesakes are counted, not merged. */
static void list_new_functions(FILE *out, char *before, char *after)
{
	struct words old = function_names(before), new = function_names(after);

	for (size_t i = 0, seen = 0; i < new.count; i++) {
		while (seen < old.count && strcmp(old.list[seen], new.list[i]) < 0)
			seen++;
		if (seen < old.count && !strcmp(old.list[seen], new.list[i]))
			seen++;
		else
			fprintf(out, "function %s\n", new.list[i]);
	}
	if (old.count)
		warning("%zu function%s hooked already, and so left out of the list", old.count,
			old.count == 1 ? " is" : "s are");
	free(old.list);
	free(new.list);
}

static void list_functions(FILE *out, struct recorder *recorder)
{
	char *before __free(free) = NULL;
	char *after __free(free) = NULL;

	/* To patch every function would take long, and tell nothing new. */
	if (config_hooks_all(recorder->canonical) && !recorder->request->notrace.count) {
		after = tracing_read(NULL, "available_filter_functions");
	} else {
		before = tracing_read(NULL, "enabled_functions");
		recorder_select_tracer(recorder);
		after = tracing_read(NULL, "enabled_functions");
	}
	list_new_functions(out, before, after);
}

/* @text is freed. The points say more than the two dozen events that carry them. */
static void list_lines(FILE *out, const char *kind, char *text)
{
	for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;) {
		if (!skip_prefix(line, "kptrace:kptrace_"))
			fprintf(out, "%s %s\n", kind, line);
	}
	free(text);
}

static void list_points(FILE *out)
{
	char *points __free(free) = tracing_read(NULL, KPTRACE_POINTS);
	struct point point;

	for (char *rest = points; point_next(&rest, &point);) {
		if (strcmp(point.state, "off") != 0)
			fprintf(out, "point %s %s %s %s\n", point.set, point.name, point.state,
				point.detail);
	}
}

/* Each line begins with its kind. */
static char *list_all(struct recorder *recorder)
{
	char *listing = NULL;
	size_t size;
	FILE *out = must_have(open_memstream(&listing, &size));

	if (recorder->request->kfi.on) {
		list_lines(out, "config", format("%s", recorder->canonical));
		list_functions(out, recorder);
	} else {
		recorder_select_tracer(recorder);
	}
	/* Only now, since a kprobe is one of ftrace's hooks too. */
	recorder_enable_events(recorder);
	if (recorder->request->watches.count)
		list_lines(out, "watch", watch_setup_list(&recorder->watches));
	if (recorder->request->kptrace.on)
		list_points(out);
	list_lines(out, "event", tracing_read(recorder->instance.handle, "set_event"));
	return must_have(fclose(out) ? NULL : listing);
}

/* After recorder_configure(). Returns the text to print. */
char *recorder_list(struct recorder *recorder)
{
	if (recorder->request->front != FRONT_KPTRACE)
		return list_all(recorder);

	/* Until the points are armed, one that is on cannot be told from one that is off. */
	recorder_select_tracer(recorder);
	return tracing_read(NULL, KPTRACE_POINTS);
}
