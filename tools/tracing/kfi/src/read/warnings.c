// SPDX-License-Identifier: GPL-2.0
/* Telling the user what a trace lacks, whichever command reads it */
#include <inttypes.h>

#include "read/read.h"

bool trace_is_partial(const struct trace *trace)
{
	const struct trace_facts *facts = trace_facts(trace);

	for (size_t i = 0; i < facts->remark_count; i++) {
		if (facts->remarks[i].is_loss)
			return true;
	}
	return facts->damage || facts->bad_lines || facts->lost || facts->gaps ||
	       facts->incomplete || facts->too_deep || facts->switched_off;
}

/* Print a warning on standard error for each thing that the trace is known to lack. */
void trace_warn(const struct trace *trace)
{
	const struct trace_facts *facts = trace_facts(trace);
	const char *path = facts->path;

	if (facts->damage)
		warning("%s: %s; the result is partial", path, facts->damage);
	if (facts->bad_lines)
		warning("%s: %" PRIu64 " damaged line%s left out, the first at line %" PRIu64
			"; the result is partial", path, facts->bad_lines, plural(facts->bad_lines),
			facts->first_bad_line);
	if (facts->lost)
		warning("%s: lost %" PRIu64 " record%s; the result is partial", path, facts->lost,
			plural(facts->lost));
	else if (facts->gaps > facts->bad_lines)
		warning("%s: lost an unknown number of records; the result is partial", path);
	else if (facts->incomplete && !facts->damage && !facts->bad_lines)
		warning("%s: records are lost beneath %" PRIu64 " call%s; the result is partial",
			path, facts->incomplete, plural(facts->incomplete));
	for (size_t i = 0; i < facts->remark_count; i++)
		warning("%s: %s%s", path, facts->remarks[i].text,
			facts->remarks[i].is_loss ? "; the result is partial" : "");
	if (facts->too_deep)
		warning("%s: %" PRIu64
			" call%s nested too deep to be timed; that time is in the callers, and the result is partial",
			path, facts->too_deep, plural(facts->too_deep));
	if (facts->switched_off)
		warning("%s: %" PRIu64 " call%s ended while tracing was off; the result is partial",
			path, facts->switched_off, plural(facts->switched_off));
	if (facts->instances > 1)
		warning("%s: %u instances have calls, perhaps the same; see --instance",
			path, facts->instances);
	if (facts->unknown_tasks)
		warning("%s: a call that changed CPU is cut in two; set funcgraph-proc",
			path);
}
