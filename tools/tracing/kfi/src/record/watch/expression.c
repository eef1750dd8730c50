// SPDX-License-Identifier: GPL-2.0
/*
 * Parsing the C that names a place in memory:
 *
 *	expression:	[MODULE:] ( "*" expression | "(" TYPE ")" expression | primary {step} )
 *	primary:	VARIABLE[@CPU] | FUNC(argN) | FUNC(result) | "(" expression ")"
 *	step:		.MEMBER | ->MEMBER | [INDEX]
 *
 * A cast binds more tightly than in C; see place_of_cast().
 */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "record/watch/internal.h"

/**
 * struct parser - the state of parsing
 * @expression: the result
 * @at: the text that is left
 * @depth: the number of operators and parentheses that are open
 * @primary_steps: how many steps belong to the last primary, and so are in parentheses
 */
struct parser {
	struct expression	*expression;
	const char		*at;
	unsigned int		depth;
	size_t			primary_steps;
};

/* Returns the length of the name at @text, which may also have the characters @more. */
static size_t name_length(const char *text, const char *more)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]) || (text[length] && strchr(more, text[length])))
		length++;
	return length;
}

static char *take_name(struct parser *parser, const char *more)
{
	const size_t length = name_length(parser->at, more);

	if (!length || isdigit((unsigned char)*parser->at))
		return NULL;
	parser->at += length;
	return must_have(strndup(parser->at - length, length));
}

static bool take(struct parser *parser, const char *word)
{
	const char *rest = skip_prefix(parser->at, word);

	parser->at = rest ?: parser->at;
	return rest;
}

/* Returns the length of the cast at @text with the blanks after it, or 0 if there is none. */
static size_t cast_length(const char *text)
{
	const char *at = text + 1;

	if (*text != '(' || !name_length(at + strspn(at, BLANKS), "_$"))
		return 0;
	at += name_length(at, "_$" BLANKS);
	at += strspn(at, "*" BLANKS);
	if (*at++ != ')')
		return 0;
	at += strspn(at, BLANKS);
	return name_length(at, "_$(*") ? at - text : 0;
}

/* Returns the length of the first word of @text. The blanks of a cast do not end a word. */
size_t expression_length(const char *text)
{
	const char *at = text;

	while (*at && !isspace((unsigned char)*at)) {
		const bool is_call = at > text && name_length(at - 1, "_$");

		at += (is_call ? 0 : cast_length(at)) ?: 1;
	}
	return at - text;
}

/* Insert @step before the step @index. Its operand is the text from @from to @to. */
static void insert_step(struct expression *expression, size_t index, struct step step,
			const char *from, const char *to)
{
	struct step *steps = grow_array(expression->steps, expression->count, sizeof(step));

	memmove(steps + index + 1, steps + index, (expression->count++ - index) * sizeof(step));
	step.operand = must_have(strndup(from, to - from));
	steps[index] = step;
	expression->steps = steps;
}

/* Parse a decimal, octal or hexadecimal index, and the "]" after it. */
static bool take_index(struct parser *parser, uint64_t *index)
{
	char *end;

	if (!isdigit((unsigned char)*parser->at))
		return false;
	errno = 0;
	*index = strtoull(parser->at, &end, 0);
	parser->at = end;
	return !errno && take(parser, "]");
}

/* This and the functions below return NULL, or a sentence that says what is wrong. */
static const char *take_steps(struct parser *parser, const char *from)
{
	struct expression *expression = parser->expression;

	while (*parser->at && *parser->at != ')') {
		struct step step = { .kind = STEP_MEMBER };
		const char *to = parser->at;

		if (take(parser, "[")) {
			step.kind = STEP_INDEX;
			if (!take_index(parser, &step.number))
				return "an index is a number in [ and ]";
		} else if (take(parser, ".")) {
			step.name = take_name(parser, "_$");
			if (!step.name)
				return "the name of a member must follow '.'";
		} else if (take(parser, "->")) {
			step.name = take_name(parser, "_$");
			if (!step.name)
				return "the name of a member must follow '->'";
			insert_step(expression, expression->count,
				    (struct step){ .kind = STEP_FOLLOW }, from, to);
		} else {
			return "only .MEMBER, ->MEMBER and [INDEX] can follow the variable";
		}
		insert_step(expression, expression->count, step, from, to);
	}
	return NULL;
}

static const char *take_call(struct parser *parser)
{
	struct expression *expression = parser->expression;
	const char *at = skip_prefix(parser->at, "(arg");

	if (take(parser, "(result)")) {
		expression->root = ROOT_RESULT;
		expression->suffix = format("(result)");
		return NULL;
	}
	if (!at || *at < '1' || *at > '0' + CATALOG_ARGS || at[1] != ')')
		return "a function is followed by (result), or by (arg1) to (arg6)";

	expression->root = ROOT_ARGUMENT;
	expression->argument = *at - '0';
	expression->suffix = format("(arg%u)", expression->argument);
	parser->at = at + 2;
	return NULL;
}

static const char *take_root(struct parser *parser)
{
	struct expression *expression = parser->expression;
	/* The symbol of a function may have dots, as in "f.isra.0". */
	const bool is_function = parser->at[name_length(parser->at, "_$.")] == '(';
	uint64_t cpu;

	expression->symbol_at = (int)(parser->at - expression->text);
	expression->symbol = take_name(parser, is_function ? "_$." : "_$");
	if (!expression->symbol)
		return "it must begin with the name of a variable or a function";
	if (is_function)
		return take_call(parser);
	if (!take(parser, "@")) {
		expression->suffix = format("%s", "");
		return NULL;
	}

	parser->at = parse_digits(parser->at, &cpu);
	if (!parser->at)
		return "the number of a CPU must follow '@'";
	expression->suffix = format("@%" PRIu64, cpu);
	return NULL;
}

static void take_module(struct parser *parser)
{
	const size_t length = name_length(parser->at, "_-");
	char **module = &parser->expression->module;

	if (*module || !length || parser->at[length] != ':')
		return;
	*module = must_have(strndup(parser->at, length));
	parser->at += length + 1;
	/* The kernel spells a module's name with "_" where its file has "-". */
	for (char *dash = *module; (dash = strchr(dash, '-'));)
		*dash = '_';
}

/* Parse the @length bytes of the cast at @text, and drop its qualifiers. */
static struct step cast_step(const char *text, size_t length)
{
	char *words __free(free) = must_have(strndup(text, length));
	struct step step = { .kind = STEP_CAST };

	for (const char *star = words; (star = strchr(star, '*')); star++)
		step.number++;
	for (char *rest = words, *word; (word = strsep(&rest, "()*" BLANKS));) {
		char *earlier = step.name;

		if (!*word || !strcmp(word, "const") || !strcmp(word, "volatile"))
			continue;
		step.name = format("%s%s%s", earlier ?: "", earlier ? " " : "", word);
		free(earlier);
	}
	step.name = step.name ?: format("int");
	return step;
}

static size_t find_step(const struct expression *expression, size_t from, enum step_kind kind)
{
	while (from < expression->count && expression->steps[from].kind != kind)
		from++;
	return from;
}

/*
 * Returns the step before which @cast applies. A cast gives the type that the walk lacks: that
 * of the variable or of its element, or that of the first pointer to be followed. As in C, a
 * cast to a pointer that @is_enclosed in parentheses with its operand applies to all of that.
 */
static size_t place_of_cast(const struct parser *parser, const struct step *cast, bool is_enclosed)
{
	const struct expression *expression = parser->expression;
	const size_t first = parser->primary_steps;
	const size_t arrow = find_step(expression, first, STEP_FOLLOW);

	if (!cast->number)
		return first + (first < expression->count &&
				expression->steps[first].kind == STEP_INDEX);
	if (is_enclosed)
		return expression->count;
	return arrow < expression->count ? arrow : find_step(expression, first, STEP_INDEX);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than NESTING_MAX */
static const char *take_expression(struct parser *parser, bool is_enclosed)
{
	struct expression *expression = parser->expression;
	const char *from, *operand, *wrong;

	if (parser->depth++ == NESTING_MAX)
		return "it is nested too deeply";
	take_module(parser);
	from = parser->at;

	if (cast_length(from) || *from == '*') {
		struct step step = { .kind = STEP_FOLLOW };

		operand = from + (cast_length(from) ?: 1);
		parser->at = operand;
		wrong = take_expression(parser, false);
		if (wrong)
			return wrong;
		if (*from == '*') {
			insert_step(expression, expression->count, step, operand, parser->at);
			parser->primary_steps = expression->count;
		} else {
			step = cast_step(from, operand - from);
			insert_step(expression, place_of_cast(parser, &step, is_enclosed), step,
				    operand, parser->at);
		}
		return NULL;
	}

	wrong = take(parser, "(") ? take_expression(parser, true) : take_root(parser);
	if (!wrong && *from == '(' && !take(parser, ")"))
		wrong = "')' is missing";
	parser->primary_steps = expression->count;
	return wrong ?: take_steps(parser, from);
}

/* Returns NULL, or a message to free. Either way @expression needs cleanup_expression(). */
char *expression_parse(const char *text, struct expression *expression)
{
	struct parser parser = { .expression = expression, .at = text };
	const char *wrong;

	*expression = (struct expression){ .text = text };
	wrong = take_expression(&parser, false) ?: *parser.at ? "')' has no '('" : NULL;
	return wrong ? format("cannot watch '%s': %s", text, wrong) : NULL;
}

/* The same for only the steps of @text, which is "FUNC(...)->MEMBER" and any further steps. */
char *expression_parse_member(const char *text, struct expression *expression)
{
	struct parser parser = { .expression = expression, .at = strstr(text, ")->") + 1 };
	const char *wrong;

	*expression = (struct expression){ .text = text };
	wrong = take_steps(&parser, text) ?: *parser.at ? "')' has no '('" : NULL;
	return wrong ? format("cannot test '%s': %s", text, wrong) : NULL;
}

void cleanup_expression(struct expression *expression)
{
	for (size_t i = 0; i < expression->count; i++) {
		free(expression->steps[i].name);
		free(expression->steps[i].operand);
	}
	free(expression->steps);
	free(expression->module);
	free(expression->symbol);
	free(expression->suffix);
}
