/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The types, variables and functions of a kernel or a module, in one form for DWARF and
 * BTF. A function that returns "char *" returns NULL on success, or an error message that
 * the caller frees. All other strings, and all types, live as long as their catalog.
 */
#ifndef KFI_CATALOG_H
#define KFI_CATALOG_H

#include "types/debug_file.h"

/* The arguments that a watch can name */
#define CATALOG_ARGS	6

enum ctype_kind {
	CTYPE_VOID,
	CTYPE_INTEGER,
	CTYPE_BOOL,
	CTYPE_ENUM,
	CTYPE_POINTER,
	CTYPE_ARRAY,
	CTYPE_STRUCT,
	CTYPE_UNION,
	CTYPE_FUNCTION,
	CTYPE_OTHER,
};

/**
 * struct catalog - the DWARF or the BTF of one kernel or module
 * @ops: how to read it
 * @path: the file
 * @module: the name of the module; NULL for a kernel, or if the file does not tell
 * @word_size: the bytes in a pointer
 * @big_endian: it is for a big-endian machine
 * @is_btf: it is BTF, which has no variables but the per-CPU ones
 * @file: the open file, for DWARF
 * @btf: libbpf's handle, for BTF
 */
struct catalog {
	const struct catalog_ops	*ops;
	char				*path;
	char				*module;
	unsigned int			word_size;
	bool				big_endian;
	bool				is_btf;
	struct debug_file		file;
	struct btf			*btf;
};

/**
 * struct ctype - a type of C, without its typedefs and qualifiers
 * @catalog: where it is from
 * @kind: what it is
 * @name: the name of an integer type, or the tag of a struct, union or enum; or NULL
 * @size: its bytes, or 0 if that is not known
 * @length: the elements of an array; 0 for a flexible one
 * @is_signed: it is a signed integer
 * @is_incomplete: it is a struct or a union that is only declared here
 * @stars: how many pointers a cast has put before the type that the catalog has
 * @id: its number in BTF
 * @die: its entry in DWARF
 * @dimension: DWARF has one entry for all dimensions of an array; this many are left out
 */
struct ctype {
	const struct catalog	*catalog;
	enum ctype_kind		kind;
	const char		*name;
	uint64_t		size;
	uint64_t		length;
	bool			is_signed;
	bool			is_incomplete;
	unsigned int		stars;
	uint32_t		id;
	Dwarf_Die		die;
	unsigned int		dimension;
};

/**
 * struct member - a member of a struct or a union
 * @name: its name, or NULL if it is anonymous
 * @type: its type
 * @bit: its offset in bits; a big-endian machine counts from the top bit of each byte
 * @bits: its width if it is a bit-field, else 0
 */
struct member {
	const char	*name;
	struct ctype	type;
	uint64_t	bit;
	uint64_t	bits;
};

/**
 * struct entity - a variable or a function
 * @found: the catalog defines it; if not, nothing else is valid
 * @type: the type of the variable, or of the function's result
 * @address: the address of the variable in the file, which is aligned like the real one
 * @args: the types of the function's first arguments
 * @arg_count: the number of @args
 */
struct entity {
	bool		found;
	struct ctype	type;
	uint64_t	address;
	struct ctype	args[CATALOG_ARGS];
	unsigned int	arg_count;
};

/**
 * struct namesakes - the symbols that a name stands for
 * @count: how many different addresses have the name
 * @address: the first of them
 * @clone: the name of a copy that the compiler made, such as NAME.isra.0, or ""
 */
struct namesakes {
	unsigned int	count;
	uint64_t	address;
	char		clone[128];
};

/* A member_fn returns true to end the walk. */
typedef bool (*member_fn)(void *data, const struct member *member);
typedef void (*constant_fn)(void *data, const char *name, int64_t value);

/* catalog.c. A name that the catalog lacks is not an error; check what was found. */
void catalog_close(struct catalog *catalog);
char *catalog_variable(const struct catalog *catalog, const char *name, struct entity *variable);
char *catalog_function(const struct catalog *catalog, const char *name, struct entity *function);
char *catalog_type(const struct catalog *catalog, const char *spelling, struct ctype *type,
		   bool *found);
char *catalog_constant(const struct catalog *catalog, const char *name, int64_t *value,
		       bool *found);

struct ctype ctype_inner(const struct ctype *type);
struct ctype ctype_pointer_to(const struct ctype *type);
bool ctype_each_member(const struct ctype *type, member_fn take, void *data);
bool ctype_constant(const struct ctype *type, const char *name, int64_t *value);
void ctype_each_constant(const struct ctype *type, constant_fn take, void *data);

static inline bool ctype_has_members(const struct ctype *type)
{
	return type->kind == CTYPE_STRUCT || type->kind == CTYPE_UNION;
}

/* namesakes.c */
bool namesakes_add(struct namesakes *namesakes, const char *name, const char *symbol,
		   uint64_t address);
char *namesakes_check_function(const struct namesakes *namesakes, const char *name);

/* dwarf.c and btf.c. Whatever the result, @catalog needs catalog_close(). */
char *catalog_open_dwarf(struct catalog *catalog, const char *path);
char *catalog_open_btf(struct catalog *catalog, const char *path, const char *module,
		       const struct catalog *kernel);

#endif
