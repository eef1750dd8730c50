// SPDX-License-Identifier: GPL-2.0
/* The life of a plan's points as a whole. Each step is passed on to the right kind of probe. */
#include <linux/slab.h>

#include "internal.h"

static void init_predefined(struct kptrace_point *point, const struct kptrace_def *def)
{
	point->def = def;
	point->hooks = def->hooks;
	point->source = KPTRACE_SOURCE_TRACEPOINT;
	point->has_return = def->has_return;
	point->name = def->name;
	point->name_size = def->name ? strlen(def->name) + 1 : 0;
	point->target = def->name;
	if (!def->hooks && !def->symbols[0])
		point->error = KFI_ERR_NOT_BUILT;
}

/* Create the predefined points, none of them wanted yet. Returns NULL if out of memory. */
struct kptrace_probes *kptrace_probes_new(void)
{
	unsigned int nr = kptrace_nr_defs();
	struct kptrace_probes *probes = kvzalloc(struct_size(probes, predefined, nr), GFP_KERNEL);

	if (!probes)
		return NULL;

	INIT_LIST_HEAD(&probes->points);
	INIT_LIST_HEAD(&probes->functions);
	probes->nr_predefined = nr;
	for (unsigned int i = 0; i < nr; i++)
		init_predefined(&probes->predefined[i], kptrace_def(i));
	return probes;
}

/* The points must be disarmed. */
void kptrace_probes_free(struct kptrace_probes *probes)
{
	struct kptrace_point *point, *next;

	list_for_each_entry_safe(point, next, &probes->points, node) {
		free_percpu(point->counts);
		if (point->source == KPTRACE_SOURCE_KPROBE)
			kptrace_function_free(point);
		else if (IS_ENABLED(CONFIG_UPROBES))
			kptrace_uprobe_free(point);
	}
	for (unsigned int i = 0; i < probes->nr_predefined; i++)
		free_percpu(probes->predefined[i].counts);

	kvfree(probes->entry_times);
	kvfree(probes);
}

/* Give @point its counters and its probe. A point on tracepoints is attached later. */
static enum kfi_error arm_point(struct kptrace_probes *probes, struct kptrace_point *point)
{
	bool nests = point->source == KPTRACE_SOURCE_TRACEPOINT && point->has_return;
	size_t size = struct_size_t(struct kptrace_counts, open, nests ? KPTRACE_NESTING : 0);

	if (!point->wanted || point->error || point->armed)
		return KFI_OK;

	point->counts = point->counts ?: __alloc_percpu(size, __alignof__(struct kptrace_counts));
	if (!point->counts)
		return KFI_ERR_NO_MEMORY;

	if (point->source == KPTRACE_SOURCE_KPROBE)
		return kptrace_function_arm(point);
	if (IS_ENABLED(CONFIG_UPROBES) && point->source == KPTRACE_SOURCE_UPROBE)
		return kptrace_uprobe_arm(probes, point);
	return KFI_OK;
}

/* Arm the points that are wanted and not armed yet. After a failure, some of them are armed. */
enum kfi_error kptrace_probes_arm(struct kptrace_probes *probes)
{
	struct kptrace_point *point;
	enum kfi_error err;

	for (unsigned int i = 0; i < probes->nr_predefined; i++) {
		err = arm_point(probes, &probes->predefined[i]);
		if (err)
			return err;
	}
	list_for_each_entry(point, &probes->points, node) {
		err = arm_point(probes, point);
		if (err)
			return err;
		cond_resched();
	}
	return kptrace_tracepoints_arm(probes);
}

/* Remove every probe, and wait for the hits that are in progress. */
void kptrace_probes_disarm(struct kptrace_probes *probes)
{
	kptrace_functions_disarm(probes);
	if (IS_ENABLED(CONFIG_UPROBES))
		kptrace_uprobes_disarm(probes);
	kptrace_tracepoints_disarm(probes);
}
