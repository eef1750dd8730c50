// SPDX-License-Identifier: GPL-2.0
/* The DWARF side of a catalog: its types */
#include <dwarf.h>
#include <limits.h>
#include <string.h>

#include "types/catalog/internal.h"

/* No real array has more layers of element types. */
#define LAYERS_MAX	32

static bool number_of(Dwarf_Die *die, unsigned int name, Dwarf_Word *value)
{
	Dwarf_Attribute attribute;

	return !dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), value);
}

/* Returns false, with @type zeroed, for void. */
static bool peeled_type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;

	if (dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
	    !dwarf_peel_type(type, type))
		return true;
	*type = (Dwarf_Die){};
	return false;
}

/* Returns false past the last dimension. A flexible array has a @length of 0. */
static bool get_dimension(Dwarf_Die *array, unsigned int dimension, uint64_t *length)
{
	Dwarf_Die range;

	for (int end = dwarf_child(array, &range); !end; end = dwarf_siblingof(&range, &range)) {
		if (dwarf_tag(&range) != DW_TAG_subrange_type || dimension--)
			continue;
		if (!number_of(&range, DW_AT_count, length))
			*length = number_of(&range, DW_AT_upper_bound, length) ? *length + 1 : 0;
		return true;
	}
	return false;
}

/* Returns the bytes of @type without its first @dimension dimensions, or 0 if that is unknown. */
static uint64_t size_of(Dwarf_Die type, unsigned int dimension)
{
	Dwarf_Word count = 1, length, size;

	for (int i = 0; i < LAYERS_MAX && dwarf_tag(&type) == DW_TAG_array_type; i++) {
		while (get_dimension(&type, dimension++, &length))
			count *= length;
		if (!peeled_type_of(&type, &type))
			return 0;
		dimension = 0;
	}
	return dwarf_aggregate_size(&type, &size) ? 0 : count * size;
}

static bool is_signed(Dwarf_Die *die)
{
	Dwarf_Word encoding = 0;

	number_of(die, DW_AT_encoding, &encoding);
	return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
}

static enum ctype_kind kind_of(Dwarf_Die *die)
{
	Dwarf_Word encoding = 0;

	switch (dwarf_tag(die)) {
	case DW_TAG_base_type:
		number_of(die, DW_AT_encoding, &encoding);
		if (is_signed(die) || encoding == DW_ATE_unsigned ||
		    encoding == DW_ATE_unsigned_char)
			return CTYPE_INTEGER;
		return encoding == DW_ATE_boolean ? CTYPE_BOOL : CTYPE_OTHER;
	case DW_TAG_enumeration_type:
		return CTYPE_ENUM;
	case DW_TAG_pointer_type:
		return CTYPE_POINTER;
	case DW_TAG_array_type:
		return CTYPE_ARRAY;
	case DW_TAG_structure_type:
		return CTYPE_STRUCT;
	case DW_TAG_union_type:
		return CTYPE_UNION;
	case DW_TAG_subroutine_type:
		return CTYPE_FUNCTION;
	default:
		return CTYPE_OTHER;
	}
}

/* DWARF has no entry for void, so that type has a zeroed one. */
static void describe(struct ctype *type)
{
	Dwarf_Die *die = &type->die;

	*type = (struct ctype){
		.catalog = type->catalog, .die = *die, .dimension = type->dimension,
	};
	if (!die->addr)
		return;

	type->kind = kind_of(die);
	type->name = dwarf_diename(die);
	type->size = size_of(*die, type->dimension);
	type->is_signed = type->kind == CTYPE_INTEGER && is_signed(die);
	type->is_incomplete = ctype_has_members(type) && dwarf_hasattr(die, DW_AT_declaration);
	if (type->kind == CTYPE_ARRAY)
		get_dimension(die, type->dimension, &type->length);
}

/* Returns the type of a variable, a member, an argument or the result of a function. */
struct ctype type_of_entry(const struct catalog *catalog, Dwarf_Die *die)
{
	struct ctype type = { .catalog = catalog };

	peeled_type_of(die, &type.die);
	describe(&type);
	return type;
}

static struct ctype inner(const struct ctype *type)
{
	struct ctype rest = *type;
	uint64_t length;

	if (type->kind != CTYPE_ARRAY || !get_dimension(&rest.die, ++rest.dimension, &length))
		return type_of_entry(type->catalog, &rest.die);
	describe(&rest);
	return rest;
}

/* Returns a member's offset in bits. A member of a union has no location, and is at 0. */
static uint64_t member_offset(Dwarf_Die *member, bool big_endian)
{
	Dwarf_Word byte = 0, bit = 0, width = 0, unit = 0;
	Dwarf_Attribute attribute;
	Dwarf_Sword from_top;
	size_t count;
	Dwarf_Op *op;

	if (number_of(member, DW_AT_data_bit_offset, &bit))
		return bit;
	if (dwarf_attr(member, DW_AT_data_member_location, &attribute) &&
	    !dwarf_getlocation(&attribute, &op, &count) && count == 1)
		byte = op->number;

	/* Before DWARF 5 a bit-field is counted from the top bit of the word that holds it. */
	if (!dwarf_formsdata(dwarf_attr(member, DW_AT_bit_offset, &attribute), &from_top)) {
		number_of(member, DW_AT_bit_size, &width);
		number_of(member, DW_AT_byte_size, &unit);
		bit = big_endian ? (uint64_t)from_top : unit * CHAR_BIT - from_top - width;
	}
	return byte * CHAR_BIT + bit;
}

static bool each_member(const struct ctype *type, member_fn take, void *data)
{
	Dwarf_Die parent = type->die, die;

	for (int end = dwarf_child(&parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
		struct member member = { .name = dwarf_diename(&die) };

		if (dwarf_tag(&die) != DW_TAG_member)
			continue;
		member.type = type_of_entry(type->catalog, &die);
		member.bit = member_offset(&die, type->catalog->big_endian);
		number_of(&die, DW_AT_bit_size, &member.bits);
		if (take(data, &member))
			return true;
	}
	return false;
}

/* Compilers give a negative constant the signed form, which libdw extends to 64 bits. */
static void each_constant(const struct ctype *type, constant_fn take, void *data)
{
	Dwarf_Die parent = type->die, die;
	Dwarf_Word value;

	for (int end = dwarf_child(&parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
		if (dwarf_diename(&die) && number_of(&die, DW_AT_const_value, &value))
			take(data, dwarf_diename(&die), (int64_t)value);
	}
}

static bool is_wanted(Dwarf_Die *die, const struct type_search *search)
{
	static const int tags[] = {
		[TAG_NONE] = DW_TAG_typedef, [TAG_STRUCT] = DW_TAG_structure_type,
		[TAG_UNION] = DW_TAG_union_type, [TAG_ENUM] = DW_TAG_enumeration_type,
	};

	if (search->tag == TAG_NONE && dwarf_tag(die) == DW_TAG_base_type)
		return is_same_integer(dwarf_diename(die) ?: "", search->name);
	return dwarf_tag(die) == tags[search->tag] &&
	       (!search->name || !strcmp(dwarf_diename(die) ?: "", search->name));
}

struct search_in {
	const struct catalog	*catalog;
	struct type_search	*search;
};

static void consider(void *data, Dwarf_Die *unit, Dwarf_Die *die)
{
	const struct search_in *in = data;
	struct ctype type = { .catalog = in->catalog };

	(void)unit;
	if (!is_wanted(die, in->search))
		return;
	if (dwarf_peel_type(die, &type.die))
		type.die = (Dwarf_Die){};
	describe(&type);
	in->search->take(in->search->data, &type);
}

static void each_type(const struct catalog *catalog, struct type_search *search)
{
	debug_each_entry(&catalog->file, consider, &(struct search_in){ catalog, search });
}

static const struct catalog_ops dwarf_ops = {
	.describe	= describe,
	.inner		= inner,
	.each_member	= each_member,
	.each_constant	= each_constant,
	.each_type	= each_type,
	.variable	= find_dwarf_variable,
	.function	= find_dwarf_function,
};

/* The name of a module is filled in even if its file turns out to have no DWARF. */
char *catalog_open_dwarf(struct catalog *catalog, const char *path)
{
	Dwarf_Addr bias;
	char *error;
	Elf *elf;

	*catalog = (struct catalog){ .ops = &dwarf_ops, .path = format("%s", path) };
	error = debug_open(catalog->path, &catalog->file);
	if (catalog->file.module)
		catalog->module = format("%s", catalog->file.module);
	if (error)
		return error;

	catalog->big_endian = catalog->file.big_endian;
	elf = dwfl_module_getelf(catalog->file.object, &bias);
	catalog->word_size = gelf_getclass(elf) == ELFCLASS32 ? 4 : 8;
	return NULL;
}
