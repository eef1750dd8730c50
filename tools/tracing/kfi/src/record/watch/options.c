// SPDX-License-Identifier: GPL-2.0
/*
 * The options of a watch. Members and enum constants in them become numbers. All the rest is
 * passed on as it is, for the kernel to check.
 */
#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "record/watch/internal.h"

#define TEST_SIGNS	"=!<>&"

/* Returns what follows @keyword, which the kernel takes in any case, or NULL. */
static const char *skip_keyword(const char *text, const char *keyword)
{
	const size_t length = strlen(keyword);

	if (strncasecmp(text, keyword, length) != 0)
		return NULL;
	return isalnum((unsigned char)text[length]) || text[length] == '_' ? NULL : text + length;
}

static bool has_keyword(const char *options, const char *keyword)
{
	for (const char *at = options; *at; at += strcspn(at, BLANKS)) {
		at += strspn(at, BLANKS);
		if (skip_keyword(at, keyword) == at + strcspn(at, BLANKS))
			return true;
	}
	return false;
}

static void copy(FILE *out, const char **at, size_t length)
{
	fwrite(*at, 1, length, out);
	*at += length;
}

/* Copy "TEST VALUE". A name is looked up in the @type that is tested first, and then anywhere. */
static char *copy_test(struct sources *sources, const struct ctype *type, const char **at,
		       FILE *out)
{
	char *name __free(free) = NULL;
	char *error = NULL;
	int64_t value = 0;

	copy(out, at, strspn(*at, BLANKS));
	if (!strspn(*at, TEST_SIGNS))
		return NULL;
	copy(out, at, strspn(*at, TEST_SIGNS BLANKS));
	if (!isalpha((unsigned char)**at) && **at != '_')
		return NULL;

	name = must_have(strndup(*at, strcspn(*at, BLANKS)));
	*at += strlen(name);
	if (!ctype_constant(type, name, &value))
		error = sources_find_constant(sources, name, &value);
	fprintf(out, "%" PRId64, value);
	return error;
}

/* Set @place to the pointer that the function of @target is given or returns. */
static char *find_object(struct translation *translation, const char *target, struct place *place)
{
	struct expression *expression = &translation->expression;
	const char *end = strchr(target, ')');
	size_t casts = 0;
	char *error = NULL;

	/* A target in offsets has not been looked up yet. */
	if (!expression->symbol && end) {
		char *call __free(free) = must_have(strndup(target, end + 1 - target));

		error = expression_parse(call, expression);
		expression->text = target;
		error = error ?: sources_find_root(&translation->sources, expression,
						   &translation->root);
	}
	if (error)
		return error;
	if (expression->root == ROOT_VARIABLE)
		return format("'when' needs a watch on FUNC(argN) or FUNC(result), and not on %s",
			      target);

	while (casts < expression->count && expression->steps[casts].kind == STEP_CAST)
		casts++;
	return layout_begin(expression, &translation->root, place) ?:
	       layout_walk(&translation->sources, expression->steps, casts, place);
}

static bool is_testable(uint64_t size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

static char *check_tested(const char *text, const struct place *place)
{
	uint64_t offset, length, mask;

	if (place->pointer_count)
		return format("'when' cannot follow a pointer, as %s does", text);
	if (place->bits && layout_window(place, 0, &offset, &length, &mask))
		return format("'when' cannot test the bit-field %s; 'when +%" PRIu64 "/%" PRIu64
			      " & 0x%" PRIx64 "' passes if it is not zero", text, offset, length,
			      mask ?: UINT64_MAX >> (64 - place->bits));
	if (place->bits || !is_testable(place->type.size))
		return format("'when' tests 1, 2, 4 or 8 bytes, which %s is not", text);
	return NULL;
}

/* Turn the "->MEMBER" at *@at into "+OFFSET/LENGTH", and leave that member in @place. */
static char *copy_member(struct translation *translation, const char *target, const char **at,
			 FILE *out, struct place *place)
{
	char *text __free(free) = NULL;
	struct expression member __free(expression) = {};
	struct sources *sources = &translation->sources;
	const char *start = *at;
	char *error = find_object(translation, target, place);

	if (error)
		return error;
	while (**at && !strchr(TEST_SIGNS BLANKS, **at))
		*at = skip_prefix(*at, "->") ?: *at + 1;
	text = format("%s%s%.*s", translation->expression.symbol, translation->expression.suffix,
		      (int)(*at - start), start);

	error = expression_parse_member(text, &member) ?:
		layout_walk(sources, member.steps, member.count, place) ?:
		layout_end(sources, text, place) ?: check_tested(text, place);
	fprintf(out, "+%" PRIu64 "/%" PRIu64, place->bit / CHAR_BIT, place->type.size);
	if (**at && !isspace((unsigned char)**at))
		fputc(' ', out);
	return error;
}

/* Copy the "argN" at *@at. If its type is known, add its length, and leave it in @place. */
static char *copy_argument(const struct translation *translation, const char **at, FILE *out,
			   struct place *place)
{
	struct expression argument = translation->expression;
	const size_t length = strcspn(*at, TEST_SIGNS BLANKS);
	const char *number = skip_prefix(*at, "arg");
	char *error;

	copy(out, at, length);
	if (argument.root == ROOT_VARIABLE || !number || number + 1 != *at || *number < '1' ||
	    *number > '0' + CATALOG_ARGS)
		return NULL;

	argument.root = ROOT_ARGUMENT;
	argument.argument = *number - '0';
	error = layout_begin(&argument, &translation->root, place);
	if (!error && is_testable(place->type.size))
		fprintf(out, "/%" PRIu64, place->type.size);
	return error;
}

static char *copy_when(struct translation *translation, const char *target, const char **at,
		       FILE *out)
{
	struct place place = {};
	char *error = NULL;

	copy(out, at, strspn(*at, BLANKS));
	if (skip_prefix(*at, "->"))
		error = copy_member(translation, target, at, out, &place);
	else
		error = copy_argument(translation, at, out, &place);
	return error ?: copy_test(&translation->sources, &place.type, at, out);
}

/* Returns the error about a word that would begin the next request, or NULL. */
static char *copy_word(const char **at, FILE *out)
{
	const size_t length = strcspn(*at, BLANKS);

	if (memchr(*at, ':', length))
		return format("'%.*s' is not an option, so this is not one watch: %s", (int)length,
			      *at, "TARGET[:MODE] [OPTION...]");
	copy(out, at, length);
	return NULL;
}

/* Fill in the options of @watch from the @options that follow @target. */
char *options_translate(struct translation *translation, const char *target, const char *options,
			struct watch *watch)
{
	const char *at = options;
	char *error = NULL;
	size_t size;
	FILE *out = must_have(open_memstream(&watch->options, &size));

	while (*at && !error) {
		const char *word = at + strspn(at, BLANKS), *rest = skip_keyword(word, "nostack");

		if (rest && !strcspn(rest, BLANKS)) {
			watch->no_stack = true;
			at = rest;
		} else if (skip_keyword(word, "if")) {
			copy(out, &at, skip_keyword(word, "if") - at);
			error = copy_test(&translation->sources, &translation->place.type, &at,
					  out);
		} else if (skip_keyword(word, "when")) {
			copy(out, &at, skip_keyword(word, "when") - at);
			error = copy_when(translation, target, &at, out);
		} else if (skip_keyword(word, "until")) {
			copy(out, &at, skip_keyword(word, "until") - at);
			copy(out, &at, strspn(at, BLANKS));
			copy(out, &at, strcspn(at, BLANKS));
		} else {
			copy(out, &at, word - at);
			error = copy_word(&at, out);
		}
	}
	must_have(fclose(out) ? NULL : watch->options);

	if (!error && watch->no_stack && has_keyword(watch->options, "stack"))
		return format("stack and nostack contradict each other, for %s", target);
	return error;
}

static void add_option(struct watch *watch, const char *keyword)
{
	char *earlier = watch->options;

	if (has_keyword(earlier, keyword))
		return;
	watch->options = format(" %s%s", keyword, earlier);
	free(earlier);
}

/*
 * Add the options that a recording has by default. If it @needs_all, the hits come through an
 * event, whose filter of tasks must not hide them.
 */
void watch_add_defaults(struct watch *watch, bool needs_all)
{
	/* Neither a watch that only counts, nor the removal of a watch, writes records. */
	if (has_keyword(watch->options, "count") || !strcmp(watch->mode, "---"))
		return;
	if (needs_all)
		add_option(watch, "all");
	if (!watch->no_stack)
		add_option(watch, "stack");
}
