// SPDX-License-Identifier: GPL-2.0
/* Prototypes from BTF */
#include <bpf/btf.h>
#include <stdio.h>

#include "types/internal.h"

static uint8_t type_of(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);
	uint8_t size;

	while (type && (btf_is_mod(type) || btf_is_typedef(type)))
		type = btf__type_by_id(btf, type->type);
	if (!type)
		return TYPE_UNKNOWN;
	if (btf_is_void(type))
		return TYPE_VOID;
	if (btf_is_ptr(type))
		return TYPE_POINTER | btf__pointer_size(btf);

	size = type->size <= TYPE_SIZE ? type->size : 0;
	if (!btf_is_int(type) && !btf_is_any_enum(type))
		return TYPE_OTHER | size;
	if (btf_is_int(type) ? btf_int_encoding(type) & BTF_INT_SIGNED : btf_kflag(type))
		return TYPE_SIGNED | size;
	return TYPE_UNSIGNED | size;
}

static __printf(2, 0) void print_to(void *out, const char *text, va_list args)
{
	vfprintf(out, text, args);
}

static char *spell(const struct btf *btf, uint32_t id)
{
	char *text;
	size_t size;
	FILE *out = must_have(open_memstream(&text, &size));
	struct btf_dump *dump = must_have(btf_dump__new(btf, print_to, out, NULL));

	btf_dump__emit_type_decl(dump, id, NULL);
	btf_dump__free(dump);
	return must_have(fclose(out) ? NULL : text);
}

static struct prototype *read_function(const struct definition *definition)
{
	const struct btf *btf = definition->btf;
	const struct btf_type *proto = btf__type_by_id(btf, definition->id);
	const struct btf_param *arg = btf_params(proto), *end = arg + btf_vlen(proto);
	const size_t word_size = btf__pointer_size(btf);
	struct prototype *prototype = prototype_new();
	bool goes_on = prototype_set_result(prototype, spell(btf, proto->type),
					    type_of(btf, proto->type), word_size);

	/* The "..." of a variadic function has no type. */
	for (; goes_on && arg < end && arg->type; arg++)
		goes_on = prototype_add_arg(prototype, btf__name_by_offset(btf, arg->name_off),
					    spell(btf, arg->type), type_of(btf, arg->type),
					    word_size);
	return prototype;
}

void define_from_btf(struct types *types, const struct btf *btf)
{
	const struct btf *base = btf__base_btf(btf);

	for (uint32_t id = base ? btf__type_cnt(base) : 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		const struct btf_type *proto;

		proto = btf_is_func(type) ? btf__type_by_id(btf, type->type) : NULL;
		if (proto && btf_is_func_proto(proto))
			types_define(types, btf__name_by_offset(btf, type->name_off) ?: "",
				     &(struct definition){ read_function, btf, .id = type->type });
	}
}
