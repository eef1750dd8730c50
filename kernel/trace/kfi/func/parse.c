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
#include <linux/user_namespace.h>

#include "../operands.h"
#include "parse.h"

/**
 * struct kfi_keyword - a word that begins a statement, or names a filter
 * @word: in lower case
 * @seen: called for the keyword itself, if set
 * @operand: called for the word after it, if set
 * @missing: the error if the text ends instead
 */
struct kfi_keyword {
	const char	*word;
	enum kfi_error	(*seen)(struct kfi_parser *parser);
	enum kfi_error	(*operand)(struct kfi_parser *parser, const struct kfi_token *token);
	enum kfi_error	missing;
};

static const struct kfi_keyword *find_keyword(const struct kfi_keyword *table,
					      const struct kfi_token *token)
{
	for (; table->word; table++) {
		if (kfi_token_is(token, table->word))
			return table;
	}
	return NULL;
}

static enum kfi_error take_keyword(struct kfi_parser *parser, const struct kfi_keyword *keyword)
{
	if (keyword->operand)
		parser->operand_of = keyword;
	return keyword->seen ? keyword->seen(parser) : KFI_OK;
}

static enum kfi_error check_times(const struct kfi_filters *filters)
{
	return filters->maxtime && filters->mintime > filters->maxtime ? KFI_ERR_TIMES : KFI_OK;
}

static enum kfi_error take_time(struct kfi_parser *parser, const struct kfi_token *token, u64 *ns)
{
	enum kfi_error err = kfi_parse_time(token->text, ns);

	parser->after_value = true;
	/* A text that amends may yet replace the other bound. */
	if (err || !parser->saw_mintime || !parser->saw_maxtime)
		return err;
	return check_times(&parser->config->filters);
}

static enum kfi_error mintime_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	parser->saw_mintime = true;
	parser->config->filters.has_mintime = true;
	return take_time(parser, token, &parser->config->filters.mintime);
}

static enum kfi_error maxtime_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	parser->saw_maxtime = true;
	return take_time(parser, token, &parser->config->filters.maxtime);
}

static enum kfi_error set_context(struct kfi_parser *parser, enum kfi_context context)
{
	struct kfi_filters *filters = &parser->config->filters;

	if (filters->context != KFI_CONTEXT_ANY && filters->context != context)
		return KFI_ERR_INTS;
	filters->context = context;
	return KFI_OK;
}

static enum kfi_error noints_seen(struct kfi_parser *parser)
{
	return set_context(parser, KFI_CONTEXT_NOINTS);
}

static enum kfi_error onlyints_seen(struct kfi_parser *parser)
{
	return set_context(parser, KFI_CONTEXT_ONLYINTS);
}

static enum kfi_error open_list(struct kfi_parser *parser, struct kfi_list *list)
{
	parser->list = list;
	parser->list_empty = true;
	return KFI_OK;
}

static enum kfi_error funclist_seen(struct kfi_parser *parser)
{
	return open_list(parser, &parser->config->funclist);
}

static enum kfi_error under_seen(struct kfi_parser *parser)
{
	return open_list(parser, &parser->config->under);
}

static enum kfi_error depth_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	u64 depth;
	enum kfi_error err = kfi_parse_number(token->text, U16_MAX, &depth);

	if (err)
		return err;
	parser->after_value = true;
	parser->config->filters.depth = depth;
	return depth ? KFI_OK : KFI_ERR_ZERO_DEPTH;
}

static enum kfi_error uid_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	u64 uid;
	enum kfi_error err = kfi_parse_number(token->text, U32_MAX - 1, &uid);

	if (err)
		return err;
	parser->after_value = true;
	parser->config->filters.uid = make_kuid(&init_user_ns, uid);
	return KFI_OK;
}

static const struct kfi_keyword filter_keywords[] = {
	{ "mintime",	NULL,		mintime_operand,	KFI_ERR_NEED_TIME },
	{ "maxtime",	NULL,		maxtime_operand,	KFI_ERR_NEED_TIME },
	{ "noints",	noints_seen },
	{ "onlyints",	onlyints_seen },
	{ "funclist",	funclist_seen },
	{ "under",	under_seen },
	{ "depth",	NULL,		depth_operand,		KFI_ERR_NEED_NUMBER },
	{ "uid",	NULL,		uid_operand,		KFI_ERR_NEED_NUMBER },
	{ }
};

static enum kfi_error filter_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	const struct kfi_keyword *filter = find_keyword(filter_keywords, token);

	parser->in_block = true;
	return filter ? take_keyword(parser, filter) : KFI_ERR_NEED_FILTER;
}

static enum kfi_error new_seen(struct kfi_parser *parser)
{
	return parser->in_block || parser->ended ? KFI_ERR_BLOCKS : KFI_OK;
}

static enum kfi_error begin_seen(struct kfi_parser *parser)
{
	enum kfi_error err = new_seen(parser);

	parser->in_block = true;
	return err;
}

static enum kfi_error end_seen(struct kfi_parser *parser)
{
	if (parser->ended)
		return KFI_ERR_STRAY_END;
	parser->ended = true;
	return KFI_OK;
}

static enum kfi_error stray_fend_seen(struct kfi_parser *parser)
{
	return KFI_ERR_STRAY_FEND;
}

static enum kfi_error reserved_seen(struct kfi_parser *parser)
{
	return KFI_ERR_RESERVED;
}

/*
 * The reserved words. Adding one would change the meaning of lists that name
 * a function so called, so further statements go under one of these.
 */
static const struct kfi_keyword statements[] = {
	{ "new",	new_seen },
	{ "begin",	begin_seen },
	{ "filter",	NULL,		filter_operand,		KFI_ERR_NEED_FILTER },
	{ "fend",	stray_fend_seen },
	{ "end",	end_seen },
	{ "trigger",	reserved_seen },
	{ "logentries",	reserved_seen },
	{ "autorepeat",	reserved_seen },
	{ "freeze",	reserved_seen },
	{ "prune",	reserved_seen },
	{ "option",	reserved_seen },
	{ }
};

/* Would @word need quotes to name a function? */
bool kfi_is_reserved(const char *word)
{
	return find_keyword(statements, &(struct kfi_token){ .text = word });
}

static enum kfi_error take_function(struct kfi_parser *parser, const struct kfi_token *token)
{
	struct {
		struct kfi_name name;
		char text[KFI_NAME_TEXT_SIZE];
	} *func __free(kfree) = kmalloc(sizeof(*func), GFP_KERNEL);
	const struct kfi_config *config = parser->config;
	enum kfi_error err;

	if (!func)
		return KFI_ERR_NO_MEMORY;

	err = kfi_name_parse(token->text, &func->name);
	if (err)
		return err;

	parser->list_empty = false;
	kfi_name_format(&func->name, func->text);
	if (kfi_list_contains(parser->list, func->text))
		return KFI_OK;

	err = kfi_list_add(parser->list, func->text, func->name.kind == KFI_NAME_GLOB);
	if (err)
		return err;
	if (config->funclist.bytes + config->under.bytes > KFI_CONFIG_MAX)
		return KFI_ERR_TOO_BIG;
	return parser->check(parser, &func->name);
}

/* Why @token, which is not a keyword, does not begin a statement */
static enum kfi_error diagnose(const struct kfi_token *token, bool after_value)
{
	if (after_value && kfi_is_time_unit(token->text))
		return KFI_ERR_LOOSE_UNIT;
	if (after_value && isdigit(token->text[0]))
		return KFI_ERR_LOOSE_NUMBER;
	return KFI_ERR_STATEMENT;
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

	keyword = find_keyword(statements, token);
	if (parser->list) {
		if (!keyword)
			return take_function(parser, token);
		if (parser->list_empty)
			return KFI_ERR_EMPTY_LIST;
		parser->list = NULL;
		if (kfi_token_is(token, "fend"))
			return KFI_OK;
	}
	return keyword ? take_keyword(parser, keyword) : diagnose(token, after_value);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_parse_token);

/* What is read from kfi/config must not be too big to write back. */
static enum kfi_error check_size(const struct kfi_config *config)
{
	char *text __free(kvfree) = NULL;
	struct seq_buf out;

	if (config->funclist.bytes + config->under.bytes < KFI_CONFIG_MAX / 2)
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
	return check_times(&parser->config->filters) ?: check_size(parser->config);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_parse_end);
