/* SPDX-License-Identifier: GPL-2.0 */
/* What the DWARF side and the BTF side of a catalog each provide */
#ifndef KFI_CATALOG_INTERNAL_H
#define KFI_CATALOG_INTERNAL_H

#include "types/catalog/catalog.h"

/* The name space of a type: that of the tags of one kind, or that of typedefs and integers */
enum type_tag { TAG_NONE, TAG_STRUCT, TAG_UNION, TAG_ENUM };

/**
 * struct type_search - a search for the types of one name
 * @tag: the name space
 * @name: the name to look for, or NULL for any
 * @take: is called for each such type
 * @data: is passed to @take
 */
struct type_search {
	enum type_tag	tag;
	const char	*name;
	void		(*take)(void *data, const struct ctype *type);
	void		*data;
};

/**
 * struct catalog_ops - a reader of one format
 * @describe: fill in a type of which only the catalog and the place in it are set
 * @inner: return what a pointer points to, or the element of an array
 * @each_member: see ctype_each_member()
 * @each_constant: see ctype_each_constant()
 * @each_type: carry out a search
 * @variable: see catalog_variable(); the result is zeroed
 * @function: see catalog_function(); the result is zeroed
 */
struct catalog_ops {
	void		(*describe)(struct ctype *type);
	struct ctype	(*inner)(const struct ctype *type);
	bool		(*each_member)(const struct ctype *type, member_fn take, void *data);
	void		(*each_constant)(const struct ctype *type, constant_fn take, void *data);
	void		(*each_type)(const struct catalog *catalog, struct type_search *search);
	char		*(*variable)(const struct catalog *catalog, const char *name,
				     struct entity *variable);
	char		*(*function)(const struct catalog *catalog, const char *name,
				     struct entity *function);
};

/* catalog.c */
bool is_same_integer(const char *a, const char *b);

/* dwarf.c */
struct ctype type_of_entry(const struct catalog *catalog, Dwarf_Die *die);

/* dwarf_symbols.c */
char *find_dwarf_variable(const struct catalog *catalog, const char *name, struct entity *variable);
char *find_dwarf_function(const struct catalog *catalog, const char *name, struct entity *function);

#endif
