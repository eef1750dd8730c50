/* SPDX-License-Identifier: GPL-2.0 */
/* The parser of kfi/config */
#ifndef _KFI_FUNC_PARSE_H
#define _KFI_FUNC_PARSE_H

#include "namelist.h"

struct kfi_config;
struct kfi_keyword;

/* The triggers that name a function. Those before KFI_STOP_SLOW may name a stage of the boot. */
enum kfi_trigger {
	KFI_START_ENTRY,
	KFI_START_EXIT,
	KFI_STOP_ENTRY,
	KFI_STOP_EXIT,
	KFI_STOP_SLOW,
	KFI_STOP_FAILED,
	KFI_NR_TRIGGERS
};

/**
 * struct kfi_parser - the grammar of kfi/config, fed a word at a time
 * @config: the statements change its last block
 * @check: checks that a name matches some function
 * @check_value: checks that a function which matches @text has argument @arg, counted
 *	from 1, or can fail if @arg is 0; may be NULL
 * @operand_of: the keyword that the next word is an operand of
 * @trigger: the trigger that is being read
 * @list: the list that the next word goes into, unless it is reserved
 * @list_empty: the statement has not named a function yet
 * @in_errors: the next word is an error of "filter failed", unless it is reserved
 * @after_value: the last word was a time or a number
 * @in_block: "begin" or a statement has been seen for the last block
 * @ended: "end" has been seen for that block
 * @saw_mintime: this text has a mintime, as opposed to the config that it amends
 * @saw_maxtime: this text has a maxtime
 *
 * The caller sets @config and the two checks. The rest starts as zero.
 */
struct kfi_parser {
	struct kfi_config		*config;
	enum kfi_error			(*check)(struct kfi_parser *parser,
						 const struct kfi_name *name);
	enum kfi_error			(*check_value)(struct kfi_parser *parser, const char *text,
						       unsigned int arg);
	const struct kfi_keyword	*operand_of;
	enum kfi_trigger		trigger;
	struct kfi_list			*list;
	bool				list_empty;
	bool				in_errors;
	bool				after_value;
	bool				in_block;
	bool				ended;
	bool				saw_mintime;
	bool				saw_maxtime;
};

enum kfi_error kfi_parse_token(struct kfi_parser *parser, const struct kfi_token *token);
enum kfi_error kfi_parse_end(const struct kfi_parser *parser);
bool kfi_is_reserved(const char *word);

#endif /* _KFI_FUNC_PARSE_H */
