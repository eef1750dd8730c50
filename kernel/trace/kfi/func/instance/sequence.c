// SPDX-License-Identifier: GPL-2.0
/*
 * From one run to the next: the steps that have to sleep.
 *
 *	     a user            start trigger           stop trigger
 *	idle ------> primed ----------------> running -------------> complete
 *	               ^                                                |
 *	               +---- autorepeat, the next block, or a request --+
 *
 * A trigger leaves the run stopping and kicks the worker. But whoever takes
 * kfi_lock to look at a run does the worker's job first, so nobody sees a run
 * that has stopped and lacks its closing records.
 */
#include <linux/jiffies.h>

#include "../calibrate/calibrate.h"
#include "internal.h"

/* End the run, if there is one, and write its closing records. The hooks stay in. */
void kfi_close_run(struct kfi_instance *kfi, enum kfi_cause by)
{
	struct kfi_engine *engine = &kfi->engine;
	struct trace_array *tr = kfi_engine_tr(engine);

	if (kfi_engine_state(engine) == KFI_CLOSED)
		return;

	kfi_run_end(engine, by);
	if (kfi_engine_state(engine) == KFI_CLOSED) {
		kfi_engine_sync();
		return;
	}

	kfi_log_late_start(engine);
	kfi_log_all_tasks(engine);
	kfi_engine_close(engine);
	if (kfi_prune_is_on(engine))
		kfi_prune_log(engine);
	kfi_log_stop(engine);

	if (kfi_current_block(kfi)->freeze && kfi_is_trigger(engine->run.stopped.by)) {
		tracer_tracing_off(tr);
		ring_buffer_wake_waiters(tr->array_buffer.buffer, RING_BUFFER_ALL_CPUS);
	}
}

static void prime_armed(struct kfi_instance *kfi, unsigned int block)
{
	kfi->primed_at_boot = !kfi_booted;
	kfi_run_prime(&kfi->engine, kfi->config, block);
}

/* Prime a run of one block of the config. The last run must be closed. */
enum kfi_error kfi_prime(struct kfi_instance *kfi, unsigned int block)
{
	struct kfi_missing missing = { };
	enum kfi_error err = kfi_engine_arm(&kfi->engine, kfi->config->blocks[block], &missing);

	if (err)
		return err;

	kfi_instance_report(kfi, missing.text, missing.why);
	prime_armed(kfi, block);
	return KFI_OK;
}

/* The same for the block after the last run's, or for the first if there is none. */
enum kfi_error kfi_prime_next(struct kfi_instance *kfi)
{
	unsigned int block = kfi->engine.run.block;

	if (block < kfi->config->nr_blocks && !kfi->config->blocks[block]->autorepeat)
		block++;
	return kfi_prime(kfi, block < kfi->config->nr_blocks ? block : 0);
}

/* A trigger has ended a run. Prime the next one, if the config has one. */
static void prime_successor(struct kfi_instance *kfi)
{
	const struct kfi_run *run = &kfi->engine.run;

	/* Repeating needs no new plan, so the gap between the runs is short. */
	if (kfi_current_block(kfi)->autorepeat && run->stopped.by != KFI_BY_FULL)
		prime_armed(kfi, run->block);
	else if (run->block + 1 < kfi->config->nr_blocks)
		kfi_instance_report(kfi, "the next block", kfi_prime(kfi, run->block + 1));
}

static bool is_pruning(const struct kfi_engine *engine)
{
	return kfi_prune_is_on(engine) && kfi_engine_state(engine) == KFI_RUNNING;
}

/* The callbacks poll the time triggers. The timer is for when no hooked function is called. */
static void set_timer(struct kfi_engine *engine)
{
	const u64 prune_due = is_pruning(engine) ? kfi_prune_next_due(engine) : KFI_NEVER;
	const u64 run_due = kfi_run_next_due(engine);
	const u64 wait = min3(run_due - min(run_due, kfi_run_clock(engine)),
			      prune_due - min(prune_due, trace_clock_local()),
			      3600ULL * NSEC_PER_SEC);

	/* The timer wheel is up to an eighth late, so wake up early and set it again. */
	if (run_due != KFI_NEVER || prune_due != KFI_NEVER)
		queue_delayed_work(system_unbound_wq, &engine->work,
				   nsecs_to_jiffies(wait - wait / 8) ?: 1);
}

/* Do whatever the state of the run, and its users, call for. */
void kfi_settle(struct kfi_instance *kfi)
{
	struct kfi_engine *engine = &kfi->engine;

	lockdep_assert_held(&kfi_lock);

	kfi_update_users(kfi);
	if (!kfi_workers_ready)
		return;

	kfi_run_poll(engine, kfi_run_clock(engine));
	if (!kfi->users) {
		kfi_close_run(kfi, KFI_BY_EVENT);
	} else if (kfi_engine_state(engine) == KFI_STOPPING) {
		kfi_close_run(kfi, KFI_BY_NONE);
		prime_successor(kfi);
	}
	kfi_instance_refresh(kfi);

	if (kfi_engine_state(engine) == KFI_CLOSED)
		kfi_engine_disarm(engine);
	else if (kfi_engine_has_started(engine))
		kfi_log_late_start(engine);
	set_timer(engine);
}

static void step_pruning(struct kfi_instance *kfi)
{
	struct kfi_missing missing = { };

	if (!is_pruning(&kfi->engine) || !kfi_prune_step(&kfi->engine))
		return;

	/* A step fails if a module has gone. Staying pruned could hide a culprit, so replan. */
	if (kfi_instance_report(kfi, "prune",
				kfi_engine_replan(&kfi->engine, kfi_current_block(kfi), &missing)))
		kfi_close_run(kfi, KFI_BY_ERROR);
}

void kfi_worker(struct work_struct *work)
{
	struct kfi_instance *kfi = container_of(work, struct kfi_instance, engine.work.work);

	guard(mutex)(&kfi_lock);
	step_pruning(kfi);
	kfi_settle(kfi);
}

/* Catch up with what the boot has asked for so far. */
static int __init kfi_start_workers(void)
{
	struct kfi_instance *kfi;

	guard(mutex)(&kfi_lock);
	WRITE_ONCE(kfi_workers_ready, true);

	kfi_for_each_instance(kfi) {
		if (kfi->users && !kfi->engine.run.id)
			kfi_instance_report(kfi, "kfi:call", kfi_prime(kfi, 0));
		/* A boot run was planned before there were types. */
		else if (kfi->engine.reads_values)
			kfi_update_hooks(kfi, "types", NULL);
		kfi_calibrate_boot_run(&kfi->engine);
		kfi_engine_kick(&kfi->engine);
	}
	return 0;
}
early_initcall(kfi_start_workers);
