// SPDX-License-Identifier: GPL-2.0
/* The DWARF side of a catalog: its variables of file scope, and its functions */
#include <dwarf.h>
#include <string.h>

#include "types/catalog/internal.h"

/**
 * struct search - the state of a search for the variables of one name
 * @name: the name
 * @definition: the first definition that was found
 * @address: its address
 * @found: @definition is valid
 * @units: the source files of all distinct definitions, for the error message
 * @ambiguous: there are definitions at different addresses
 * @mention: an entry that has the name but no address
 * @mentioned: @mention is valid
 * @optimised: such an entry is a definition, so the compiler removed the variable
 */
struct search {
	const char	*name;
	Dwarf_Die	definition;
	uint64_t	address;
	bool		found;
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
	Dwarf_Addr address;

	if (dwarf_tag(die) != DW_TAG_variable ||
	    strcmp(dwarf_diename(die) ?: "", search->name) != 0 ||
	    !dwarf_hasattr_integrate(die, DW_AT_type))
		return;

	if (!address_of(die, &address)) {
		search->mention = *die;
		search->mentioned = true;
		search->optimised |= !dwarf_hasattr(die, DW_AT_declaration);
		return;
	}
	/* A weak definition has the address of the one that replaced it. */
	if (search->found && address == search->address)
		return;

	search->ambiguous = search->found;
	if (!search->found) {
		search->definition = *die;
		search->address = address;
		search->found = true;
	}
	earlier = search->units;
	search->units = format("%s%s%s", earlier ?: "", earlier ? ", " : "",
			       dwarf_diename(unit) ?: "?");
}

static struct namesakes find_symbols(Dwfl_Module *object, const char *name)
{
	struct namesakes namesakes = {};

	for (int i = dwfl_module_getsymtab(object) - 1; i > 0; i--) {
		GElf_Word section;
		GElf_Addr value;
		GElf_Sym symbol;
		const char *found;

		found = dwfl_module_getsym_info(object, i, &symbol, &value, &section, NULL, NULL);
		if (found && section != SHN_UNDEF)
			namesakes_add(&namesakes, name, found, value);
	}
	return namesakes;
}

char *find_dwarf_variable(const struct catalog *catalog, const char *name, struct entity *variable)
{
	char *units __free(free) = NULL;
	struct search search = { .name = name };

	debug_each_entry(&catalog->file, consider, &search);
	units = search.units;
	if (search.ambiguous)
		return format("%s is ambiguous: there is one in each of %s; %s", name, units,
			      "watch it by its 0xADDRESS in /proc/kallsyms");

	/* C only declares a variable such as jiffies. The linker script or assembly defines it. */
	if (!search.found && search.mentioned) {
		const struct namesakes symbols = find_symbols(catalog->file.object, name);

		search.definition = search.mention;
		search.address = symbols.address;
		search.found = symbols.count;
	}
	if (!search.found && search.optimised)
		return format("%s has no fixed address in %s; it may have been optimised away",
			      name, catalog->path);

	variable->found = search.found;
	variable->address = search.address;
	if (search.found)
		variable->type = type_of_entry(catalog, &search.definition);
	return NULL;
}

/* How much an entry with a function's name says about the function, from least to most */
enum evidence { NO_ENTRY, DECLARED, INLINED, HAS_CODE, HAS_SYMBOL };

/**
 * struct function_search - the state of a search for a function
 * @name: its name
 * @address: the address of its symbol, as DWARF has it
 * @best: the entry with the best evidence so far
 * @evidence: that of @best
 */
struct function_search {
	const char	*name;
	Dwarf_Addr	address;
	Dwarf_Die	best;
	enum evidence	evidence;
};

static void consider_function(void *data, Dwarf_Die *unit, Dwarf_Die *die)
{
	struct function_search *search = data;
	enum evidence evidence = DECLARED;
	Dwarf_Addr base, start, end;

	(void)unit;
	if (dwarf_tag(die) != DW_TAG_subprogram ||
	    strcmp(dwarf_diename(die) ?: "", search->name) != 0)
		return;

	if (dwarf_ranges(die, 0, &base, &start, &end) > 0)
		evidence = dwarf_haspc(die, search->address) > 0 ? HAS_SYMBOL : HAS_CODE;
	else if (dwarf_hasattr(die, DW_AT_inline))
		evidence = INLINED;
	if (evidence > search->evidence) {
		search->best = *die;
		search->evidence = evidence;
	}
}

/* clang may drop an argument without renaming the function, and then says so. */
static bool has_own_convention(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Word convention;

	return !dwarf_formudata(dwarf_attr_integrate(die, DW_AT_calling_convention, &attribute),
				&convention) && convention == DW_CC_nocall;
}

char *find_dwarf_function(const struct catalog *catalog, const char *name, struct entity *function)
{
	const struct namesakes symbols = find_symbols(catalog->file.object, name);
	char *error = namesakes_check_function(&symbols, name);
	struct function_search search = { .name = name };
	Dwarf_Die *die = &search.best, arg;
	Dwarf_Attribute origin;
	Dwarf_Addr bias;

	if (error)
		return error;
	dwfl_module_getdwarf(catalog->file.object, &bias);
	search.address = symbols.address - bias;
	debug_each_entry(&catalog->file, consider_function, &search);

	if (!symbols.count && search.evidence == INLINED)
		return format("%s is always inlined, so it is never called; %s", name,
			      "use a function that it calls");
	if (!symbols.count || search.evidence == NO_ENTRY)
		return NULL;
	if (has_own_convention(die))
		return format("the compiler has changed the arguments or the result of %s; %s",
			      name, "use a function that it calls");

	/* A copy of a function that is also inlined may list its arguments in another order. */
	dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &origin), die);
	function->found = true;
	function->type = type_of_entry(catalog, die);
	for (int end = dwarf_child(die, &arg); !end && function->arg_count < CATALOG_ARGS;
	     end = dwarf_siblingof(&arg, &arg)) {
		if (dwarf_tag(&arg) == DW_TAG_formal_parameter)
			function->args[function->arg_count++] = type_of_entry(catalog, &arg);
	}
	return NULL;
}
