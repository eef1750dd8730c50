// SPDX-License-Identifier: GPL-2.0
/*
 * Running a shape of waits.c or exiting.c: starting its threads, timing its call, and
 * clearing up. None of this can be traced, and none of it falls inside the planted call.
 */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/sched.h>
#include <linux/sched/task.h>
#include <linux/trace_clock.h>

#include "calls.h"
#include "scene.h"

#define POLL_US	50

/* The thread exits only after the planted call, which would otherwise wait for the CPU. */
static notrace int run_thread(void *data)
{
	const struct kfi_scene_thread *thread = data;

	/* kthread_bind() may sleep for a tick, which would add to the time of the write. */
	set_cpus_allowed_ptr(current, cpumask_of(thread->cpu));
	thread->func(thread->scene);
	wait_for_completion(&thread->scene->over);
	return 0;
}

/* Run @func in a new thread on @cpu, until it completes @scene->ready. Returns 0 or an errno. */
notrace int kfi_scene_add_thread(struct kfi_scene *scene, const char *name, unsigned int cpu,
				 void (*func)(struct kfi_scene *scene))
{
	struct kfi_scene_thread *thread = &scene->threads[scene->nr_threads];
	struct task_struct *task;

	if (cpu >= nr_cpu_ids)
		return -ENODEV;
	task = kthread_create(run_thread, thread, "%s", name);
	if (IS_ERR(task))
		return PTR_ERR(task);

	*thread = (struct kfi_scene_thread){ get_task_struct(task), scene, func, cpu };
	scene->nr_threads++;
	WRITE_ONCE(kfi_culprit_pid, task->pid);
	wake_up_process(task);
	wait_for_completion(&scene->ready);
	return 0;
}

static notrace void begin(struct kfi_scene *scene)
{
	scene->began = ktime_get();
	/* Pairs with kfi_scene_has_begun(). */
	smp_store_release(&scene->has_begun, true);
}

notrace bool kfi_scene_has_begun(const struct kfi_scene *scene)
{
	/* Pairs with begin(). */
	return smp_load_acquire(&scene->has_begun);
}

/* Make the planted call. */
notrace void kfi_scene_call(struct kfi_scene *scene, void (*func)(struct kfi_scene *scene))
{
	const u64 start = trace_clock_local();

	begin(scene);
	func(scene);
	kfi_elapsed_ns = trace_clock_local() - start;
}

/* Leave the CPU to the waiter until it is asleep in the planted call. */
notrace void kfi_scene_await_sleep(const struct kfi_scene *scene)
{
	while (!kfi_scene_has_begun(scene) || task_is_runnable(scene->waiter))
		usleep_range(POLL_US, POLL_US + 1);
}

/* Returns what @plant does: 0 or an errno. */
notrace int kfi_run_scene(int (*plant)(struct kfi_scene *scene), unsigned int us,
			  unsigned int late_us)
{
	struct kfi_scene scene = { .waiter = current, .us = us, .late_us = late_us };
	int ret;

	mutex_init(&scene.mutex);
	init_rwsem(&scene.rwsem);
	init_completion(&scene.done);
	init_completion(&scene.ready);
	init_completion(&scene.over);

	guard(migrate)();
	scene.cpu = smp_processor_id();
	ret = plant(&scene);

	/* After a failure, a thread may still be waiting for the call. */
	if (ret)
		begin(&scene);
	complete_all(&scene.over);
	while (scene.nr_threads--) {
		kthread_stop(scene.threads[scene.nr_threads].task);
		put_task_struct(scene.threads[scene.nr_threads].task);
	}
	mutex_destroy(&scene.mutex);
	return ret;
}
