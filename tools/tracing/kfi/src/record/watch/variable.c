// SPDX-License-Identifier: GPL-2.0
/* Finding a variable of file scope in DWARF */
#include <dwarf.h>
#include <string.h>

#include "record/watch/internal.h"

/**
 * struct search - the state of a search for the variables of one name
 * @name: the name
 * @variable: the first definition that was found
 * @units: the source files of all distinct definitions, for the error message
 * @ambiguous: there are definitions at different addresses
 * @mention: the type of an entry that has the name but no address
 * @mentioned: @mention is valid
 * @optimised: such an entry is a definition, so the compiler removed the variable
 */
struct search {
	const char	*name;
	struct variable	variable;
	char		*units;
	bool		ambiguous;
	Dwarf_Die	mention;
	bool		mentioned;
	bool		optimised;
};

static bool address_of(Dwarf_Die *die, Dwarf_Addr *address)
{
	Dwarf_Attribute location, indexed;
	size_t count;
	Dwarf_Op *op;

	if (!dwarf_attr(die, DW_AT_location, &location) ||
	    dwarf_getlocation(&location, &op, &count) || count != 1)
		return false;
	*address = op->number;
	/* clang gives an index into a table of addresses. */
	return op->atom == DW_OP_addr ||
	       (op->atom == DW_OP_addrx && !dwarf_getlocation_attr(&location, op, &indexed) &&
		!dwarf_formaddr(&indexed, address));
}

static void consider(void *data, Dwarf_Die *unit, Dwarf_Die *die)
{
	char *earlier __free(free) = NULL;
	struct search *search = data;
	Dwarf_Attribute attribute;
	Dwarf_Addr address;
	Dwarf_Die type;

	if (dwarf_tag(die) != DW_TAG_variable ||
	    strcmp(dwarf_diename(die) ?: "", search->name) != 0 ||
	    !dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &type))
		return;

	if (!address_of(die, &address)) {
		search->mention = type;
		search->mentioned = true;
		search->optimised |= !dwarf_hasattr(die, DW_AT_declaration);
		return;
	}
	/* A weak definition has the address of the one that replaced it. */
	if (search->variable.found && address == search->variable.address)
		return;

	search->ambiguous = search->variable.found;
	if (!search->variable.found)
		search->variable = (struct variable){ type, address, true };
	earlier = search->units;
	search->units = format("%s%s%s", earlier ?: "", earlier ? ", " : "",
			       dwarf_diename(unit) ?: "?");
}

/*
 * Look in the ELF symbol table. That is needed for a variable such as jiffies,
 * which C only declares and the linker script or assembly defines.
 */
static bool find_symbol(Dwfl_Module *object, const char *name, uint64_t *address)
{
	for (int i = dwfl_module_getsymtab(object) - 1; i > 0; i--) {
		GElf_Word section;
		GElf_Addr value;
		GElf_Sym symbol;
		const char *found;

		found = dwfl_module_getsym_info(object, i, &symbol, &value, &section, NULL, NULL);
		if (found && section != SHN_UNDEF && !strcmp(found, name)) {
			*address = value;
			return true;
		}
	}
	return false;
}

/* A variable that does not exist is not an error; check @variable->found. */
char *debug_find_variable(const struct debug_file *file, const char *name,
			  struct variable *variable)
{
	char *units __free(free) = NULL;
	struct search search = { .name = name };

	debug_each_entry(file, consider, &search);
	units = search.units;
	*variable = search.variable;
	if (search.ambiguous)
		return format("%s is ambiguous: there is one in each of %s; %s", name, units,
			      "watch it by its 0xADDRESS in /proc/kallsyms");
	if (variable->found || !search.mentioned)
		return NULL;

	variable->type = search.mention;
	variable->found = find_symbol(file->object, name, &variable->address);
	if (!variable->found && search.optimised)
		return format("%s has no fixed address in %s; it may have been optimised away",
			      name, file->path);
	return NULL;
}
