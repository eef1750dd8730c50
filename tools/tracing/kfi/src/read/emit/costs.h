/* SPDX-License-Identifier: GPL-2.0 */
/* Giving each call the tracer's own time for it; private to this directory */
#ifndef KFI_EMIT_COSTS_H
#define KFI_EMIT_COSTS_H

#include "read/emit/emit.h"

/**
 * struct run_costs - the state of the current run of an instance; it is zeroed outside a run
 * @of_call: what a call costs
 * @hides_calls: hooked calls beneath kept ones are neither logged nor counted
 * @counts_dropped: the calls under mintime are counted in kfi_dropped records
 * @has_corrections: the kernel is one that can count them
 */
struct run_costs {
	struct costs	of_call;
	bool		hides_calls;
	bool		counts_dropped;
	bool		has_corrections;
};

/* @counts is for one instance. It starts empty; free it with map_free() and free(). */
void costs_keep_count(struct map *counts, const struct origin *origin, uint64_t duration,
		      uint32_t calls);
void costs_add_dropped(struct map *counts, const struct run_costs *costs, struct call *call);

void costs_take_start(struct trace *trace, struct run_costs *costs, const struct event *start);
void costs_take_late(struct trace *trace, struct run_costs *costs, const struct event *event);

static inline void costs_add(struct map *counts, const struct run_costs *costs, struct call *call)
{
	const struct costs *each = &costs->of_call;
	const uint64_t whole = each->kept + (uint64_t)each->level * call->depth;

	call->cost_inside = each->inside;
	call->cost_outside = min_u64(excess(whole, each->inside), UINT32_MAX);
	if (each->kept && !costs->hides_calls)
		call->flags |= costs->counts_dropped ? CALL_COSTED | CALL_COUNTED : CALL_COSTED;
	if (counts->count)
		costs_add_dropped(counts, costs, call);
}

#endif
