// SPDX-License-Identifier: GPL-2.0
/* The one config, and its plan, which runs while there is a user */
#include <linux/module.h>
#include <linux/security.h>

#include "../../trace.h"
#include "../ftrace_hooks.h"
#include "catalog.h"
#include "engine.h"
#include "probes.h"

DEFINE_MUTEX(kptrace_lock);	/* see engine.h */
char kptrace_error[160];

/* Both are made when they are first needed. A stopped plan is kept for its counts. */
static struct kptrace_config *config;
static struct kptrace_plan *plan;

static bool in_use;
static bool start_failed;

/* Some user is more than an event that was enabled with its system; see enabling.c. */
static bool wants_defaults;

/* What the others get in place of the defaults. It still logs marks and kpprintf(). */
static struct kptrace_config no_points = {
	.sets		= LIST_HEAD_INIT(no_points.sets),
	.stack_depth	= KPTRACE_DEPTH_DEFAULT,
};

/* The command line and bootconfig add users before there are kprobes. */
static bool ready;

const struct kptrace_config *kptrace_current_config(void)
{
	lockdep_assert_held(&kptrace_lock);

	config = config ?: kptrace_config_default();
	return config;
}

const struct kptrace_plan *kptrace_current_plan(void)
{
	if (!plan && kptrace_current_config())
		kptrace_plan_new(config, &plan);
	return plan;
}

static void log_point(struct trace_array *tr, const char *point, enum kfi_error err)
{
	kfi_error_log(tr, "kptrace/config", point, 0, err);
}

static const struct kptrace_config *effective(const struct kptrace_config *wanted)
{
	return in_use && !wants_defaults && kptrace_config_is_default(wanted) ? &no_points : wanted;
}

/* One entry for all such points, since error_log is short */
static void log_if_ftrace_is_off(struct trace_array *tr)
{
	const struct kptrace_point *point;

	list_for_each_entry(point, &plan->points, node) {
		if (point->trouble == KFI_ERR_FTRACE_OFF) {
			log_point(tr, point->name, point->trouble);
			return;
		}
	}
}

/* Replace the plan with one of @wanted, or change nothing. */
static enum kfi_error replace_plan(struct trace_array *tr, const struct kptrace_config *wanted)
{
	struct kptrace_plan *new = NULL, *old = plan;
	bool was_running = old && old->armed;
	const char *culprit = NULL;
	enum kfi_error err;

	err = kptrace_plan_new(effective(wanted), &new) ?: kptrace_plan_check(new, &culprit);
	if (!err && in_use)
		err = kptrace_plan_arm(new) ?: kptrace_plan_check(new, &culprit);
	if (err) {
		/* The config file has its own entry, with a line that need not be the culprit's. */
		if (culprit || wanted == config)
			log_point(tr, culprit ?: "", err);
		kptrace_plan_free(new);
		return err;
	}

	if (was_running)
		kptrace_plan_retire(old);
	if (in_use)
		kptrace_plan_publish(new);
	if (was_running) {
		/* A pause ends here, and the calls that are open will have no return. */
		guard(preempt)();
		kptrace_log_note(KPTRACE_RECORD_RESTART, "new config", 0);
	}
	plan = new;
	kptrace_plan_free(old);
	log_if_ftrace_is_off(tr);
	return KFI_OK;
}

/* A function that is in kallsyms and yet cannot be probed is a surprise, as is an empty glob. */
static void log_refusals(void)
{
	const struct kptrace_item *item;
	const struct kptrace_row *row;

	list_for_each_entry(item, &plan->items, node) {
		if (kptrace_is_empty_glob(item))
			log_point(top_trace_array(), item->label, KFI_ERR_NO_MATCH);

		list_for_each_entry(row, &item->rows, node) {
			enum kfi_error err = kptrace_row_trouble(row);

			if (row->point->source == KPTRACE_FUNCTION && row->point->wanted && err &&
			    err != KFI_ERR_FTRACE_OFF && !kfi_is_glob(item->line->symbol))
				log_point(top_trace_array(), item->label, err);
		}
	}
}

/* Put *@wanted into effect, and leave the old config in its place. NULL means the defaults. */
enum kfi_error kptrace_configure(struct kptrace_config **wanted)
{
	enum kfi_error err;

	lockdep_assert_held(&kptrace_lock);

	if (security_locked_down(LOCKDOWN_KPROBES))
		return KFI_ERR_LOCKDOWN;

	if (!*wanted && !in_use) {
		kptrace_plan_free(plan);
		plan = NULL;
	} else {
		*wanted = *wanted ?: kptrace_config_default();
		err = *wanted ? replace_plan(top_trace_array(), *wanted) : KFI_ERR_NO_MEMORY;
		if (err)
			return err;
		log_refusals();
	}

	swap(config, *wanted);
	kptrace_error[0] = '\0';
	return KFI_OK;
}

/* There is a user in @tr. The first gets a new plan: processes and modules may have gone. */
enum kfi_error kptrace_start(struct trace_array *tr, bool with_defaults)
{
	enum kfi_error err;

	lockdep_assert_held(&kptrace_lock);

	in_use = true;
	wants_defaults = with_defaults;
	if (!ready || (plan && plan->armed && plan->config == effective(config)))
		return KFI_OK;

	err = kptrace_current_config() ? replace_plan(tr, config) : KFI_ERR_NO_MEMORY;
	if (err || start_failed)
		strscpy(kptrace_error, err ? kfi_error_text(err) : "");
	start_failed = err;
	return err;
}

void kptrace_stop(void)
{
	lockdep_assert_held(&kptrace_lock);

	in_use = false;
	if (plan && plan->armed) {
		kptrace_plan_retire(plan);
		kptrace_plan_disarm(plan);
	}
}

/* kernel.ftrace_enabled has been written. */
void kptrace_ftrace_switched(void)
{
	enum kfi_error err;

	guard(mutex)(&kptrace_lock);

	if (!kptrace_run.plan || !kptrace_functions_follow_ftrace(plan))
		return;

	err = kptrace_plan_arm(plan);
	kptrace_plan_set_duties(plan, true);
	if (err)
		log_point(top_trace_array(), "", err);
	log_if_ftrace_is_off(top_trace_array());
}

static int module_changed(struct notifier_block *block, unsigned long state, void *mod)
{
	guard(mutex)(&kptrace_lock);

	if (IS_ENABLED(CONFIG_MODULES) && plan)
		kptrace_plan_follow_module(plan, mod, state);
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = {
	.notifier_call	= module_changed,
	/* After kprobes, which adds the module's blacklist, and after jump labels */
	.priority	= -1,
};

int __init kptrace_engine_init(void)
{
	kptrace_fill_syscall_table();
	return register_module_notifier(&module_notifier);
}

/* On arm64, kprobes has no memory for its instructions until the core initcalls are done. */
void __init kptrace_engine_ready(void)
{
	guard(mutex)(&kptrace_lock);

	ready = true;
	if (in_use)
		kptrace_start(top_trace_array(), wants_defaults);
}
