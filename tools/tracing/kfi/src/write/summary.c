// SPDX-License-Identifier: GPL-2.0
/* The summary of a trace that heads every report, as JSON and as a line of text */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "write/write.h"

static int by_text(const void *a, const void *b)
{
	return strcmp(*(const char * const *)a, *(const char * const *)b);
}

static void describe_pruned(const struct trace_facts *facts, json_object *array)
{
	void **names __free(free) = map_values(&facts->pruned);

	qsort(names, facts->pruned.count, sizeof(*names), by_text);
	for (size_t i = 0; names[i]; i++)
		add_text(array, NULL, names[i]);
}

/* Add "partial" and "trace" to a result. */
void trace_describe(const struct trace *trace, json_object *result)
{
	const struct trace_facts *facts = trace_facts(trace);
	json_object *object, *remarks;

	add_flag(result, "partial", trace_is_partial(trace));
	object = add_object(result, "trace");
	add_text(object, "format", facts->format_name);
	add_number(object, "calls", facts->calls);
	add_number(object, "events", facts->events);
	if (!facts->untimed) {
		add_number(object, "first_ns", facts->first);
		add_number(object, "last_ns", facts->last);
	}
	add_number(object, "mintime_ns", facts->mintime);
	add_number(object, "lost", facts->lost);
	add_number(object, "gaps", facts->gaps);
	add_number(object, "incomplete", facts->incomplete);
	add_number(object, "too_deep", facts->too_deep);
	add_number(object, "switched_off", facts->switched_off);
	add_number(object, "bad_lines", facts->bad_lines);
	add_text(object, "damage", facts->damage);
	remarks = add_array(object, "remarks");
	for (size_t i = 0; i < facts->remark_count; i++)
		add_text(remarks, NULL, facts->remarks[i].text);
	describe_pruned(facts, add_array(object, "pruned"));
}

/*
 * Returns a one-line summary for the caller to free. It repeats whether the trace
 * is partial, since the warnings are lost when a result is saved.
 */
char *trace_summary(const struct trace *trace)
{
	const struct trace_facts *facts = trace_facts(trace);
	uint64_t count = facts->calls ?: facts->events;
	char *text;
	size_t size;
	FILE *line = must_have(open_memstream(&text, &size));

	fprintf(line, "%" PRIu64 " %s%s", count, facts->calls ? "call" : "record", plural(count));
	if (facts->calls && facts->mintime)
		fprintf(line, " of %s or more", show_duration(facts->mintime).text);
	if (!facts->untimed)
		fprintf(line, " in %s, from %s", show_duration(facts->last - facts->first).text,
			show_timestamp(facts->first).text);
	if (facts->pruned.count)
		fprintf(line, "; %zu function%s pruned", facts->pruned.count,
			plural(facts->pruned.count));
	if (trace_is_partial(trace))
		fputs("; partial", line);
	if (facts->lost)
		fprintf(line, ", %" PRIu64 " lost", facts->lost);
	return must_have(fclose(line) ? NULL : text);
}

void trace_print_summary(const struct trace *trace)
{
	char *summary __free(free) = trace_summary(trace);

	printf("%s# %s%s\n", style(trace_is_partial(trace) ? STYLE_BAD : STYLE_FAINT),
	       summary, style(STYLE_PLAIN));
}
