// SPDX-License-Identifier: GPL-2.0
/* Keeping the current plan, which is running if it is armed, in step with the modules */
#include <linux/module.h>

#include "probes.h"
#include "records.h"

static enum kfi_error take_in(struct kptrace_plan *plan, struct module *mod)
{
	enum kfi_error err = kptrace_search(plan, mod), arming = KFI_OK;

	/* What was found before an error is used all the same. */
	kptrace_assign_duties(plan);
	if (plan->armed) {
		arming = kptrace_plan_arm(plan);
		kptrace_plan_set_duties(plan, true);
	}
	return err ?: arming;
}

/* @state is what a module notifier is told. */
void kptrace_plan_follow_module(struct kptrace_plan *plan, struct module *mod, unsigned long state)
{
	/* A module's symbols go with it. This lets a tool name its functions afterwards. */
	if (state != MODULE_STATE_LIVE && plan->armed) {
		guard(preempt)();
		if (kptrace_is_logging())
			kptrace_log_module(mod, state == MODULE_STATE_GOING);
	}

	if (state != MODULE_STATE_COMING)
		kptrace_functions_forget(plan, mod, state == MODULE_STATE_LIVE);

	/* When it is live too, for a plan that was made while its init ran. */
	if (state != MODULE_STATE_GOING)
		plan->late_error = take_in(plan, mod) ?: plan->late_error;
}
