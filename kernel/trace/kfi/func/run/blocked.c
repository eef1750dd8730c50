// SPDX-License-Identifier: GPL-2.0
/*
 * Tasks that are asleep at the stop and have no open call, mostly because they
 * blocked before the run. Their shadow stacks say nothing, so each gets a
 * kfi_blocked record with the names on its kernel stack. A kernel_stack record
 * would not do: people and scripts would take it for the stack of the event before.
 */
#include <linux/cred.h>
#include <linux/kallsyms.h>
#include <linux/sched/debug.h>
#include <linux/stacktrace.h>
#include <linux/wait.h>
#ifdef CONFIG_ARM
#include <asm/stacktrace.h>
#endif

#include "run.h"

#define BLOCKED_FRAMES	32
/* A dump prints each record with one printk(), so the whole line has to fit a message. */
#define WHERE_SIZE	720

/**
 * struct kfi_blocked - what is known of a task that is asleep
 * @engine: the engine
 * @task: the task
 * @state: the letter that ps would show
 * @since: when it blocked, on the run's clock; at the earliest the start of the run
 * @nr_frames: in @frames
 * @frames: its stack, without the scheduler's functions
 * @where: their names, with "<" between them
 * @name: scratch space
 */
struct kfi_blocked {
	struct kfi_engine	*engine;
	struct task_struct	*task;
	char			state;
	u64			since;
	unsigned int		nr_frames;
	unsigned long		frames[BLOCKED_FRAMES];
	char			where[WHERE_SIZE];
	char			name[KSYM_NAME_LEN];
};

/* A kernel thread that only waits for work is left out, unless a pid filter has chosen it. */
static bool is_wanted(const struct kfi_engine *engine, struct task_struct *task, char state)
{
	const struct trace_array *tr = kfi_engine_tr(engine);
	const struct kfi_filters *filters = &engine->filters;
	struct trace_pid_list *pids = rcu_dereference_sched(tr->function_pids);

	if (trace_ignore_this_task(pids, rcu_dereference_sched(tr->function_no_pids), task) ||
	    (uid_valid(filters->uid) && !uid_eq(filters->uid, task_uid(task))))
		return false;
	return pids || state == 'D' || !(task->flags & PF_KTHREAD);
}

#if defined(CONFIG_ARM) && defined(CONFIG_SMP)
static bool save_frame(void *data, unsigned long pc)
{
	struct kfi_blocked *blocked = data;

	if (!in_sched_functions(pc))
		blocked->frames[blocked->nr_frames++] = pc;
	return blocked->nr_frames < BLOCKED_FRAMES;
}

/* arm refuses to unwind another task, since it might run. Our caller keeps it from running. */
static void save_stack(struct kfi_blocked *blocked, struct task_struct *task)
{
	struct stackframe frame = {
		.fp = thread_saved_fp(task),
		.sp = thread_saved_sp(task),
		.pc = thread_saved_pc(task),
#ifdef CONFIG_KRETPROBES
		.tsk = task,
#endif
	};

	blocked->nr_frames = 0;
	walk_stackframe(&frame, save_frame, blocked);
}
#else
static void save_stack(struct kfi_blocked *blocked, struct task_struct *task)
{
	blocked->nr_frames = stack_trace_save_tsk(task, blocked->frames, BLOCKED_FRAMES, 0);
}
#endif

/* task_call_func() keeps the task's state from changing. Returns true to log the task. */
static int inspect(struct task_struct *task, void *data)
{
	const unsigned int state = READ_ONCE(task->__state);
	struct kfi_blocked *blocked = data;
	const struct kfi_engine *engine = blocked->engine;
	const u64 lead = per_cpu_ptr(engine->cpu, task_cpu(task))->clock_lead;
	const u64 left = task->ftrace_timestamp - min(task->ftrace_timestamp, lead);

	if (state == TASK_RUNNING || (state & (TASK_WAKING | TASK_NEW | TASK_DEAD)) ||
	    task->exit_state || task_is_runnable(task) || left > engine->run.stopped.at)
		return false;

	blocked->state = task_state_to_char(task);
	if (!is_wanted(engine, task, blocked->state))
		return false;

	blocked->since = max(left, engine->run.started.at);
	save_stack(blocked, task);
	return true;
}

static bool is_in_function_of(const struct kfi_ipset *sites, unsigned long address)
{
	unsigned long size, offset;

	return kallsyms_lookup_size_offset(address, &size, &offset) &&
	       kfi_ipset_contains(sites, ftrace_location(address - offset));
}

/* If the run had started before the task blocked, would it have traced one of these calls? */
static bool is_in_wanted_function(const struct kfi_blocked *blocked)
{
	const struct kfi_plan *plan = kfi_engine_plan(blocked->engine);
	const struct kfi_ipset *sites = plan->under ? &plan->roots : &plan->hooks;

	if (plan->all && !plan->under)
		return true;

	/* The stack does not show the scheduler's functions, so the task may be in any of them. */
	for (size_t i = 0; i < sites->count; i++) {
		if (in_sched_functions(sites->ips[i]))
			return true;
	}
	for (unsigned int i = 0; i < blocked->nr_frames; i++) {
		if (is_in_function_of(sites, blocked->frames[i] - 1))
			return true;
	}
	return false;
}

/* The outermost frames are left out if there is no room for them. */
static void name_frames(struct kfi_blocked *blocked)
{
	size_t used = 0;

	strscpy(blocked->where, "-");
	for (unsigned int i = 0; i < blocked->nr_frames; i++) {
		/* A return address may lie just past the end of its function. */
		const char *name = kallsyms_lookup(blocked->frames[i] - 1, NULL, NULL, NULL,
						   blocked->name) ?: "?";

		if (used + 1 + strlen(name) >= WHERE_SIZE)
			break;
		used += scnprintf(blocked->where + used, WHERE_SIZE - used, "%s%s", i ? "<" : "",
				  name);
	}
}

static void write_blocked(void *data)
{
	const struct kfi_blocked *blocked = data;
	struct kfi_engine *engine = blocked->engine;
	struct trace_buffer *buffer = kfi_log_buffer(engine);
	const size_t where_size = strlen(blocked->where) + 1;
	const size_t size = sizeof(struct kfi_blocked_entry) + where_size;
	struct kfi_blocked_entry *entry = NULL;

	if (kfi_log_take_closing_room(engine, size))
		entry = kfi_begin_entry(buffer, TRACE_KFI_BLOCKED, size, 0);
	if (!entry) {
		kfi_count(engine, KFI_LOST);
		return;
	}

	entry->ent.pid = blocked->task->pid;
	entry->since = kfi_to_local_clock(engine, blocked->since);
	entry->duration = engine->run.stopped.at - blocked->since;
	entry->earlier = blocked->since == engine->run.started.at;
	memset(entry->state, 0, sizeof(entry->state));
	entry->state[0] = blocked->state;
	strscpy_pad(entry->comm, blocked->task->comm);
	memcpy(entry->where, blocked->where, where_size);
	kfi_commit_entry(buffer);

	tracing_record_taskinfo(blocked->task, TRACE_RECORD_CMDLINE | TRACE_RECORD_TGID);
}

/* If a call stopped the run, the user wants to see that call, and not the sleeping tasks. */
static bool stop_is_for_blocked_tasks(const struct kfi_engine *engine)
{
	const enum kfi_cause by = engine->run.stopped.by;

	return by == KFI_BY_USER || by == KFI_BY_TRACING_ON || by == KFI_BY_TIME;
}

/* Log @task if it is asleep and wanted. The run must be stopping. */
void kfi_log_blocked_task(struct kfi_engine *engine, struct task_struct *task)
{
	/* This is too big for the stack, and kfi_lock protects it. */
	static struct kfi_blocked blocked;

	/* Without the hooks, nothing has recorded when the task left its CPU. */
	if (!engine->hooked || !stop_is_for_blocked_tasks(engine) ||
	    engine->filters.context == KFI_CONTEXT_ONLYINTS || !kfi_log_is_wanted(engine) ||
	    !tracer_tracing_is_on(kfi_engine_tr(engine)))
		return;

	blocked.engine = engine;
	blocked.task = task;
	if (!task_call_func(task, inspect, &blocked))
		return;

	/* A task that the pid filter has chosen is logged, whichever function it sleeps in. */
	if (!rcu_access_pointer(kfi_engine_tr(engine)->function_pids) &&
	    !is_in_wanted_function(&blocked))
		return;

	name_frames(&blocked);
	kfi_log_on_any_cpu(engine, write_blocked, &blocked);
}
