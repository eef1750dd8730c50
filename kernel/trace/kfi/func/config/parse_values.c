// SPDX-License-Identifier: GPL-2.0
/* The statements of kfi/config about results and arguments */
#include <linux/slab.h>

#include "keyword.h"

static struct kfi_value_rules *rules_of(const struct kfi_parser *parser)
{
	return &kfi_parser_block(parser)->values;
}

enum kfi_error kfi_values_seen(struct kfi_parser *parser)
{
	return IS_ENABLED(CONFIG_KFI_VALUES) ? KFI_OK : KFI_ERR_NO_VALUES;
}

enum kfi_error kfi_args_seen(struct kfi_parser *parser)
{
	return kfi_values_seen(parser) ?: IS_ENABLED(CONFIG_KFI_ARGS) ? KFI_OK : KFI_ERR_NO_ARGS;
}

enum kfi_error kfi_check_value(struct kfi_parser *parser, const char *text, unsigned int arg)
{
	return parser->check_value ? parser->check_value(parser, text, arg) : KFI_OK;
}

/* A later "filter failed" replaces an earlier one. */
enum kfi_error kfi_failed_seen(struct kfi_parser *parser)
{
	rules_of(parser)->failed = true;
	rules_of(parser)->nr_errors = 0;
	parser->in_errors = true;
	return kfi_values_seen(parser);
}

enum kfi_error kfi_parse_error_item(struct kfi_parser *parser, const struct kfi_token *token)
{
	struct kfi_value_rules *rules = rules_of(parser);
	u16 error;
	enum kfi_error err = kfi_parse_errno(token->text, &error);

	if (err || kfi_names_error(rules, error))
		return err;
	if (rules->nr_errors == KFI_ERRNOS_MAX)
		return KFI_ERR_MANY_ERRNOS;
	rules->errors[rules->nr_errors++] = error;
	return KFI_OK;
}

static struct kfi_arg_test *last_test(const struct kfi_parser *parser)
{
	return &rules_of(parser)->tests[rules_of(parser)->nr_tests - 1];
}

static enum kfi_error take_value(struct kfi_parser *parser, const char *text)
{
	struct kfi_arg_test *test = last_test(parser);
	const bool has_minus = *text == '-';

	if (kfi_parse_integer(text + has_minus, has_minus ? LONG_MAX + 1ULL : ULONG_MAX,
			      &test->operand))
		return KFI_ERR_NEED_VALUE;

	test->is_negative = has_minus && test->operand;
	if (has_minus)
		test->operand = -test->operand;
	return KFI_OK;
}

static enum kfi_error value_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	return take_value(parser, token->text);
}

/* "== 5", with or without the blank */
static enum kfi_error test_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	static const struct kfi_keyword then_value = {
		.operand = value_operand,
		.missing = KFI_ERR_NEED_VALUE,
	};
	const char *rest = token->text;
	enum kfi_error err = kfi_parse_test(&rest, &last_test(parser)->test);

	if (err || *rest)
		return err ?: take_value(parser, rest);
	parser->operand_of = &then_value;
	return KFI_OK;
}

static enum kfi_error number_operand(struct kfi_parser *parser, const struct kfi_token *token)
{
	static const struct kfi_keyword then_test = {
		.operand = test_operand,
		.missing = KFI_ERR_NEED_TEST,
	};
	const struct kfi_block *block = kfi_parser_block(parser);
	u64 arg;

	if (kfi_parse_number(token->text, KFI_LAST_ARG, &arg) || !arg)
		return KFI_ERR_NEED_ARG;

	last_test(parser)->arg = arg - 1;
	parser->operand_of = &then_test;
	return kfi_check_value(parser, block->tested[block->values.nr_tests - 1], arg);
}

/* Take the word after "filter arg". */
enum kfi_error kfi_parse_arg_filter(struct kfi_parser *parser, const struct kfi_token *token)
{
	static const struct kfi_keyword then_number = {
		.operand = number_operand,
		.missing = KFI_ERR_NEED_ARG,
	};
	struct kfi_function *func __free(kfree) = kmalloc(sizeof(*func), GFP_KERNEL);
	enum kfi_error err = func ? kfi_parse_function(token, func) : KFI_ERR_NO_MEMORY;

	parser->operand_of = &then_number;
	return err ?: kfi_config_add_test(parser->config, func->text) ?:
	       parser->check(parser, &func->name);
}

static enum kfi_error result_seen(struct kfi_parser *parser)
{
	rules_of(parser)->result = true;
	return kfi_values_seen(parser);
}

static enum kfi_error args_seen(struct kfi_parser *parser)
{
	rules_of(parser)->args = true;
	return kfi_args_seen(parser);
}

static enum kfi_error dropped_seen(struct kfi_parser *parser)
{
	kfi_parser_block(parser)->dropped = KFI_OPTION_ON;
	return KFI_OK;
}

static enum kfi_error nodropped_seen(struct kfi_parser *parser)
{
	kfi_parser_block(parser)->dropped = KFI_OPTION_OFF;
	return KFI_OK;
}

static const struct kfi_keyword option_keywords[] = {
	{ "result",	result_seen },
	{ "args",	args_seen },
	{ "dropped",	dropped_seen },
	{ "nodropped",	nodropped_seen },
	{ }
};

/* Take the word after "option". */
enum kfi_error kfi_parse_option(struct kfi_parser *parser, const struct kfi_token *token)
{
	return kfi_parse_keyword(parser, option_keywords, token, KFI_ERR_NEED_OPTION);
}
