// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a run.
 *
 *	     select             tracing_on=1            tracing_on=0
 *	idle ------> primed --------------------> running ----------> complete
 *	               ^                                                 |
 *	               +------------ a config, or tracing_on=1 ----------+
 *
 * The hooks are in while a run is primed or running. A new config ends the run
 * and primes the next, and another tracer leads back to idle from anywhere.
 */
#include <linux/module.h>
#include <linux/ring_buffer.h>
#include <linux/slab.h>
#include <linux/trace_clock.h>

#include "../../trace.h"
#include "../ftrace_hooks.h"
#include "instance.h"
#include "output.h"

DEFINE_MUTEX(kfi_lock);		/* see instance.h */
static LIST_HEAD(kfi_instances);

static struct trace_array *tr_of(const struct kfi_instance *kfi)
{
	return kfi_engine_tr(&kfi->engine);
}

static bool is_armed(const struct kfi_instance *kfi)
{
	return rcu_access_pointer(kfi->engine.plan);
}

static struct kfi_instance *find_instance(const struct trace_array *tr)
{
	struct kfi_instance *kfi;

	lockdep_assert_held(&kfi_lock);

	list_for_each_entry(kfi, &kfi_instances, node) {
		if (tr_of(kfi) == tr)
			return kfi;
	}
	return NULL;
}

/*
 * The instance of @tr. It is made at first use, because a tracer can be
 * selected at boot before there are files. Only that first use can fail.
 */
struct kfi_instance *kfi_instance_get(struct trace_array *tr)
{
	struct kfi_instance *kfi = find_instance(tr);

	if (kfi)
		return kfi;

	kfi = kzalloc(sizeof(*kfi), GFP_KERNEL);
	if (!kfi)
		return NULL;

	kfi->config = kfi_config_new();
	if (!kfi->config || kfi_engine_init(&kfi->engine, tr)) {
		kfi_config_free(kfi->config);
		kfree(kfi);
		return NULL;
	}
	list_add(&kfi->node, &kfi_instances);
	return kfi;
}

/* @tr is going. Its tracer is nop, and none of its files is open. */
void kfi_remove_instance(struct trace_array *tr)
{
	struct kfi_instance *kfi;

	guard(mutex)(&kfi_lock);

	kfi = find_instance(tr);
	if (!kfi)
		return;

	list_del(&kfi->node);
	kfi_engine_destroy(&kfi->engine);
	kfi_config_free(kfi->config);
	kfree(kfi);
}

/* Tell of a failure that has no write() to fail, or no line of a config to point at. */
static enum kfi_error report(struct kfi_instance *kfi, const char *subject, enum kfi_error err)
{
	if (err) {
		kfi_error_log(tr_of(kfi), "kfi", subject, 0, err);
		snprintf(kfi->error, sizeof(kfi->error), "%.80s: %s", subject, kfi_error_text(err));
	}
	return err;
}

/* The number of records that the buffer has overwritten during the run */
u64 kfi_instance_overwritten(struct kfi_instance *kfi)
{
	const struct array_buffer *buf = &tr_of(kfi)->array_buffer;
	unsigned long overruns;

	if (!is_armed(kfi))
		return kfi->overwritten;

	overruns = ring_buffer_overruns(buf->buffer);
	if (kfi->buffer_epoch != buf->time_start || overruns < kfi->overruns_seen)
		kfi->overruns_seen = 0;

	kfi->overwritten += overruns - kfi->overruns_seen;
	kfi->overruns_seen = overruns;
	kfi->buffer_epoch = buf->time_start;
	return kfi->overwritten;
}

static void start_if_on(struct kfi_instance *kfi)
{
	if (tracer_tracing_is_on(tr_of(kfi)))
		kfi_engine_start(&kfi->engine, trace_clock_local());
}

static enum kfi_error prime(struct kfi_instance *kfi, const struct kfi_config *config)
{
	struct kfi_missing missing = { };
	enum kfi_error err = kfi_engine_prime(&kfi->engine, config, &missing);

	if (err)
		return err;

	kfi->run++;
	kfi->stopped_by = NULL;
	kfi_instance_overwritten(kfi);
	kfi->overwritten = 0;
	report(kfi, missing.text, missing.why);
	start_if_on(kfi);
	return KFI_OK;
}

static void stop(struct kfi_instance *kfi, const char *why)
{
	if (!is_armed(kfi))
		return;

	kfi->stopped_by = why;
	kfi->stopped_at = trace_clock_local();
	kfi_engine_close(&kfi->engine);
	kfi_instance_overwritten(kfi);
	kfi_engine_disarm(&kfi->engine);
}

/* On success the instance has taken *@config, and left its old one there. */
enum kfi_error kfi_instance_configure(struct kfi_instance *kfi, struct kfi_config **config)
{
	kfi->error[0] = '\0';
	if (kfi->selected) {
		enum kfi_error err = prime(kfi, *config);

		if (err)
			return err;
	}
	swap(kfi->config, *config);
	return KFI_OK;
}

enum kfi_error kfi_instance_select(struct kfi_instance *kfi)
{
	enum kfi_error err = report(kfi, "current_tracer", prime(kfi, kfi->config));

	kfi->selected = !err;
	return err;
}

void kfi_instance_deselect(struct kfi_instance *kfi)
{
	stop(kfi, "current_tracer");
	kfi->selected = false;
}

void kfi_instance_tracing_on(struct kfi_instance *kfi)
{
	if (is_armed(kfi))
		start_if_on(kfi);
	else
		report(kfi, "tracing_on", prime(kfi, kfi->config));
}

void kfi_instance_tracing_off(struct kfi_instance *kfi)
{
	/* A run that has not started stays primed. */
	if (atomic_read(&kfi->engine.state) != KFI_PRIMED)
		stop(kfi, "tracing_on");
}

/* Bring the hooks up to date, and report the names in @module that are not there. */
static void follow(struct kfi_instance *kfi, const char *cause, const char *module)
{
	struct kfi_missing missing = { .module = module };
	enum kfi_error err;

	if (kfi_engine_outdated(&kfi->engine, kfi->config))
		err = prime(kfi, kfi->config);
	else
		err = kfi_engine_replan(&kfi->engine, kfi->config, &missing);

	/* To go on would trace what the user has excluded, or miss what was asked for. */
	if (report(kfi, cause, err))
		stop(kfi, "error");
	else if (module)
		report(kfi, missing.text, missing.why);
}

/**
 * kfi_ftrace_settings_changed - a file that kfi obeys has been written
 * @tr: the instance of set_ftrace_filter or set_ftrace_notrace; NULL for
 *	set_graph_function and tracing_thresh, which are global
 */
void kfi_ftrace_settings_changed(struct trace_array *tr)
{
	struct kfi_instance *kfi;

	guard(mutex)(&kfi_lock);

	list_for_each_entry(kfi, &kfi_instances, node) {
		if (is_armed(kfi) && (!tr || tr == tr_of(kfi)))
			follow(kfi, "ftrace filters", NULL);
	}
}

#ifdef CONFIG_MODULES
/*
 * ftrace knows the functions of @mod, and none of them has run. A module that
 * goes needs nothing: its sites match no code until the next one comes.
 */
void kfi_module_coming(const struct module *mod)
{
	struct kfi_instance *kfi;

	guard(mutex)(&kfi_lock);

	list_for_each_entry(kfi, &kfi_instances, node) {
		if (!is_armed(kfi))
			continue;
		follow(kfi, mod->name, mod->name);
		kfi_log_module(tr_of(kfi), mod);
	}
}
#endif
