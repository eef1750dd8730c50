// SPDX-License-Identifier: GPL-2.0
/* From a watch as the user gives it, TARGET[:MODE] [OPTION...], to lines for ksym_trace_filter */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "record/watch/internal.h"

#define DEFAULT_MODE	"-w-"

/* These are not valid modes, but the user surely meant them as modes and not as names. */
static const char * const undashed[] = { "r", "w", "rw", "rwx" };

/* Returns the length of @word without its ":MODE", even if that is one the kernel refuses. */
static size_t without_mode(const char *word, size_t length)
{
	char *mode __free(free) = NULL;
	const char *colon = memrchr(word, ':', length);
	bool is_mode;

	if (!colon)
		return length;

	/* The colon may instead follow a module's name. A variable has no dash, but may be "rx". */
	mode = must_have(strndup(colon + 1, word + length - colon - 1));
	is_mode = strchr(mode, '-') && !mode[strspn(mode, "rwxRWX-")];
	for (size_t i = 0; i < ARRAY_SIZE(undashed); i++)
		is_mode |= !strcmp(mode, undashed[i]);
	return is_mode ? (size_t)(colon - word) : length;
}

/* Whether @target is C, and not in the kernel's syntax */
static bool is_c(const char *target)
{
	if (strpbrk(target, "[]*") || *target == '&')
		return true;

	for (const char *at = target; *at; at++) {
		/* The kernel has parentheses only after a function, and numbers after "->". */
		if ((*at == '(' && (at == target || at[-1] == ':')) ||
		    (*at == '>' && !isdigit((unsigned char)at[1])))
			return true;
		/* "count.0" is gcc's symbol for a static variable, and "f.isra.0" for a clone. */
		if (*at == '.' && !isdigit((unsigned char)at[1]) && !strchr(at, '('))
			return true;
	}
	return false;
}

/* Whether @target is only the name of a variable, or of one CPU's copy */
static bool is_name(const char *target)
{
	return !strpbrk(target, "+/.>&(") && !isdigit((unsigned char)*target);
}

static void cleanup_translation(struct translation *translation)
{
	cleanup_sources(&translation->sources);
	cleanup_expression(&translation->expression);
}

static char *find_place(struct translation *translation, const char *target)
{
	struct expression *expression = &translation->expression;
	struct sources *sources = &translation->sources;
	struct place *place = &translation->place;

	return expression_parse(target, expression) ?:
	       sources_find_root(sources, expression, &translation->root) ?:
	       layout_begin(expression, &translation->root, place) ?:
	       layout_walk(sources, expression->steps, expression->count, place) ?:
	       layout_end(sources, target, place);
}

/* A name needs no types. But if they are at hand, and it is one word, they say what it holds. */
static bool is_known_word(struct translation *translation, const char *target)
{
	char *error __free(free) = find_place(translation, target);
	const struct debug_search *search = translation->sources.search;

	if (!error && translation->place.type.size <= sizeof(uint64_t))
		return true;

	cleanup_translation(translation);
	*translation = (struct translation){ .sources.search = search };
	return false;
}

/**
 * watch_translate - translate a watch into the syntax of ksym_trace_filter
 * @text: TARGET[:MODE] [OPTION...], where TARGET is C or is in that syntax already
 * @search: where to look for types
 * @look_up_names: a plain name must have types too, which give its true size
 * @watch: the result, which needs cleanup_watch() even after an error
 *
 * The mode and the options are left for the kernel to check.
 *
 * Return: NULL, or a message to free.
 */
char *watch_translate(const char *text, const struct debug_search *search, bool look_up_names,
		      struct watch *watch)
{
	char *module __free(free) = NULL;
	char *target __free(free) = NULL;
	struct translation translation __free(translation) = { .sources.search = search };
	const char *word = text + strspn(text, BLANKS);
	const size_t word_length = expression_length(word);
	const size_t length = without_mode(word, word_length);
	char *error = NULL;

	*watch = (struct watch){};
	if (!length || strchr(word, '\n'))
		return format("'%s' is not one watch: TARGET[:MODE] [OPTION...]", text);

	target = must_have(strndup(word, length));
	watch->mode = length == word_length ? format(DEFAULT_MODE) :
		      must_have(strndup(word + length + 1, word_length - length - 1));
	if (is_c(target) || (look_up_names && is_name(target))) {
		error = find_place(&translation, target) ?: cut_into_parts(&translation, watch);
	} else if (search->for_here && is_name(target) && is_known_word(&translation, target)) {
		error = cut_into_parts(&translation, watch);
	} else {
		watch->parts = must_have(calloc(1, sizeof(*watch->parts)));
		watch->parts[watch->count++].head = format("%s", target);
		/* The constant of a test may be in the module of the target. */
		if (strchr(target, ':'))
			module = must_have(strndup(target, strcspn(target, ":")));
		translation.sources.module = module;
	}
	return error ?: options_translate(&translation, target, word + word_length, watch);
}

/* Returns the request for a @part of @watch, with its newline, to free. */
char *watch_line(const struct watch *watch, const struct watch_part *part)
{
	return format("%s:%s%s\n", part->head, watch->mode, watch->options);
}

/* Returns all the requests for @watch, to free. */
char *watch_lines(const struct watch *watch)
{
	char *lines = NULL;

	for (size_t i = 0; i < watch->count; i++) {
		char *line __free(free) = watch_line(watch, &watch->parts[i]);
		char *earlier __free(free) = lines;

		lines = format("%s%s", earlier ?: "", line);
	}
	return lines;
}

void cleanup_watch(struct watch *watch)
{
	for (size_t i = 0; i < watch->count; i++)
		cleanup_watch_part(&watch->parts[i]);
	free(watch->parts);
	free(watch->mode);
	free(watch->options);
}
