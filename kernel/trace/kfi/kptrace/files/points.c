// SPDX-License-Identifier: GPL-2.0
/* kptrace/points: a line for each point in the config, then the other predefined points */
#include "internal.h"

static enum kptrace_state state_of(const struct kptrace_point *point, enum kfi_error error)
{
	switch (error) {
	case KFI_OK:
		return point && point->armed ? KPTRACE_STATE_ARMED : KPTRACE_STATE_OFF;
	case KFI_ERR_NOT_BUILT:
		return KPTRACE_STATE_OFF;
	case KFI_ERR_BAD_ADDRESS:
	case KFI_ERR_NO_FILE:
	case KFI_ERR_NO_FUNC:
	case KFI_ERR_NO_MATCH:
	case KFI_ERR_NO_MODULE_FUNC:
	case KFI_ERR_NO_PROCESS:
	case KFI_ERR_WAITING:
		return KPTRACE_STATE_MISSING;
	default:
		return KPTRACE_STATE_REFUSED;
	}
}

static struct kptrace_listing listing_of(const char *set, const char *name,
					 const struct kptrace_point *point, enum kfi_error error)
{
	return (struct kptrace_listing){ set, name, state_of(point, error), error, point };
}

static const char *name_in(const struct kptrace_item *item, const struct kptrace_point *point)
{
	return kptrace_is_glob(item) ? point->name : item->label;
}

/* Does a later item list @point under the same name? */
static bool is_overridden(const struct kptrace_item *item, const struct kptrace_point *point)
{
	return item->line->verb == KPTRACE_TRACEPOINT && point->owner != item &&
	       !strcmp(name_in(item, point), name_in(point->owner, point));
}

/* Call @visit for each line of kptrace/points. */
void kptrace_visit_listings(const struct kptrace_plan *plan,
			    void (*visit)(const struct kptrace_listing *listing, void *data),
			    void *data)
{
	const struct kptrace_item *item;
	struct kptrace_listing listing;
	const struct kptrace_match *match;

	list_for_each_entry(item, &plan->items, node) {
		if (list_empty(&item->matches) || kptrace_is_empty_glob(item)) {
			listing = listing_of(item->set->name, item->label, NULL,
					     kptrace_item_error(item));
			if (listing.error == KFI_ERR_NO_MATCH && !kptrace_is_empty_glob(item))
				listing.state = KPTRACE_STATE_OFF;
			visit(&listing, data);
		}
		list_for_each_entry(match, &item->matches, node) {
			if (is_overridden(item, match->point))
				continue;
			listing = listing_of(item->set->name, name_in(item, match->point),
					     match->point, kptrace_match_error(match));
			if (kptrace_is_skipped(item, match))
				listing.state = KPTRACE_STATE_OFF;
			visit(&listing, data);
		}
	}

	for (unsigned int i = 0; i < plan->probes->nr_predefined; i++) {
		const struct kptrace_point *point = &plan->probes->predefined[i];

		if (!point->name || point->owner)
			continue;
		listing = listing_of(kptrace_set_names[point->def->set], point->name, point,
				     point->error);
		visit(&listing, data);
	}
}

static void show_listing(const struct kptrace_listing *listing, void *data)
{
	static const char * const states[KPTRACE_NR_STATES] = {
		[KPTRACE_STATE_ARMED]	= "armed",
		[KPTRACE_STATE_OFF]	= "off",
		[KPTRACE_STATE_MISSING]	= "missing",
		[KPTRACE_STATE_REFUSED]	= "refused",
	};
	const struct kptrace_sums sums = kptrace_sum(listing->point);
	struct seq_file *m = data;

	kptrace_show_word(m, listing->set, 22);
	kptrace_show_word(m, listing->name, 28);
	kptrace_show_word(m, states[listing->state], 7);
	if (listing->error)
		seq_printf(m, "%-28s ", kfi_error_text(listing->error));
	else
		kptrace_show_word(m, listing->point ? listing->point->target : "", 28);
	seq_printf(m, "%10llu %8llu\n", sums.hits, sums.misses);
}

static int show_points(struct seq_file *m, const struct kptrace_plan *plan)
{
	seq_printf(m, "%-22s %-28s %-7s %-28s %10s %8s\n", "# SET", "NAME", "STATE",
		   "SYMBOL OR REASON", "HITS", "MISSES");
	kptrace_visit_listings(plan, show_listing, m);
	return 0;
}

static int show(struct seq_file *m, struct trace_array *tr)
{
	return kptrace_show_plan(m, show_points);
}

const struct kfi_file kptrace_points_file = KFI_FILE(show, NULL);
