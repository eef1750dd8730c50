// SPDX-License-Identifier: GPL-2.0
/*
 * Prototypes from BTF. The kernel's own search reads every type for each name, and a run
 * asks about tens of thousands of functions. So they are indexed, in one pass.
 */
#include <linux/bpf.h>
#include <linux/btf.h>
#include <linux/jhash.h>
#include <linux/log2.h>
#include <linux/slab.h>

#include "types.h"

/* The kernel's BTF is never freed, so neither is its index. */
static struct kfi_types kernel_types;
static DEFINE_MUTEX(kernel_types_lock);

static const char *function_name(const struct btf *btf, u32 id)
{
	const struct btf_type *type = btf_type_by_id(btf, id);

	return btf_type_is_func(type) ? btf_name_by_offset(btf, type->name_off) : NULL;
}

/* The ids of a module go on from those of the kernel. */
static u32 first_id(const struct btf *btf)
{
	return btf_is_module(btf) ? btf_nr_types(btf_base_btf(btf)) : 1;
}

/* Returns the place in the index that has the id of @name, or else a free one. */
static u32 *place_of(const struct kfi_types *types, const char *name)
{
	for (u32 hash = jhash(name, strlen(name), 0); ; hash++) {
		u32 *id = &types->index[hash & types->index_mask];

		if (!*id || !strcmp(function_name(types->btf, *id), name))
			return id;
	}
}

/* If there is no memory for an index, the searches are slow but still right. */
static void make_index(struct kfi_types *types)
{
	const u32 first = first_id(types->btf), end = btf_nr_types(types->btf);
	const u32 size = roundup_pow_of_two(end - first + 1);

	types->index = kvcalloc(size, sizeof(*types->index), GFP_KERNEL);
	types->index_mask = size - 1;
	for (u32 id = first; types->index && id < end; id++) {
		const char *name = function_name(types->btf, id);

		if (name)
			*place_of(types, name) = id;
	}
}

static void open_kernel(struct kfi_types *types)
{
	guard(mutex)(&kernel_types_lock);

	if (!kernel_types.btf) {
		struct kfi_types made = { .btf = bpf_get_btf_vmlinux() };

		if (IS_ERR_OR_NULL(made.btf))
			return;
		make_index(&made);
		kernel_types.index = made.index;
		kernel_types.index_mask = made.index_mask;
		/* Pairs with kfi_types_open(). */
		smp_store_release(&kernel_types.btf, made.btf);
	}
	*types = kernel_types;
}

static struct btf *get_module_btf(const char *module)
{
	struct btf *btf;
	int id;

	guard(spinlock_bh)(&btf_idr_lock);

	idr_for_each_entry(&btf_idr, btf, id) {
		if (btf_is_module(btf) && !strcmp(btf_get_name(btf), module)) {
			btf_get(btf);
			return btf;
		}
	}
	return NULL;
}

/**
 * kfi_types_open - get the types of the kernel or of a module
 * @types: the result, which is empty if there are none; needs kfi_types_close()
 * @module: the name of the module, or "" for the kernel
 * @for_many: many functions are going to be looked up
 *
 * This may sleep, except in an interrupt or with interrupts off, as in a dump. Then it
 * gives only the types of the kernel, and only if they have been opened before.
 */
void kfi_types_open(struct kfi_types *types, const char *module, bool for_many)
{
	*types = (struct kfi_types){ };

	/* Pairs with open_kernel(). */
	if (!*module && smp_load_acquire(&kernel_types.btf)) {
		*types = kernel_types;
		return;
	}
	if (!READ_ONCE(kfi_types_ready) || in_interrupt() || irqs_disabled())
		return;
	if (!*module) {
		open_kernel(types);
		return;
	}

	types->btf = get_module_btf(module);
	if (types->btf && for_many)
		make_index(types);
}

void kfi_types_close(struct kfi_types *types)
{
	if (types->btf && btf_is_module(types->btf)) {
		kvfree(types->index);
		btf_put(types->btf);
	}
	*types = (struct kfi_types){ };
}

static u32 find_function(const struct kfi_types *types, const char *symbol)
{
	if (!types->btf)
		return 0;
	if (types->index)
		return *place_of(types, symbol);

	for (u32 id = first_id(types->btf), end = btf_nr_types(types->btf); id < end; id++) {
		if (!strcmp(function_name(types->btf, id) ?: "", symbol))
			return id;
	}
	return 0;
}

/* Returns KFI_TYPE_UNKNOWN for a type that does not fit one register. */
static u8 type_of(const struct btf *btf, u32 id)
{
	const struct btf_type *type = btf_type_skip_modifiers(btf, id, NULL);
	bool is_signed;

	if (btf_type_is_void(type))
		return KFI_TYPE_VOID;
	if (btf_type_is_ptr(type))
		return KFI_TYPE_POINTER;
	if (!type->size || type->size > sizeof(long))
		return KFI_TYPE_UNKNOWN;

	if (btf_type_is_int(type))
		is_signed = btf_int_encoding(type) & BTF_INT_SIGNED;
	else if (btf_is_any_enum(type))
		is_signed = btf_type_kflag(type);
	else
		return KFI_TYPE_OTHER;
	return (is_signed ? KFI_TYPE_SIGNED : KFI_TYPE_UNSIGNED) | type->size;
}

/* Add to @prototype, which says that nothing is known, what @types has of @symbol. */
void kfi_types_read(const struct kfi_types *types, const char *symbol,
		    struct kfi_prototype *prototype)
{
	struct kfi_signature *signature = &prototype->signature;
	const u32 id = find_function(types, symbol);
	const struct btf_type *proto;
	const struct btf_param *params;
	unsigned int arg;

	if (!id)
		return;

	proto = btf_type_by_id(types->btf, btf_type_by_id(types->btf, id)->type);
	params = btf_params(proto);
	signature->result = type_of(types->btf, proto->type);
	if (!signature->result) {
		const struct btf_type *wide;

		/* A wide result may go through a pointer that comes before the arguments. */
		wide = btf_type_skip_modifiers(types->btf, proto->type, NULL);
		if (!btf_type_is_int(wide) || !(btf_int_encoding(wide) & BTF_INT_SIGNED))
			signature->result = KFI_TYPE_OTHER;
		return;
	}

	/* The "..." of a variadic function has no type. */
	for (arg = 0; arg < KFI_NR_ARGS && arg < btf_type_vlen(proto) && params[arg].type; arg++) {
		signature->args[arg] = type_of(types->btf, params[arg].type);
		/* From a wide argument on, the registers no longer match the names. */
		if (!signature->args[arg])
			return;
		prototype->names[arg] = btf_name_by_offset(types->btf, params[arg].name_off);
	}
	signature->nr_args = arg;
}
