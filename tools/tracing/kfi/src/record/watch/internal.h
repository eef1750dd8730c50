/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The steps of request.c: parse the expression, find its variable or function in one of
 * the sources, walk through the types to a place, and cut that into requests. A function
 * that returns "char *" returns NULL on success, or an error message that the caller frees.
 */
#ifndef KFI_RECORD_WATCH_INTERNAL_H
#define KFI_RECORD_WATCH_INTERNAL_H

#include <string.h>

#include "record/watch/watch.h"
#include "types/catalog/catalog.h"

#define BLANKS		" \t\n\r\v\f"
/* As a module's name, this stands for the kernel itself. */
#define KERNEL_NAME	"vmlinux"
/* The pointers that the kernel follows for one watch, counting an argument or a result */
#define POINTERS_MAX	4
/* The deepest nesting of members that is followed. Only a damaged file has more. */
#define NESTING_MAX	32

/* "->member" is a STEP_FOLLOW and a STEP_MEMBER. */
enum step_kind { STEP_MEMBER, STEP_INDEX, STEP_FOLLOW, STEP_CAST };

/**
 * struct step - one operator of an expression
 * @kind: which
 * @name: the member, or the type of a cast without its stars
 * @number: the index, or the number of stars in a cast
 * @operand: the text of what it is applied to, for messages
 */
struct step {
	enum step_kind	kind;
	char		*name;
	uint64_t	number;
	char		*operand;
};

enum root_kind { ROOT_VARIABLE, ROOT_ARGUMENT, ROOT_RESULT };

/**
 * struct expression - a variable, an argument or a result, and the steps from there
 * @text: the whole expression, for messages
 * @module: the name of the module, or NULL if none is given
 * @root: what the expression begins with
 * @symbol: the name of the variable or the function
 * @symbol_at: the place of @symbol in @text
 * @suffix: what follows @symbol in a request: "", "@CPU", "(argN)" or "(result)"
 * @argument: the N of "argN"
 * @steps: the steps, in the order in which they apply
 * @count: the number of @steps
 */
struct expression {
	const char	*text;
	char		*module;
	enum root_kind	root;
	char		*symbol;
	int		symbol_at;
	char		*suffix;
	unsigned int	argument;
	struct step	*steps;
	size_t		count;
};

enum source_kind { SOURCE_NAMED, SOURCE_DWARF, SOURCE_RUNNING };

/**
 * struct source - a file that may have types
 * @kind: the user named it, it is in a usual place of DWARF, or it is the running kernel's BTF
 * @name: its path; for SOURCE_RUNNING, the name of the module or KERNEL_NAME
 * @only_types: the watch's variable or function cannot be in it
 * @is_tried: it has been opened, or @error says why not
 * @error: see @is_tried
 * @catalog: its contents
 */
struct source {
	enum source_kind	kind;
	char			*name;
	bool			only_types;
	bool			is_tried;
	char			*error;
	struct catalog		catalog;
};

/**
 * struct sources - the catalogs that may have the types of one watch
 * @search: where to look
 * @module: the module that the user named, or NULL
 * @symbol: the watch's variable or function, or NULL if only types are looked for
 * @list: the sources so far; more are added, and each is opened, only when it is needed
 * @count: the number of sources in @list
 * @stage: how many of the groups of sources have been added
 * @running: what the running kernel has under the name @symbol
 * @owner: the module that has @symbol in the running kernel, or NULL
 */
struct sources {
	const struct debug_search	*search;
	const char			*module;
	const char			*symbol;
	struct source			**list;
	size_t				count;
	size_t				stage;
	struct namesakes		running;
	char				*owner;
};

/**
 * struct root - what an expression begins with
 * @entity: the variable or the function. If it was not found, a cast gives the type.
 * @module: the module that has it, or NULL
 */
struct root {
	struct entity	entity;
	const char	*module;
};

/**
 * struct place - the bits that an expression names
 * @pointers: the offset of each pointer in memory that is followed, in the object before it
 * @pointer_count: the number of @pointers
 * @followed: the same, and one more if an argument or a result has been followed
 * @bit: the offset in the last object, in bits
 * @bits: the width if it is a bit-field, else 0
 * @type: its type
 * @in_register: it is an argument or a result itself, and not in memory
 */
struct place {
	uint64_t	pointers[POINTERS_MAX];
	unsigned int	pointer_count;
	unsigned int	followed;
	uint64_t	bit;
	uint64_t	bits;
	struct ctype	type;
	bool		in_register;
};

/**
 * struct translation - the state of translating one watch
 * @expression: its target; it has no symbol if the target needs no types
 * @sources: the types
 * @root: the beginning of @expression
 * @place: what @expression names, if it is C
 */
struct translation {
	struct expression	expression;
	struct sources		sources;
	struct root		root;
	struct place		place;
};

/* Returns NULL for the kernel itself. */
static inline const char *module_or_null(const char *module)
{
	return module && strcmp(module, KERNEL_NAME) != 0 ? module : NULL;
}

/* expression.c */
size_t expression_length(const char *text);
char *expression_parse(const char *text, struct expression *expression);
char *expression_parse_member(const char *text, struct expression *expression);
void cleanup_expression(struct expression *expression);

/* sources.c */
struct source *source_at(struct sources *sources, size_t index, bool is_for_symbol);
const struct catalog *source_open(struct sources *sources, struct source *source);
void cleanup_sources(struct sources *sources);

/* lookup.c */
char *sources_find_root(struct sources *sources, const struct expression *expression,
			struct root *root);
char *sources_find_type(struct sources *sources, const char *spelling, struct ctype *type);
char *sources_find_constant(struct sources *sources, const char *name, int64_t *value);

/* layout.c */
char *layout_begin(const struct expression *expression, const struct root *root,
		   struct place *place);
char *layout_walk(struct sources *sources, const struct step *steps, size_t count,
		  struct place *place);
char *layout_end(struct sources *sources, const char *text, struct place *place);
bool layout_window(const struct place *place, uint64_t address, uint64_t *offset, uint64_t *length,
		   uint64_t *mask);

/* options.c */
char *options_translate(struct translation *translation, const char *target, const char *options,
			struct watch *watch);

/* cut.c */
char *cut_into_parts(const struct translation *translation, struct watch *watch);

/* pieces.c */
void piece_add(struct watch_part *part, uint64_t offset, char *name, const struct ctype *type);
void piece_add_within(struct watch_part *part, uint64_t offset, const char *name,
		      const struct ctype *type, uint64_t start, uint64_t length);
void cleanup_watch_part(struct watch_part *part);

#endif
