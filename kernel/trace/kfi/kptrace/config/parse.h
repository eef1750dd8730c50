/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KPTRACE_PARSE_H
#define _KFI_KPTRACE_PARSE_H

#include "../../text/lexer.h"
#include "config.h"

struct kptrace_operand;

/**
 * struct kptrace_parser - takes a config word by word; its owner sets @config and @check
 * @config: the result so far
 * @check: if not NULL, is shown each line as soon as it has its point
 * @next: the operand that is due, or NULL between statements
 * @set: the set that lines now go to, or NULL before the first
 * @line: the statement that is being read
 * @verb: its verb
 * @peg: its peg
 * @begun: there has been a word, or the owner says that a config is being amended
 */
struct kptrace_parser {
	struct kptrace_config		*config;
	enum kfi_error			(*check)(const struct kptrace_set *set,
						 struct kptrace_line *line);
	const struct kptrace_operand	*next;
	struct kptrace_set		*set;
	struct kptrace_line		*line;
	enum kptrace_verb		verb;
	char				peg[KPTRACE_NAME_SIZE];
	bool				begun;
};

bool kptrace_is_reserved(const char *word);
enum kfi_error kptrace_parse_token(struct kptrace_parser *parser, const struct kfi_token *token);
enum kfi_error kptrace_parse_end(struct kptrace_parser *parser);
void kptrace_parser_release(struct kptrace_parser *parser);

/* parse_point.c */
enum kfi_error kptrace_parse_point(const char *text, struct kptrace_line **line);

#endif /* _KFI_KPTRACE_PARSE_H */
