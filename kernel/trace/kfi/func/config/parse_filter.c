// SPDX-License-Identifier: GPL-2.0
/* The "filter" statements of kfi/config */
#include <linux/slab.h>
#include <linux/user_namespace.h>

#include "keyword.h"

static struct kfi_filters *filters_of(const struct kfi_parser *parser)
{
	return &kfi_parser_block(parser)->filters;
}

enum kfi_error kfi_check_times(const struct kfi_filters *filters)
{
	return filters->maxtime && filters->mintime > filters->maxtime ? KFI_ERR_TIMES : KFI_OK;
}

static enum kfi_error take_time(struct kfi_parser *parser, const struct kfi_token *token, u64 *ns)
{
	enum kfi_error err = kfi_parse_time(token->text, ns);

	parser->after_value = true;
	/* When amending a config, the rest of the text may still replace the other bound. */
	if (err || !parser->saw_mintime || !parser->saw_maxtime)
		return err;
	return kfi_check_times(filters_of(parser));
}

static enum kfi_error mintime_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	parser->saw_mintime = true;
	filters_of(parser)->has_mintime = true;
	return take_time(parser, token, &filters_of(parser)->mintime);
}

static enum kfi_error maxtime_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	parser->saw_maxtime = true;
	return take_time(parser, token, &filters_of(parser)->maxtime);
}

static enum kfi_error set_context(struct kfi_parser *parser, enum kfi_context context)
{
	struct kfi_filters *filters = filters_of(parser);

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
	return open_list(parser, &kfi_parser_block(parser)->funclist);
}

static enum kfi_error under_seen(struct kfi_parser *parser)
{
	return open_list(parser, &kfi_parser_block(parser)->under);
}

enum kfi_error kfi_parse_list_item(struct kfi_parser *parser, const struct kfi_token *token)
{
	struct kfi_function *func __free(kfree) = kmalloc(sizeof(*func), GFP_KERNEL);
	enum kfi_error err = func ? kfi_parse_function(token, func) : KFI_ERR_NO_MEMORY;

	parser->list_empty = false;
	if (err || kfi_list_contains(parser->list, func->text))
		return err;
	return kfi_config_add_name(parser->config, parser->list, func->text) ?:
	       parser->check(parser, &func->name);
}

static enum kfi_error depth_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	u64 depth;
	enum kfi_error err = kfi_parse_number(token->text, U16_MAX, &depth);

	if (err)
		return err;
	parser->after_value = true;
	filters_of(parser)->depth = depth;
	return depth ? KFI_OK : KFI_ERR_ZERO_DEPTH;
}

static enum kfi_error uid_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	u64 uid;
	enum kfi_error err = kfi_parse_number(token->text, U32_MAX - 1, &uid);

	if (err)
		return err;
	parser->after_value = true;
	filters_of(parser)->uid = make_kuid(&init_user_ns, uid);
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
	{ "failed",	kfi_failed_seen },
	{ "arg",	kfi_args_seen,	kfi_parse_arg_filter,	KFI_ERR_BAD_NAME },
	{ }
};

/* Take the word after "filter". */
enum kfi_error kfi_parse_filter(struct kfi_parser *parser, const struct kfi_token *token)
{
	return kfi_parse_keyword(parser, filter_keywords, token, KFI_ERR_NEED_FILTER);
}
