/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The steps of request.c: parse the expression, open a file with DWARF, find the
 * variable, and find the bytes within it. A function that returns "char *" returns
 * NULL on success, or an error message that the caller frees.
 */
#ifndef KFI_RECORD_WATCH_INTERNAL_H
#define KFI_RECORD_WATCH_INTERNAL_H

#include "record/watch/watch.h"
#include "types/debug_file.h"

/**
 * struct step - one ".member" or "[index]" of an expression
 * @member: the name of the member, or NULL for an element of an array
 * @index: the index of the element
 * @at: the length of the expression's text before this step
 */
struct step {
	char		*member;
	uint64_t	index;
	int		at;
};

/**
 * struct expression - [MODULE:]VARIABLE, followed by steps
 * @text: the whole expression, for messages
 * @module: the name of the module, or NULL if none is given
 * @variable: the name of the variable
 * @steps: the steps, from left to right
 * @count: the number of steps
 */
struct expression {
	const char	*text;
	char		*module;
	char		*variable;
	struct step	*steps;
	size_t		count;
};

/**
 * struct variable - the definition of a variable
 * @type: its type
 * @address: its address in the file, which is aligned like that in the running kernel
 * @found: the file defines the variable
 */
struct variable {
	Dwarf_Die	type;
	uint64_t	address;
	bool		found;
};

/**
 * struct place - the part of a variable that an expression names
 * @offset: the offset of its first byte in the variable
 * @size: the number of bytes that hold it
 * @bits: its width if it is a bit field, else 0
 */
struct place {
	uint64_t	offset;
	uint64_t	size;
	uint64_t	bits;
};

/* expression.c */
char *expression_parse(const char *text, struct expression *expression);
void cleanup_expression(struct expression *expression);

/* variable.c */
char *debug_find_variable(const struct debug_file *file, const char *name,
			  struct variable *variable);

/* layout.c */
char *layout_find(const struct expression *expression, Dwarf_Die type, bool big_endian,
		  struct place *place);

#endif
