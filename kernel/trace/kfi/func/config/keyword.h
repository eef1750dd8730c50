/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the parser share */
#ifndef _KFI_FUNC_KEYWORD_H
#define _KFI_FUNC_KEYWORD_H

#include "config.h"

/**
 * struct kfi_keyword - a word of the grammar; a table of them ends with { }
 * @word: in lower case
 * @seen: called for the keyword itself, if set
 * @operand: called for the word after it, if set
 * @missing: the error if the text ends before the operand
 * @trigger: for a keyword whose operand is a trigger's function
 */
struct kfi_keyword {
	const char		*word;
	enum kfi_error		(*seen)(struct kfi_parser *parser);
	enum kfi_error		(*operand)(struct kfi_parser *parser,
					   const struct kfi_token *token);
	enum kfi_error		missing;
	enum kfi_trigger	trigger;
};

/* A function as it was named, and in its canonical text. This is too big for the stack. */
struct kfi_function {
	struct kfi_name	name;
	char		text[KFI_NAME_TEXT_SIZE];
};

static inline struct kfi_block *kfi_parser_block(const struct kfi_parser *parser)
{
	return kfi_config_last(parser->config);
}

/* parse.c */
enum kfi_error kfi_parse_keyword(struct kfi_parser *parser, const struct kfi_keyword *table,
				 const struct kfi_token *token, enum kfi_error unknown);
enum kfi_error kfi_parse_function(const struct kfi_token *token, struct kfi_function *func);

/* parse_filter.c */
enum kfi_error kfi_parse_filter(struct kfi_parser *parser, const struct kfi_token *token);
enum kfi_error kfi_parse_list_item(struct kfi_parser *parser, const struct kfi_token *token);
enum kfi_error kfi_check_times(const struct kfi_filters *filters);

/* parse_trigger.c */
enum kfi_error kfi_parse_trigger(struct kfi_parser *parser, const struct kfi_token *token);

/* parse_values.c */
enum kfi_error kfi_values_seen(struct kfi_parser *parser);
enum kfi_error kfi_args_seen(struct kfi_parser *parser);
enum kfi_error kfi_failed_seen(struct kfi_parser *parser);
enum kfi_error kfi_check_value(struct kfi_parser *parser, const char *text, unsigned int arg);
enum kfi_error kfi_parse_error_item(struct kfi_parser *parser, const struct kfi_token *token);
enum kfi_error kfi_parse_arg_filter(struct kfi_parser *parser, const struct kfi_token *token);
enum kfi_error kfi_parse_option(struct kfi_parser *parser, const struct kfi_token *token);

#endif /* _KFI_FUNC_KEYWORD_H */
