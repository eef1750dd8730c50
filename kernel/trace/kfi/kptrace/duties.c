// SPDX-License-Identifier: GPL-2.0
/* What the lines of the config, taken in order, want of each point */
#include "pegs.h"
#include "plan.h"

static void apply_tracepoint(const struct kptrace_item *item, struct kptrace_point *point)
{
	enum kptrace_answer answer = item->line->answer;

	point->owner = item;
	point->wanted = 0;
	if (answer == KPTRACE_OFF)
		return;

	point->wanted |= KPTRACE_LOG_ENTRY;
	if (point->has_return && (answer == KPTRACE_NO || answer == KPTRACE_YES))
		point->wanted |= KPTRACE_LOG_RETURN;
	if (answer == KPTRACE_YES || answer == KPTRACE_ENTRY_STACK)
		point->wanted |= KPTRACE_LOG_STACK;
}

static enum kfi_error apply_trigger(const struct kptrace_line *line, struct kptrace_point *point)
{
	bool starts = line->verb == KPTRACE_STARTON;

	if (point->wanted & (starts ? KPTRACE_STOPS : KPTRACE_STARTS))
		return KFI_ERR_START_AND_STOP;

	point->wanted |= KPTRACE_LOG_ENTRY | (starts ? KPTRACE_STARTS : KPTRACE_STOPS);
	if (line->answer == KPTRACE_YES)
		point->wanted |= KPTRACE_LOG_STACK;
	return KFI_OK;
}

static enum kfi_error apply_peg(struct kptrace_plan *plan, const struct kptrace_line *line,
				struct kptrace_point *point)
{
	bool at_return = line->answer == KPTRACE_RETURN;
	unsigned int duty = at_return ? KPTRACE_PEG_RETURN : KPTRACE_PEG_ENTRY;

	if (at_return && !point->has_return)
		return KFI_ERR_NO_RETURN;
	if (point->wanted & duty)
		return KFI_ERR_TWO_PEGS;

	point->wanted |= duty;
	if (plan->pegs)
		point->pegs[at_return] = kptrace_pegs_find(plan->pegs, line->peg);
	return KFI_OK;
}

static enum kfi_error apply_action(struct kptrace_plan *plan, const struct kptrace_item *item)
{
	const struct kptrace_line *line = item->line;
	enum kfi_error err = KFI_OK;
	struct kptrace_row *row;

	list_for_each_entry(row, &item->rows, node) {
		if (line->verb == KPTRACE_PEG) {
			row->trouble = apply_peg(plan, line, row->point);
		} else {
			row->trouble = apply_trigger(line, row->point);
			err = err ?: row->trouble;
		}
	}
	return err;
}

/* It can be done again, when there are new rows: the old points come out the same. */
enum kfi_error kptrace_assign_duties(struct kptrace_plan *plan)
{
	enum kfi_error err = KFI_OK;
	struct kptrace_item *item;
	struct kptrace_row *row;

	list_for_each_entry(item, &plan->items, node) {
		list_for_each_entry(row, &item->rows, node) {
			row->point->wanted = 0;
			row->point->owner = item;
		}
	}

	/* These first, since one that is "off" leaves a trigger or a peg in place. */
	list_for_each_entry(item, &plan->items, node) {
		if (item->line->verb != KPTRACE_TRACEPOINT)
			continue;
		list_for_each_entry(row, &item->rows, node)
			apply_tracepoint(item, row->point);
	}

	list_for_each_entry(item, &plan->items, node) {
		if (item->line->verb != KPTRACE_TRACEPOINT)
			err = apply_action(plan, item) ?: err;
	}
	return err;
}
