// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a plan: arm, publish, retire, disarm.
 *
 * Arming is slow and can fail, but a point does nothing until it is published.
 * So a new plan is armed beside the running one, and takes over only when that
 * has gone well; and the work of arming is in no log.
 */
#include <linux/security.h>

#include "catalog.h"
#include "hit.h"
#include "missed.h"
#include "pegs.h"
#include "probes.h"
#include "scratch.h"

static bool needs_arming(const struct kptrace_point *point)
{
	return point->wanted && !point->trouble && !point->armed;
}

static enum kfi_error add_counts(struct kptrace_point *point)
{
	size_t nr_open = point->source == KPTRACE_STATIC && point->has_return ? KPTRACE_NESTING : 0;

	if (!point->counts && needs_arming(point))
		point->counts = __alloc_percpu(struct_size_t(struct kptrace_counts, open, nr_open),
					       __alignof__(struct kptrace_counts));
	return point->counts || !needs_arming(point) ? KFI_OK : KFI_ERR_NO_MEMORY;
}

static enum kfi_error arm_point(struct kptrace_plan *plan, struct kptrace_point *point)
{
	if (!needs_arming(point))
		return KFI_OK;
	return add_counts(point) ?: point->source == KPTRACE_FUNCTION ?
		kptrace_function_arm(point) : kptrace_uprobe_arm(plan, point);
}

/* Arm what is wanted and not armed yet. After a failure, the plan is armed in part. */
enum kfi_error kptrace_plan_arm(struct kptrace_plan *plan)
{
	struct kptrace_point *point;
	enum kfi_error err;

	/* Registering a probe directly does not ask. */
	if (security_locked_down(LOCKDOWN_KPROBES))
		return KFI_ERR_LOCKDOWN;

	kptrace_scratch = kptrace_scratch ?: alloc_percpu(struct kptrace_scratch);
	plan->pegs = plan->pegs ?: kptrace_pegs_new();
	if (!kptrace_scratch || !plan->pegs)
		return KFI_ERR_NO_MEMORY;

	/* Again, to give the pegs their numbers. A conflict is in its row. */
	kptrace_assign_duties(plan);
	if (!kptrace_functions_fit(plan))
		return KFI_ERR_SLOTS_MEMORY;

	plan->armed = true;
	for (unsigned int i = 0; i < plan->nr_statics; i++) {
		err = add_counts(&plan->statics[i]);
		if (err)
			return err;
	}
	list_for_each_entry(point, &plan->points, node) {
		err = arm_point(plan, point);
		if (err)
			return err;
		cond_resched();
	}
	return kptrace_tracepoints_arm(plan);
}

static bool is_logged(const struct kptrace_plan *plan, const char *name)
{
	const struct kptrace_point *point;
	int index = kptrace_find_def(name);

	list_for_each_entry(point, &plan->points, node) {
		if (point->def == plan->statics[index].def)
			return point->armed && (point->wanted & KPTRACE_LOG_ENTRY);
	}
	return plan->statics[index].wanted & KPTRACE_LOG_ENTRY;
}

static bool logs_all_frees(const struct kptrace_plan *plan, const struct kptrace_def *def)
{
	if (!def || !def->freed_by[0])
		return false;
	return is_logged(plan, def->freed_by[0]) &&
	       (!def->freed_by[1] || is_logged(plan, def->freed_by[1]));
}

/* Let the armed points do their duties, or none. */
void kptrace_plan_set_duties(struct kptrace_plan *plan, bool on)
{
	struct kptrace_item *item;
	struct kptrace_row *row;

	list_for_each_entry(item, &plan->items, node) {
		list_for_each_entry(row, &item->rows, node) {
			struct kptrace_point *point = row->point;

			WRITE_ONCE(point->all_frees, logs_all_frees(plan, point->def));
			/* Pairs with kptrace_hit(). */
			smp_store_release(&point->duties, on && point->armed ? point->wanted : 0);
		}
	}
}

/* Make @plan the running one. No other may be. */
void kptrace_plan_publish(struct kptrace_plan *plan)
{
	int cpu;

	for_each_possible_cpu(cpu)
		memset(per_cpu(kptrace_losses, cpu), 0, sizeof(kptrace_losses));

	WRITE_ONCE(kptrace_run.id, kptrace_run.id + 1 ?: 1);
	WRITE_ONCE(kptrace_run.freeze, plan->config->freeze);
	WRITE_ONCE(kptrace_run.stack_depth, plan->config->stack_depth);
	WRITE_ONCE(kptrace_run.logging, true);
	/* The hits of the last plan may still be running, and look at this. */
	smp_store_release(&kptrace_run.pegs, plan->pegs);
	/* Pairs with running_plan() in missed.c. */
	smp_store_release(&kptrace_run.plan, plan);
	/* Pairs with is_active() in api.c. */
	smp_store_release(&kptrace_run.active, true);
	kptrace_plan_set_duties(plan, true);
}

/* Hits that have begun run on, until kptrace_plan_disarm() returns. */
void kptrace_plan_retire(struct kptrace_plan *plan)
{
	kptrace_collect_misses();
	kptrace_plan_set_duties(plan, false);
	WRITE_ONCE(kptrace_run.plan, NULL);
	WRITE_ONCE(kptrace_run.active, false);
	WRITE_ONCE(kptrace_run.pegs, NULL);
}

void kptrace_plan_disarm(struct kptrace_plan *plan)
{
	if (!plan->armed)
		return;

	kptrace_functions_disarm(plan);
	kptrace_uprobes_disarm(plan);
	kptrace_tracepoints_disarm(plan);
	plan->armed = false;
}
