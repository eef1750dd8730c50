// SPDX-License-Identifier: GPL-2.0
/* Arming the points that are built on the kernel's tracepoints */
#include "catalog.h"
#include "probes.h"

/* How many points, from @first on, share its hooks */
static unsigned int group_size(const struct kptrace_plan *plan, unsigned int first)
{
	unsigned int end = first + 1;

	while (end < plan->nr_statics &&
	       plan->statics[end].def->hooks == plan->statics[first].def->hooks)
		end++;
	return end - first;
}

static void unhook(struct kptrace_point *group, const struct kptrace_hook *end)
{
	const struct kptrace_hook *hook = group->def->hooks;

	for (; hook->tracepoint && hook != end; hook++)
		tracepoint_probe_unregister(hook->tracepoint, hook->probe, group);
}

static enum kfi_error arm_group(struct kptrace_point *group, unsigned int size)
{
	const struct kptrace_hook *hook = group->def->hooks;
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

enum kfi_error kptrace_tracepoints_arm(struct kptrace_plan *plan)
{
	enum kfi_error err = KFI_OK;

	for (unsigned int first = 0, size; first < plan->nr_statics && !err; first += size) {
		size = group_size(plan, first);
		err = arm_group(&plan->statics[first], size);
	}
	return err;
}

/* When this returns, no hit with preemption off is running that began before it. */
void kptrace_tracepoints_disarm(struct kptrace_plan *plan)
{
	for (unsigned int first = 0, size; first < plan->nr_statics; first += size) {
		struct kptrace_point *group = &plan->statics[first];
		bool armed = false;

		size = group_size(plan, first);
		for (unsigned int i = 0; i < size; i++) {
			armed |= group[i].armed;
			group[i].armed = false;
		}
		if (armed)
			unhook(group, NULL);
	}
	tracepoint_synchronize_unregister();
}
