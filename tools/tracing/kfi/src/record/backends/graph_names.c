// SPDX-License-Identifier: GPL-2.0
/*
 * Turning a function, as the options name it, into patterns for ftrace's files.
 *
 * ftrace knows nothing of clones or of system calls, and looks up the name of every function
 * for each pattern that it is given. So the name is matched here, against the text of
 * available_filter_functions, and ftrace gets only the few patterns that are needed.
 */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "analysis/analysis.h"
#include "record/backends/graph.h"

/* The empty prefix is that of an architecture without wrappers. */
static const char * const abi_prefixes[] = {
	"__x64_", "__ia32_", "__arm64_", "__riscv_", "__s390x_", "__s390_", "",
};

/* Whether @line is one of @lines, each of which ends in a newline. @lines may be NULL. */
bool has_line(const char *lines, const char *line)
{
	const size_t length = strlen(line);

	for (const char *at = lines; at && (at = strstr(at, line)) && *at; at++) {
		if ((at == lines || at[-1] == '\n') && at[length] == '\n')
			return true;
	}
	return false;
}

/* Whether one of ftrace's lists has functions. An empty one reads as a comment. */
bool has_functions(const char *list)
{
	return list && *list && *list != '#';
}

/* If @function is the entry point of a system call, returns where "sys_" is in its name. */
static const char *syscall_in(const char *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(abi_prefixes); i++) {
		const char *name = skip_prefix(function, abi_prefixes[i]);

		if (!name)
			continue;
		name = skip_prefix(name, "compat_") ?: name;
		return skip_prefix(name, "sys_") && !strchr(name, '.') ? name : NULL;
	}
	return NULL;
}

/* If @glob stands for @function, returns a pattern that matches it in ftrace, to free. */
static char *pattern_for(const char *glob, const char *function)
{
	const char *syscall = syscall_in(function);

	if (!fnmatch(glob, function, 0))
		return format("%s", glob);
	if (strchr(function, '.') && source_name_matches(function, &glob, 1))
		return format("%s.*", glob);
	if (!syscall || !syscall_matches(glob, syscall))
		return NULL;
	if (!fnmatch(glob, syscall, 0))
		return format("%.*s%s", (int)(syscall - function), function, glob);
	return format("%s", function);
}

/* Other characters mean something else to ftrace: a blank ends a pattern, a colon is a command. */
static bool is_glob_text(const char *glob)
{
	for (const char *at = glob; *at; at++) {
		if (!isalnum((unsigned char)*at) && !strchr("_.$*?[]!-", *at))
			return false;
	}
	return true;
}

/* Returns the module of MODULE:NAME as ftrace lists it, "[MODULE]", to free; or NULL. */
static char *listed_module(const char *name)
{
	const char *colon = strchr(name, ':');
	char *module = colon ? format("[%.*s]", (int)(colon - name), name) : NULL;

	for (char *dash = module; dash && (dash = strchr(dash, '-'));)
		*dash = '_';
	return module;
}

static void add_pattern(char **patterns, const char *pattern, const char *module)
{
	char *line __free(free) =
		module ? format("%s:mod:%.*s", pattern, (int)strlen(module) - 2, module + 1) :
			 format("%s", pattern);

	if (!has_line(*patterns, line)) {
		char *earlier __free(free) = *patterns;

		*patterns = format("%s%s\n", earlier ?: "", line);
	}
}

/**
 * graph_add_patterns - add the patterns that a name stands for
 * @patterns: the lines so far, which are reallocated; points to NULL at first
 * @name: NAME, MODULE:NAME or a glob
 * @available: the text of available_filter_functions
 *
 * Return: false if no function matches.
 */
bool graph_add_patterns(char **patterns, const char *name, const char *available)
{
	char *text __free(free) = must_have(strdup(available));
	char *wanted __free(free) = listed_module(name);
	const char *glob = wanted ? strchr(name, ':') + 1 : name;
	bool found = false;

	if (!is_glob_text(glob))
		return false;

	for (char *rest = text, *module; (module = strsep(&rest, "\n"));) {
		char *pattern __free(free) = NULL;
		const char *function = strsep(&module, " ");

		if (!*function || skip_prefix(function, NO_FUNCTION) ||
		    (wanted && (!module || strcmp(module, wanted) != 0)))
			continue;
		pattern = pattern_for(glob, function);
		if (pattern) {
			add_pattern(patterns, pattern, wanted);
			found = true;
		}
	}
	return found;
}

/* Returns the first function in one of ftrace's lists that a pattern matches, to free; or NULL. */
char *graph_find_match(const char *patterns, const char *list)
{
	char *globs __free(free) = must_have(strdup(patterns));

	for (char *rest = globs, *glob; (glob = strsep(&rest, "\n")) && *glob;) {
		char *text __free(free) = must_have(strdup(list));

		for (char *lines = text, *line; (line = strsep(&lines, "\n"));) {
			const char *function = strsep(&line, " ");

			if (*function && *function != '#' && !fnmatch(glob, function, 0))
				return format("%s", function);
		}
	}
	return NULL;
}
