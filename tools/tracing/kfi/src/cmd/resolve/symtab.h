/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel's symbols, by address */
#ifndef KFI_SYMTAB_H
#define KFI_SYMTAB_H

#include "read/read.h"

/**
 * struct ksym - a symbol
 * @address: its address in the map
 * @name: its name, from names_text()
 * @module: its module, from names_text(), or NULL for the kernel itself
 * @is_code: it is a function; any other symbol only marks the end of the previous function
 * @is_weak: it is weak, so another name for the address is preferred
 * @has_twin: another function has the same name
 */
struct ksym {
	uint64_t	address;
	const char	*name;
	const char	*module;
	bool		is_code;
	bool		is_weak;
	bool		has_twin;
};

struct ksyms {
	struct ksym	*list;
	size_t		count;
};

/**
 * struct symtab - the symbols of a map; a zeroed one is empty
 * @path: the name of the file, for messages
 * @kernel: the kernel's symbols, which KASLR moves together
 * @modules: the modules' symbols, which are valid for one boot only
 * @names: holds the names of all symbols
 */
struct symtab {
	const char	*path;
	struct ksyms	kernel;
	struct ksyms	modules;
	struct names	names;
};

/* symtab.c */
void symtab_add(struct symtab *symtab, uint64_t address, char type, const char *name,
		const char *module);
void symtab_finish(struct symtab *symtab);
const struct ksym *ksyms_find(const struct ksyms *ksyms, uint64_t address);
bool ksym_is_entry(const struct ksym *ksym, uint64_t address);
void symtab_free(struct symtab *symtab);

/* map_file.c; this exits with a message on failure. */
void symtab_load(struct symtab *symtab, const char *path);

#endif
