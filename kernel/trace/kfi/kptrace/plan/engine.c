// SPDX-License-Identifier: GPL-2.0
/*
 * Holds the current config and its plan. The plan runs while there is a consumer, and
 * is replaced as a whole when a new config is written.
 */
#include <linux/security.h>

#include "../../ftrace_hooks.h"
#include "internal.h"

char kptrace_error[160];

/* Both are created when first needed. A plan that has stopped is kept for its counts. */
static struct kptrace_config *config;
static struct kptrace_plan *plan;

static enum kptrace_demand demand;

/* kptrace_error is that of a failed attempt to arm, so the next success clears it. */
static bool start_failed;

/* Runs instead of the default config under KPTRACE_DEMAND_CUSTOM. It still logs messages. */
static struct kptrace_config no_points = {
	.sets		= LIST_HEAD_INIT(no_points.sets),
	.stack_depth	= KPTRACE_DEPTH_DEFAULT,
};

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

/* The current plan, or NULL if none has been needed yet */
struct kptrace_plan *kptrace_existing_plan(void)
{
	return plan;
}

static void log_point(struct trace_array *tr, const char *point, enum kfi_error err)
{
	kfi_error_log(tr, "kptrace/config", point, 0, err);
}

/* The config that is to be planned when the user's config is @wanted */
static const struct kptrace_config *effective(const struct kptrace_config *wanted)
{
	if (demand == KPTRACE_DEMAND_CUSTOM && kptrace_config_is_default(wanted))
		return &no_points;
	return wanted;
}

/* Log only the first point that lacks ftrace, since error_log holds few entries. */
static void log_if_ftrace_is_off(struct trace_array *tr)
{
	const struct kptrace_point *point;

	list_for_each_entry(point, &plan->probes->points, node) {
		if (point->error == KFI_ERR_FTRACE_OFF) {
			log_point(tr, point->name, point->error);
			return;
		}
	}
}

/* Replace the plan with one made from @wanted. On failure, nothing has changed. */
static enum kfi_error replace_plan(struct trace_array *tr, const struct kptrace_config *wanted)
{
	struct kptrace_plan *new = NULL, *old = plan;
	bool was_running = old && old->armed;
	const char *culprit = NULL;
	enum kfi_error err;

	err = kptrace_plan_new(effective(wanted), &new) ?: kptrace_plan_check(new, &culprit);
	if (!err && demand != KPTRACE_DEMAND_NONE)
		err = kptrace_plan_arm(new) ?: kptrace_plan_check(new, &culprit);
	if (err) {
		/*
		 * For a new config the config file logs the error too, but it cannot
		 * tell which line is to blame.
		 */
		if (culprit || wanted == config)
			log_point(tr, culprit ?: "", err);
		kptrace_plan_free(new);
		return err;
	}

	if (was_running)
		kptrace_plan_retire(old);
	if (demand != KPTRACE_DEMAND_NONE)
		kptrace_plan_publish(new);
	if (was_running) {
		/* Mark the change: a pause ends here, and open calls will get no return. */
		guard(preempt)();
		kptrace_log_message(KPTRACE_RECORD_RESTART, "new config", 0);
	}
	plan = new;
	kptrace_plan_free(old);
	log_if_ftrace_is_off(tr);
	return KFI_OK;
}

/*
 * Tell error_log of the two failures that a user would not expect: a glob that arms
 * nothing, and a named function that is in kallsyms but cannot be probed.
 */
static void log_refusals(void)
{
	const struct kptrace_item *item;
	const struct kptrace_match *match;

	list_for_each_entry(item, &plan->items, node) {
		if (kptrace_is_empty_glob(item))
			log_point(top_trace_array(), item->label, KFI_ERR_NO_MATCH);

		list_for_each_entry(match, &item->matches, node) {
			enum kfi_error err = kptrace_match_error(match);

			if (match->point->source == KPTRACE_SOURCE_KPROBE && match->point->wanted &&
			    err && err != KFI_ERR_FTRACE_OFF && !kfi_is_glob(item->line->symbol))
				log_point(top_trace_array(), item->label, err);
		}
	}
}

/*
 * Put the config *@wanted into effect; NULL stands for the default one. On success,
 * *@wanted is the old config. Either way, the caller frees *@wanted.
 */
enum kfi_error kptrace_configure(struct kptrace_config **wanted)
{
	enum kfi_error err;

	lockdep_assert_held(&kptrace_lock);

	if (security_locked_down(LOCKDOWN_KPROBES))
		return KFI_ERR_LOCKDOWN;

	if (!*wanted && demand == KPTRACE_DEMAND_NONE) {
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

/*
 * The hook that log/ calls when the consumers have changed. The first consumer gets
 * a new plan, since processes and modules may have gone since the last one was made.
 */
enum kfi_error kptrace_follow_demand(struct trace_array *tr, enum kptrace_demand new_demand)
{
	bool running = plan && plan->armed;
	enum kfi_error err;

	lockdep_assert_held(&kptrace_lock);

	demand = new_demand;
	if (running && demand == KPTRACE_DEMAND_NONE) {
		kptrace_plan_retire(plan);
		kptrace_plan_disarm(plan);
	}
	if (demand == KPTRACE_DEMAND_NONE || (running && plan->config == effective(config)))
		return KFI_OK;

	err = kptrace_current_config() ? replace_plan(tr, config) : KFI_ERR_NO_MEMORY;
	if (err || start_failed)
		strscpy(kptrace_error, err ? kfi_error_text(err) : "");
	start_failed = err;
	return err;
}

/* ftrace calls this when kernel.ftrace_enabled has been written. */
void kptrace_ftrace_switched(void)
{
	enum kfi_error err;

	guard(mutex)(&kptrace_lock);

	if (!kptrace_run.points || !kptrace_functions_follow_ftrace(plan->probes))
		return;

	err = kptrace_plan_arm(plan);
	kptrace_plan_set_flags(plan, true);
	if (err)
		log_point(top_trace_array(), "", err);
	log_if_ftrace_is_off(top_trace_array());
}
