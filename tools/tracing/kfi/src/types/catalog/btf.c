// SPDX-License-Identifier: GPL-2.0
/* The BTF side of a catalog */
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <limits.h>
#include <string.h>

#include "types/catalog/internal.h"

/* No real type has more typedefs and qualifiers. */
#define LAYERS_MAX	32

/* Returns NULL for what is anonymous. */
static const char *name_at(const struct btf *btf, uint32_t offset)
{
	const char *name = btf__name_by_offset(btf, offset);

	return name && *name ? name : NULL;
}

static enum ctype_kind kind_of(const struct btf_type *type)
{
	switch (btf_kind(type)) {
	case BTF_KIND_UNKN:
		return CTYPE_VOID;
	case BTF_KIND_INT:
		return btf_int_encoding(type) & BTF_INT_BOOL ? CTYPE_BOOL : CTYPE_INTEGER;
	case BTF_KIND_ENUM:
	case BTF_KIND_ENUM64:
		return CTYPE_ENUM;
	case BTF_KIND_PTR:
		return CTYPE_POINTER;
	case BTF_KIND_ARRAY:
		return CTYPE_ARRAY;
	case BTF_KIND_STRUCT:
		return CTYPE_STRUCT;
	case BTF_KIND_UNION:
		return CTYPE_UNION;
	case BTF_KIND_FWD:
		return btf_kflag(type) ? CTYPE_UNION : CTYPE_STRUCT;
	case BTF_KIND_FUNC_PROTO:
		return CTYPE_FUNCTION;
	default:
		return CTYPE_OTHER;
	}
}

static struct ctype type_at(const struct catalog *catalog, uint32_t id)
{
	const struct btf_type *type = btf__type_by_id(catalog->btf, id);
	int64_t size;

	for (int i = 0; i < LAYERS_MAX && type && (btf_is_mod(type) || btf_is_typedef(type)); i++) {
		id = type->type;
		type = btf__type_by_id(catalog->btf, id);
	}
	if (!type)
		return (struct ctype){ .catalog = catalog, .kind = CTYPE_OTHER };

	size = btf__resolve_size(catalog->btf, id);
	return (struct ctype){
		.catalog	= catalog,
		.kind		= kind_of(type),
		.name		= name_at(catalog->btf, type->name_off),
		.size		= size < 0 ? 0 : size,
		.length		= btf_is_array(type) ? btf_array(type)->nelems : 0,
		.is_signed	= btf_is_int(type) && btf_int_encoding(type) & BTF_INT_SIGNED,
		.is_incomplete	= btf_is_fwd(type),
		.id		= id,
	};
}

static const struct btf_type *entry_of(const struct ctype *type)
{
	return btf__type_by_id(type->catalog->btf, type->id);
}

static void describe(struct ctype *type)
{
	*type = type_at(type->catalog, type->id);
}

static struct ctype inner(const struct ctype *type)
{
	const struct btf_type *entry = entry_of(type);

	return type_at(type->catalog, btf_is_array(entry) ? btf_array(entry)->type : entry->type);
}

static bool each_member(const struct ctype *type, member_fn take, void *data)
{
	const struct btf_type *entry = entry_of(type);

	for (unsigned int i = 0; i < btf_vlen(entry); i++) {
		struct member member = {
			.name	= name_at(type->catalog->btf, btf_members(entry)[i].name_off),
			.type	= type_at(type->catalog, btf_members(entry)[i].type),
			.bit	= btf_member_bit_offset(entry, i),
			.bits	= btf_member_bitfield_size(entry, i),
		};

		/* The older form of a bit-field has the width in an integer type of its own. */
		if (!btf_kflag(entry) && member.type.kind == CTYPE_INTEGER &&
		    btf_int_bits(entry_of(&member.type)) != member.type.size * CHAR_BIT) {
			member.bit += btf_int_offset(entry_of(&member.type));
			member.bits = btf_int_bits(entry_of(&member.type));
		}
		if (take(data, &member))
			return true;
	}
	return false;
}

static void each_constant(const struct ctype *type, constant_fn take, void *data)
{
	const struct btf_type *entry = entry_of(type);
	const struct btf *btf = type->catalog->btf;

	for (unsigned int i = 0; i < btf_vlen(entry); i++) {
		const struct btf_enum64 *wide = btf_enum64(entry);
		const struct btf_enum *narrow = btf_enum(entry);

		if (btf_is_enum64(entry))
			take(data, name_at(btf, wide[i].name_off) ?: "",
			     (int64_t)btf_enum64_value(&wide[i]));
		else
			take(data, name_at(btf, narrow[i].name_off) ?: "",
			     btf_kflag(entry) ? narrow[i].val : (int64_t)(uint32_t)narrow[i].val);
	}
}

/* The BTF of a module continues that of the kernel, whose types have the lower numbers. */
static uint32_t first_own_id(const struct btf *btf)
{
	return btf__base_btf(btf) ? btf__type_cnt(btf__base_btf(btf)) : 1;
}

static bool is_wanted(const struct btf *btf, const struct btf_type *entry,
		      const struct type_search *search)
{
	static const enum ctype_kind kinds[] = {
		[TAG_STRUCT] = CTYPE_STRUCT, [TAG_UNION] = CTYPE_UNION, [TAG_ENUM] = CTYPE_ENUM,
	};
	const char *name = name_at(btf, entry->name_off) ?: "";

	if (search->tag == TAG_NONE && btf_is_int(entry))
		return is_same_integer(name, search->name);
	if (search->tag == TAG_NONE ? !btf_is_typedef(entry) : kind_of(entry) != kinds[search->tag])
		return false;
	return !search->name || !strcmp(name, search->name);
}

static void each_type(const struct catalog *catalog, struct type_search *search)
{
	const struct btf *btf = catalog->btf;

	for (uint32_t id = first_own_id(btf); id < btf__type_cnt(btf); id++) {
		if (is_wanted(btf, btf__type_by_id(btf, id), search)) {
			const struct ctype type = type_at(catalog, id);

			search->take(search->data, &type);
		}
	}
}

static bool is_named(const struct btf *btf, const struct btf_type *entry, const char *name)
{
	return entry && !strcmp(name_at(btf, entry->name_off) ?: "", name);
}

static char *find_variable(const struct catalog *catalog, const char *name, struct entity *variable)
{
	const struct btf *btf = catalog->btf;

	for (uint32_t id = first_own_id(btf); id < btf__type_cnt(btf); id++) {
		const struct btf_type *section = btf__type_by_id(btf, id);

		for (unsigned int i = 0; btf_is_datasec(section) && i < btf_vlen(section); i++) {
			const struct btf_var_secinfo *place = &btf_var_secinfos(section)[i];
			const struct btf_type *entry = btf__type_by_id(btf, place->type);

			if (!is_named(btf, entry, name) || !btf_is_var(entry))
				continue;
			if (variable->found)
				return format("%s is ambiguous: %s has two variables of that name",
					      name, catalog->path);
			variable->found = true;
			variable->type = type_at(catalog, entry->type);
			variable->address = place->offset;
		}
	}
	return NULL;
}

static char *find_function(const struct catalog *catalog, const char *name, struct entity *function)
{
	const struct btf *btf = catalog->btf;
	const struct btf_type *proto = NULL;

	for (uint32_t id = first_own_id(btf); id < btf__type_cnt(btf); id++) {
		const struct btf_type *entry = btf__type_by_id(btf, id);

		if (!btf_is_func(entry) || !is_named(btf, entry, name))
			continue;
		if (proto && proto != btf__type_by_id(btf, entry->type))
			return format("%s is ambiguous: %s has two functions of that name", name,
				      catalog->path);
		proto = btf__type_by_id(btf, entry->type);
	}
	if (!proto || !btf_is_func_proto(proto))
		return NULL;

	function->found = true;
	function->type = type_at(catalog, proto->type);
	/* The "..." of a variadic function has no type. */
	for (unsigned int i = 0; i < btf_vlen(proto) && i < CATALOG_ARGS; i++) {
		const uint32_t id = btf_params(proto)[i].type;

		if (id)
			function->args[function->arg_count++] = type_at(catalog, id);
	}
	return NULL;
}

static const struct catalog_ops btf_ops = {
	.describe	= describe,
	.inner		= inner,
	.each_member	= each_member,
	.each_constant	= each_constant,
	.each_type	= each_type,
	.variable	= find_variable,
	.function	= find_function,
};

/* Open raw BTF, or that in an ELF file. That of a @module needs the catalog of its @kernel. */
char *catalog_open_btf(struct catalog *catalog, const char *path, const char *module,
		       const struct catalog *kernel)
{
	struct btf *btf;

	*catalog = (struct catalog){
		.ops = &btf_ops, .path = format("%s", path), .is_btf = true,
		.module = module ? format("%s", module) : NULL,
	};
	libbpf_set_print(NULL);
	btf = btf__parse_split(path, kernel ? kernel->btf : NULL);
	if (libbpf_get_error(btf))
		return format("cannot read the BTF in %s: %m", path);

	catalog->btf = btf;
	catalog->word_size = btf__pointer_size(btf) ?: sizeof(void *);
	catalog->big_endian = btf__endianness(btf) == BTF_BIG_ENDIAN;
	return NULL;
}
