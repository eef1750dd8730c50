/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_WATCH_EXPRESSION_H
#define KFI_WATCH_EXPRESSION_H

#include "util/base.h"

/**
 * struct step - ".member" or "[index]"
 * @member: its name, or NULL for an element
 * @index: of an element
 * @at: the length of the expression's text before it
 */
struct step {
	char		*member;
	uint64_t	index;
	int		at;
};

/**
 * struct expression - [MODULE:]VARIABLE, and the way to a part of it
 * @text: all of it, for messages
 * @module: NULL if none is named
 * @variable: its name
 * @steps: in their order
 * @count: their number
 */
struct expression {
	const char	*text;
	char		*module;
	char		*variable;
	struct step	*steps;
	size_t		count;
};

char *expression_parse(const char *text, struct expression *expression);
void cleanup_expression(struct expression *expression);

#endif
