// SPDX-License-Identifier: GPL-2.0
/* Making and removing an instance, changing its config, and choosing where its calls go */
#include <linux/slab.h>

#include "internal.h"

DEFINE_MUTEX(kfi_lock);		/* See instance.h. */
LIST_HEAD(kfi_instances);

/* All tracers share the options directory, hence the prefix. */
static struct tracer_opt kfi_option_names[] = {
	{ .name = "kfi-log",	.bit = KFI_OPT_LOG },
	{ .name = "kfi-stats",	.bit = KFI_OPT_STATS },
	{ .name = "kfi-caller",	.bit = KFI_OPT_CALLER },
	{ .name = "kfi-indent",	.bit = KFI_OPT_INDENT },
	{ }
};

struct tracer_flags kfi_options = {
	.val	= KFI_OPT_LOG | KFI_OPT_CALLER | KFI_OPT_INDENT,
	.opts	= kfi_option_names,
};

/*
 * Returns the kfi instance of @tr, or NULL. It is made at first use, because a run
 * can begin at boot before there are files. Only that first use can fail.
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

	kfi_fgraph_init(&kfi->engine);
	list_add_rcu(&kfi->node, &kfi_instances);
	/* Whoever switches the buffer off reads this with no lock. */
	smp_store_release(&tr->kfi, kfi);
	return kfi;
}

/* @tr is being removed. Its tracer is nop, and none of its files is open. */
void kfi_remove_instance(struct trace_array *tr)
{
	struct kfi_instance *kfi = tr->kfi;
	bool unused;

	kfi_producer_remove_instance(&kfi_producer, tr);
	if (!kfi)
		return;

	scoped_guard(mutex, &kfi_lock) {
		kfi_settle(kfi);
		list_del_rcu(&kfi->node);
		kfi_engine_sync();
		tr->kfi = NULL;
	}

	unused = kfi_engine_destroy(&kfi->engine);
	if (kfi->engine.event)
		event_file_put(kfi->engine.event);
	kfi_stats_free(rcu_dereference_protected(kfi->engine.stats, true));
	kfi_prune_free(kfi->engine.prune);
	kfi_config_free(kfi->config);
	kfi_config_free(kfi->after_boot);
	if (unused)
		kfree(kfi);
}

/* Report a failure that no line of a config has caused. Returns @err. */
enum kfi_error kfi_instance_report(struct kfi_instance *kfi, const char *subject,
				   enum kfi_error err)
{
	if (err) {
		kfi_error_log(kfi_engine_tr(&kfi->engine), "kfi", subject, 0, err);
		snprintf(kfi->error, sizeof(kfi->error), "%.80s: %s", subject, kfi_error_text(err));
	}
	return err;
}

/* Replace the statistics with empty ones, or with none if they are not being collected. */
enum kfi_error kfi_renew_stats(struct kfi_instance *kfi)
{
	struct kfi_stats *stats = NULL;

	if (kfi_collects_stats(kfi)) {
		stats = kfi_stats_new(kfi_stats_functions);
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

	if (kfi_collects_stats(kfi) && !rcu_access_pointer(engine->stats) && kfi_renew_stats(kfi))
		return KFI_ERR_NO_MEMORY;

	if ((kfi->users & BIT(KFI_USE_TRACER)) &&
	    (kfi_options_in(kfi_engine_tr(engine)) & KFI_OPT_LOG))
		outputs |= KFI_TO_LOG | (kfi->wants_stacks ? KFI_TO_STACKS : 0);
	if (kfi_collects_stats(kfi))
		outputs |= KFI_TO_STATS;
	if (kfi->has_event)
		outputs |= KFI_TO_EVENT;
	if (kfi->users & BIT(KFI_USE_PERF))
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
	enum kfi_error err = kfi_renew_stats(kfi);

	if (!err)
		kfi_counts_reset(&kfi->engine);
	return err;
}

/* Give the instance a new config. On success, *@config is the old one, for the caller to free. */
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
	kfi_update_users(kfi);

	err = kfi_instance_refresh(kfi);
	if (!err && kfi->users)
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
