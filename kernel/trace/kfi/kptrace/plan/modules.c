// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps the current plan in step with the modules: adds the points of a module before
 * its init function runs, and disarms them before its code is freed.
 */
#include <linux/module.h>

#include "internal.h"

static enum kfi_error add_module_points(struct kptrace_plan *plan, struct module *mod)
{
	enum kfi_error err = kptrace_search(plan, mod), arming = KFI_OK;

	/* The points that were found before an error are still used. */
	kptrace_apply_lines(plan);
	if (plan->armed) {
		arming = kptrace_plan_arm(plan);
		kptrace_plan_set_flags(plan, true);
	}
	return err ?: arming;
}

static int module_changed(struct notifier_block *block, unsigned long state, void *mod)
{
	struct kptrace_plan *plan;

	guard(mutex)(&kptrace_lock);

	plan = kptrace_existing_plan();
	if (!plan)
		return NOTIFY_DONE;

	/* Log the module's addresses, so that a tool can name its functions after it is gone. */
	if (state != MODULE_STATE_LIVE && plan->armed) {
		guard(preempt)();
		if (kptrace_is_logging())
			kptrace_log_module(mod, state == MODULE_STATE_GOING);
	}

	if (state != MODULE_STATE_COMING)
		kptrace_functions_forget(plan->probes, mod, state == MODULE_STATE_LIVE);

	/* Search again once the module is live, in case the plan was made during its init. */
	if (state != MODULE_STATE_GOING)
		plan->module_error = add_module_points(plan, mod) ?: plan->module_error;
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = {
	.notifier_call	= module_changed,
	/* After the notifiers of jump labels and of kprobes, which adds the module's blacklist */
	.priority	= -1,
};

static int __init follow_modules(void)
{
	return register_module_notifier(&module_notifier);
}
core_initcall(follow_modules);
