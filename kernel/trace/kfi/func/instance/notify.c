// SPDX-License-Identifier: GPL-2.0
/* What kfi does when ftrace, the boot or exec notifies it of a change; see ftrace_hooks.h. */
#include <linux/kfi.h>

#include "internal.h"

/* The boot has reached the stage to_userspace. */
bool kfi_booted;

/* 0 is being written to tracing_on. Close the run now, while the buffer still takes records. */
void kfi_tracing_off_coming(struct trace_array *tr)
{
	guard(mutex)(&kfi_lock);

	if (tr->kfi && kfi_engine_has_started(&tr->kfi->engine))
		kfi_close_run(tr->kfi, KFI_BY_TRACING_ON);
}

/* The write has taken effect. Unhooking waits until now, so that it is not in the trace. */
void kfi_tracing_on_written(struct trace_array *tr, bool switched_on)
{
	struct kfi_instance *kfi;

	guard(mutex)(&kfi_lock);

	kfi = tr->kfi;
	if (!kfi || !kfi->users)
		return;

	if (switched_on && kfi_engine_state(&kfi->engine) == KFI_CLOSED)
		kfi_instance_report(kfi, "tracing_on", kfi_prime_next(kfi));
	else if (!tracer_tracing_is_on(tr) && !kfi_run_hold(&kfi->engine))
		kfi_close_run(kfi, KFI_BY_TRACING_ON);
	kfi_settle(kfi);
}

/* An oops, a WARN or a traceoff command is switching the buffer off. This runs in any context. */
void kfi_buffer_freezing(struct trace_array *tr)
{
	/* Pairs with kfi_instance_get(). */
	struct kfi_instance *kfi = smp_load_acquire(&tr->kfi);

	if (kfi)
		kfi_log_current_task(&kfi->engine);
}

/* The buffer is about to be frozen and dumped to the console. This runs in any context. */
void kfi_dump_coming(struct trace_array *tr)
{
	/* Pairs with kfi_instance_get(). */
	struct kfi_instance *kfi = smp_load_acquire(&tr->kfi);

	if (kfi)
		kfi_log_sleeping_tasks(&kfi->engine);
}

/* Bring the hooks up to date, and report the names in @module that are not there. */
void kfi_update_hooks(struct kfi_instance *kfi, const char *cause, const char *module)
{
	struct kfi_missing missing = { .module = module };
	struct kfi_engine *engine = &kfi->engine;
	enum kfi_error err;

	kfi_settle(kfi);
	if (!kfi_engine_is_armed(engine))
		return;

	if (kfi_engine_outdated(engine, kfi_current_block(kfi))) {
		kfi_close_run(kfi, KFI_BY_CONFIG);
		err = kfi_prime(kfi, engine->run.block);
	} else {
		err = kfi_engine_replan(engine, kfi_current_block(kfi), &missing);
	}

	/* Going on with the old hooks would trace what is excluded, or miss what is wanted. */
	if (kfi_instance_report(kfi, cause, err))
		kfi_close_run(kfi, KFI_BY_ERROR);
	else if (module)
		kfi_instance_report(kfi, missing.text, missing.why);
	kfi_settle(kfi);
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

	kfi_for_each_instance(kfi) {
		if (!tr || kfi == tr->kfi)
			kfi_update_hooks(kfi, "ftrace filters", NULL);
	}
}

/* kernel.ftrace_enabled has been written. At 0 no hook is called, so a run must not go on. */
void kfi_ftrace_switched(void)
{
	struct kfi_instance *kfi;

	guard(mutex)(&kfi_lock);

	kfi_for_each_instance(kfi) {
		if (READ_ONCE(ftrace_enabled) || !kfi_engine_is_armed(&kfi->engine))
			continue;
		kfi_instance_report(kfi, "sysctl", KFI_ERR_FTRACE_OFF);
		kfi_close_run(kfi, KFI_BY_ERROR);
		kfi_settle(kfi);
	}
}

/* The pid filters of some instance have changed. The caller holds ftrace_lock. */
void kfi_pid_filters_changed(void)
{
	struct kfi_instance *kfi;

	guard(irqsave)();

	list_for_each_entry_lockless(kfi, &kfi_instances, node)
		kfi_engine_follow_pids(&kfi->engine);
}

/* The current thread is in exec, and is about to take its leader's pid. */
void kfi_pid_changing(void)
{
	struct kfi_instance *kfi;

	guard(irqsave)();

	this_cpu_write(kfi_former_pid, current->pid);
	list_for_each_entry_lockless(kfi, &kfi_instances, node) {
		struct kfi_engine *engine = &kfi->engine;
		bool __percpu *guard = kfi_engine_guard(engine);

		if (!kfi_engine_has_started(engine) ||
		    ((kfi_engine_gate(engine) & KFI_GATE_PID) &&
		     !kfi_passes_pid_filter(kfi_engine_tr(engine))))
			continue;

		if (kfi_guard_take(guard)) {
			kfi_log_new_pid(engine);
			kfi_guard_drop(guard);
		}
	}
}

/* The kernel is about to execute init. */
void kfi_to_userspace(void)
{
	struct kfi_instance *kfi;

	guard(mutex)(&kfi_lock);

	/* The worker closes these runs, and the boot goes on meanwhile. */
	kfi_for_each_instance(kfi) {
		if (kfi_engine_is_armed(&kfi->engine) &&
		    kfi_block_stops_at(kfi_current_block(kfi), KFI_TO_USERSPACE))
			kfi_run_stop(&kfi->engine, KFI_BY_TO_USERSPACE, 0);
	}

	kfi_for_each_instance(kfi) {
		/* The next block may start at this same stage, so prime it without the worker. */
		if (kfi->engine.run.block + 1 < kfi->config->nr_blocks)
			kfi_settle(kfi);
		if (kfi_engine_is_armed(&kfi->engine) &&
		    kfi_block_starts_at(kfi_current_block(kfi), KFI_TO_USERSPACE))
			kfi_run_start(&kfi->engine, KFI_BY_TO_USERSPACE, 0,
				      kfi_run_clock(&kfi->engine));
	}
	kfi_booted = true;
}
