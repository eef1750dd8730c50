// SPDX-License-Identifier: GPL-2.0
/*
 * trace_stat/ksym_tracer, and ksym_trace_stat in an instance: the hits of each
 * watch, and the functions that made the most
 */
#include <linux/slab.h>

#include "files.h"

#define NAME_WIDTH	36

static void show_header(struct seq_file *m)
{
	seq_printf(m, "  %-11s  %-*s %12s %12s %12s %12s %8s  %s\n", "Access Type", NAME_WIDTH,
		   "Symbol", "Counter", "Reads", "Writes", "Skipped", "Lost", "State");
	seq_printf(m, "  %-11s  %-*s %12s %12s %12s %12s %8s  %s\n", "-----------", NAME_WIDTH,
		   "------", "-------", "-----", "------", "-------", "----", "-----");
}

/* Show the counts. @known has the kinds of access that the watch tells apart. */
static void show_hits(struct seq_file *m, const struct ksym_site *site, enum ksym_mode known)
{
	seq_printf(m, " %12llu", ksym_site_hits(site));
	for (enum ksym_mode mode = KSYM_READ; mode <= KSYM_WRITE; mode++) {
		if (known & mode)
			seq_printf(m, " %12llu", site->hits[mode - 1]);
		else
			seq_printf(m, " %12s", "-");
	}
}

static void show_function(struct seq_file *m, const char *name, const struct ksym_site *site,
			  enum ksym_mode known)
{
	seq_printf(m, "  %-11s    %-*s", "", NAME_WIDTH - 2, name);
	show_hits(m, site, known);
	seq_putc(m, '\n');
}

static const char *state_of(const struct ksym_watch *watch)
{
	enum ksym_note end = ksym_watch_end(watch);

	if (end)
		return ksym_note_text(end);
	if (ksym_guard_is_paused(&watch->guard))
		return "paused";
	return watch->armed ? "armed" : "idle";
}

static void show_objects(struct seq_file *m, const struct ksym_watch *watch)
{
	const struct ksym_object *object = &watch->object;
	const struct ksym_view view = { .state = atomic64_read(&object->state) };

	if (!ksym_request_moves(&watch->request))
		return;
	seq_printf(m, "  %-11s    objects: watched=%llu busy=%llu skipped=%llu refused=%llu missed=%llu\n",
		   "", ksym_number_of(&view), atomic64_read(&object->unwatched[KSYM_BUSY]),
		   atomic64_read(&object->unwatched[KSYM_SKIPPED]),
		   atomic64_read(&object->unwatched[KSYM_REFUSED]), ksym_object_missed(object));
}

static void show_watch(struct seq_file *m, const struct ksym_watch *watch,
		       const struct ksym_summary *summary)
{
	u64 blind_ns = ksym_guard_blind_ns(&watch->guard);
	enum ksym_mode known = watch->request.mode;
	char name[KSYM_NAME_LEN];

	if (summary->total.hits[KSYM_EITHER - 1])
		known = KSYM_NO_ACCESS;

	ksym_name_for_reader(name, watch->pieces[0].name, watch->range.start, m->file->f_cred);
	seq_printf(m, "  %-11s  %-*s", ksym_mode_names[watch->request.mode], NAME_WIDTH, name);
	show_hits(m, &summary->total, known);
	seq_printf(m, " %12llu %8llu  %s", summary->skipped, summary->lost, state_of(watch));
	if (blind_ns)
		seq_printf(m, "; blind for %llu ms", DIV_ROUND_UP_ULL(blind_ns, NSEC_PER_MSEC));
	seq_putc(m, '\n');

	show_objects(m, watch);
	if (atomic64_read(&watch->unseen))
		seq_printf(m, "  %-11s    unseen: %llu\n", "", atomic64_read(&watch->unseen));

	for (unsigned int i = 0; i < summary->nr_functions; i++) {
		const struct ksym_site *function = &summary->functions[i];

		show_function(m, lookup_symbol_name(function->ip, name) ? "(unloaded)" : name,
			      function, known);
	}
	if (ksym_site_hits(&summary->others))
		show_function(m, "(others)", &summary->others, known);
}

static int show_all(struct seq_file *m, struct trace_array *tr)
{
	struct ksym_summary *summary __free(kfree) = kmalloc(sizeof(*summary), GFP_KERNEL);
	const struct ksym_group *group;

	if (!summary)
		return -ENOMEM;

	show_header(m);

	guard(mutex)(&ksym_lock);
	ksym_disarm_ended();
	ksym_poll_now();

	group = ksym_own_group(tr);
	for (unsigned int i = 0; group && i < group->set.nr; i++) {
		int ret = ksym_counts_summarize(group->set.watch[i]->counts, summary);

		if (ret)
			return ret;
		show_watch(m, group->set.watch[i], summary);
	}
	return 0;
}

const struct kfi_file ksym_stat_file = KFI_FILE(show_all, NULL);
