// SPDX-License-Identifier: GPL-2.0
/* A function that the compiler has cloned or renamed counts as the one in the source. */
#include <fnmatch.h>
#include <string.h>

#include "util/clones.h"

/* Returns a copy of @name without a suffix such as ".isra.0" or ".llvm.123". */
char *source_name(const char *name)
{
	return must_have(strndup(name, strcspn(name, ".")));
}

/* Does one of the @count @globs match the function @name, whatever its suffix? */
bool source_name_matches(const char *name, const char * const *globs, size_t count)
{
	char *bare __free(free) = source_name(name);

	for (size_t i = 0; i < count; i++) {
		if (!fnmatch(globs[i], bare, 0))
			return true;
	}
	return false;
}
