// SPDX-License-Identifier: GPL-2.0
/* Choosing the engines that want a wait, and writing its kfi_wait and kfi_delay records */
#include "../../ftrace_hooks.h"
#include "../prune/prune.h"
#include "internal.h"

/* A wait for a CPU or a late timer gets a record if it is this fraction of the whole wait. */
#define FAIR_PART	8
/* If all functions are hooked, a sleep of this length gets a stack even in a task that is not. */
#define LONG_SLEEP	(5 * NSEC_PER_MSEC)

static const char * const agent_names[] = {
	[KFI_AGENT_UNKNOWN]	= "unknown",
	[KFI_AGENT_TASK]	= "task",
	[KFI_AGENT_IRQS_OFF]	= "irqs_off",
	[KFI_AGENT_TIMER]	= "timer",
	[KFI_AGENT_DEVICE]	= "device",
	[KFI_AGENT_SOFTIRQ]	= "softirq",
	[KFI_AGENT_HARDIRQ]	= "hardirq",
};

/* A run that is after failures, and not after slow ones, would be flooded with waits. */
static bool logs_waits_of(const struct kfi_engine *engine, u64 duration)
{
	return kfi_engine_state(engine) == KFI_RUNNING && duration >= engine->filters.mintime &&
	       duration <= engine->filters.maxtime && kfi_log_is_wanted(engine) &&
	       (engine->filters.mintime || !kfi_keeps_only_failures(engine));
}

/* Is every call of a traced task accepted, whatever its function and its callers? */
static bool accepts_any_call(const struct kfi_engine *engine)
{
	return kfi_engine_plan(engine)->all && !(kfi_engine_gate(engine) & KFI_GATE_FILTERS);
}

/* Is the task likely to be traced? It may be running, so its frames cannot be read. */
static bool may_want_task(const struct kfi_engine *engine, const struct task_struct *task)
{
	const bool has_pid_filter = rcu_access_pointer(kfi_engine_tr(engine)->function_pids);

	return kfi_task_has_frames(task) || (accepts_any_call(engine) && !has_pid_filter);
}

/**
 * kfi_find_waker_frames - find where the current context is, if a run may log this sleep
 * @sleeper: the task that is being woken
 * @slept: for how long it has slept
 * @caller: the return address of the probe
 * @where: the result, innermost first; it ends at a 0 unless it is full
 *
 * Where every function is hooked, the open calls tell as much as unwinding does, for
 * far less.
 *
 * Return: false if no run wants to know.
 */
bool kfi_find_waker_frames(const struct task_struct *sleeper, u64 slept, unsigned long caller,
			   unsigned long where[KFI_WAKER_FRAMES])
{
	struct kfi_engine *engine;
	bool is_wanted = false;

	list_for_each_entry_lockless(engine, &kfi_waits_engines, waits_node) {
		if (!logs_waits_of(engine, slept) ||
		    !(may_want_task(engine, sleeper) ||
		      (kfi_engine_plan(engine)->all && slept >= LONG_SLEEP)))
			continue;

		is_wanted = true;
		if (accepts_any_call(engine) && !kfi_prune_is_on(engine) &&
		    kfi_list_open_calls(engine, where, KFI_WAKER_FRAMES))
			return true;
	}

	if (is_wanted)
		kfi_unwind_waker(caller, where);
	return is_wanted;
}

/*
 * A wait is logged if it is in a traced call. If all calls are traced, so is a wait
 * in none: that of a thread which went to sleep before the run, and now has work.
 */
static bool wants_task(const struct kfi_engine *engine, const struct task_struct *task)
{
	return kfi_traces_this_cpu(engine) &&
	       (kfi_has_open_call(engine, task) ||
		(accepts_any_call(engine) && kfi_wants_task_on_cpu(engine, task)));
}

/* Returns a record of @task that is all zero, to be filled in and committed; or NULL. */
void *kfi_begin_wait_record(struct kfi_engine *engine, struct trace_buffer *buffer, int type,
			    size_t size, const struct task_struct *task)
{
	struct trace_entry *entry;

	if (!tracer_tracing_is_on(kfi_engine_tr(engine)))
		return NULL;

	kfi_count(engine, KFI_WAIT_RECORDS);
	entry = kfi_begin_entry(buffer, type, size, tracing_gen_ctx());
	if (!entry) {
		kfi_count(engine, KFI_LOST);
		return NULL;
	}

	memset(entry + 1, 0, size - sizeof(*entry));
	entry->pid = task->pid;
	return entry;
}

void kfi_commit_wait_record(struct kfi_engine *engine, struct trace_buffer *buffer)
{
	kfi_commit_entry(buffer);
	if (engine->run.bounds.full && kfi_log_is_full(engine))
		kfi_run_stop(engine, KFI_BY_FULL, 0);
}

static void copy_comm(char comm[TASK_COMM_LEN], const struct kfi_actor *actor)
{
	strscpy(comm, actor->comm, TASK_COMM_LEN);
	kfi_fix_comm(comm);
}

/* What came before @start, which is the start of the run, is left out. */
static void write_delay(struct kfi_engine *engine, const struct task_struct *task,
			const char *reason, const struct kfi_delay *delay, u64 start)
{
	const u64 duration = kfi_overlap(delay->since, delay->since + delay->duration, start,
					 U64_MAX);
	struct trace_buffer *buffer = kfi_log_buffer(engine);
	struct kfi_delay_entry *entry;

	if (!duration)
		return;
	entry = kfi_begin_wait_record(engine, buffer, TRACE_KFI_DELAY, sizeof(*entry), task);
	if (!entry)
		return;

	entry->since = max(delay->since, start);
	entry->duration = duration;
	entry->held = min(delay->held, duration);
	entry->func = delay->holder.func;
	entry->holder_pid = delay->holder.pid;
	entry->holder_cpu = delay->holder.cpu;
	strscpy(entry->reason, reason);
	strscpy(entry->held_by, agent_names[delay->holder.agent]);
	copy_comm(entry->holder_comm, &delay->holder);
	kfi_commit_wait_record(engine, buffer);
}

static void fill_waker(struct kfi_wait_entry *entry, const struct kfi_waker *waker)
{
	entry->waker_awake = waker->awake;
	entry->waker_runnable = waker->runnable;
	entry->waker_slept = waker->slept;
	entry->waker_seen = waker->lately.seen;
	entry->waker_queued = waker->lately.queued;
	entry->waker_napped = waker->lately.napped;
	entry->func = waker->actor.func;
	for (unsigned int i = 0; i < KFI_WAKER_FRAMES && waker->where[i]; i++)
		entry->where[i] = waker->where[i];
	entry->waker_pid = waker->actor.pid;
	entry->waker_cpu = waker->actor.cpu;
	entry->state[0] = waker->state;
	if (waker->actor.agent == KFI_AGENT_DEVICE)
		strscpy(entry->device, waker->device);
}

/* The task slept from @left until @woken, and had a CPU from @back on. */
static void write_wait(struct kfi_engine *engine, const struct task_struct *task, u64 left,
		       u64 woken, u64 back)
{
	const struct kfi_waker *waker = &kfi_waits_of(task)->waker;
	struct trace_buffer *buffer = kfi_log_buffer(engine);
	struct kfi_wait_entry *entry;

	entry = kfi_begin_wait_record(engine, buffer, TRACE_KFI_WAIT, sizeof(*entry), task);
	if (!entry)
		return;

	entry->since = left;
	entry->sleeping = woken - min(woken, left);
	entry->runnable = back - left - entry->sleeping;
	entry->state[0] = '?';
	entry->device[0] = '-';
	strscpy(entry->woken_by, agent_names[waker->actor.agent]);
	copy_comm(entry->waker_comm, waker->actor.agent ? &waker->actor : &(struct kfi_actor){ });
	if (waker->actor.agent)
		fill_waker(entry, waker);
	kfi_commit_wait_record(engine, buffer);
}

/* If the task has spent most of its wait on another CPU's run queue, look at that CPU. */
static void find_queue_holder(const struct kfi_task_waits *waits, struct kfi_delay *delay)
{
	/* A task that has preempted another would have kept the CPU with interrupts on too. */
	const bool with_irqs_off = waits->ledger.absence != KFI_PREEMPTED;
	int cpu = raw_smp_processor_id();
	u64 until = waits->ledger.back;

	delay->since = waits->ledger.runnable_at;
	delay->duration = until - delay->since;
	if (waits->moved_at > delay->since + delay->duration / 2) {
		cpu = waits->moved_from;
		until = min(waits->moved_at, until);
	}
	kfi_history_find_holder(cpu, until, with_irqs_off, delay);
}

static bool deserves_record(const struct kfi_engine *engine, u64 part, u64 whole)
{
	return part && (part >= whole / FAIR_PART ||
			part >= max_t(u64, engine->filters.mintime, KFI_NOTABLE));
}

static void log_absence(struct kfi_engine *engine, const struct task_struct *task, u64 start)
{
	struct kfi_task_waits *waits = kfi_waits_of(task);
	const struct kfi_ledger *ledger = &waits->ledger;
	const u64 left = max(ledger->left, start), whole = ledger->back - left;
	struct kfi_delay queue;

	if (ledger->absence == KFI_ASLEEP) {
		write_wait(engine, task, left, ledger->runnable_at, ledger->back);
		waits->may_tell = false;
		if (waits->waker.actor.agent &&
		    deserves_record(engine, waits->waker.late.duration, whole))
			write_delay(engine, task, "timer", &waits->waker.late, start);
	}

	if (deserves_record(engine, ledger->back - ledger->runnable_at, whole)) {
		find_queue_holder(waits, &queue);
		write_delay(engine, task, ledger->absence == KFI_PREEMPTED ? "preempted" : "woken",
			    &queue, start);
	}
}

/* Returns whether @engine wants a wait of @task, and sets @start to the start of its run. */
static bool wants_wait(const struct kfi_engine *engine, const struct task_struct *task, u64 since,
		       u64 until, u64 *start)
{
	if (kfi_engine_state(engine) != KFI_RUNNING || until - since < engine->filters.mintime)
		return false;

	*start = kfi_to_local_clock(engine, engine->run.started.at);
	return until > max(since, *start) && until < engine->run.stop_due &&
	       logs_waits_of(engine, until - max(since, *start)) && wants_task(engine, task);
}

/* @task is being switched in, and its ledger has the absence that has ended. */
void kfi_log_absence(const struct task_struct *task)
{
	const struct kfi_ledger *ledger = kfi_ledger_of(task);
	struct kfi_engine *engine;
	u64 start;

	list_for_each_entry_lockless(engine, &kfi_waits_engines, waits_node) {
		if (wants_wait(engine, task, ledger->left, ledger->back, &start))
			log_absence(engine, task, start);
	}
}

/*
 * The current task is waking @sleeper, which has slept from @since on. If a run traces
 * only the sleeper, it has no record of what the waker was waiting for in turn. That can
 * still be given for the waker's last sleep, if that has taken most of the time.
 */
void kfi_log_last_sleep(const struct task_struct *sleeper, u64 since)
{
	struct kfi_task_waits *waits = kfi_waits_of(current);
	struct kfi_engine *engine;
	u64 left, woken;

	if (!waits || !waits->may_tell || waits->ledger.woken)
		return;

	woken = waits->awake_since;
	left = woken - waits->slept;
	if (kfi_overlap(left, woken, since, U64_MAX) <= (fgraph_clock() - since) / 2)
		return;

	list_for_each_entry_lockless(engine, &kfi_waits_engines, waits_node) {
		const u64 start = kfi_to_local_clock(engine, engine->run.started.at);

		if (logs_waits_of(engine, kfi_overlap(left, woken, max(since, start), U64_MAX)) &&
		    woken > start && kfi_task_has_frames(sleeper) && kfi_traces_this_cpu(engine) &&
		    !wants_task(engine, current)) {
			write_wait(engine, current, max(left, start), woken, woken);
			waits->may_tell = false;
		}
	}
}

/* The current task has stopped spinning. */
void kfi_log_spin(const struct kfi_delay *spin)
{
	struct kfi_engine *engine;
	u64 start;

	/* This is for lockdep, which does not know that interrupts are off. */
	guard(preempt_notrace)();
	list_for_each_entry_lockless(engine, &kfi_waits_engines, waits_node) {
		if (wants_wait(engine, current, spin->since, spin->since + spin->duration, &start))
			write_delay(engine, current, "spin", spin, start);
	}
}
