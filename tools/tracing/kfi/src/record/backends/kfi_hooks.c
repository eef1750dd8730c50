// SPDX-License-Identifier: GPL-2.0
/* Which functions a tracer of calls hooks: applying --notrace, and listing them for a dry run */
#include <ctype.h>
#include <string.h>

#include "record/backends/internal.h"

/*
 * Add @name, with @before and @after around its function, to
 * set_ftrace_notrace. ftrace writes MODULE:NAME as NAME:mod:MODULE. Returns
 * whether any function matches.
 */
static bool add_notrace(struct instance *instance, const char *name, const char *before,
			const char *after)
{
	char *line __free(free) = NULL;
	const char *colon = strchr(name, ':');

	line = colon ? format("%s%s%s:mod:%.*s\n", before, colon + 1, after, (int)(colon - name),
			      name) :
		       format("%s%s%s\n", before, name, after);
	return tracing_try_write(instance->handle, "set_ftrace_notrace", O_APPEND, line,
				 strlen(line));
}

/* As in a config, a name includes its clones, and sys_NAME the wrappers of that system call. */
static bool add_name(struct instance *instance, const char *name)
{
	const char *function = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
	bool found;

	/* ftrace would take a number for an index into its list of functions. */
	if (!*function || isdigit((unsigned char)*function) ||
	    strchr(name, ':') != strrchr(name, ':'))
		return false;

	found = add_notrace(instance, name, "", "");
	if (function[strlen(function) - 1] != '*')
		found |= add_notrace(instance, name, "", ".*");
	if (skip_prefix(name, "sys_"))
		found |= add_notrace(instance, name, "__*_", "");
	return found;
}

/* @names has commas between its names. This dies if one matches no function. */
void leave_unhooked(struct instance *instance, const char *names)
{
	char *list __free(free) = must_have(strdup(names));

	for (char *rest = list, *name; (name = strsep(&rest, ","));) {
		if (!add_name(instance, name))
			die("--notrace: no function that can be traced matches '%s'", name);
	}
}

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

/*
 * Print the functions that @after has and @before lacks. Functions that share a
 * name are counted separately.
 */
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

/* Select @backend's tracer, unless it @hooks_all, and list the functions that this has hooked. */
void list_hooked_functions(FILE *out, const struct backend *backend, struct instance *instance,
			   bool hooks_all)
{
	char *before __free(free) = NULL;
	char *after __free(free) = NULL;

	/* Patching every function would take long, and would tell nothing new. */
	if (hooks_all) {
		after = tracing_read(NULL, "available_filter_functions");
	} else {
		before = tracing_read(NULL, "enabled_functions");
		backend_select(backend, instance);
		after = tracing_read(NULL, "enabled_functions");
	}
	list_new_functions(out, before, after);
}
