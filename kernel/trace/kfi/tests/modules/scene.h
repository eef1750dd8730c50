/* SPDX-License-Identifier: GPL-2.0 */
/* What a call with a planted wait shares with the threads and handlers that hold it up */
#ifndef _KFI_TESTS_SCENE_H
#define _KFI_TESTS_SCENE_H

#include <linux/completion.h>
#include <linux/irq_work.h>
#include <linux/ktime.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>

#define KFI_SCENE_THREADS	2

/**
 * struct kfi_scene - one planted wait, on the stack of the task that waits
 * @waiter: that task
 * @cpu: its CPU, which it does not leave
 * @us: the first number of the shape
 * @late_us: the second
 * @counts_ticks: @us counts from the last tick before @began
 * @began: when the planted call began
 * @has_begun: @began is valid
 * @mutex: for the shapes that wait for a mutex
 * @rwsem: for the one that waits for an rwsem
 * @done: for those that wait for a completion
 * @ready: a new thread has taken its lock, or needs none
 * @over: the planted call has returned, so the threads may exit
 * @other_irq: if set, the handler of an interrupt that is pending beside a late timer's
 * @threads: those that have been started
 * @nr_threads: their number
 */
struct kfi_scene {
	struct task_struct	*waiter;
	unsigned int		cpu;
	unsigned int		us;
	unsigned int		late_us;
	bool			counts_ticks;
	ktime_t			began;
	bool			has_begun;
	struct mutex		mutex;	/* protects nothing */
	struct rw_semaphore	rwsem;
	struct completion	done;
	struct completion	ready;
	struct completion	over;
	void			(*other_irq)(struct irq_work *work);
	struct kfi_scene_thread {
		struct task_struct	*task;
		struct kfi_scene	*scene;
		void			(*func)(struct kfi_scene *scene);
		unsigned int		cpu;
	} threads[KFI_SCENE_THREADS];
	unsigned int		nr_threads;
};

/* For the waiter */
int kfi_scene_add_thread(struct kfi_scene *scene, const char *name, unsigned int cpu,
			 void (*func)(struct kfi_scene *scene));
void kfi_scene_call(struct kfi_scene *scene, void (*func)(struct kfi_scene *scene));

/* For whatever holds it up */
bool kfi_scene_has_begun(const struct kfi_scene *scene);
void kfi_scene_await_sleep(const struct kfi_scene *scene);

/* The traceable functions of waits.c and exiting.c. They are global, like those of calls.h. */
void kfi_test_lock_mutex(struct kfi_scene *scene);
void kfi_test_lock_rwsem(struct kfi_scene *scene);
void kfi_test_await(struct kfi_scene *scene);
void kfi_test_nap(struct kfi_scene *scene);
void kfi_test_nap_ticks(struct kfi_scene *scene);
void kfi_test_compute(struct kfi_scene *scene);
void kfi_test_sleeping_holder(struct kfi_scene *scene);
void kfi_test_busy_holder(struct kfi_scene *scene);
void kfi_test_running_holder(struct kfi_scene *scene);
void kfi_test_running_writer(struct kfi_scene *scene);
void kfi_test_waiting_holder(struct kfi_scene *scene);
void kfi_test_producer(struct kfi_scene *scene);
void kfi_test_old_hand(struct kfi_scene *scene);
void kfi_test_realtime(struct kfi_scene *scene);
void kfi_test_irqs_off(struct kfi_scene *scene);
void kfi_test_preemptor(struct kfi_scene *scene);
void kfi_test_exit_is_held(struct kfi_scene *scene);

#endif /* _KFI_TESTS_SCENE_H */
