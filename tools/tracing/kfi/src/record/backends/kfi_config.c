// SPDX-License-Identifier: GPL-2.0
/*
 * Questions about a config of the kfi tracer. Only the kernel parses what the user
 * wrote. These functions take the canonical text that kfi/config gives back, which
 * has one statement on each line, indented by two blanks, between "begin" and "end".
 */
#include <stdio.h>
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

static bool has_mintime(const char *block, bool has_thresh)
{
	const char *mintime = find_statement(block, "filter mintime ");
	uint64_t ns = has_thresh;

	if (mintime)
		scan_decimal(mintime, NSEC_PER_USEC, &ns);
	return ns;
}

/**
 * config_with_dropped - switch the counting of dropped calls in each block that has a mintime
 * @canonical: the config
 * @has_thresh: tracing_thresh is set, so a block that states no mintime has one
 * @on: switch it on, except where the config has it off; else switch it off
 *
 * Return: the new config to free, or NULL if no block needs a change.
 */
char *config_with_dropped(const char *canonical, bool has_thresh, bool on)
{
	bool is_changed = false;
	char *text;
	size_t size;
	FILE *out = must_have(open_memstream(&text, &size));

	for (const char *end; (end = strstr(canonical, "\nend\n"));
	     canonical = end + strlen("\nend\n")) {
		char *block __free(free) = must_have(strndup(canonical, end - canonical));
		const bool changes = has_mintime(block, has_thresh) &&
				     !config_has(block, "option nodropped") &&
				     config_has(block, "option dropped") != on;

		fprintf(out, "%s\n%send\n", block,
			!changes ? "" : on ? "  option dropped\n" : "  option nodropped\n");
		is_changed |= changes;
	}
	must_have(fclose(out) ? NULL : text);
	if (is_changed)
		return text;
	free(text);
	return NULL;
}
