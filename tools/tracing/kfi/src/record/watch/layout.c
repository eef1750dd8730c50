// SPDX-License-Identifier: GPL-2.0
/* Following members and indexes through the types of DWARF, to an offset and a size */
#include <dwarf.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "record/watch/internal.h"

/* The deepest nesting of anonymous members that is followed. Only a damaged file has more. */
#define NESTING_MAX	32

/**
 * struct cursor - the part of a variable that the steps so far have reached
 * @type: its type, without typedefs and qualifiers
 * @dimension: if @type is an array, how many of its indexes have been applied
 * @bit: its offset in the variable, in bits
 * @bits: the width of a bit field, or 0
 * @big_endian: see struct debug_file
 */
struct cursor {
	Dwarf_Die	type;
	unsigned int	dimension;
	uint64_t	bit;
	uint64_t	bits;
	bool		big_endian;
};

static bool number_of(Dwarf_Die *die, unsigned int name, Dwarf_Word *value)
{
	Dwarf_Attribute attribute;

	return !dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), value);
}

static bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
	       !dwarf_peel_type(type, type);
}

static bool has_members(Dwarf_Die *type)
{
	return dwarf_tag(type) == DW_TAG_structure_type || dwarf_tag(type) == DW_TAG_union_type;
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

	/* Before DWARF 5 a bit field is counted from the top bit of the word that holds it. */
	if (!dwarf_formsdata(dwarf_attr(member, DW_AT_bit_offset, &attribute), &from_top)) {
		number_of(member, DW_AT_bit_size, &width);
		number_of(member, DW_AT_byte_size, &unit);
		bit = big_endian ? (uint64_t)from_top : unit * CHAR_BIT - from_top - width;
	}
	return byte * CHAR_BIT + bit;
}

/*
 * Move @at to the member @wanted, which may be inside an anonymous member. The
 * names of the other members are written to @seen, for the error message.
 */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool find_member(struct cursor *at, const char *wanted, FILE *seen, int nesting)
{
	Dwarf_Die die;

	for (int end = dwarf_child(&at->type, &die); !end; end = dwarf_siblingof(&die, &die)) {
		struct cursor inner = *at;
		const char *name = dwarf_diename(&die);

		if (dwarf_tag(&die) != DW_TAG_member || !type_of(&die, &inner.type))
			continue;
		inner.bit += member_offset(&die, at->big_endian);
		number_of(&die, DW_AT_bit_size, &inner.bits);

		if (name ? !strcmp(name, wanted) : nesting < NESTING_MAX &&
		    has_members(&inner.type) && find_member(&inner, wanted, seen, nesting + 1)) {
			*at = inner;
			return true;
		}
		if (name)
			fprintf(seen, " %s", name);
	}
	return false;
}

static char *take_member(struct cursor *at, const char *so_far, const char *name)
{
	char *names __free(free) = NULL;
	size_t size;
	FILE *seen;
	bool found;

	if (!has_members(&at->type))
		return format("%s is not a struct or a union, so it has no member %s", so_far,
			      name);

	seen = must_have(open_memstream(&names, &size));
	found = find_member(at, name, seen, 0);
	fclose(seen);
	if (found)
		return NULL;
	return format("%s has no member %s; it has:%s", so_far, name, size ? names : " none");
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

/* Returns the size in bytes of what @at has reached, or 0 if that is unknown. */
static uint64_t size_at(struct cursor *at)
{
	Dwarf_Die type = at->type;
	Dwarf_Word size, length;

	if ((at->dimension && !type_of(&at->type, &type)) || dwarf_aggregate_size(&type, &size))
		return 0;
	for (unsigned int i = at->dimension; i && get_dimension(&at->type, i, &length); i++)
		size *= length;
	return size;
}

static char *take_element(struct cursor *at, const char *so_far, uint64_t index)
{
	uint64_t length, bits;

	if (dwarf_tag(&at->type) != DW_TAG_array_type ||
	    !get_dimension(&at->type, at->dimension++, &length))
		return format("%s is not an array", so_far);
	if (length && index >= length)
		return format("index %" PRIu64 " is out of range: %s has %" PRIu64 " element%s",
			      index, so_far, length, plural(length));
	if (__builtin_mul_overflow(size_at(at) * CHAR_BIT, index, &bits) ||
	    __builtin_add_overflow(at->bit, bits, &at->bit))
		return format("index %" PRIu64 " is out of range for %s", index, so_far);

	if (!get_dimension(&at->type, at->dimension, &length)) {
		at->dimension = 0;
		type_of(&at->type, &at->type);
	}
	return NULL;
}

/* Find the @place that @expression names within its variable, whose type is @type. */
char *layout_find(const struct expression *expression, Dwarf_Die type, bool big_endian,
		  struct place *place)
{
	struct cursor at = { .type = type, .big_endian = big_endian };

	dwarf_peel_type(&type, &at.type);
	for (size_t i = 0; i < expression->count; i++) {
		char *so_far __free(free) = NULL;
		const struct step *step = &expression->steps[i];
		char *error;

		so_far = format("%.*s", step->at, expression->text);
		if (dwarf_tag(&at.type) == DW_TAG_pointer_type)
			return format("%s is a pointer, which a watch cannot follow", so_far);
		error = step->member ? take_member(&at, so_far, step->member) :
				       take_element(&at, so_far, step->index);
		if (error)
			return error;
	}

	place->offset = at.bit / CHAR_BIT;
	place->bits = at.bits;
	place->size = at.bits ? (at.bit % CHAR_BIT + at.bits + CHAR_BIT - 1) / CHAR_BIT :
				size_at(&at);
	if (!place->size)
		return format("%s has no known size; name an element or a member of it",
			      expression->text);
	return NULL;
}
