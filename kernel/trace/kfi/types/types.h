/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The types of the arguments and results of functions, as far as the kernel knows them:
 * from its BTF, and from the metadata of system calls. No tracer depends on finding a
 * type. Other directories include only this header.
 */
#ifndef _KFI_TYPES_H
#define _KFI_TYPES_H

#include <linux/types.h>

#include "value.h"

struct btf;

#define KFI_NR_ARGS	6

/**
 * struct kfi_signature - the types of a function, as in value.h
 * @result: the type of its result; if that is unknown, so is the rest
 * @is_syscall: it is the entry point of a system call, whose arguments these are
 * @nr_args: the number of words that hold its arguments; KFI_NR_ARGS if more, or unknown
 * @args: the type of each word
 */
struct kfi_signature {
	u8	result;
	u8	is_syscall:1;
	u8	nr_args:7;
	u8	args[KFI_NR_ARGS];
};

#define KFI_NO_SIGNATURE	((struct kfi_signature){ .nr_args = KFI_NR_ARGS })

/**
 * struct kfi_prototype - what is known of a function
 * @signature: its types
 * @names: the name of each argument, or NULL; valid until its struct kfi_types is closed
 */
struct kfi_prototype {
	struct kfi_signature	signature;
	const char		*names[KFI_NR_ARGS];
};

/**
 * struct kfi_types - the BTF of the kernel or of one module
 * @btf: NULL if there is none
 * @index: a hash table of the ids of its functions, or NULL to search them all
 * @index_mask: the size of @index, less one
 */
struct kfi_types {
	struct btf	*btf;
	u32		*index;
	u32		index_mask;
};

#ifdef CONFIG_DEBUG_INFO_BTF
void kfi_types_open(struct kfi_types *types, const char *module, bool for_many);
void kfi_types_close(struct kfi_types *types);
void kfi_types_read(const struct kfi_types *types, const char *symbol,
		    struct kfi_prototype *prototype);
#else
static inline void kfi_types_open(struct kfi_types *types, const char *module, bool for_many)
{
	*types = (struct kfi_types){ };
}

static inline void kfi_types_close(struct kfi_types *types) { }
static inline void kfi_types_read(const struct kfi_types *types, const char *symbol,
				  struct kfi_prototype *prototype) { }
#endif

/* False until the first initcalls. No type can be looked up before that. */
extern bool kfi_types_ready;

void kfi_prototype_of(const struct kfi_types *types, const char *symbol,
		      struct kfi_prototype *prototype);
void kfi_prototype_of_syscall(const char *symbol, struct kfi_prototype *prototype);

#endif /* _KFI_TYPES_H */
