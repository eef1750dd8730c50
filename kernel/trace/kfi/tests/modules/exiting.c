// SPDX-License-Identifier: GPL-2.0
/*
 * A thread that is held up in do_exit(), after it has given up its pid and before its
 * last context switch. No code of a module runs there, so an ftrace callback does it.
 */
#include <linux/ftrace.h>
#include <linux/kthread.h>
#include <linux/sched.h>
#include <linux/sched/task.h>
#include <linux/string.h>

#include "calls.h"
#include "scene.h"
#include "spin.h"

/* do_exit() calls this after exit_notify(), with preemption on. */
#define LATE_IN_EXIT	"exit_task_stack_account"

/**
 * struct exit_hold - the holding of one thread
 * @ops: hooks LATE_IN_EXIT
 * @scene: has the time, and starts the thread that preempts
 * @task: the thread that exits
 * @is_preempted: it is to be held off its CPU, and not on it
 * @held: it is being held
 * @released: it is not any more
 */
struct exit_hold {
	struct ftrace_ops	ops;
	struct kfi_scene	*scene;
	struct task_struct	*task;
	bool			is_preempted;
	struct completion	held;
	struct completion	released;
};

/* The ftrace_ops cannot be on a stack, so there is one holding at a time. */
static struct exit_hold hold;
static DEFINE_MUTEX(hold_lock);

static notrace void keep_cpu(void)
{
	complete(&hold.held);
	spin(hold.scene->us);
	complete(&hold.released);
}

static notrace void preempt_exit(struct kfi_scene *scene)
{
	sched_set_fifo(current);
	complete(&scene->ready);
	wait_for_completion(&scene->done);
	if (hold.task)
		keep_cpu();
}

static notrace void late_in_exit(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
				 struct ftrace_regs *regs)
{
	if (current != READ_ONCE(hold.task))
		return;
	if (hold.is_preempted)
		complete(&hold.scene->done);
	else
		keep_cpu();
}

/* As a real-time task, it keeps its CPU against all but preempt_exit(). */
static notrace int exit_at_once(void *unused)
{
	sched_set_fifo_low(current);
	return 0;
}

noinline void kfi_test_exit_is_held(struct kfi_scene *scene)
{
	barrier();
}

static notrace int exit_on(unsigned int cpu)
{
	struct task_struct *task = kthread_create(exit_at_once, NULL, "kfi_exiting");

	if (IS_ERR(task))
		return PTR_ERR(task);

	WRITE_ONCE(hold.task, get_task_struct(task));
	WRITE_ONCE(kfi_culprit_pid, task->pid);
	kthread_bind(task, cpu);
	wake_up_process(task);

	wait_for_completion(&hold.held);
	kfi_scene_call(hold.scene, kfi_test_exit_is_held);
	wait_for_completion(&hold.released);
	return 0;
}

static notrace int hold_exit(struct kfi_scene *scene, bool is_preempted)
{
	const unsigned int cpu = cpumask_any_but(cpu_online_mask, scene->cpu);
	unsigned char name[] = LATE_IN_EXIT;
	int ret;

	if (cpu >= nr_cpu_ids)
		return -ENODEV;

	guard(mutex)(&hold_lock);
	hold = (struct exit_hold){
		.ops.func = late_in_exit, .scene = scene, .is_preempted = is_preempted,
	};
	init_completion(&hold.held);
	init_completion(&hold.released);

	ret = ftrace_set_filter(&hold.ops, name, strlen(name), true) ?:
	      register_ftrace_function(&hold.ops);
	if (!ret) {
		if (is_preempted)
			ret = kfi_scene_add_thread(scene, "kfi_preemptor", cpu, preempt_exit);
		ret = ret ?: exit_on(cpu);
		unregister_ftrace_function(&hold.ops);
	}

	ftrace_free_filter(&hold.ops);
	if (hold.task)
		put_task_struct(hold.task);
	complete(&scene->done);
	return ret;
}

/*
 *	exit_is_held	is called once		kfi_exiting, on another CPU, runs for @us
 */
notrace int kfi_plant_exit_running(struct kfi_scene *scene)
{
	return hold_exit(scene, false);
}

/*
 *	exit_is_held	is called once		kfi_exiting, on another CPU, is preempted for @us
 */
notrace int kfi_plant_exit_preempted(struct kfi_scene *scene)
{
	return hold_exit(scene, true);
}
