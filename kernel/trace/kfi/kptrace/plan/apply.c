// SPDX-License-Identifier: GPL-2.0
/* Applies the lines of the config, in order, to find the flags that each point is to have. */
#include "internal.h"

static void apply_tracepoint(const struct kptrace_item *item, struct kptrace_point *point)
{
	enum kptrace_mode mode = item->line->mode;

	point->owner = item;
	point->wanted = 0;
	if (mode == KPTRACE_OFF)
		return;

	point->wanted |= KPTRACE_LOG_ENTRY;
	if (point->has_return && (mode == KPTRACE_NO || mode == KPTRACE_YES))
		point->wanted |= KPTRACE_LOG_RETURN;
	if (mode == KPTRACE_YES || mode == KPTRACE_ENTRY_STACK)
		point->wanted |= KPTRACE_LOG_STACK;
}

static enum kfi_error apply_trigger(const struct kptrace_line *line, struct kptrace_point *point)
{
	bool starts = line->verb == KPTRACE_STARTON;

	if (point->wanted & (starts ? KPTRACE_STOPS : KPTRACE_STARTS))
		return KFI_ERR_START_AND_STOP;

	point->wanted |= KPTRACE_LOG_ENTRY | (starts ? KPTRACE_STARTS : KPTRACE_STOPS);
	if (line->mode == KPTRACE_YES)
		point->wanted |= KPTRACE_LOG_STACK;
	return KFI_OK;
}

static enum kfi_error apply_peg(struct kptrace_plan *plan, const struct kptrace_line *line,
				struct kptrace_point *point)
{
	bool at_return = line->mode == KPTRACE_RETURN;
	unsigned int flag = at_return ? KPTRACE_PEG_RETURN : KPTRACE_PEG_ENTRY;

	if (at_return && !point->has_return)
		return KFI_ERR_NO_RETURN;
	if (point->wanted & flag)
		return KFI_ERR_TWO_PEGS;

	point->wanted |= flag;
	if (plan->pegs)
		point->pegs[at_return] = kptrace_pegs_find(plan->pegs, line->peg);
	return KFI_OK;
}

/* Apply a starton, a stopon or a peg. Only a trigger that cannot apply fails the config. */
static enum kfi_error apply_action(struct kptrace_plan *plan, const struct kptrace_item *item)
{
	const struct kptrace_line *line = item->line;
	enum kfi_error err = KFI_OK;
	struct kptrace_match *match;

	list_for_each_entry(match, &item->matches, node) {
		if (line->verb == KPTRACE_PEG) {
			match->error = apply_peg(plan, line, match->point);
		} else {
			match->error = apply_trigger(line, match->point);
			err = err ?: match->error;
		}
	}
	return err;
}

/*
 * Set the wanted flags of every point. This is repeated when there are new matches,
 * and then leaves the flags of the other points as they were.
 */
enum kfi_error kptrace_apply_lines(struct kptrace_plan *plan)
{
	enum kfi_error err = KFI_OK;
	struct kptrace_item *item;
	struct kptrace_match *match;

	list_for_each_entry(item, &plan->items, node) {
		list_for_each_entry(match, &item->matches, node) {
			match->point->wanted = 0;
			match->point->owner = item;
		}
	}

	/* Tracepoint statements go first, since "off" must not take back a trigger or a peg. */
	list_for_each_entry(item, &plan->items, node) {
		if (item->line->verb != KPTRACE_TRACEPOINT)
			continue;
		list_for_each_entry(match, &item->matches, node)
			apply_tracepoint(item, match->point);
	}

	list_for_each_entry(item, &plan->items, node) {
		if (item->line->verb != KPTRACE_TRACEPOINT)
			err = apply_action(plan, item) ?: err;
	}
	return err;
}
