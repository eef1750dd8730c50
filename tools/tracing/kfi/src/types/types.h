/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The prototypes of the kernel's functions, and the text of their arguments. Other
 * directories include only this header, or debug_file.h for DWARF itself.
 *
 *   DWARF, BTF, tracefs --> struct types --> prototype_encode() --> the symbols of a trace.dat
 *                                ^                                          |
 *                                +------------ types_add_encoded() <--------+
 */
#ifndef KFI_TYPES_H
#define KFI_TYPES_H

#include "types/labels.h"
#include "types/words.h"
#include "util/util.h"

/**
 * struct declaration - an argument or a result
 * @name: the name of an argument, or NULL
 * @spelling: its type as C has it, or NULL
 * @type: its type as in words.h
 */
struct declaration {
	char	*name;
	char	*spelling;
	uint8_t	type;
};

/**
 * struct prototype - what is known of a function
 * @result: its result
 * @args: the arguments in each register
 * @nr_args: the number of registers that hold arguments; ARGS_MAX if more, or unknown
 */
struct prototype {
	struct declaration	result;
	struct declaration	args[ARGS_MAX];
	unsigned int		nr_args;
};

/* The types from any number of sources. All these exit with a message on failure. */
struct types;

struct types *types_new(void);
void types_free(struct types *types);
void types_add_file(struct types *types, const char *path);
void types_add_running(struct types *types, const char *module);
void types_add(struct types *types, const char *name, struct prototype *prototype);
const struct prototype *types_find(struct types *types, const char *name, uint64_t address);
bool types_has_source(const struct types *types);
uint64_t types_misfits(const struct types *types);

/* prototype.c */
struct prototype *prototype_new(void);
void prototype_free(struct prototype *prototype);
char *prototype_encode(const char *name, const struct prototype *prototype);
void types_add_encoded(struct types *types, const char *text);

/* syscalls.c */
const char *syscall_of(const char *function);
struct prototype *prototype_of_syscall_format(const char *format);

/* The open flags that differ between architectures are named only if this is known. */
enum machine_kind { MACHINE_UNKNOWN, MACHINE_X86, MACHINE_ARM };

/**
 * struct arguments - the arguments of one call
 * @words: the registers
 * @count: the number of @words
 * @prototype: that of the function, or NULL
 * @syscall: the name of the system call, as in "openat", or NULL for a function
 * @machine: the kind of machine that made the call
 * @prefers_hex: a word that has no type is in hexadecimal from 10 up
 */
struct arguments {
	const uint64_t		*words;
	unsigned int		count;
	const struct prototype	*prototype;
	const char		*syscall;
	enum machine_kind	machine;
	bool			prefers_hex;
};

/* arguments.c. The caller frees the text. */
char *argument_text(const struct arguments *arguments, unsigned int index);
char *arguments_text(const struct arguments *arguments);
bool argument_has_name(const struct arguments *arguments, unsigned int index);

#endif
