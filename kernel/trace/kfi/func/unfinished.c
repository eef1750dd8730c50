// SPDX-License-Identifier: GPL-2.0
/*
 * Calls that have not returned, logged with their time so far.
 *
 * A shadow stack can be read only by its own task, or while that task is held
 * off every CPU. So after the stop each frame is logged by whoever comes first:
 * its own return, its task's death, or the worker. That one marks it as hidden,
 * which makes it once. The innermost goes first, as if they had all returned.
 */
#include <linux/cpu.h>
#include <linux/pid.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/smp.h>
#include <linux/wait.h>

#include "blocked.h"
#include "call.h"
#include "log.h"
#include "unfinished.h"

/* When the run stopped, on this CPU's clock, or 0 if it has not */
static u64 stop_time(const struct kfi_engine *engine)
{
	const u64 end = atomic64_read(&engine->run.end);

	return end ? kfi_to_local_clock(engine, end) : 0;
}

/* While the run goes on, the calls of a task that dies or crashes are like any other. */
static bool has_room(struct kfi_engine *engine, const struct task_struct *task)
{
	if (task == current && !stop_time(engine))
		return !kfi_log_is_exhausted(engine);
	return kfi_log_take_closing_room(engine, KFI_CALL_SIZE);
}

static void log_frame(struct kfi_engine *engine, struct task_struct *task,
		      const struct kfi_frame *frame, u64 end, unsigned int context)
{
	u64 children = *frame->note & KFI_NOTE_CHILDREN;
	struct kfi_call_entry call = {
		.calltime = frame->entered,
		/* A callee may have returned in the instant of the stop. */
		.duration = max(end - min(end, frame->entered), children),
		.func = frame->core->func,
		.flags = KFI_CALL_UNFINISHED,
	};

	/* A call that seems to begin after the stop may have come from a CPU that is ahead. */
	if ((*frame->note & KFI_NOTE_HIDDEN) ||
	    frame->entered > end + engine->clock_spread + engine->clock_error ||
	    kfi_is_paused(engine))
		return;

	*frame->note |= KFI_NOTE_HIDDEN;
	kfi_count(engine, KFI_UNFINISHED);
	call.self = call.duration - children;
	kfi_frame_pass_on(engine, task, frame, call.self, 0);
	call.depth = kfi_frame_count_callers(engine, task, frame->core);
	call.call_site = kfi_frame_call_site(task, frame, &call.flags);

	if (!kfi_log_is_wanted(engine))
		return;
	if (has_room(engine, task))
		kfi_log_call(engine, &call, task, context, 0);
	else
		kfi_count(engine, KFI_LOST);
}

/* The call whose entry stopped the run. Its frame is not pushed yet, and will not be. */
void kfi_log_entering_call(struct kfi_engine *engine, struct ftrace_ret_stack *core)
{
	u64 note = 0;
	const struct kfi_frame frame = { .core = core, .note = &note, .entered = core->calltime };

	log_frame(engine, current, &frame, stop_time(engine), 0);
}

/* A call that was open at the stop has returned since. */
void kfi_log_returning_call(struct kfi_engine *engine, const struct kfi_frame *frame, u64 now,
			    unsigned long irq_flags)
{
	log_frame(engine, current, frame, min(now, stop_time(engine)),
		  tracing_gen_ctx_flags(irq_flags));
}

/*
 * Interrupts off. For a task that is @dying before the stop, mintime and maxtime
 * apply. Returns whether this gave the task a record.
 */
static bool log_task(struct kfi_engine *engine, struct task_struct *task, bool dying)
{
	bool __percpu *guard = kfi_engine_guard(engine);
	struct kfi_frame frame;
	u64 stop, end, logged;

	if (!task->ret_stack || !kfi_engine_has_started(engine) || !kfi_guard_take(guard))
		return false;

	logged = raw_cpu_read(engine->cpu->count[KFI_UNFINISHED]);
	kfi_run_poll(engine, kfi_run_clock(engine));
	stop = stop_time(engine);
	end = stop ?: fgraph_clock();

	for (void *top = fgraph_stack_top(task); top > (void *)task->ret_stack; top = frame.core) {
		if (!kfi_frame_read(engine, top, &frame) &&
		    !kfi_frame_read_pending(engine, top, &frame))
			continue;
		if (frame.entered < engine->since)
			break;

		if (!(*frame.note & KFI_NOTE_HIDDEN) &&
		    (!dying || stop || !kfi_is_dropped(engine, end - frame.entered)))
			log_frame(engine, task, &frame, end, 0);
		kfi_frame_pass_on(engine, task, &frame, 0, 0);
		/* The frames outlive the run, or stay with a zombie, but their time is over. */
		if (dying || stop)
			*frame.note |= KFI_NOTE_HIDDEN | KFI_NOTE_GHOST;
	}
	kfi_guard_drop(guard);
	return logged != raw_cpu_read(engine->cpu->count[KFI_UNFINISHED]);
}

/* do_exit() and its callers never return. They end with their task. */
void kfi_log_dying_task(struct kfi_engine *engine, struct task_struct *task)
{
	log_task(engine, task, true);
}

static bool is_logging(const struct kfi_engine *engine)
{
	return kfi_engine_has_started(engine) && kfi_log_is_wanted(engine) &&
	       ring_buffer_record_is_on(kfi_engine_tr(engine)->array_buffer.buffer);
}

/* The buffer is about to be switched off, and these calls are why. */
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

/* With its pi_lock held, nothing can wake a task that is in this state. */
static bool is_asleep(struct task_struct *task)
{
	unsigned int state = READ_ONCE(task->__state);

	if (state == TASK_RUNNING || state == TASK_WAKING)
		return false;

	/* The order of these loads is that of task_call_func(), for its reasons. */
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

/* For a dump, which cannot wait: the other CPUs may be stopped with locks held. */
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
 * @done: it was not running on some other CPU
 * @logged: it had an open call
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
static bool visit_task(struct kfi_engine *engine, struct task_struct *task)
{
	struct kfi_visit visit = { .engine = engine, .task = task };

	while (!visit.done && READ_ONCE(task->curr_ret_stack) > 0) {
		if (smp_call_function_single(task_cpu(task), visit_on_cpu, &visit, true))
			kfi_log_on_any_cpu(engine, visit_on_cpu, &visit);
		cond_resched();
	}
	return visit.logged;
}

/* The task with the lowest pid from *@nr on, which is set to that pid */
static struct task_struct *get_next_task(int *nr)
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

/* Log each call that is open, and each task that sleeps in none. The engine must be stopping. */
void kfi_log_all_tasks(struct kfi_engine *engine)
{
	struct task_struct *task;
	int cpu;

	scoped_guard(cpus_read_lock) {
		for_each_online_cpu(cpu)
			visit_task(engine, idle_task(cpu));
	}

	for (int nr = 1; (task = get_next_task(&nr)); nr++) {
		if (!visit_task(engine, task))
			kfi_log_blocked_task(engine, task);
		put_task_struct(task);
		cond_resched();
	}
}
