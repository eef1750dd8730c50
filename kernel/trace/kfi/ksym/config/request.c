// SPDX-License-Identifier: GPL-2.0
/*
 * The language of ksym_trace_filter:
 *
 *	START[+OFFSET][->OFFSET...][/LENGTH][&MASK]:MODE [OPTION...]
 *
 * START is [MODULE:]SYMBOL[@CPU], 0xADDRESS, [MODULE:]FUNC(argN) or
 * [MODULE:]FUNC(result). A word with a colon begins the next request, unless an
 * option takes it, so line ends do not matter. Nothing here looks at the running kernel.
 */
#include <kunit/visibility.h>
#include <linux/ctype.h>
#include <linux/string.h>

#include "request.h"

static enum kfi_error parse_mode(const char *text, enum ksym_mode *mode)
{
	static const char letters[] = "rwx";

	if (strlen(text) != strlen(letters))
		return KFI_ERR_NEED_MODE;
	for (size_t i = 0; letters[i]; i++) {
		if (text[i] != '-' && tolower(text[i]) != letters[i])
			return KFI_ERR_NEED_MODE;
	}
	if (text[2] != '-')
		return KFI_ERR_EXECUTE;

	*mode = (text[0] == '-' ? 0 : KSYM_READ) | (text[1] == '-' ? 0 : KSYM_WRITE);
	return KFI_OK;
}

/* Parse the first word of a request. This overwrites the separators in @word. */
static enum kfi_error parse_head(char *word, struct ksym_request *request)
{
	const char *mode;

	/* The original tracer took "0" for "remove all". */
	if (!strcmp(word, "0") || !strcmp(word, "*:---")) {
		request->name.kind = KFI_NAME_GLOB;
		strscpy(request->name.symbol, "*");
		return KFI_OK;
	}

	mode = ksym_cut_at(word, ':');
	if (!mode)
		return KFI_ERR_NEED_WATCH;
	return parse_mode(mode, &request->mode) ?: ksym_parse_place(word, request);
}

/* If nothing is left of the present word in *@rest, go on to the next word. */
static enum kfi_error skip_blank(struct kfi_lexer *lex, struct kfi_token *token, const char **rest)
{
	enum kfi_error err;

	if (**rest)
		return KFI_OK;
	err = kfi_lexer_next(lex, token);
	*rest = token->text ?: "";
	return err;
}

static enum kfi_error parse_operand(const char *text, struct ksym_test *test)
{
	const bool minus = *text == '-';
	enum kfi_error err = kfi_parse_integer(text + minus, minus ? S64_MAX + 1ULL : U64_MAX,
					       &test->operand);

	if (err)
		return err == KFI_ERR_NEED_INTEGER ? KFI_ERR_NEED_VALUE : err;

	if (minus)
		test->operand = -test->operand;
	test->is_signed = minus || (test->kind == KFI_IF_BELOW && !test->operand);
	return KFI_OK;
}

/* "== 5", with or without the blanks. @rest is what is left of the present word. */
static enum kfi_error parse_test(struct kfi_lexer *lex, struct kfi_token *token, const char *rest,
				 struct ksym_test *test)
{
	if (test->kind)
		return KFI_ERR_TWO_TESTS;

	return skip_blank(lex, token, &rest) ?: kfi_parse_test(&rest, &test->kind) ?:
	       skip_blank(lex, token, &rest) ?: parse_operand(rest, test);
}

/* "argN" or "+OFFSET", and "/LENGTH" */
static enum kfi_error parse_tested(char *text, struct ksym_when *when)
{
	const char *length = ksym_cut_at(text, '/');
	u64 offset;

	if (length && (ksym_parse_length(length, &when->len) || when->len > KSYM_PIECE_MAX))
		return KFI_ERR_BAD_LENGTH;
	if (ksym_parse_arg(text, &when->arg))
		return KFI_OK;
	if (*text != '+' || kfi_parse_integer(text + 1, U32_MAX, &offset))
		return KFI_ERR_NEED_WHEN;
	when->offset = offset;
	return KFI_OK;
}

static enum kfi_error parse_when(struct kfi_lexer *lex, struct kfi_token *token,
				 struct ksym_when *when)
{
	enum kfi_error err = when->test.kind ? KFI_ERR_TWO_TESTS : kfi_lexer_next(lex, token);
	char *rest, first;

	if (err || !token->text)
		return err ?: KFI_ERR_NEED_WHEN;

	/* The test may follow with no blank. */
	rest = lex->word + strcspn(lex->word, "=!<>&");
	first = *rest;
	*rest = '\0';
	err = parse_tested(lex->word, when);
	*rest = first;

	err = err ?: parse_test(lex, token, rest, &when->test);
	if (err)
		return err;

	/* Above an int, a register may hold anything. */
	if (!when->len)
		when->len = when->arg && !ksym_test_fits(&when->test, 32) ? 8 : KSYM_DEFAULT_LEN;
	return ksym_test_fits(&when->test, 8 * when->len) ? KFI_OK : KFI_ERR_WIDE_VALUE;
}

static enum kfi_error parse_until(struct kfi_lexer *lex, struct kfi_token *token,
				  struct ksym_options *options)
{
	enum kfi_error err = kfi_lexer_next(lex, token);

	if (err)
		return err;
	if (!token->text || ksym_parse_call(lex->word, &options->until, &options->until_arg))
		return KFI_ERR_NEED_UNTIL;
	return options->until_arg ? KFI_OK : KFI_ERR_NEED_UNTIL;
}

static enum kfi_error parse_amount(struct kfi_lexer *lex, struct kfi_token *token, u64 max,
				   u64 *value)
{
	enum kfi_error err = kfi_lexer_next(lex, token) ?:
			     kfi_parse_number(token->text ?: "", max, value);

	return !err && !*value ? KFI_ERR_ZERO_AMOUNT : err;
}

/* The option that @token switches on, if it is one of those that take no operand */
static bool *flag_of(const struct kfi_token *token, struct ksym_options *options)
{
	const struct {
		const char	*word;
		bool		*flag;
	} flags[] = {
		{ "stack", &options->stack },	{ "changed", &options->changed },
		{ "stop", &options->stop },	{ "count", &options->count },
		{ "all", &options->all },	{ "freed", &options->freed },
	};

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		if (kfi_token_is(token, flags[i].word))
			return flags[i].flag;
	}
	return NULL;
}

static enum kfi_error parse_option(struct kfi_lexer *lex, struct kfi_token *token,
				   struct ksym_options *options)
{
	bool *flag = flag_of(token, options);

	if (flag) {
		*flag = true;
		return KFI_OK;
	}
	if (kfi_token_is(token, "limit"))
		return parse_amount(lex, token, S64_MAX, &options->limit);
	if (kfi_token_is(token, "rate"))
		return parse_amount(lex, token, KSYM_RATE_MAX, &options->rate);
	if (kfi_token_is(token, "nth"))
		return parse_amount(lex, token, S64_MAX, &options->nth);
	if (kfi_token_is(token, "when"))
		return parse_when(lex, token, &options->when);
	if (kfi_token_is(token, "until"))
		return parse_until(lex, token, options);
	if (!strncasecmp(token->text, "if", 2) && !isalnum(token->text[2]))
		return parse_test(lex, token, token->text + 2, &options->test);
	return KFI_ERR_WATCH_OPTION;
}

/* Does the option that has just been parsed go with the rest of @request? */
static enum kfi_error check_options(const struct ksym_request *request)
{
	const struct ksym_options *options = &request->options;

	if (!request->mode)
		return KFI_ERR_REMOVAL_OPTION;
	if (options->count &&
	    (options->stack || options->changed || options->stop || options->test.kind))
		return KFI_ERR_COUNT_RECORDS;
	if (request->mode == KSYM_READ && options->changed)
		return KFI_ERR_READ_CHANGED;
	if ((options->nth || options->when.test.kind) && !ksym_request_has_function(request))
		return KFI_ERR_NO_FUNCTION_OPTION;
	if ((options->until_arg || options->freed) && !ksym_request_moves(request))
		return KFI_ERR_NO_OBJECT_OPTION;
	return KFI_OK;
}

/**
 * ksym_request_parse - parse one request
 * @lex: has all of the text. After an error it points at the place.
 * @token: the request's first word. It becomes that of the next request, or has
 *	no text if there is none.
 * @request: the result
 *
 * Return: KFI_OK, or what is wrong with the text.
 */
enum kfi_error ksym_request_parse(struct kfi_lexer *lex, struct kfi_token *token,
				  struct ksym_request *request)
{
	enum kfi_error err;

	*request = (struct ksym_request){ };

	/* The lexer's copy of the word is not needed again. */
	err = parse_head(lex->word, request);
	while (!err) {
		err = kfi_lexer_next(lex, token);
		if (err || !token->text || strchr(token->text, ':'))
			break;

		err = parse_option(lex, token, &request->options) ?: check_options(request);
	}
	return err;
}
EXPORT_SYMBOL_IF_KUNIT(ksym_request_parse);
