// SPDX-License-Identifier: GPL-2.0
/* Which of the calibrated costs apply to a run */
#include "run.h"

struct kfi_paths kfi_paths_of(const struct kfi_engine *engine)
{
	const unsigned int gate = kfi_engine_gate(engine);
	struct kfi_paths paths = {
		.dropped = gate & KFI_GATE_STOPS ? KFI_RETURN_CHECKED : KFI_RETURN_FAST,
	};

	if (gate & KFI_GATE_CALLERS)
		paths.entry = KFI_ENTRY_BY_CALLER;
	else if (gate & KFI_GATE_ENTRY & ~KFI_GATE_IDLE)
		paths.entry = KFI_ENTRY_BY_TASK;

	if (READ_ONCE(engine->outputs) & KFI_TO_STATS)
		paths.kept = KFI_RETURN_SUMMED;
	else
		paths.kept = gate & KFI_GATE_NOT_JUST_LOG ? KFI_RETURN_GENERAL : paths.dropped;
	return paths;
}

struct kfi_cost kfi_cost_of(const struct kfi_engine *engine)
{
	const struct kfi_paths paths = kfi_paths_of(engine);
	const struct kfi_costs *costs = engine->costs;
	struct kfi_cost cost;

	/*
	 * The filter and triggers of an event, and another user of fgraph, may cost
	 * anything. The paths that read values are not calibrated.
	 */
	if (!costs || !costs->valid || costs->clock_id != kfi_engine_tr(engine)->clock_id ||
	    (READ_ONCE(engine->outputs) & ~KFI_TO_STATS) != KFI_TO_LOG || kfi_fgraph_is_shared() ||
	    kfi_reads_values(engine))
		return (struct kfi_cost){ };

	cost = costs->of[paths.entry][paths.kept];
	cost.dropped = costs->of[paths.entry][paths.dropped].dropped;
	return cost.kept && cost.dropped ? cost : (struct kfi_cost){ };
}
