// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a plan: it is armed, published, retired and disarmed.
 *
 * Arming is slow and can fail, but a point does nothing until its plan is published.
 * So a new plan is armed beside the running one, and takes over only if that succeeds.
 * It also follows that a plan does not log the work of its own arming.
 */
#include <linux/security.h>

#include "internal.h"

/* Arm the points that are wanted and not armed yet. After a failure, some of them are armed. */
enum kfi_error kptrace_plan_arm(struct kptrace_plan *plan)
{
	/* register_kprobe() and its like do not check for lockdown. */
	if (security_locked_down(LOCKDOWN_KPROBES))
		return KFI_ERR_LOCKDOWN;

	kptrace_scratch = kptrace_scratch ?: alloc_percpu(struct kptrace_scratch);
	if (!kptrace_scratch)
		return KFI_ERR_NO_MEMORY;

	plan->pegs = plan->pegs ?: kptrace_pegs_new();
	if (!plan->pegs)
		return KFI_ERR_NO_MEMORY;

	/* Apply the lines again, now that the pegs can be numbered. Errors go to the matches. */
	kptrace_apply_lines(plan);
	if (!kptrace_functions_fit(plan->probes))
		return KFI_ERR_SLOTS_MEMORY;

	plan->armed = true;
	return kptrace_probes_arm(plan->probes);
}

/* Are the entries of the predefined point @name logged? */
static bool is_logged(const struct kptrace_probes *probes, const char *name)
{
	const struct kptrace_point *point;
	int index = kptrace_find_def(name);

	list_for_each_entry(point, &probes->points, node) {
		if (point->def == probes->predefined[index].def)
			return point->armed && (point->wanted & KPTRACE_LOG_ENTRY);
	}
	return probes->predefined[index].wanted & KPTRACE_LOG_ENTRY;
}

/* Is @def an allocator, with every point that can free its memory logged? */
static bool logs_all_frees(const struct kptrace_probes *probes, const struct kptrace_def *def)
{
	if (!def || !def->freed_by[0])
		return false;
	return is_logged(probes, def->freed_by[0]) &&
	       (!def->freed_by[1] || is_logged(probes, def->freed_by[1]));
}

/* Give the armed points their wanted flags or, if not @on, clear the flags of all points. */
void kptrace_plan_set_flags(struct kptrace_plan *plan, bool on)
{
	struct kptrace_item *item;
	struct kptrace_match *match;

	list_for_each_entry(item, &plan->items, node) {
		list_for_each_entry(match, &item->matches, node) {
			struct kptrace_point *point = match->point;

			WRITE_ONCE(point->all_frees, logs_all_frees(plan->probes, point->def));
			/* Pairs with kptrace_hit(). */
			smp_store_release(&point->flags, on && point->armed ? point->wanted : 0);
		}
	}
}

/* Make @plan the running plan. No other plan may be running. */
void kptrace_plan_publish(struct kptrace_plan *plan)
{
	plan->has_run = true;
	kptrace_run_begin(plan->config, &plan->probes->points, plan->pegs);
	kptrace_plan_set_flags(plan, true);
}

/* End the run. Hits in progress may use the plan until kptrace_plan_disarm() returns. */
void kptrace_plan_retire(struct kptrace_plan *plan)
{
	kptrace_collect_misses();
	kptrace_plan_set_flags(plan, false);
	kptrace_run_end();
}

void kptrace_plan_disarm(struct kptrace_plan *plan)
{
	if (plan->armed)
		kptrace_probes_disarm(plan->probes);
	plan->armed = false;
}
