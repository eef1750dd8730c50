// SPDX-License-Identifier: GPL-2.0
/* The costs of a run, from kfi_start and kfi_cost, and the dropped calls beneath each kept one */
#include "read/emit/costs.h"

/* An interrupt, with records of its own, may come between a kfi_dropped record and its call. */
#define EARLY_COUNTS	(CONTEXT_NMI + 1)

/**
 * struct early_counts - the kfi_dropped records of a CPU that wait for their calls
 * @list: the records, the oldest first
 * @count: the number of records
 */
struct early_counts {
	struct early_count {
		const struct task	*task;
		uint64_t		duration;
		uint32_t		calls;
	} list[EARLY_COUNTS];
	size_t	count;
};

void costs_keep_count(struct map *counts, const struct origin *origin, uint64_t duration,
		      uint32_t calls)
{
	struct early_counts *early = map_get_or_make(counts, origin->cpu, 0, sizeof(*early));

	/* The call of the oldest has been lost. */
	if (early->count == EARLY_COUNTS) {
		early->count--;
		for (size_t i = 0; i < early->count; i++)
			early->list[i] = early->list[i + 1];
	}
	early->list[early->count++] = (struct early_count){ origin->task, duration, calls };
}

void costs_add_dropped(struct map *counts, const struct run_costs *costs, struct call *call)
{
	struct early_counts *early = map_get(counts, call->origin.cpu, 0);

	for (size_t i = early ? early->count : 0; i--;) {
		const struct early_count *found = &early->list[i];

		if (found->task != call->origin.task || found->duration != call->duration)
			continue;
		call->dropped = found->calls;
		call->cost_inside += min_u64((uint64_t)found->calls * costs->of_call.dropped,
					     call->self * PSEC_PER_NSEC);
		early->count = i;
		return;
	}
}

static void set_costs(struct trace_facts *facts, struct run_costs *costs, struct costs of_call)
{
	costs->of_call = of_call;
	if (!of_call.kept)
		return;

	facts->call_cost = of_call.kept;
	facts->is_correctable |= costs->has_corrections && !costs->hides_calls;
	if (costs->counts_dropped && of_call.dropped)
		facts->countable = min_u64(facts->countable ?: UINT64_MAX,
					   ((uint64_t)of_call.dropped << 32) / PSEC_PER_NSEC);
}

void costs_take_start(struct trace *trace, struct run_costs *costs, const struct event *start)
{
	const struct costs *late = map_get(&trace->names.runs.costs,
					   (uintptr_t)start->origin.task->instance,
					   event_number(start, "run"));
	const struct costs own = costs_of_event(start);

	costs->counts_dropped = event_number(start, "counts_dropped");
	costs->has_corrections = event_field(start, "counts_dropped");
	costs->hides_calls = event_number(start, "hides_calls") && !costs->counts_dropped;
	trace->facts.has_corrections |= costs->has_corrections;
	trace->facts.lacks_counts |= costs->hides_calls && event_number(start, "mintime");
	set_costs(&trace->facts, costs, late && !own.kept ? *late : own);
}

/* @event is the kfi_cost record of the current run. A line that was cut lacks its last field. */
void costs_take_late(struct trace *trace, struct run_costs *costs, const struct event *event)
{
	if (event_field(event, "cost_dropped"))
		set_costs(&trace->facts, costs, costs_of_event(event));
}
