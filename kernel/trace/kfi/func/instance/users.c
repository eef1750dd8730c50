// SPDX-License-Identifier: GPL-2.0
/*
 * The users of an instance: the tracer, the kfi:call event, and perf. They share
 * one run. The first of them primes it, and it ends when the last has gone.
 */
#include "internal.h"

struct kfi_consumers kfi_consumers = { LIST_HEAD_INIT(kfi_consumers.list) };

/*
 * An event that was enabled along with its whole system asks for a run only if the
 * user has written a config. A boot config does not count, but its successor does.
 */
static bool event_asks_for_run(const struct kfi_instance *kfi, const struct kfi_consumer *consumer)
{
	return READ_ONCE(consumer->named) || !kfi_config_is_default(kfi->after_boot ?: kfi->config);
}

/* Work out the instance's users anew, after a change of the consumers or of the config. */
void kfi_update_users(struct kfi_instance *kfi)
{
	const struct trace_array *tr = kfi_engine_tr(&kfi->engine);
	const struct kfi_consumer *consumer = kfi_consumer_of(&kfi_consumers, tr);
	struct trace_event_file *event = consumer ? READ_ONCE(consumer->events[0]) : NULL;

	/* The hot path may read the event's flags after it has been disabled. */
	if (event && !kfi->engine.event) {
		kfi->engine.event = event;
		event_file_get(event);
	}

	kfi->has_event = event;
	kfi->users = 0;
	if (consumer && consumer->selected)
		kfi->users |= BIT(KFI_USE_TRACER);
	if (event && event_asks_for_run(kfi, consumer))
		kfi->users |= BIT(KFI_USE_EVENT);
	if (kfi_consumers.perf && (tr->flags & TRACE_ARRAY_FL_GLOBAL))
		kfi->users |= BIT(KFI_USE_PERF);
}

/* A new user shares the run that is under way, or primes the first block. */
static enum kfi_error join_run(struct kfi_instance *kfi, enum kfi_use use)
{
	enum kfi_error err;

	kfi_update_users(kfi);
	err = kfi_instance_refresh(kfi);

	/* An event that is enabled early in the boot is armed by kfi_start_workers(). */
	if (!err && kfi_engine_state(&kfi->engine) == KFI_CLOSED &&
	    (kfi_workers_ready || use == KFI_USE_TRACER))
		err = kfi_prime(kfi, 0);

	kfi_settle(kfi);
	return kfi_instance_report(kfi, use == KFI_USE_TRACER ? "current_tracer" : "kfi:call", err);
}

/* Selecting a tracer clears the buffer. So the statistics are cleared too, and a new run begins. */
static enum kfi_error add_tracer(struct kfi_instance *kfi)
{
	enum kfi_error err = kfi_renew_stats(kfi);

	if (err)
		return err;

	kfi->wants_stacks = kfi_engine_tr(&kfi->engine)->trace_flags & KFI_STACK_OPTIONS;
	kfi_close_run(kfi, KFI_BY_TRACER);
	return join_run(kfi, KFI_USE_TRACER);
}

/* The ->added() of kfi_producer */
enum kfi_error kfi_use_added(struct trace_array *tr, enum kfi_use use)
{
	struct kfi_instance *kfi = kfi_instance_get(tr);
	unsigned long before;

	if (!kfi)
		return KFI_ERR_NO_MEMORY;
	if (use == KFI_USE_TRACER)
		return add_tracer(kfi);

	before = kfi->users;
	kfi_settle(kfi);
	return kfi->users & ~before ? join_run(kfi, use) : kfi_instance_refresh(kfi);
}

/* The tracer is no longer selected. Its run goes on if it has another user. */
void kfi_instance_deselect(struct kfi_instance *kfi)
{
	kfi_update_users(kfi);
	if (!kfi->users || kfi->after_boot)
		kfi_close_run(kfi, KFI_BY_TRACER);
	kfi_settle(kfi);

	/* No setting of a boot run may affect later recordings. */
	if (kfi->after_boot) {
		kfi_config_free(kfi->config);
		kfi->config = kfi->after_boot;
		kfi->after_boot = NULL;
	}
	if (kfi->restore_overwrite)
		set_tracer_flag(kfi_engine_tr(&kfi->engine), TRACE_ITER_OVERWRITE, true);
	kfi->restore_overwrite = false;
}

/* The ->removed() of kfi_producer. There is no instance if ->added() had no memory for one. */
void kfi_use_removed(struct trace_array *tr, enum kfi_use use)
{
	if (!tr->kfi)
		return;

	if (use == KFI_USE_TRACER)
		kfi_instance_deselect(tr->kfi);
	else
		kfi_settle(tr->kfi);
}
