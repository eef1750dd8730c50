// SPDX-License-Identifier: GPL-2.0
/* The records that describe a run: its start and its stop, modules, and changes of pid */
#include <linux/module.h>

#include "run.h"

/* Does kfi:call write to the buffer? An event that only serves a trigger does not. */
bool kfi_logs_by_event(const struct kfi_engine *engine)
{
	/* Pairs with the release in kfi_instance_refresh(). */
	return (smp_load_acquire(&engine->outputs) & KFI_TO_EVENT) &&
	       kfi_event_is_logged(engine->event);
}

/* The other records of a run go to the buffer if its calls do. */
bool kfi_log_is_wanted(const struct kfi_engine *engine)
{
	return (READ_ONCE(engine->outputs) & KFI_TO_LOG) || kfi_logs_by_event(engine);
}

/* Returns the entry to fill in and commit, or NULL if the record is unwanted or lost. */
void *kfi_log_reserve(struct kfi_engine *engine, struct trace_buffer *buffer, int type, size_t size)
{
	void *entry;

	if (!kfi_log_is_wanted(engine) || !tracer_tracing_is_on(kfi_engine_tr(engine)))
		return NULL;

	entry = kfi_begin_entry(buffer, type, size, tracing_gen_ctx());
	if (!entry)
		kfi_count(engine, KFI_LOST);
	return entry;
}

/* Can a call that is kept have a hooked call beneath it that is not, however long that takes? */
static bool hides_long_calls(const struct kfi_engine *engine)
{
	const struct kfi_filters *filters = &engine->filters;

	return filters->depth || filters->context == KFI_CONTEXT_NOINTS ||
	       kfi_engine_plan(engine)->hidden.count || kfi_keeps_only_failures(engine);
}

/* Does every sleep of mintime or more, in a call that is kept, have a record? */
static bool hooks_schedule(const struct kfi_engine *engine)
{
	const struct kfi_filters *filters = &engine->filters;

	return kfi_engine_plan(engine)->wants_schedule && !filters->depth &&
	       filters->context != KFI_CONTEXT_ONLYINTS && !kfi_keeps_only_failures(engine);
}

static void write_start(void *data)
{
	struct kfi_engine *engine = data;
	const struct kfi_run *run = &engine->run;
	const struct kfi_cost cost = kfi_cost_of(engine);
	struct trace_buffer *buffer = kfi_log_buffer(engine);
	struct kfi_start_entry *entry;

	entry = kfi_log_reserve(engine, buffer, TRACE_KFI_START, sizeof(*entry));
	if (!entry)
		return;

	entry->started_at = kfi_to_local_clock(engine, run->started.at);
	entry->mintime = engine->filters.mintime;
	entry->run = run->id;
	entry->block = run->block + 1;
	entry->func = run->started.func;
	strscpy_pad(entry->started_by, kfi_cause_name(run->started.by));
	entry->cost_kept = cost.kept;
	entry->cost_level = cost.level;
	entry->cost_inside = cost.inside;
	entry->cost_dropped = cost.dropped;
	entry->hides_calls = engine->filters.mintime || hides_long_calls(engine);
	entry->hooks_schedule = hooks_schedule(engine);
	entry->has_parts = true;
	entry->all_tasks = !rcu_access_pointer(kfi_engine_tr(engine)->function_pids);
	entry->counts_dropped = engine->counts_dropped && !hides_long_calls(engine) &&
				!kfi_fgraph_is_shared();
	kfi_commit_entry(buffer);
}

/* Log the costs of a run that had started before they were known. */
void kfi_log_cost(struct kfi_engine *engine)
{
	const struct kfi_cost cost = kfi_cost_of(engine);
	struct trace_buffer *buffer = kfi_log_buffer(engine);
	struct kfi_cost_entry *entry;

	if (!cost.kept || !kfi_traces_this_cpu(engine))
		return;

	entry = kfi_log_reserve(engine, buffer, TRACE_KFI_COST, sizeof(*entry));
	if (!entry)
		return;

	entry->run = engine->run.id;
	entry->cost_kept = cost.kept;
	entry->cost_level = cost.level;
	entry->cost_inside = cost.inside;
	entry->cost_dropped = cost.dropped;
	kfi_commit_entry(buffer);
}

/* Returns false if tracing_cpumask leaves this CPU out. Call kfi_log_late_start() then. */
bool kfi_log_start(struct kfi_engine *engine)
{
	if (!kfi_traces_this_cpu(engine))
		return false;
	write_start(engine);
	return true;
}

/* Call @func with interrupts off, on a CPU that can write records if there is one. */
void kfi_log_on_any_cpu(const struct kfi_engine *engine, smp_call_func_t func, void *data)
{
	if (smp_call_function_any(kfi_engine_tr(engine)->tracing_cpumask, func, data, true)) {
		guard(irqsave)();
		func(data);
	}
}

/* Write the start record of a run that has started, unless that has been done. */
void kfi_log_late_start(struct kfi_engine *engine)
{
	if (!engine->run.start_logged)
		kfi_log_on_any_cpu(engine, write_start, engine);
	engine->run.start_logged = true;
}

/* The open calls of the current thread will be logged under the pid of its leader. */
void kfi_log_new_pid(struct kfi_engine *engine)
{
	struct trace_buffer *buffer = kfi_log_buffer(engine);
	struct kfi_new_pid_entry *entry;

	if (!kfi_traces_this_cpu(engine))
		return;

	entry = kfi_log_reserve(engine, buffer, TRACE_KFI_NEW_PID, sizeof(*entry));
	if (!entry)
		return;

	entry->pid = current->tgid;
	entry->old_pid = current->pid;
	kfi_commit_entry(buffer);
}

static void write_stop(void *data)
{
	struct kfi_engine *engine = data;
	const struct kfi_run *run = &engine->run;
	struct trace_buffer *buffer = kfi_log_buffer(engine);
	struct kfi_stop_entry *entry;

	/* Reserve first: making room for this record may overwrite others, which are then lost. */
	entry = kfi_log_reserve(engine, buffer, TRACE_KFI_STOP, sizeof(*entry));
	kfi_counts_update(engine);
	if (!entry)
		return;

	entry->started_at = kfi_to_local_clock(engine, run->started.at);
	entry->stopped_at = kfi_to_local_clock(engine, run->stopped.at);
	for (enum kfi_counter i = 0; i < KFI_NR_COUNTERS; i++)
		entry->counts.value[i] = engine->counts.value[i];
	entry->run = run->id;
	entry->block = run->block + 1;
	entry->func = run->stopped.func;
	strscpy_pad(entry->stopped_by, kfi_cause_name(run->stopped.by));
	kfi_commit_entry(buffer);
}

/* Make the counts of a closed run final, and write them. */
void kfi_log_stop(struct kfi_engine *engine)
{
	BUILD_BUG_ON(sizeof_field(struct kfi_stop_entry, counts) != sizeof(engine->counts.value));
	kfi_log_on_any_cpu(engine, write_stop, engine);
}

#ifdef CONFIG_MODULES
struct kfi_module_change {
	struct kfi_engine	*engine;
	const struct module	*mod;
};

static void write_module(void *data)
{
	const struct kfi_module_change *change = data;
	const struct module *mod = change->mod;
	struct trace_buffer *buffer = kfi_log_buffer(change->engine);
	struct kfi_module_entry *entry;

	entry = kfi_log_reserve(change->engine, buffer, TRACE_KFI_MODULE, sizeof(*entry));
	if (!entry)
		return;

	entry->text = (unsigned long)mod->mem[MOD_TEXT].base;
	entry->text_size = mod->mem[MOD_TEXT].size;
	entry->init_text = (unsigned long)mod->mem[MOD_INIT_TEXT].base;
	entry->init_text_size = mod->mem[MOD_INIT_TEXT].size;
	strscpy_pad(entry->name, mod->name);
	entry->gone = mod->state == MODULE_STATE_GOING;
	kfi_commit_entry(buffer);
}

/* Log that @mod comes or goes, so that a tool can tell which module owned an address. */
void kfi_log_module(struct kfi_engine *engine, const struct module *mod)
{
	kfi_log_on_any_cpu(engine, write_module, &(struct kfi_module_change){ engine, mod });
}
#endif
