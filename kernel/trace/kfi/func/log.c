// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/ring_buffer.h>
#include <linux/sched/stat.h>

#include "../../trace.h"
#include "clocks.h"
#include "cost.h"
#include "engine.h"
#include "log.h"
#include "prune.h"
#include "record.h"

/* "stop full" keeps room for this many open calls of each task, if that is not too much. */
#define OPEN_CALLS_PER_TASK	16
/* The open calls leave this much for the stop record. */
#define STOP_ROOM		512
/* The closing records may overwrite one part in so many of a buffer that has wrapped. */
#define CLOSING_SHARE		4

/* A snapshot can swap this at any time: commit a record to the buffer that it came from. */
static struct trace_buffer *buffer_of(const struct kfi_engine *engine)
{
	return READ_ONCE(kfi_engine_tr(engine)->array_buffer.buffer);
}

/* Does kfi:call write to the buffer? For a trigger's sake it can be on and not do so. */
bool kfi_logs_by_event(const struct kfi_engine *engine)
{
	/* Pairs with the release in kfi_instance_refresh(). */
	return (smp_load_acquire(&engine->outputs) & KFI_TO_EVENT) &&
	       !(READ_ONCE(engine->event->flags) & EVENT_FILE_FL_SOFT_DISABLED);
}

/* The other records of a run go to the buffer if its calls do. */
bool kfi_log_is_wanted(const struct kfi_engine *engine)
{
	return (READ_ONCE(engine->outputs) & KFI_TO_LOG) || kfi_logs_by_event(engine);
}

/* The bytes that this CPU can write without a loss, and its buffer's @size */
static long room(const struct kfi_engine *engine, long *size)
{
	struct trace_buffer *buffer = buffer_of(engine);
	int cpu = raw_smp_processor_id();

	*size = ring_buffer_size(buffer, cpu);
	/* The buffer does not count a page's last bytes if they are very few. */
	return *size - *size / 512 - ring_buffer_bytes_cpu(buffer, cpu);
}

/* Is there just the room left that the closing records need? */
bool kfi_log_is_full(const struct kfi_engine *engine)
{
	long size, left = room(engine, &size);
	long reserve = (long)READ_ONCE(nr_threads) * OPEN_CALLS_PER_TASK * KFI_CALL_SIZE;

	return kfi_log_is_wanted(engine) && left < min(reserve, size / 4) + STOP_ROOM;
}

/* In a run that must not overwrite: would one more call leave no room for the stop? */
bool kfi_log_is_exhausted(const struct kfi_engine *engine)
{
	long size;

	return engine->run.bounds.full && room(engine, &size) < STOP_ROOM;
}

/**
 * kfi_log_take_closing_room - may a closing record be written on this CPU?
 * @engine: the engine
 * @bytes: the size of the record
 *
 * Thousands of sleeping tasks have more open calls than a buffer holds, and must
 * not push out the calls that the run was for. So they get the room that is free.
 * In a buffer that has wrapped already, they may overwrite the oldest quarter.
 *
 * Return: false if the record is to be counted as lost.
 */
bool kfi_log_take_closing_room(struct kfi_engine *engine, size_t bytes)
{
	struct trace_buffer *buffer = buffer_of(engine);
	long size, left = room(engine, &size);

	if (engine->run.bounds.full ||
	    !(kfi_engine_tr(engine)->trace_flags & TRACE_ITER_OVERWRITE) ||
	    !ring_buffer_overrun_cpu(buffer, raw_smp_processor_id()))
		return left >= (long)bytes + STOP_ROOM;

	/* A page is overwritten whole, so only a reader frees more than that. */
	return left > 2 * ring_buffer_subbuf_size_get(buffer) ||
	       raw_cpu_add_return(engine->cpu->closing_bytes, bytes) <= size / CLOSING_SHARE;
}

/* For a new run, or a new dump */
void kfi_log_renew_closing_room(struct kfi_engine *engine)
{
	int cpu;

	for_each_possible_cpu(cpu)
		per_cpu_ptr(engine->cpu, cpu)->closing_bytes = 0;
}

/*
 * Write @call, whose header is not used, as a record of @task. @stamp may be 0.
 * Returns false if the record is lost.
 */
bool kfi_log_call(struct kfi_engine *engine, const struct kfi_call_entry *call,
		  struct task_struct *task, unsigned int context, u64 stamp)
{
	struct trace_buffer *buffer = buffer_of(engine);
	struct ring_buffer_event *event;
	struct kfi_call_entry *entry;

	event = kfi_reserve_at(buffer, KFI_CALL_SIZE, stamp);
	if (!event) {
		kfi_count(engine, KFI_LOST);
		return false;
	}

	entry = kfi_record_begin(event, context);
	entry->ent.pid = task->pid;
	entry->calltime = call->calltime;
	entry->duration = call->duration;
	entry->self = call->self;
	entry->func = call->func;
	entry->call_site = call->call_site;
	entry->depth = call->depth;
	entry->flags = call->flags;
	trace_buffer_unlock_commit_nostack(buffer, event);

	/* Names are saved at a context switch, and this task may not see another. */
	if (call->flags & KFI_CALL_UNFINISHED) {
		/* For lockdep, which does not know that interrupts are off */
		guard(preempt_notrace)();
		tracing_record_taskinfo(task, TRACE_RECORD_CMDLINE | TRACE_RECORD_TGID);
	}
	return true;
}

static struct ring_buffer_event *reserve(struct kfi_engine *engine, struct trace_buffer *buffer,
					 int type, size_t size)
{
	struct ring_buffer_event *event;

	if (!kfi_log_is_wanted(engine) || !tracer_tracing_is_on(kfi_engine_tr(engine)))
		return NULL;

	event = trace_buffer_lock_reserve(buffer, type, size, tracing_gen_ctx());
	if (!event)
		kfi_count(engine, KFI_LOST);
	return event;
}

/* Can a call that is kept have a hooked call beneath it that is not? */
static bool hides_calls(const struct kfi_engine *engine)
{
	const struct kfi_plan *plan = rcu_dereference_raw_check(engine->plan);
	const struct kfi_filters *filters = &engine->filters;

	return filters->mintime || filters->depth || filters->context == KFI_CONTEXT_NOINTS ||
	       plan->hidden.count;
}

/* Does every sleep of mintime or more, in a call that is kept, have a record? */
static bool hooks_schedule(const struct kfi_engine *engine)
{
	const struct kfi_filters *filters = &engine->filters;

	return rcu_dereference_raw_check(engine->plan)->wants_schedule && !filters->depth &&
	       filters->context != KFI_CONTEXT_ONLYINTS;
}

static void write_start(void *data)
{
	struct kfi_engine *engine = data;
	struct trace_buffer *buffer = buffer_of(engine);
	const struct kfi_run *run = &engine->run;
	const struct kfi_cost cost = kfi_cost_of(engine);
	struct ring_buffer_event *event;
	struct kfi_start_entry *entry;

	event = reserve(engine, buffer, TRACE_KFI_START, sizeof(*entry));
	if (!event)
		return;

	entry = ring_buffer_event_data(event);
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
	entry->hides_calls = hides_calls(engine);
	entry->hooks_schedule = hooks_schedule(engine);
	trace_buffer_unlock_commit_nostack(buffer, event);
}

/* Returns false if tracing_cpumask leaves this CPU out; kfi_log_late_start() is then due. */
bool kfi_log_start(struct kfi_engine *engine)
{
	if (!cpumask_test_cpu(raw_smp_processor_id(), kfi_engine_tr(engine)->tracing_cpumask))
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

/* The run must have started. */
void kfi_log_late_start(struct kfi_engine *engine)
{
	if (!engine->run.start_logged)
		kfi_log_on_any_cpu(engine, write_start, engine);
	engine->run.start_logged = true;
}

/* The open calls of the current thread will be logged under the pid of its leader. */
void kfi_log_new_pid(struct kfi_engine *engine)
{
	struct trace_buffer *buffer = buffer_of(engine);
	struct kfi_new_pid_entry *entry;
	struct ring_buffer_event *event;

	if (!cpumask_test_cpu(raw_smp_processor_id(), kfi_engine_tr(engine)->tracing_cpumask))
		return;

	event = reserve(engine, buffer, TRACE_KFI_NEW_PID, sizeof(*entry));
	if (!event)
		return;

	entry = ring_buffer_event_data(event);
	entry->pid = current->tgid;
	entry->old_pid = current->pid;
	trace_buffer_unlock_commit_nostack(buffer, event);
}

static void write_pruned(void *data)
{
	struct kfi_engine *engine = data;
	struct trace_buffer *buffer = buffer_of(engine);
	struct ring_buffer_event *event;
	struct kfi_prune *prune = engine->prune;
	struct kfi_pruned_entry *entry;

	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++) {
		if (!tally->was_pruned)
			continue;
		if (!kfi_log_take_closing_room(engine, sizeof(*entry))) {
			kfi_count(engine, KFI_LOST);
			continue;
		}

		event = reserve(engine, buffer, TRACE_KFI_PRUNED, sizeof(*entry));
		if (!event)
			continue;
		entry = ring_buffer_event_data(event);
		entry->func = tally->func;
		trace_buffer_unlock_commit_nostack(buffer, event);
	}
}

/* Name each function whose calls a closed run may lack. */
void kfi_log_pruned(struct kfi_engine *engine)
{
	if (engine->prune && kfi_log_is_wanted(engine))
		kfi_log_on_any_cpu(engine, write_pruned, engine);
}

static void write_stop(void *data)
{
	struct kfi_engine *engine = data;
	struct trace_buffer *buffer = buffer_of(engine);
	const struct kfi_run *run = &engine->run;
	struct ring_buffer_event *event;
	struct kfi_stop_entry *entry;

	/* In this order, since making room for the record may overwrite others. */
	event = reserve(engine, buffer, TRACE_KFI_STOP, sizeof(*entry));
	kfi_counts_update(engine);
	if (!event)
		return;

	entry = ring_buffer_event_data(event);
	entry->started_at = kfi_to_local_clock(engine, run->started.at);
	entry->stopped_at = kfi_to_local_clock(engine, run->stopped.at);
	for (enum kfi_counter i = 0; i < KFI_NR_COUNTERS; i++)
		entry->counts.value[i] = engine->counts.value[i];
	entry->run = run->id;
	entry->block = run->block + 1;
	entry->func = run->stopped.func;
	strscpy_pad(entry->stopped_by, kfi_cause_name(run->stopped.by));
	trace_buffer_unlock_commit_nostack(buffer, event);
}

/* Make the counts of a closed run final, and write them. */
void kfi_log_stop(struct kfi_engine *engine)
{
	BUILD_BUG_ON(sizeof_field(struct kfi_stop_entry, counts) != sizeof(engine->counts.value));
	kfi_log_on_any_cpu(engine, write_stop, engine);
}

#ifdef CONFIG_MODULES
struct kfi_module_note {
	struct kfi_engine	*engine;
	const struct module	*mod;
};

static void write_module(void *data)
{
	const struct kfi_module_note *note = data;
	struct trace_buffer *buffer = buffer_of(note->engine);
	const struct module *mod = note->mod;
	struct ring_buffer_event *event;
	struct kfi_module_entry *entry;

	event = reserve(note->engine, buffer, TRACE_KFI_MODULE, sizeof(*entry));
	if (!event)
		return;

	entry = ring_buffer_event_data(event);
	entry->text = (unsigned long)mod->mem[MOD_TEXT].base;
	entry->text_size = mod->mem[MOD_TEXT].size;
	entry->init_text = (unsigned long)mod->mem[MOD_INIT_TEXT].base;
	entry->init_text_size = mod->mem[MOD_INIT_TEXT].size;
	strscpy_pad(entry->name, mod->name);
	entry->gone = mod->state == MODULE_STATE_GOING;
	trace_buffer_unlock_commit_nostack(buffer, event);
}

/* @mod comes or goes. A tool that has only the buffer learns from this whose code it was. */
void kfi_log_module(struct kfi_engine *engine, const struct module *mod)
{
	kfi_log_on_any_cpu(engine, write_module, &(struct kfi_module_note){ engine, mod });
}
#endif
