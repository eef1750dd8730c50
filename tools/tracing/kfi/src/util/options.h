/* SPDX-License-Identifier: GPL-2.0 */
/* A command line, described by a table that also makes its --help */
#ifndef KFI_OPTIONS_H
#define KFI_OPTIONS_H

#include "util/base.h"

/* Parses @value into @target. Returns NULL, or what was expected instead, such as "a number". */
typedef const char *(*option_fn)(void *target, const char *value);

/**
 * struct option_row - one option; a zeroed row ends a table
 * @letter: its short form, or 0
 * @name: its long form, or NULL
 * @value: what --help calls its value, or NULL if it takes none. "[=VALUE]" may be left out.
 * @take: parses and stores the value; NULL makes the row a heading
 * @target: where @take stores the value
 * @help: one line for --help, or the text of the heading
 */
struct option_row {
	char		letter;
	const char	*name;
	const char	*value;
	option_fn	take;
	void		*target;
	const char	*help;
};

#define OPTION_HEADING(text)	{ .help = (text) }

/* A list of strings, in the order in which they were added. The caller frees @list. */
struct words {
	const char	**list;
	size_t		count;
};

void words_add(struct words *words, const char *word);

/* The usual values of @take, with the type of their @target */
const char *take_flag(void *target, const char *value);		/* bool */
const char *take_text(void *target, const char *value);		/* const char *, not empty */
const char *take_word(void *target, const char *value);		/* struct words, one more */
const char *take_number(void *target, const char *value);	/* uint64_t */
const char *take_duration(void *target, const char *value);	/* uint64_t, in ns */
const char *take_size_kb(void *target, const char *value);	/* uint64_t */

/**
 * struct choice - an option whose value is one of several words
 * @names: the words, followed by NULL
 * @index: the index of the word that was given
 */
struct choice {
	const char * const	*names;
	size_t			index;
};

const char *take_choice(void *target, const char *value);

/**
 * struct option_use - an option as the user gave it
 * @name: its long form
 * @value: its value, or NULL if it takes none
 */
struct option_use {
	const char	*name;
	const char	*value;
};

/* The options of a command line, in their order. The caller frees @list. */
struct option_uses {
	struct option_use	*list;
	size_t			count;
};

/**
 * struct usage - the command line of one command
 * @synopsis: one or more lines, without "usage: "
 * @about: a paragraph that describes the command
 * @options: the table of options; --help and --version are added to it
 * @more_options: a second table, which several commands share; or NULL
 * @examples: indented lines for --help
 * @runs_command: the first operand ends the options
 * @uses: receives each option that is given and has a long form; may be NULL
 */
struct usage {
	const char		*synopsis;
	const char		*about;
	const struct option_row	*options;
	const struct option_row	*more_options;
	const char		*examples;
	bool			runs_command;
	struct option_uses	*uses;
};

char **parse_options(const struct usage *usage, int argc, char **argv);

#endif
