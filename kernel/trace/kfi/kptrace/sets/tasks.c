// SPDX-License-Identifier: GPL-2.0
/* The points for tasks: context switches, wakeups, forks, execs, exits and signals */
#include <linux/binfmts.h>
#include <linux/mm_types.h>
#include <trace/events/sched.h>
#include <trace/events/signal.h>
#include <trace/events/task.h>

#include "sets.h"

static void switched(void *point, bool preempt, struct task_struct *prev, struct task_struct *next,
		     unsigned int prev_state)
{
	struct kptrace_hit hit = kptrace_hit(point);
	char state[3] = "R+";

	if (!kptrace_enter(&hit))
		return;

	if (!preempt) {
		state[0] = task_index_to_char(__task_state_index(prev_state, prev->exit_state));
		state[1] = '\0';
	}
	kptrace_log_switch(&hit, prev, state, next);
}

static __always_inline void happened(void *point, const struct task_struct *task, const char *key,
				     int value, const char *text)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		kptrace_log_task(&hit, task, key, value, text);
}

static void waking(void *point, struct task_struct *task)
{
	happened(point, task, "prio", task->prio, NULL);
}

static void migrating(void *point, struct task_struct *task, int cpu)
{
	happened(point, task, "dest_cpu", cpu, NULL);
}

static void forked(void *point, struct task_struct *parent, struct task_struct *child)
{
	happened(point, child, "parent", parent->pid, NULL);
}

static void executed(void *point, struct task_struct *task, pid_t old_pid,
		     struct linux_binprm *program)
{
	happened(point, task, "old_pid", old_pid, program->filename);
}

static void exiting(void *point, struct task_struct *task)
{
	happened(point, task, "status", task->exit_code, NULL);
}

static void renaming(void *point, struct task_struct *task, const char *comm)
{
	happened(point, task, "tgid", task->tgid, comm);
}

static void signalled(void *point, int signal, struct kernel_siginfo *info,
		      struct task_struct *task, int group, int result)
{
	happened(point, task, "signal", signal, NULL);
}

static void delivering(void *point, int signal, struct kernel_siginfo *info,
		       struct k_sigaction *action)
{
	happened(point, current, "signal", signal, NULL);
}

static const struct kptrace_def defs[] = {
	{ "sched_switch", KPTRACE_CORE, KPTRACE_HOOKS(KPTRACE_HOOK(sched_switch, switched)) },
	{ "try_to_wake_up", KPTRACE_CORE, KPTRACE_HOOKS(KPTRACE_HOOK(sched_waking, waking)) },
	{ "sched_migrate_task", KPTRACE_CORE,
	  KPTRACE_HOOKS(KPTRACE_HOOK(sched_migrate_task, migrating)) },
	{ "sched_process_fork", KPTRACE_CORE,
	  KPTRACE_HOOKS(KPTRACE_HOOK(sched_process_fork, forked)) },
	{ "sched_process_exec", KPTRACE_CORE,
	  KPTRACE_HOOKS(KPTRACE_HOOK(sched_process_exec, executed)) },
	{ "sched_process_exit", KPTRACE_CORE,
	  KPTRACE_HOOKS(KPTRACE_HOOK(sched_process_exit, exiting)) },
	{ "task_rename", KPTRACE_CORE, KPTRACE_HOOKS(KPTRACE_HOOK(task_rename, renaming)) },
	{ "signal_generate", KPTRACE_CORE,
	  KPTRACE_HOOKS(KPTRACE_HOOK(signal_generate, signalled)) },
	{ "signal_deliver", KPTRACE_CORE, KPTRACE_HOOKS(KPTRACE_HOOK(signal_deliver, delivering)) },
	{ "kthread_create", KPTRACE_CORE, .symbols = { "kthread_create_on_node" }, .nr_args = 2 },
	{ "kernel_thread", KPTRACE_CORE, .symbols = { "kernel_thread" }, .nr_args = 2 },
};

const struct kptrace_table kptrace_task_table = { defs, ARRAY_SIZE(defs) };
