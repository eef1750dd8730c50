// SPDX-License-Identifier: GPL-2.0
/*
 * Questions about a config of the kfi tracer. Only the kernel parses what the user
 * wrote. These functions take the canonical text that kfi/config gives back, which
 * has one statement on each line, indented by two blanks, between "begin" and "end".
 */
#include <string.h>

#include "record/backends/internal.h"

/* A mintime up to this still keeps a large share of all calls. A boot run uses the same limit. */
#define BUSY_MINTIME_NS		(50 * NSEC_PER_USEC)

/* Returns the rest of the first line that begins with the words of @statement, or NULL. */
static const char *find_statement(const char *canonical, const char *statement)
{
	char *start __free(free) = format("\n  %s", statement);
	const char *found = strstr(canonical, start);

	return found ? found + strlen(start) : NULL;
}

bool config_has(const char *canonical, const char *statement)
{
	return find_statement(canonical, statement);
}

/* Whether the first block has no list of functions, and so hooks all of them */
bool config_hooks_all(const char *canonical)
{
	const char *list = find_statement(canonical, "filter funclist");

	return !list || list > strstr(canonical, "\nend\n");
}

/* Whether the config is likely to keep a great many calls */
bool config_is_busy(const char *canonical)
{
	const char *mintime = find_statement(canonical, "filter mintime ");
	uint64_t ns = 0;

	if (mintime)
		scan_decimal(mintime, NSEC_PER_USEC, &ns);
	return config_hooks_all(canonical) && ns <= BUSY_MINTIME_NS &&
	       !config_has(canonical, "filter failed");
}
