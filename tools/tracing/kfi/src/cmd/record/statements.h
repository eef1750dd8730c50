/* SPDX-License-Identifier: GPL-2.0 */
/* Options that stand for statements of kfi/config or kptrace/config */
#ifndef KFI_RECORDER_STATEMENTS_H
#define KFI_RECORDER_STATEMENTS_H

#include "util/base.h"

/**
 * struct statement - the target of such an option
 * @text: the statements so far, to which it adds a line; NULL at first
 * @before: the words before the option's value
 * @after: the words after it, each with a blank in front
 */
struct statement {
	char		**text;
	const char	*before;
	const char	*after;
};

/* Each is an option_fn, named for the value that it takes. */
const char *state_nothing(void *target, const char *value);
const char *state_name(void *target, const char *value);
const char *state_names(void *target, const char *value);
const char *state_number(void *target, const char *value);
const char *state_user(void *target, const char *value);
const char *state_time(void *target, const char *value);
const char *state_moment(void *target, const char *value);
const char *state_name_and_time(void *target, const char *value);
const char *state_peg(void *target, const char *value);
const char *state_sets(void *target, const char *value);

#endif
