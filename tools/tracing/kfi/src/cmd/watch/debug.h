/* SPDX-License-Identifier: GPL-2.0 */
/* Reading DWARF. A "char *" that is returned is NULL, or an error to free. */
#ifndef KFI_WATCH_DEBUG_H
#define KFI_WATCH_DEBUG_H

#include <elfutils/libdwfl.h>

#include "util/options.h"
#include "cmd/watch/expression.h"

/**
 * struct debug_file - a kernel or a module, with its DWARF
 * @path: as it was opened
 * @dwfl: for libdw, which relocates a module and finds a separate debug file
 * @object: the file in @dwfl
 * @module: the name of the module, or NULL if it is none
 * @big_endian: the machine that it is for
 */
struct debug_file {
	const char	*path;
	Dwfl		*dwfl;
	Dwfl_Module	*object;
	const char	*module;
	bool		big_endian;
};

/**
 * struct variable - a definition
 * @type: its type
 * @address: in the file; the running kernel's has the same alignment
 * @found: the file has it
 */
struct variable {
	Dwarf_Die	type;
	uint64_t	address;
	bool		found;
};

/**
 * struct place - a part of a variable
 * @offset: of its first byte
 * @size: the bytes that hold it
 * @bits: its width if it is a bit field, else 0
 */
struct place {
	uint64_t	offset;
	uint64_t	size;
	uint64_t	bits;
};

/* file.c */
void debug_usual_files(const char *module, struct words *paths);
char *debug_open(const char *path, struct debug_file *file);
void cleanup_debug_file(struct debug_file *file);
bool debug_is_foreign(const struct debug_file *file, const char *module);

/* variable.c */
char *debug_find_variable(const struct debug_file *file, const char *name,
			  struct variable *variable);

/* layout.c */
char *layout_find(const struct expression *expression, Dwarf_Die type, bool big_endian,
		  struct place *place);

#endif
