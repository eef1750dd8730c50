// SPDX-License-Identifier: GPL-2.0
/*
 * The grammar of kfi/config. Documentation/trace/kfi.rst is its manual.
 *
 * Line ends mean nothing here: a statement ends when it has its operands, and
 * a list ends at the next reserved word.
 */
#include <kunit/visibility.h>
#include <linux/ctype.h>
#include <linux/export.h>
#include <linux/seq_buf.h>
#include <linux/slab.h>

#include "keyword.h"

static const struct kfi_keyword *find_keyword(const struct kfi_keyword *table,
					      const struct kfi_token *token)
{
	for (; table->word; table++) {
		if (kfi_token_is(token, table->word))
			return table;
	}
	return NULL;
}

/* Take @token as one of @table, or fail with @unknown. */
enum kfi_error kfi_parse_keyword(struct kfi_parser *parser, const struct kfi_keyword *table,
				 const struct kfi_token *token, enum kfi_error unknown)
{
	const struct kfi_keyword *keyword = find_keyword(table, token);

	if (!keyword)
		return unknown;
	if (keyword->operand)
		parser->operand_of = keyword;
	parser->trigger = keyword->trigger;
	return keyword->seen ? keyword->seen(parser) : KFI_OK;
}

enum kfi_error kfi_parse_function(const struct kfi_token *token, struct kfi_function *func)
{
	enum kfi_error err;

	if (!token->quoted && kfi_is_reserved(token->text))
		return KFI_ERR_BAD_NAME;

	err = kfi_name_parse(token->text, &func->name);
	if (!err)
		kfi_name_format(&func->name, func->text);
	return err;
}

static enum kfi_error new_seen(struct kfi_parser *parser)
{
	return parser->in_block && !parser->ended ? KFI_ERR_NO_END : KFI_OK;
}

static enum kfi_error begin_seen(struct kfi_parser *parser)
{
	enum kfi_error err = new_seen(parser) ?:
			     kfi_check_times(&kfi_parser_block(parser)->filters);

	/* A config is never without a block, so the first "begin" finds one waiting. */
	if (!err && (parser->ended || !kfi_config_is_default(parser->config)))
		err = kfi_config_add_block(parser->config);

	*parser = (struct kfi_parser){
		.config = parser->config,
		.check = parser->check,
		.check_value = parser->check_value,
		.in_block = true,
	};
	return err;
}

static enum kfi_error end_seen(struct kfi_parser *parser)
{
	if (parser->ended)
		return KFI_ERR_STRAY_END;
	parser->ended = true;
	return KFI_OK;
}

static enum kfi_error statement_seen(struct kfi_parser *parser)
{
	parser->in_block = true;
	return KFI_OK;
}

static enum kfi_error logentries_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	parser->after_value = true;
	return kfi_parse_number(token->text, S64_MAX, &kfi_parser_block(parser)->bounds.logentries);
}

static enum kfi_error autorepeat_seen(struct kfi_parser *parser)
{
	kfi_parser_block(parser)->autorepeat = true;
	return statement_seen(parser);
}

static enum kfi_error freeze_seen(struct kfi_parser *parser)
{
	kfi_parser_block(parser)->freeze = true;
	return statement_seen(parser);
}

static enum kfi_error prune_seen(struct kfi_parser *parser)
{
	if (!IS_ENABLED(CONFIG_KFI_PRUNE))
		return KFI_ERR_NO_PRUNE;
	kfi_parser_block(parser)->prune = true;
	return statement_seen(parser);
}

static enum kfi_error stray_fend_seen(struct kfi_parser *parser)
{
	return KFI_ERR_STRAY_FEND;
}

/*
 * The reserved words. Adding one would change the meaning of lists that name
 * a function of that name, so further statements go under one of these.
 */
static const struct kfi_keyword statements[] = {
	{ "new",	new_seen },
	{ "begin",	begin_seen },
	{ "trigger",	statement_seen,	kfi_parse_trigger,	KFI_ERR_NEED_TRIGGER },
	{ "filter",	statement_seen,	kfi_parse_filter,	KFI_ERR_NEED_FILTER },
	{ "fend",	stray_fend_seen },
	{ "logentries",	statement_seen,	logentries_operand,	KFI_ERR_NEED_NUMBER },
	{ "autorepeat",	autorepeat_seen },
	{ "freeze",	freeze_seen },
	{ "prune",	prune_seen },
	{ "end",	end_seen },
	{ "option",	statement_seen,	kfi_parse_option,	KFI_ERR_NEED_OPTION },
	{ }
};

/* Would @word need quotes to name a function? */
bool kfi_is_reserved(const char *word)
{
	return find_keyword(statements, &(struct kfi_token){ .text = word });
}

/* Returns the most helpful error for a word that is no keyword, where a statement must begin. */
static enum kfi_error diagnose(const struct kfi_token *token, bool after_value)
{
	if (kfi_token_is(token, "watch"))
		return KFI_ERR_WATCH;
	if (after_value && kfi_is_time_unit(token->text))
		return KFI_ERR_LOOSE_UNIT;
	if (after_value && isdigit(token->text[0]))
		return KFI_ERR_LOOSE_NUMBER;
	return KFI_ERR_STATEMENT;
}

static enum kfi_error take_list_item(struct kfi_parser *parser, const struct kfi_token *token)
{
	enum kfi_error err = kfi_parse_list_item(parser, token);

	return err == KFI_ERR_NO_FUNC && kfi_token_is(token, "watch") ? KFI_ERR_WATCH : err;
}

/**
 * kfi_parse_token - take in the next word
 * @parser: the parser
 * @token: the word
 *
 * Return: KFI_OK, or what is wrong with the word. After an error the parser's
 * config is only good for freeing.
 */
enum kfi_error kfi_parse_token(struct kfi_parser *parser, const struct kfi_token *token)
{
	const struct kfi_keyword *keyword = parser->operand_of;
	bool after_value = parser->after_value;

	parser->after_value = false;
	parser->operand_of = NULL;
	if (keyword)
		return keyword->operand(parser, token);

	if (parser->list) {
		if (!find_keyword(statements, token))
			return take_list_item(parser, token);
		if (parser->list_empty)
			return KFI_ERR_EMPTY_LIST;
		parser->list = NULL;
		if (kfi_token_is(token, "fend"))
			return KFI_OK;
	}
	if (parser->in_errors) {
		if (!find_keyword(statements, token))
			return kfi_parse_error_item(parser, token);
		parser->in_errors = false;
		if (kfi_token_is(token, "fend"))
			return KFI_OK;
	}
	return kfi_parse_keyword(parser, statements, token, diagnose(token, after_value));
}
EXPORT_SYMBOL_IF_KUNIT(kfi_parse_token);

/* The canonical text, which is what kfi/config reads as, must not be too big to write back. */
static enum kfi_error check_size(const struct kfi_config *config)
{
	char *text __free(kvfree) = NULL;
	struct seq_buf out;

	if (config->nr_blocks == 1 && config->name_bytes < KFI_CONFIG_MAX / 2)
		return KFI_OK;

	text = kvmalloc(KFI_CONFIG_MAX + 1, GFP_KERNEL);
	if (!text)
		return KFI_ERR_NO_MEMORY;
	seq_buf_init(&out, text, KFI_CONFIG_MAX + 1);
	kfi_config_print(config, &out);
	return seq_buf_has_overflowed(&out) ? KFI_ERR_TOO_BIG : KFI_OK;
}

/* The checks that have to wait for the end of the text */
enum kfi_error kfi_parse_end(const struct kfi_parser *parser)
{
	if (parser->operand_of)
		return parser->operand_of->missing;
	if (parser->list && parser->list_empty)
		return KFI_ERR_EMPTY_LIST;
	return kfi_check_times(&kfi_parser_block(parser)->filters) ?: check_size(parser->config);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_parse_end);
