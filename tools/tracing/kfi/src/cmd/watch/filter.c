// SPDX-License-Identifier: GPL-2.0
/* The watches of the top level, and the table of counts */
#include <string.h>

#include "record/config.h"
#include "util/text.h"
#include "cmd/watch/filter.h"

static const struct config filter = { .file = WATCH_FILTER };

void filter_require(void)
{
	tracing_require("ksym_tracer", WATCH_FILTER, "CONFIG_KFI_KSYM");
}

void filter_add(const char *requests)
{
	config_amend(&filter, requests);
}

/* Whether the top level records the watches */
bool filter_is_in_use(void)
{
	return tracing_is(NULL, "current_tracer", "ksym_tracer") ||
	       !tracing_is(NULL, "events/ksym/access/enable", "0");
}

/* Take the next watch from *@text, which is cut up for its strings. Returns false at the end. */
bool watch_count_next(char **text, struct watch_count *watch)
{
	enum { MODE, NAME, HITS, READS, WRITES, SKIPPED, LOST, COLUMNS };

	for (char *line; (line = strsep(text, "\n"));) {
		const char *words[COLUMNS];
		size_t count = 0;

		while (line && count < COLUMNS) {
			line += strspn(line, " ");
			words[count++] = strsep(&line, " ");
		}
		/* A function's row is shorter, and a heading has no numbers. */
		if (line && parse_number(words[HITS], 0, UINT64_MAX, &watch->hits) &&
		    parse_number(words[LOST], 0, UINT64_MAX, &watch->lost)) {
			watch->name = words[NAME];
			watch->state = line + strspn(line, " ");
			return true;
		}
	}
	return false;
}
