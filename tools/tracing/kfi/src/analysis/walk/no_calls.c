// SPDX-License-Identifier: GPL-2.0
/* Refusing a trace that has no calls, with the reason and with the command that can read it */
#include <inttypes.h>

#include "analysis/walk/walk.h"

void require_calls(const struct trace *trace)
{
	const struct trace_facts *facts = trace_facts(trace);
	const char *path = facts->path;

	if (facts->calls)
		return;
	if (facts->format == FORMAT_DMESG)
		die("%s is a kernel log with no calls; 'kfi boot' reads it", path);
	if (facts->runs && trace_is_partial(trace))
		die("%s has no calls, but it is partial", path);
	if (facts->filtered)
		die("%s has no calls: the filters of its run dropped all %" PRIu64, path,
		    facts->filtered);
	if (facts->stops)
		die("%s has no calls: no hooked function was entered during its run", path);
	if (facts->runs)
		die("%s has no calls: none had been logged when it was saved", path);
	if (facts->is_graph_fallback)
		die("%s has no calls: none passed the filters of its recording", path);
	if (trace_has_watches(trace))
		die("%s has no calls; 'kfi why' shows the hits of its watches", path);
	if (facts->system_events)
		die("%s has no calls; 'kptrace report' sums up its records", path);
	die("%s has no calls; 'kptrace report --log' lists its records", path);
}
