// SPDX-License-Identifier: GPL-2.0
/* kptrace/status: the state of the run, its totals, warnings about the config, the last error */
#include "internal.h"

static void count_state(const struct kptrace_listing *listing, void *data)
{
	unsigned int *states = data;

	states[listing->state]++;
}

static void add_sums(const struct kptrace_sums *sums, void *data)
{
	struct kptrace_sums *all = data;

	all->hits += sums->hits;
	all->misses += sums->misses;
}

/* The losses are those of the last run, so a plan that has not run yet shows none. */
static void show_losses(struct seq_file *m, const struct kptrace_plan *plan)
{
	static const char * const keys[KPTRACE_NR_LOSSES] = {
		[KPTRACE_SKIPPED]	= "skipped",
		[KPTRACE_LOST]		= "lost",
		[KPTRACE_TRUNCATED]	= "truncated",
		[KPTRACE_PEGS_DROPPED]	= "pegs_dropped",
	};

	for (enum kptrace_loss loss = 0; loss < KPTRACE_NR_LOSSES; loss++) {
		u64 sum = 0;
		int cpu;

		for_each_possible_cpu(cpu)
			sum += per_cpu(kptrace_losses, cpu)[loss];
		seq_printf(m, "%s: %llu\n", keys[loss], plan->has_run ? sum : 0);
	}
}

/* Name each point that will be armed once its module is loaded, or ftrace is enabled. */
static void show_waiting(const struct kptrace_listing *listing, void *data)
{
	struct seq_file *m = data;

	if (listing->error != KFI_ERR_WAITING && listing->error != KFI_ERR_FTRACE_OFF)
		return;

	seq_printf(m, "waiting: %s %s ", listing->error == KFI_ERR_WAITING ? "module" : "ftrace",
		   listing->set);
	kptrace_show_escaped(m, listing->name);
	seq_putc(m, '\n');
}

static bool has_items(const struct kptrace_plan *plan, const struct kptrace_set *set)
{
	const struct kptrace_item *item;

	list_for_each_entry(item, &plan->items, node) {
		if (item->set == set)
			return true;
	}
	return false;
}

static void show_warnings(struct seq_file *m, const struct kptrace_plan *plan)
{
	const struct kptrace_set *set;
	size_t before = m->count;
	bool any_on = false;

	list_for_each_entry(set, &plan->config->sets, node) {
		any_on |= set->on;
		if (!set->on || has_items(plan, set))
			continue;
		/* A set with a new name has the same id, but is empty only by mistake. */
		if (!strcmp(set->name, "user"))
			seq_puts(m, "warning_kind: empty_user_set\n");
		seq_printf(m, "warning: set %s is on and has no points%s\n", set->name,
			   set->id == KPTRACE_USER ? "" : "; \"tracepoint * no\" is the whole set");
	}
	if (!any_on)
		seq_puts(m, "warning: no set is on; a set that a config does not mention is off\n");
	if (plan->module_error)
		seq_printf(m, "warning: some points of a module were left out: %s\n",
			   kfi_error_text(plan->module_error));
	if (m->count == before)
		seq_puts(m, "warning: none\n");
}

static int show_status(struct seq_file *m, const struct kptrace_plan *plan)
{
	unsigned int states[KPTRACE_NR_STATES] = { };
	struct kptrace_sums all = { };

	kptrace_visit_listings(plan, count_state, states);
	kptrace_visit_sums(plan, add_sums, &all);

	seq_printf(m, "state: %s\n",
		   !plan->armed ? "idle" : READ_ONCE(kptrace_run.logging) ? "logging" : "paused");
	seq_printf(m, "armed: %u\nmissing: %u\nrefused: %u\n", states[KPTRACE_STATE_ARMED],
		   states[KPTRACE_STATE_MISSING], states[KPTRACE_STATE_REFUSED]);
	seq_printf(m, "hits: %llu\nmisses: %llu\n", all.hits, all.misses);
	show_losses(m, plan);
	kptrace_visit_listings(plan, show_waiting, m);
	show_warnings(m, plan);
	seq_printf(m, "error: %s\n", kptrace_error[0] ? kptrace_error : "none");
	return 0;
}

static int show(struct seq_file *m, struct trace_array *tr)
{
	return kptrace_show_plan(m, show_status);
}

const struct kfi_file kptrace_status_file = KFI_FILE(show, NULL);
