// SPDX-License-Identifier: GPL-2.0
/*
 * Calls that have not returned, logged with their time so far.
 *
 * A shadow stack can be read only by its own task, or while that task is held
 * off every CPU. So after the stop each frame is logged by whoever comes first:
 * the call's own return, the next switch or interrupt of its task, or the worker.
 * Logging marks the frame as hidden, so no call is logged twice. The innermost call
 * of a task is logged first, as if they had all returned.
 *
 * The worker finds tasks by their pids, but a task that exits gives up its pid before
 * its last context switch. If such a task is on a CPU, an IPI finds it. If it is not,
 * it was counted when it left, and the worker waits for it to come back and die.
 */
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/pid.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/smp.h>
#include <linux/wait.h>

#include "record.h"

/* How long the stop waits for the tasks that have no pid any more */
#define EXIT_WAIT	HZ

/* Returns when the run stopped, on this CPU's clock, or 0 if it has not. */
static u64 stop_time(const struct kfi_engine *engine)
{
	const u64 end = atomic64_read(&engine->run.end);

	return end ? kfi_to_local_clock(engine, end) : 0;
}

/* Before the stop, the calls of a task that dies or crashes are not closing records. */
static bool has_room(struct kfi_engine *engine, const struct task_struct *task,
		     const struct kfi_frame *frame, bool has_parts)
{
	const size_t prefixes = has_parts * sizeof(struct kfi_parts_entry) +
				kfi_has_dropped(engine, frame) * sizeof(struct kfi_dropped_entry);

	if (task == current && !stop_time(engine))
		return !kfi_log_is_exhausted(engine);
	return kfi_log_take_closing_room(engine, kfi_call_size(engine->logged_values) + prefixes);
}

static void log_frame(struct kfi_engine *engine, struct task_struct *task,
		      const struct kfi_frame *frame, u64 end, unsigned int context)
{
	const u64 children = *frame->data & KFI_FRAME_CHILDREN;
	/* A callee may have returned in the instant of the stop. */
	const u64 duration = max(end - min(end, frame->entered), children);
	struct kfi_call_entry call;
	struct kfi_parts parts;
	bool has_parts;

	/* A call that seems to begin after the stop may have come from a CPU that is ahead. */
	if ((*frame->data & KFI_FRAME_HIDDEN) ||
	    frame->entered > end + engine->clock_spread + engine->clock_error ||
	    kfi_is_paused(engine))
		return;

	*frame->data |= KFI_FRAME_HIDDEN;
	kfi_count(engine, KFI_UNFINISHED);
	kfi_pass_on_children(engine, task, frame, duration - children, 0);
	if (!kfi_log_is_wanted(engine))
		return;

	kfi_fill_call(&call, task, frame, duration, duration - children,
		      kfi_count_callers(engine, task, frame->base), KFI_CALL_UNFINISHED);
	if (kfi_reads_args(engine)) {
		const struct kfi_result none = { kfi_signature_of(engine, call.func) };

		kfi_fill_values(&call, task, frame, &none, engine->logged_values & KFI_CALL_ARGS);
	}
	has_parts = kfi_get_unfinished_parts(task, frame, duration, &parts);
	if (!has_room(engine, task, frame, has_parts)) {
		kfi_count(engine, KFI_LOST);
	} else if (kfi_log_call(engine, &call, frame, has_parts ? &parts : NULL, task, context,
				0)) {
		/* This is for lockdep, which does not know that interrupts are off. */
		guard(preempt_notrace)();
		/* ftrace saves a task's name at a context switch, and this task may see no more. */
		tracing_record_taskinfo(task, TRACE_RECORD_CMDLINE | TRACE_RECORD_TGID);
	}
}

/* Log the call whose entry has stopped the run. kfi does not claim its frame. */
void kfi_log_entering_call(struct kfi_engine *engine)
{
	struct kfi_frame frame = kfi_frame_newest();
	u64 data = 0;

	frame.data = &data;
	log_frame(engine, current, &frame, stop_time(engine), 0);
}

/* Log a call that was open at the stop, and has returned since. */
void kfi_log_returning_call(struct kfi_engine *engine, const struct kfi_frame *frame, u64 now,
			    unsigned long irq_flags)
{
	log_frame(engine, current, frame, min(now, stop_time(engine)),
		  tracing_gen_ctx_flags(irq_flags));
}

/* The task's variable says whether it is in the count, once fgraph has given the engine a slot. */
static void count_as_exiting(struct kfi_engine *engine, struct task_struct *task, bool counts)
{
	unsigned long *is_counted;

	if (!kfi_task_has_stack(task) || !READ_ONCE(engine->exclusive_tag))
		return;

	is_counted = kfi_task_var(engine, task);
	if (READ_ONCE(*is_counted) != counts && xchg(is_counted, counts) != counts)
		atomic_add(counts ? 1 : -1, &engine->exiting);
}

/* A call that never returns has not failed. */
static bool drops_last_call(struct kfi_engine *engine, u64 duration)
{
	return (kfi_reads_values(engine) && kfi_is_unwanted_result(engine, 0)) ||
	       kfi_is_dropped(engine, duration);
}

/*
 * Log the open calls of @task, with interrupts off. If the task is @dying before the
 * stop, the filters of a return apply. Returns whether any call was logged.
 */
static bool log_task(struct kfi_engine *engine, struct task_struct *task, bool dying)
{
	bool __percpu *guard = kfi_engine_guard(engine);
	struct kfi_frame frame;
	u64 stop, end, logged;

	if (!kfi_task_has_stack(task) || !kfi_engine_has_started(engine) || !kfi_guard_take(guard))
		return false;

	logged = raw_cpu_read(engine->cpu->count[KFI_UNFINISHED]);
	kfi_run_poll(engine, kfi_run_clock(engine));
	stop = stop_time(engine);
	end = stop ?: fgraph_clock();

	for (void *top = kfi_stack_top(task); kfi_has_frame_below(task, top); top = frame.base) {
		if (!kfi_frame_read(engine, top, &frame) &&
		    !kfi_frame_read_pending(engine, top, &frame))
			continue;
		if (frame.entered < engine->since)
			break;

		if (!(*frame.data & KFI_FRAME_HIDDEN) &&
		    (!dying || stop || !drops_last_call(engine, end - frame.entered)))
			log_frame(engine, task, &frame, end, 0);
		kfi_pass_on_children(engine, task, &frame, 0, 0);
		/* The frame outlives the run, or stays with a zombie. No later run may count it. */
		if (dying || stop)
			*frame.data |= KFI_FRAME_HIDDEN | KFI_FRAME_NO_DEPTH;
	}
	kfi_guard_drop(guard);
	if (stop)
		count_as_exiting(engine, task, false);
	return logged != raw_cpu_read(engine->cpu->count[KFI_UNFINISHED]);
}

/*
 * The current task is leaving its CPU, and may have no pid any more. do_exit() and
 * its callers never return, so they end when the task @is_dead.
 */
void kfi_exiting_task_leaves(struct kfi_engine *engine, bool is_dead)
{
	const bool ends = is_dead || kfi_engine_state(engine) == KFI_STOPPING;

	if (ends)
		log_task(engine, current, true);
	count_as_exiting(engine, current, !ends && kfi_task_has_frames(current));
}

/* Log the open calls of the current task if the run is over. Interrupts are off. */
void kfi_log_if_stopped(struct kfi_engine *engine)
{
	/* A time trigger may be overdue, if no hooked function has been called since. */
	if (kfi_engine_state(engine) == KFI_RUNNING)
		kfi_run_poll(engine, kfi_run_clock(engine));
	if (kfi_engine_state(engine) == KFI_STOPPING)
		log_task(engine, current, false);
}

static bool is_logging(const struct kfi_engine *engine)
{
	return kfi_engine_has_started(engine) && kfi_log_is_wanted(engine) &&
	       ring_buffer_record_is_on(kfi_engine_tr(engine)->array_buffer.buffer);
}

/* The current task is about to switch the buffer off. Log the calls that have led to that. */
void kfi_log_current_task(struct kfi_engine *engine)
{
	struct trace_buffer *buffer = kfi_engine_tr(engine)->array_buffer.buffer;
	unsigned long irq_flags;

	if (!is_logging(engine))
		return;

	raw_local_irq_save(irq_flags);
	/* An event's trigger runs while that event is being written. */
	ring_buffer_nest_start(buffer);
	log_task(engine, current, false);
	ring_buffer_nest_end(buffer);
	raw_local_irq_restore(irq_flags);
}

/* Is @task asleep and off its CPU? The caller holds its pi_lock, so nothing can wake it. */
static bool is_asleep(struct task_struct *task)
{
	unsigned int state = READ_ONCE(task->__state);

	if (state == TASK_RUNNING || state == TASK_WAKING)
		return false;

	/* task_call_func() explains why these loads must be in this order. */
	smp_rmb();
	if (task_is_runnable(task))
		return false;
#ifdef CONFIG_SMP
	smp_rmb(); /* see above */
	return !smp_load_acquire(&task->on_cpu); /* pairs with finish_task() */
#else
	return task != current;
#endif
}

/* This is for a dump, and never waits: the other CPUs may be stopped with locks held. */
void kfi_log_sleeping_tasks(struct kfi_engine *engine)
{
	struct task_struct *process, *task;
	unsigned long irq_flags;

	if (!is_logging(engine))
		return;

	kfi_log_renew_closing_room(engine);

	guard(rcu)();
	for_each_process_thread(process, task) {
		if (!raw_spin_trylock_irqsave(&task->pi_lock, irq_flags))
			continue;
		if (is_asleep(task))
			log_task(engine, task, false);
		raw_spin_unlock_irqrestore(&task->pi_lock, irq_flags);
	}
}

/**
 * struct kfi_visit - the worker's visit to one task
 * @engine: the engine
 * @task: the task
 * @done: the visit has succeeded, as the task was not running on another CPU
 * @logged: the task had an open call
 */
struct kfi_visit {
	struct kfi_engine	*engine;
	struct task_struct	*task;
	bool			done;
	bool			logged;
};

static int visit_held_task(struct task_struct *task, void *data)
{
	struct kfi_visit *visit = data;

	if (task_curr(task))
		return false;
	visit->logged = log_task(visit->engine, task, false);
	return true;
}

static void visit_on_cpu(void *data)
{
	struct kfi_visit *visit = data;

	if (visit->task == current) {
		visit->logged = log_task(visit->engine, current, false);
		visit->done = true;
	} else {
		visit->done = task_call_func(visit->task, visit_held_task, visit);
	}
}

/* Go to the task's CPU even if it sleeps, so that its records are in that CPU's buffer. */
static void visit_task(struct kfi_engine *engine, struct task_struct *task)
{
	struct kfi_visit visit = { .engine = engine, .task = task };

	while (!visit.done && kfi_task_has_frames(task)) {
		if (smp_call_function_single(task_cpu(task), visit_on_cpu, &visit, true))
			kfi_log_on_any_cpu(engine, visit_on_cpu, &visit);
		cond_resched();
	}

	/* The idle tasks, whose pid is 0, never block. */
	if (!visit.logged && task->pid)
		kfi_log_blocked_task(engine, task);
}

/* Returns the task with the lowest pid from *@nr on, and sets *@nr to that pid. */
struct task_struct *kfi_get_next_task(int *nr)
{
	struct pid *pid;

	guard(rcu)();
	for (; (pid = find_ge_pid(*nr, &init_pid_ns)); (*nr)++) {
		struct task_struct *task = get_pid_task(pid, PIDTYPE_PID);

		*nr = pid_nr(pid);
		if (task)
			return task;
	}
	return NULL;
}

static void visit_if_exiting(void *engine)
{
	if (current->exit_state)
		log_task(engine, current, false);
}

/* A task that is kept from its CPU for too long is given up, and counts as one lost record. */
static void visit_exiting_tasks(struct kfi_engine *engine)
{
	const unsigned long deadline = jiffies + EXIT_WAIT;

	on_each_cpu(visit_if_exiting, engine, true);
	while (atomic_read(&engine->exiting) > 0 && time_before(jiffies, deadline))
		msleep(20);
	for (int left = atomic_read(&engine->exiting); left > 0; left--)
		kfi_count(engine, KFI_LOST);
}

/* Log each open call, and each sleeping task that has none. The run must be stopping. */
void kfi_log_all_tasks(struct kfi_engine *engine)
{
	struct task_struct *task;
	int cpu;

	scoped_guard(cpus_read_lock) {
		for_each_online_cpu(cpu)
			visit_task(engine, idle_task(cpu));
	}

	for (int nr = 1; (task = kfi_get_next_task(&nr)); nr++) {
		visit_task(engine, task);
		put_task_struct(task);
		cond_resched();
	}
	if (engine->hooked)
		visit_exiting_tasks(engine);
}
