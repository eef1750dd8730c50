// SPDX-License-Identifier: GPL-2.0
/* The tracer's own time, for a trace and for one call: how much is taken off, or why nothing is */
#include <stdio.h>

#include "write/write.h"

static const char *why_not_corrected(const struct trace_facts *facts)
{
	if (!facts->call_cost)
		return "the trace does not say what a call cost";
	if (facts->mintime && !facts->has_corrections)
		return "calls under mintime are not in the trace";
	if (facts->lacks_counts)
		return "calls under mintime are not in the trace, and were not counted";
	return "some hooked calls are not in the trace";
}

/* Add "overhead" to a result. @is_known says that all of its rows are corrected. */
void overhead_describe(const struct trace_facts *facts, bool is_known, json_object *result)
{
	json_object *object = add_object(result, "overhead");

	add_number(object, "call_ps", facts->call_cost);
	add_number(object, "dropped", facts->dropped);
	add_number(object, "dropped_ns", facts->dropped_cost);
	add_text(object, "not_corrected", is_known ? NULL : why_not_corrected(facts));
}

/* The same for a result whose @calls have had add_overhead(). Steps with no call do not count. */
void overhead_describe_calls(const struct trace_facts *facts, const json_object *calls,
			     json_object *result)
{
	bool is_known = facts->is_correctable;

	for (size_t i = 0; i < json_object_array_length(calls); i++) {
		const json_object *call = json_object_array_get_idx(calls, i);

		is_known &= member(call, "overhead") || !member(call, "sleeping_ns");
	}
	overhead_describe(facts, is_known, result);
	if (facts->call_cost && !facts->has_corrections)
		add_text(member(result, "overhead"), "not_corrected",
			 "the trace is from a kernel that cannot count dropped calls");
}

/* Add "corrected_ns", "overhead_ns" and "overhead" for a call. */
void add_overhead(json_object *call, const struct overheads *overheads, const struct task *task,
		  const struct node *node)
{
	const struct overhead overhead = overhead_of_call(overheads, task, node);
	/* The count of dropped calls does not say how many were in interrupts. */
	const uint64_t in_interrupts =
		node->interrupted ? share(overhead.running, node->interrupted,
					  node->duration - node->sleeping - node->runnable) : 0;
	json_object *parts;

	add_number(call, "corrected_ns", node->duration - overhead_sum(overhead));
	add_number(call, "overhead_ns", overhead_sum(overhead));
	if (!overheads->is_on || !(node->flags & CALL_COSTED)) {
		add_text(call, "overhead", NULL);
		return;
	}

	parts = add_object(call, "overhead");
	add_number(parts, "running_ns", overhead.running - in_interrupts);
	add_number(parts, "interrupted_ns", in_interrupts);
	add_number(parts, "sleeping_ns", overhead.sleeping);
	add_number(parts, "runnable_ns", overhead.runnable);
}

/* Comment on @calls, whose result has had overhead_describe_calls(). */
void overhead_print(const struct trace_facts *facts, const json_object *calls,
		    const json_object *result)
{
	const char *reason = text_at(member(result, "overhead"), "not_corrected");
	bool has_any = false;

	if (!facts->has_corrections || !json_object_array_length(calls))
		return;
	for (size_t i = 0; i < json_object_array_length(calls); i++)
		has_any |= !!member(json_object_array_get_idx(calls, i), "overhead");

	putchar('\n');
	if (has_any)
		print_comment("ranks, paths and causes leave out the tracer's own time");
	if (*reason)
		printf("%s# %snot corrected for the tracer's own time: %s%s\n", style(STYLE_FAINT),
		       has_any ? "some are " : "", reason, style(STYLE_PLAIN));
}
