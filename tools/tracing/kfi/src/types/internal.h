/* SPDX-License-Identifier: GPL-2.0 */
/* The sources of prototypes */
#ifndef KFI_TYPES_INTERNAL_H
#define KFI_TYPES_INTERNAL_H

#include "types/debug_file.h"
#include "types/types.h"

struct btf;

/**
 * struct definition - a function in a source
 * @read: makes its prototype
 * @btf: its BTF, and @id its id there
 * @id: see @btf
 * @die: or else its entry in DWARF
 * @address: where a vmlinux has its code, or 0 if that is not known
 * @next: another function of the same name
 */
struct definition {
	struct prototype	*(*read)(const struct definition *definition);
	const struct btf	*btf;
	uint32_t		id;
	Dwarf_Die		die;
	uint64_t		address;
	struct definition	*next;
};

/* types.c. @name must live as long as @types. */
void types_define(struct types *types, const char *name, const struct definition *definition);

/* prototype.c */
bool prototype_set_result(struct prototype *prototype, char *spelling, uint8_t type,
			  size_t word_size);
bool prototype_add_arg(struct prototype *prototype, const char *name, char *spelling, uint8_t type,
		       size_t word_size);

/* btf.c and dwarf.c */
void define_from_btf(struct types *types, const struct btf *btf);
void define_from_dwarf(struct types *types, const struct debug_file *file);

#endif
