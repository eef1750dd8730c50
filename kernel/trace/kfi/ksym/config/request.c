// SPDX-License-Identifier: GPL-2.0
/*
 * The language of ksym_trace_filter:
 *
 *	[MODULE:]SYMBOL[+OFFSET][/LENGTH]:MODE [OPTION...]
 *	0xADDRESS[/LENGTH]:MODE [OPTION...]
 *
 * A word with a colon begins the next request, so line ends do not matter.
 * Nothing here looks at the running kernel.
 */
#include <kunit/visibility.h>
#include <linux/ctype.h>
#include <linux/log2.h>
#include <linux/seq_buf.h>
#include <linux/string.h>

#include "request.h"

/* End @text at the last @separator, and return what followed it, or NULL. */
static char *cut_at(char *text, char separator)
{
	char *rest = strrchr(text, separator);

	if (rest)
		*rest++ = '\0';
	return rest;
}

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

static enum kfi_error parse_length(const char *text, unsigned int *len)
{
	u64 value;

	if (kfi_parse_integer(text, U64_MAX, &value) ||
	    !(value <= KSYM_PIECE_MAX ? is_power_of_2(value) : IS_ALIGNED(value, sizeof(u32))))
		return KFI_ERR_BAD_LENGTH;
	if (value > KSYM_REGISTERS_MAX * KSYM_PIECE_MAX)
		return KFI_ERR_LONG_RANGE;

	*len = value;
	return KFI_OK;
}

static enum kfi_error parse_offset(const char *text, struct ksym_request *request)
{
	u64 value;
	enum kfi_error err = kfi_parse_integer(text, ULONG_MAX - request->name.address, &value);

	if (err)
		return err;

	if (request->name.kind == KFI_NAME_ADDRESS)
		request->name.address += value;
	else
		request->offset = value;
	request->has_offset = true;
	return KFI_OK;
}

/* Parse the first word of a request. This overwrites the separators in @word. */
static enum kfi_error parse_head(char *word, struct ksym_request *request)
{
	const char *mode, *length, *offset;
	enum kfi_error err;

	/* The original tracer took this for "remove all". */
	if (!strcmp(word, "0")) {
		request->name.kind = KFI_NAME_GLOB;
		return KFI_OK;
	}

	mode = cut_at(word, ':');
	if (!mode)
		return KFI_ERR_NEED_WATCH;
	err = parse_mode(mode, &request->mode);
	if (err)
		return err;

	length = cut_at(word, '/');
	offset = cut_at(word, '+');
	if (kfi_name_parse(word, &request->name))
		return KFI_ERR_NEED_WATCH;
	if (ksym_request_is_for_all(request))
		return strcmp(word, "*") || length || offset || request->mode ? KFI_ERR_WATCH_GLOB :
										KFI_OK;

	err = offset ? parse_offset(offset, request) : KFI_OK;
	return !err && length ? parse_length(length, &request->len) : err;
}

/* "if == 5", with or without the blanks. @rest is what followed "if" in its word. */
static enum kfi_error parse_test(struct kfi_lexer *lex, struct kfi_token *token, const char *rest,
				 struct ksym_options *options)
{
	enum kfi_error err;

	if (options->test)
		return KFI_ERR_TWO_TESTS;

	if (!*rest) {
		err = kfi_lexer_next(lex, token);
		if (err)
			return err;
		rest = token->text ?: "";
	}
	err = kfi_parse_test(&rest, &options->test);
	if (err)
		return err;

	if (!*rest) {
		err = kfi_lexer_next(lex, token);
		if (err)
			return err;
		rest = token->text ?: "";
	}
	return kfi_parse_integer(rest, U64_MAX, &options->operand);
}

static enum kfi_error parse_amount(struct kfi_lexer *lex, struct kfi_token *token, u64 max,
				   u64 *value)
{
	enum kfi_error err = kfi_lexer_next(lex, token) ?:
			     kfi_parse_number(token->text ?: "", max, value);

	return !err && !*value ? KFI_ERR_ZERO_AMOUNT : err;
}

static enum kfi_error parse_option(struct kfi_lexer *lex, struct kfi_token *token,
				   struct ksym_options *options)
{
	enum kfi_error err = KFI_OK;
	u64 rate = 0;

	if (kfi_token_is(token, "stack")) {
		options->stack = true;
	} else if (kfi_token_is(token, "changed")) {
		options->changed = true;
	} else if (kfi_token_is(token, "stop")) {
		options->stop = true;
	} else if (kfi_token_is(token, "count")) {
		options->count = true;
	} else if (kfi_token_is(token, "limit")) {
		err = parse_amount(lex, token, S64_MAX, &options->limit);
	} else if (kfi_token_is(token, "rate")) {
		err = parse_amount(lex, token, KSYM_RATE_MAX, &rate);
		options->rate = rate;
	} else if (!strncasecmp(token->text, "if", 2) && !isalnum(token->text[2])) {
		err = parse_test(lex, token, token->text + 2, options);
	} else {
		err = KFI_ERR_WATCH_OPTION;
	}

	if (!err && options->count &&
	    (options->stack || options->changed || options->stop || options->test))
		return KFI_ERR_COUNT_RECORDS;
	return err;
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

		err = parse_option(lex, token, &request->options);
		if (!err && !request->mode)
			err = KFI_ERR_REMOVAL_OPTION;
		if (!err && request->mode == KSYM_READ && request->options.changed)
			err = KFI_ERR_READ_CHANGED;
	}
	return err;
}
EXPORT_SYMBOL_IF_KUNIT(ksym_request_parse);

static void print_options(struct seq_buf *out, const struct ksym_options *options)
{
	seq_buf_printf(out, "%s%s%s%s", options->stack ? " stack" : "",
		       options->changed ? " changed" : "", options->stop ? " stop" : "",
		       options->count ? " count" : "");
	if (options->test == KFI_IF_BITS)
		seq_buf_printf(out, " if & 0x%llx", options->operand);
	else if (options->test)
		seq_buf_printf(out, " if %s %llu", kfi_test_names[options->test], options->operand);
	if (options->limit)
		seq_buf_printf(out, " limit %llu", options->limit);
	if (options->rate)
		seq_buf_printf(out, " rate %u", options->rate);
}

/* Print @request in its canonical form. Unless @show_address, an address is printed as zero. */
void ksym_request_print(struct seq_buf *out, const struct ksym_request *request, bool show_address)
{
	const struct kfi_name *name = &request->name;

	if (name->kind == KFI_NAME_ADDRESS)
		seq_buf_printf(out, "0x%016lx", show_address ? name->address : 0);
	else
		seq_buf_printf(out, "%s%s%s", name->module, name->module[0] ? ":" : "",
			       name->symbol);

	if (request->offset)
		seq_buf_printf(out, "+%lu", request->offset);
	if (request->len)
		seq_buf_printf(out, "/%u", request->len);
	seq_buf_printf(out, ":%c%c-", request->mode & KSYM_READ ? 'r' : '-',
		       request->mode & KSYM_WRITE ? 'w' : '-');
	print_options(out, &request->options);
}
EXPORT_SYMBOL_IF_KUNIT(ksym_request_print);
