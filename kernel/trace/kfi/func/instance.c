// SPDX-License-Identifier: GPL-2.0
/* An instance's config, its users, and where its calls go */
#include <linux/moduleparam.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "../../trace.h"
#include "../ftrace_hooks.h"
#include "event.h"
#include "instance.h"
#include "sequence.h"
#include "stats.h"
#include "tracer.h"

DEFINE_MUTEX(kfi_lock);		/* see instance.h */
LIST_HEAD(kfi_instances);

static int set_stats_functions(const char *text, const struct kernel_param *param)
{
	return param_set_uint_minmax(text, param, 1, KFI_STATS_FUNCTIONS_MAX);
}

static const struct kernel_param_ops stats_functions_ops = {
	.set = set_stats_functions,
	.get = param_get_uint,
};

#undef MODULE_PARAM_PREFIX
#define MODULE_PARAM_PREFIX "kfi."
static unsigned int stats_functions = 16384;
module_param_cb(stats_functions, &stats_functions_ops, &stats_functions, 0644);

/*
 * The instance of @tr. It is made at first use, because a run can begin at
 * boot before there are files. Only that first use can fail.
 */
struct kfi_instance *kfi_instance_get(struct trace_array *tr)
{
	struct kfi_instance *kfi;

	lockdep_assert_held(&kfi_lock);

	/* A trace_array has no ops if there was no memory for its filter files. */
	if (tr->kfi || !tr->ops)
		return tr->kfi;

	kfi = kzalloc(sizeof(*kfi), GFP_KERNEL);
	if (!kfi)
		return NULL;

	kfi->config = kfi_config_new();
	if (!kfi->config || kfi_engine_init(&kfi->engine, tr, kfi_worker)) {
		kfi_config_free(kfi->config);
		kfree(kfi);
		return NULL;
	}

	list_add_rcu(&kfi->node, &kfi_instances);
	/* Whoever switches the buffer off reads this with no lock. */
	smp_store_release(&tr->kfi, kfi);
	return kfi;
}

/* @tr is going. Its tracer is nop, its events are gone, and none of its files is open. */
void kfi_remove_instance(struct trace_array *tr)
{
	struct kfi_instance *kfi = tr->kfi;
	bool unused;

	if (!kfi)
		return;

	kfi_event_detach(kfi);
	scoped_guard(mutex, &kfi_lock) {
		kfi_settle(kfi);
		list_del_rcu(&kfi->node);
		kfi_engine_sync();
		tr->kfi = NULL;
	}

	unused = kfi_engine_destroy(&kfi->engine);
	kfi_config_free(kfi->config);
	kfi_config_free(kfi->after_boot);
	if (unused)
		kfree(kfi);
}

/* Tell of a failure that has no line of a config to point at. Returns @err. */
enum kfi_error kfi_instance_report(struct kfi_instance *kfi, const char *subject,
				   enum kfi_error err)
{
	if (err) {
		kfi_error_log(kfi_engine_tr(&kfi->engine), "kfi", subject, 0, err);
		snprintf(kfi->error, sizeof(kfi->error), "%.80s: %s", subject, kfi_error_text(err));
	}
	return err;
}

static bool wants_stats(const struct kfi_instance *kfi)
{
	return READ_ONCE(kfi->users) && (kfi_options.val & KFI_OPT_STATS);
}

static enum kfi_error renew_stats(struct kfi_instance *kfi)
{
	struct kfi_stats *stats = NULL;

	if (wants_stats(kfi)) {
		stats = kfi_stats_new(READ_ONCE(stats_functions));
		if (!stats)
			return KFI_ERR_NO_MEMORY;
	}

	stats = rcu_replace_pointer(kfi->engine.stats, stats, lockdep_is_held(&kfi_lock));
	if (stats) {
		kfi_engine_sync();
		kfi_stats_free(stats);
	}
	return KFI_OK;
}

/* Send the calls where the users and the options now say. */
enum kfi_error kfi_instance_refresh(struct kfi_instance *kfi)
{
	struct kfi_engine *engine = &kfi->engine;
	unsigned int outputs = 0;

	if (wants_stats(kfi) && !rcu_access_pointer(engine->stats) && renew_stats(kfi))
		return KFI_ERR_NO_MEMORY;

	if (test_bit(KFI_USER_TRACER, &kfi->users) && (kfi_options.val & KFI_OPT_LOG))
		outputs |= KFI_TO_LOG | (kfi->wants_stacks ? KFI_TO_STACKS : 0);
	if (wants_stats(kfi))
		outputs |= KFI_TO_STATS;
	if (READ_ONCE(kfi->event_mode) != KFI_EVENT_OFF)
		outputs |= KFI_TO_EVENT;
	if (test_bit(KFI_USER_PERF, &kfi->users))
		outputs |= KFI_TO_PERF;

	if (outputs != engine->outputs) {
		/* Whoever sees KFI_TO_EVENT must see engine->event. */
		smp_store_release(&engine->outputs, outputs);
		kfi_engine_tune(engine);
	}
	return KFI_OK;
}

static enum kfi_error refresh_all(void)
{
	struct kfi_instance *kfi;

	kfi_for_each_instance(kfi) {
		if (kfi_instance_refresh(kfi))
			return KFI_ERR_NO_MEMORY;
	}
	return KFI_OK;
}

/* Returns 0, or an errno with the options as they were. */
int kfi_set_options(u32 options)
{
	u32 old = kfi_options.val;

	WRITE_ONCE(kfi_options.val, options);
	if (!refresh_all())
		return 0;

	WRITE_ONCE(kfi_options.val, old);
	refresh_all();
	return -ENOMEM;
}

/* Zero the counters and the statistics. */
enum kfi_error kfi_instance_reset(struct kfi_instance *kfi)
{
	enum kfi_error err = renew_stats(kfi);

	if (!err)
		kfi_counts_reset(&kfi->engine);
	return err;
}

/* On success the instance has taken *@config, and left its old one there. */
enum kfi_error kfi_instance_configure(struct kfi_instance *kfi, struct kfi_config **config)
{
	bool was_armed = kfi_engine_is_armed(&kfi->engine);
	unsigned int old_block = kfi->engine.run.block;
	struct kfi_config *after_boot = kfi->after_boot;
	enum kfi_error err;

	kfi_close_run(kfi, KFI_BY_CONFIG);
	kfi->error[0] = '\0';
	kfi->primed_at_boot = false;
	swap(kfi->config, *config);
	kfi->after_boot = NULL;
	kfi_event_follow_config(kfi);

	err = kfi_instance_refresh(kfi);
	if (!err && READ_ONCE(kfi->users))
		err = kfi_prime(kfi, 0);

	if (err) {
		swap(kfi->config, *config);
		kfi->after_boot = after_boot;
		if (was_armed)
			kfi_prime(kfi, old_block);
	} else {
		kfi_config_free(after_boot);
	}
	kfi_settle(kfi);
	return err;
}

/* Add a user. It shares the run that is under way, or primes the first block. */
enum kfi_error kfi_instance_use(struct kfi_instance *kfi, enum kfi_user user)
{
	const char *subject = user == KFI_USER_TRACER ? "current_tracer" : "kfi:call";
	enum kfi_error err;

	set_bit(user, &kfi->users);
	err = kfi_instance_refresh(kfi);

	/* An event that is enabled early in the boot is armed by kfi_start_workers(). */
	if (!err && kfi_engine_state(&kfi->engine) == KFI_CLOSED &&
	    (kfi_workers_ready || user == KFI_USER_TRACER))
		err = kfi_prime(kfi, 0);

	if (err) {
		clear_bit(user, &kfi->users);
		kfi_instance_refresh(kfi);
	}
	kfi_settle(kfi);
	return kfi_instance_report(kfi, subject, err);
}

/* The core has just cleared the log, so the statistics go too. */
enum kfi_error kfi_instance_select(struct kfi_instance *kfi)
{
	enum kfi_error err = renew_stats(kfi);

	if (err)
		return err;

	kfi_close_run(kfi, KFI_BY_TRACER);
	return kfi_instance_use(kfi, KFI_USER_TRACER);
}

void kfi_instance_deselect(struct kfi_instance *kfi)
{
	struct trace_array *tr = kfi_engine_tr(&kfi->engine);

	clear_bit(KFI_USER_TRACER, &kfi->users);
	if (!READ_ONCE(kfi->users) || kfi->after_boot)
		kfi_close_run(kfi, KFI_BY_TRACER);
	kfi_settle(kfi);

	/* Nothing of a boot run may shape later recordings. */
	if (kfi->after_boot) {
		kfi_config_free(kfi->config);
		kfi->config = kfi->after_boot;
		kfi->after_boot = NULL;
	}
	if (kfi->restore_overwrite)
		set_tracer_flag(tr, TRACE_ITER_OVERWRITE, true);
	kfi->restore_overwrite = false;
}
