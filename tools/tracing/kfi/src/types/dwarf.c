// SPDX-License-Identifier: GPL-2.0
/* Prototypes from DWARF */
#include <dwarf.h>
#include <string.h>

#include "types/internal.h"

/* No real type has more layers of pointers and qualifiers. */
#define LAYERS_MAX	16

/* Returns NULL for void. */
static Dwarf_Die *type_die(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type);
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number);
	return number;
}

/* The type of the function or argument @die */
static uint8_t type_of(Dwarf_Die *die)
{
	Dwarf_Word size = 0, encoding;
	Dwarf_Die type, base;

	if (!type_die(die, &type) || dwarf_peel_type(&type, &type) > 0)
		return TYPE_VOID;
	if (dwarf_aggregate_size(&type, &size) || size > TYPE_SIZE)
		size = 0;
	if (dwarf_tag(&type) == DW_TAG_pointer_type)
		return TYPE_POINTER | size;
	if (dwarf_tag(&type) == DW_TAG_enumeration_type && type_die(&type, &base))
		dwarf_peel_type(&base, &type);

	encoding = number_of(&type, DW_AT_encoding);
	if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
		return TYPE_SIGNED | size;
	return (encoding ? TYPE_UNSIGNED : TYPE_OTHER) | size;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than LAYERS_MAX */
static char *spell(Dwarf_Die *die, int layers)
{
	char *inner __free(free) = NULL;
	const char *qualifier;
	Dwarf_Die type;

	if (!type_die(die, &type))
		return format("void");

	switch (layers < LAYERS_MAX ? dwarf_tag(&type) : 0) {
	case DW_TAG_structure_type:
		return format("struct %s", dwarf_diename(&type) ?: "{}");
	case DW_TAG_union_type:
		return format("union %s", dwarf_diename(&type) ?: "{}");
	case DW_TAG_enumeration_type:
		return format("enum %s", dwarf_diename(&type) ?: "{}");
	case DW_TAG_subroutine_type:
		inner = spell(&type, layers + 1);
		return format("%s ()", inner);
	case DW_TAG_pointer_type:
		inner = spell(&type, layers + 1);
		return format("%s%s*", inner, inner[strlen(inner) - 1] == '*' ? "" : " ");
	case DW_TAG_volatile_type:
	case DW_TAG_const_type:
		qualifier = dwarf_tag(&type) == DW_TAG_const_type ? "const" : "volatile";
		inner = spell(&type, layers + 1);
		return inner[strlen(inner) - 1] == '*' ? format("%s%s", inner, qualifier) :
							 format("%s %s", qualifier, inner);
	case DW_TAG_restrict_type:
		return spell(&type, layers + 1);
	default:
		return format("%s", dwarf_diename(&type) && *dwarf_diename(&type) ?
				    dwarf_diename(&type) : "?");
	}
}

static struct prototype *read_function(const struct definition *definition)
{
	struct prototype *prototype = prototype_new();
	Dwarf_Die function = definition->die, unit, arg;
	Dwarf_Attribute origin;
	uint8_t word_size = 0;
	bool goes_on;

	/* A copy of a function that is also inlined may list its arguments in another order. */
	dwarf_formref_die(dwarf_attr(&function, DW_AT_abstract_origin, &origin), &function);
	dwarf_diecu(&function, &unit, &word_size, NULL);
	goes_on = prototype_set_result(prototype, spell(&function, 0), type_of(&function),
				       word_size);

	for (int end = dwarf_child(&function, &arg); goes_on && !end;
	     end = dwarf_siblingof(&arg, &arg)) {
		if (dwarf_tag(&arg) == DW_TAG_formal_parameter)
			goes_on = prototype_add_arg(prototype, dwarf_diename(&arg), spell(&arg, 0),
						    type_of(&arg), word_size);
	}
	return prototype;
}

struct definer {
	struct types	*types;
	bool		is_module;
};

static void define(void *data, Dwarf_Die *unit, Dwarf_Die *die)
{
	struct definition definition = { read_function, .die = *die };
	const struct definer *definer = data;
	Dwarf_Addr base, end;
	const char *name;

	(void)unit;
	if (dwarf_tag(die) != DW_TAG_subprogram || dwarf_hasattr(die, DW_AT_declaration))
		return;
	/* clang may drop an argument without renaming the function, and then says so. */
	name = dwarf_diename(die);
	if (!name || number_of(die, DW_AT_calling_convention) == DW_CC_nocall)
		return;
	/* The body of a system call is inlined into its entry points. */
	if (dwarf_ranges(die, 0, &base, &definition.address, &end) <= 0 &&
	    !skip_prefix(name, "__do_sys_"))
		return;

	if (definer->is_module)
		definition.address = 0;
	types_define(definer->types, name, &definition);
}

void define_from_dwarf(struct types *types, const struct debug_file *file)
{
	Dwarf_Addr bias;
	GElf_Ehdr header;

	gelf_getehdr(dwfl_module_getelf(file->object, &bias), &header);
	debug_each_entry(file, define, &(struct definer){ types, header.e_type == ET_REL });
}
