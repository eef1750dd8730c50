/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel's symbols, by address */
#ifndef KFI_SYMTAB_H
#define KFI_SYMTAB_H

#include "read/read.h"

/**
 * struct ksym - a symbol
 * @address: as the map has it
 * @name: from names_text()
 * @module: the same, or NULL for the kernel's own
 * @is_code: else it only ends the function before it
 * @is_weak: another name for the address is preferred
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
 * struct symtab - all zeros is an empty one
 * @path: for messages
 * @kernel: KASLR moves these as one
 * @modules: these hold for one boot
 * @names: of both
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

/* map_file.c; it dies with the cause. */
void symtab_load(struct symtab *symtab, const char *path);

#endif
