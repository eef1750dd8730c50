/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The language of kptrace/config: its parser, the parsed config, and its canonical
 * text. A config only says what was asked for. No symbol is looked up here, so this
 * directory also builds on the host, for the fuzzer.
 */
#ifndef _KFI_KPTRACE_CONFIG_H
#define _KFI_KPTRACE_CONFIG_H

#include <linux/list.h>
#include <linux/path.h>
#include <linux/pid.h>

#include "../../text/text.h"

struct kptrace_operand;
struct seq_buf;

/* The messages in text/errors.c quote these limits. */
#define KPTRACE_NAME_SIZE	32	/* of the name of a set or a peg */
#define KPTRACE_SETS_MAX	64
#define KPTRACE_LINES_MAX	4096
#define KPTRACE_GLOBS_MAX	256
#define KPTRACE_ACTIONS_MAX	64
#define KPTRACE_DEPTH_MAX	64

#define KPTRACE_DEPTH_DEFAULT	16

enum kptrace_set_id {
	KPTRACE_CORE,
	KPTRACE_SYSCALLS,
	KPTRACE_NETWORK,
	KPTRACE_TIMERS,
	KPTRACE_BLOCK,
	KPTRACE_MEMORY,
	KPTRACE_LOCKS,
	KPTRACE_USER,	/* "user", and any set whose name is not predefined */
};

enum kptrace_verb {
	KPTRACE_TRACEPOINT,
	KPTRACE_STARTON,
	KPTRACE_STOPON,
	KPTRACE_PEG,
};

/* The last word of a statement. "yes" and "no" say whether to log a call stack. */
enum kptrace_mode {
	KPTRACE_NO,
	KPTRACE_YES,
	KPTRACE_ENTRY,
	KPTRACE_ENTRY_STACK,
	KPTRACE_OFF,
	KPTRACE_RETURN,
};

/**
 * struct kptrace_line - a statement that names a point
 * @node: in its set, in the order in which the lines apply
 * @verb: the first word of the statement
 * @mode: the last word of the statement
 * @peg: for a peg statement, the name of the peg
 * @hash: of @symbol, to compare lines quickly
 * @file: for a point in a program, the file; empty if it was not found
 * @offset: the point's offset in that file
 * @label: for such a point, where in @symbol the name for its records begins
 * @symbol: the name of the point, in its canonical spelling
 */
struct kptrace_line {
	struct list_head	node;
	enum kptrace_verb	verb;
	enum kptrace_mode	mode;
	char			peg[KPTRACE_NAME_SIZE];
	u32			hash;
	struct path		file;
	loff_t			offset;
	unsigned int		label;
	char			symbol[];
};

/**
 * struct kptrace_set - a set that the config mentions
 * @node: in the config, in the order of first mention
 * @lines: the set's struct kptrace_line
 * @id: says which predefined points "*" stands for
 * @on: the set's lines apply
 * @name: in lower case
 */
struct kptrace_set {
	struct list_head	node;
	struct list_head	lines;
	enum kptrace_set_id	id;
	bool			on;
	char			name[KPTRACE_NAME_SIZE];
};

/**
 * struct kptrace_config - a whole config
 * @sets: its struct kptrace_set
 * @nr_lines: the number of lines in all sets
 * @nr_globs: how many of the lines have a glob
 * @nr_actions: how many of the lines are starton, stopon or peg statements
 * @stack_depth: the number of frames in a call stack
 * @pid: points in programs fire only in this process, as numbered in the writer's
 *	namespace; 0 if they fire in all
 * @process: that process, or NULL if it did not exist
 * @freeze: a stopon also switches the buffers off
 */
struct kptrace_config {
	struct list_head	sets;
	unsigned int		nr_lines;
	unsigned int		nr_globs;
	unsigned int		nr_actions;
	unsigned int		stack_depth;
	pid_t			pid;
	struct pid		*process;
	bool			freeze;
};

/**
 * struct kptrace_parser - takes a config word by word
 * @config: the result so far. The parser's owner supplies the first value.
 * @check: if the owner sets this, it is called for each line once its point is read
 * @next: the operand that is expected next, or NULL between statements
 * @set: the set that new lines go to, or NULL before the first
 * @line: the statement that is being read
 * @verb: the first word of that statement
 * @peg: the name of the peg, if it is a peg statement
 * @begun: a word has been read, or the owner has set this to amend a config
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

static inline bool kptrace_in_user_space(const struct kptrace_line *line)
{
	return line->symbol[0] == '/';
}

static inline bool kptrace_is_trigger(const struct kptrace_line *line)
{
	return line->verb == KPTRACE_STARTON || line->verb == KPTRACE_STOPON;
}

extern const char * const kptrace_set_names[KPTRACE_USER + 1];

/* config.c. A function that returns a pointer returns NULL if it is out of memory. */
struct kptrace_config *kptrace_config_new(void);
struct kptrace_config *kptrace_config_default(void);
struct kptrace_config *kptrace_config_copy(const struct kptrace_config *config);
bool kptrace_config_is_default(const struct kptrace_config *config);
void kptrace_config_free(struct kptrace_config *config);
enum kfi_error kptrace_config_set(struct kptrace_config *config, const char *name,
				  struct kptrace_set **set);
enum kfi_error kptrace_config_add(struct kptrace_config *config, struct kptrace_set *set,
				  const struct kptrace_line *line);
struct kptrace_line *kptrace_line_new(const char *symbol);
void kptrace_line_free(struct kptrace_line *line);

/* config_text.c */
extern const char * const kptrace_verbs[KPTRACE_PEG + 1];
extern const char * const kptrace_modes[KPTRACE_RETURN + 1];
void kptrace_config_print(const struct kptrace_config *config, struct seq_buf *out);

/* parse.c */
bool kptrace_is_reserved(const char *word);
enum kfi_error kptrace_parse_token(struct kptrace_parser *parser, const struct kfi_token *token);
enum kfi_error kptrace_parse_end(struct kptrace_parser *parser);
void kptrace_parser_release(struct kptrace_parser *parser);

/* parse_point.c */
enum kfi_error kptrace_parse_point(const char *text, struct kptrace_line **line);

#endif /* _KFI_KPTRACE_CONFIG_H */
