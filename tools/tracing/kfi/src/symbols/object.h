/* SPDX-License-Identifier: GPL-2.0 */
/* Listing the symbols of a program or a shared library */
#ifndef KFI_OBJECT_H
#define KFI_OBJECT_H

#include "util/util.h"

enum symbol_kind {
	SYMBOL_FUNCTION,
	SYMBOL_INDIRECT,	/* an ifunc: code that only chooses the function */
	SYMBOL_THUMB,
	SYMBOL_DATA,
};

/**
 * struct symbol - a definition in an ELF file
 * @name: the name without its version
 * @version: the version, or NULL if it has none
 * @kind: function, data and so on
 * @offset: for a function, its offset in the file
 */
struct symbol {
	const char		*name;
	const char		*version;
	enum symbol_kind	kind;
	uint64_t		offset;
};

/* @symbol is valid only during the call. */
typedef void (*symbol_fn)(const struct symbol *symbol, void *data);

bool object_each_symbol(int fd, symbol_fn visit, void *data);
bool symbol_matches(const struct symbol *symbol, const char *wanted);

#endif
