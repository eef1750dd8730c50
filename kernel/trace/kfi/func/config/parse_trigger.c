// SPDX-License-Identifier: GPL-2.0
/* The "trigger" statements of kfi/config */
#include <linux/slab.h>

#include "keyword.h"

static struct kfi_bounds *bounds_of(const struct kfi_parser *parser)
{
	return &kfi_parser_block(parser)->bounds;
}

static enum kfi_error function_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	struct kfi_function *func __free(kfree) = kmalloc(sizeof(*func), GFP_KERNEL);
	enum kfi_error err = func ? kfi_parse_function(token, func) : KFI_ERR_NO_MEMORY;

	err = err ?: kfi_config_set_trigger(parser->config, parser->trigger, func->text);
	if (err)
		return err;

	if (kfi_is_boot_stage(func->text))
		return parser->trigger >= KFI_STOP_SLOW ? KFI_ERR_MOMENT : KFI_OK;
	return parser->check(parser, &func->name);
}

static enum kfi_error take_time(struct kfi_parser *parser, const struct kfi_token *token, u64 *ns)
{
	parser->after_value = true;
	return kfi_parse_time(token->text + (token->text[0] == '+'), ns);
}

static enum kfi_error start_time_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	bounds_of(parser)->relative = token->text[0] == '+';
	return take_time(parser, token, &bounds_of(parser)->start_time);
}

static enum kfi_error stop_time_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	return take_time(parser, token, &bounds_of(parser)->stop_time);
}

static enum kfi_error slow_time_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	return take_time(parser, token, &bounds_of(parser)->slow);
}

static enum kfi_error slow_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	static const struct kfi_keyword then_time = {
		.operand = slow_time_operand,
		.missing = KFI_ERR_NEED_TIME,
	};

	parser->operand_of = &then_time;
	return function_operand(parser, token);
}

static enum kfi_error failed_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	return function_operand(parser, token) ?:
	       kfi_check_value(parser, kfi_parser_block(parser)->trigger[KFI_STOP_FAILED], 0);
}

static enum kfi_error full_seen(struct kfi_parser *parser)
{
	bounds_of(parser)->full = true;
	return KFI_OK;
}

static const struct kfi_keyword start_keywords[] = {
	{ "entry",	NULL,	function_operand,	KFI_ERR_BAD_NAME,	KFI_START_ENTRY },
	{ "exit",	NULL,	function_operand,	KFI_ERR_BAD_NAME,	KFI_START_EXIT },
	{ "time",	NULL,	start_time_operand,	KFI_ERR_NEED_TIME },
	{ }
};

static const struct kfi_keyword stop_keywords[] = {
	{ "entry",	NULL,	function_operand,	KFI_ERR_BAD_NAME,	KFI_STOP_ENTRY },
	{ "exit",	NULL,	function_operand,	KFI_ERR_BAD_NAME,	KFI_STOP_EXIT },
	{ "slow",	NULL,	slow_operand,		KFI_ERR_BAD_NAME,	KFI_STOP_SLOW },
	{ "failed",	kfi_values_seen, failed_operand, KFI_ERR_BAD_NAME,	KFI_STOP_FAILED },
	{ "time",	NULL,	stop_time_operand,	KFI_ERR_NEED_TIME },
	{ "full",	full_seen },
	{ }
};

static enum kfi_error start_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	return kfi_parse_keyword(parser, start_keywords, token, KFI_ERR_NEED_START);
}

static enum kfi_error stop_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	return kfi_parse_keyword(parser, stop_keywords, token, KFI_ERR_NEED_STOP);
}

static const struct kfi_keyword trigger_keywords[] = {
	{ "start",	NULL,	start_operand,		KFI_ERR_NEED_START },
	{ "stop",	NULL,	stop_operand,		KFI_ERR_NEED_STOP },
	{ }
};

/* Take the word after "trigger". */
enum kfi_error kfi_parse_trigger(struct kfi_parser *parser, const struct kfi_token *token)
{
	return kfi_parse_keyword(parser, trigger_keywords, token, KFI_ERR_NEED_TRIGGER);
}
