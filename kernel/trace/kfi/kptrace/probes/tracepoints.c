// SPDX-License-Identifier: GPL-2.0
/*
 * Attaches the predefined points to the kernel's tracepoints. Consecutive points that
 * share their hooks, as all system calls do, form a group, which is attached once.
 */
#include "internal.h"

/* The number of points in the group that begins at index @first */
static unsigned int group_size(const struct kptrace_probes *probes, unsigned int first)
{
	unsigned int end = first + 1;

	while (end < probes->nr_predefined &&
	       probes->predefined[end].hooks == probes->predefined[first].hooks)
		end++;
	return end - first;
}

/* Detach the hooks of @group that come before @end, or all of them if @end is NULL. */
static void unhook(struct kptrace_point *group, const struct kptrace_hook *end)
{
	const struct kptrace_hook *hook = group->hooks;

	for (; hook->tracepoint && hook != end; hook++)
		tracepoint_probe_unregister(hook->tracepoint, hook->probe, group);
}

static enum kfi_error arm_group(struct kptrace_point *group, unsigned int size)
{
	const struct kptrace_hook *hook = group->hooks;
	bool wanted = false;

	for (unsigned int i = 0; i < size; i++)
		wanted |= group[i].wanted && !group[i].armed;
	if (!hook || !wanted)
		return KFI_OK;

	for (; hook->tracepoint; hook++) {
		if (tracepoint_probe_register(hook->tracepoint, hook->probe, group)) {
			unhook(group, hook);
			return KFI_ERR_NO_MEMORY;
		}
	}

	for (unsigned int i = 0; i < size; i++)
		group[i].armed = group[i].wanted;
	return KFI_OK;
}

enum kfi_error kptrace_tracepoints_arm(struct kptrace_probes *probes)
{
	enum kfi_error err = KFI_OK;

	for (unsigned int first = 0, size; first < probes->nr_predefined && !err; first += size) {
		size = group_size(probes, first);
		err = arm_group(&probes->predefined[first], size);
	}
	return err;
}

/* This also waits for every hit in progress, of whatever kind of point. */
void kptrace_tracepoints_disarm(struct kptrace_probes *probes)
{
	for (unsigned int first = 0, size; first < probes->nr_predefined; first += size) {
		struct kptrace_point *group = &probes->predefined[first];
		bool armed = false;

		size = group_size(probes, first);
		for (unsigned int i = 0; i < size; i++) {
			armed |= group[i].armed;
			group[i].armed = false;
		}
		if (armed)
			unhook(group, NULL);
	}
	tracepoint_synchronize_unregister();
}
