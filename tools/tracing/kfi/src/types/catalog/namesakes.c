// SPDX-License-Identifier: GPL-2.0
/* Whether a name stands for exactly one symbol, in a file or in the running kernel */
#include <stdio.h>
#include <string.h>

#include "types/catalog/catalog.h"

/* Take note of @symbol if it is @name or a clone of it. Returns true for the first @name. */
bool namesakes_add(struct namesakes *namesakes, const char *name, const char *symbol,
		   uint64_t address)
{
	const char *suffix = skip_prefix(symbol, name);

	if (!suffix || (*suffix && *suffix != '.'))
		return false;

	/* ThinLTO only renames a symbol, and the cold part of a function is never called. */
	if (*suffix && !skip_prefix(suffix, ".llvm.")) {
		if (!strstr(suffix, ".cold"))
			snprintf(namesakes->clone, sizeof(namesakes->clone), "%s", symbol);
		return false;
	}
	/* Without privileges, /proc/kallsyms gives every address as zero. */
	if (namesakes->count && address && address == namesakes->address)
		return false;
	if (namesakes->count++)
		return false;
	namesakes->address = address;
	return true;
}

/* Returns NULL, or why the prototype in the source does not tell about the function @name. */
char *namesakes_check_function(const struct namesakes *namesakes, const char *name)
{
	if (namesakes->count > 1)
		return format("%s is ambiguous: there are %u functions of that name", name,
			      namesakes->count);
	if (!namesakes->count && *namesakes->clone)
		return format("the compiler has turned %s into %s, %s; %s", name, namesakes->clone,
			      "whose arguments and result may differ",
			      "use a function that it calls");
	return NULL;
}
