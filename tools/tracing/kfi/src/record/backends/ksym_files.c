// SPDX-License-Identifier: GPL-2.0
/* The files of ksym_tracer, for its back end and for "kfi watch" */
#include <string.h>

#include "record/backends/internal.h"

void ksym_require(void)
{
	tracing_require("ksym_tracer", WATCH_FILTER, "CONFIG_KFI_KSYM");
}

/* @requests are lines for ksym_trace_filter. This dies if the kernel refuses them. */
void ksym_add_watches(struct tracefs_instance *instance, const char *requests)
{
	config_amend(&(struct config){ .instance = instance, .file = WATCH_FILTER }, requests);
}

/*
 * Parse the next watch in *@text, the text of ksym_trace_stat, which is cut up
 * to hold its strings. Returns false at the end.
 */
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
		/* Skip the rows of functions, which are shorter, and the headings. */
		if (line && parse_number(words[HITS], 0, UINT64_MAX, &watch->hits) &&
		    parse_number(words[LOST], 0, UINT64_MAX, &watch->lost)) {
			watch->name = words[NAME];
			line += strspn(line, " ");
			watch->state = strsep(&line, ";");
			watch->blind = line ? line + strspn(line, " ") : NULL;
			return true;
		}
	}
	return false;
}
