/* SPDX-License-Identifier: GPL-2.0 */
/* A parsed kptrace/config. It says what was asked for; a plan says what that comes to. */
#ifndef _KFI_KPTRACE_CONFIG_H
#define _KFI_KPTRACE_CONFIG_H

#include <linux/list.h>
#include <linux/path.h>
#include <linux/pid.h>

#include "../../text/errors.h"

struct seq_buf;

/* The messages in errors.c name these limits. */
#define KPTRACE_NAME_SIZE	32	/* of a set or a peg */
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
	KPTRACE_USER,	/* and any set with a new name */
};

enum kptrace_verb {
	KPTRACE_TRACEPOINT,
	KPTRACE_STARTON,
	KPTRACE_STOPON,
	KPTRACE_PEG,
};

/* The last word of a statement */
enum kptrace_answer {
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
 * @verb: the statement
 * @answer: its last word
 * @peg: the name of a peg
 * @hash: of @symbol
 * @file: for a point in user space, the file; empty if there is none
 * @offset: the place in that file
 * @label: where in @symbol the name for its records begins
 * @symbol: the point, in its canonical spelling
 */
struct kptrace_line {
	struct list_head	node;
	enum kptrace_verb	verb;
	enum kptrace_answer	answer;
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
 * @lines: its struct kptrace_line
 * @id: which predefined points "*" stands for
 * @on: its lines apply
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
 * struct kptrace_config - all of a config
 * @sets: its struct kptrace_set
 * @nr_lines: in all of them
 * @nr_globs: of those lines, the globs
 * @nr_actions: and the starton, stopon and peg statements
 * @stack_depth: frames in a call stack
 * @pid: the process of the user-space points as the writer knew it, or 0 for all
 * @process: that process, or NULL if there was none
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

static inline bool kptrace_in_user_space(const struct kptrace_line *line)
{
	return line->symbol[0] == '/';
}

static inline bool kptrace_is_trigger(const struct kptrace_line *line)
{
	return line->verb == KPTRACE_STARTON || line->verb == KPTRACE_STOPON;
}

extern const char * const kptrace_set_names[KPTRACE_USER + 1];

/* config.c. What returns a pointer returns NULL if it is out of memory. */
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
extern const char * const kptrace_answers[KPTRACE_RETURN + 1];
void kptrace_config_print(const struct kptrace_config *config, struct seq_buf *out);

#endif /* _KFI_KPTRACE_CONFIG_H */
