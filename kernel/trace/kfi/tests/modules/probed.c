// SPDX-License-Identifier: GPL-2.0
/* The work of kptrace_test: functions to put points on, and actions that hit predefined points */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/kprobes.h>
#include <linux/kptrace.h>
#include <linux/kthread.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/semaphore.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "probed.h"
#include "spin.h"

/* Keeps a function from being inlined or cloned, so its arguments are where the ABI has them. */
#if __has_attribute(__noipa__)
#define probed __attribute__((__noipa__))
#else
#define probed noinline
#endif

#define TASKS_MAX 4000

probed long kptrace_test_sum(long a, long b, long c, long d, long e, long f)
{
	barrier();
	return a + b + c + d + e + f;
}

static probed long kptrace_test_delay(long us)
{
	spin(us);
	return -EAGAIN;
}

static probed void kptrace_test_error(void)
{
	barrier();
}

static probed void kptrace_test_forbidden(void)
{
	barrier();
}

NOKPROBE_SYMBOL(kptrace_test_forbidden);

static probed notrace void kptrace_test_notrace(void)
{
	barrier();
}

/* Keeps the call before it from becoming a tail call, so that the stack has the caller. */
static int done(void)
{
	barrier();
	return 0;
}

probed int kptrace_test_do_calls(unsigned int times)
{
	for (unsigned int i = 1; i <= times; i++) {
		kptrace_test_sum(i, 2, 3, 4, 5, -6);
		cond_resched();
	}
	kptrace_test_forbidden();
	kptrace_test_notrace();
	return done();
}

int kptrace_test_do_delay(unsigned int us)
{
	kptrace_test_delay(us);
	return done();
}

int kptrace_test_do_error(unsigned int unused)
{
	kptrace_test_error();
	return done();
}

static probed long kptrace_test_outer(void)
{
	return kptrace_test_sum(1, 1, 1, 1, 1, 1);
}

/* Where the compiler makes tail calls, kptrace_test_sum() is reached by one. */
probed int kptrace_test_do_nest(unsigned int unused)
{
	kptrace_test_outer();
	return done();
}

static DECLARE_COMPLETION(released);
static struct task_struct *sleepers[TASKS_MAX];
static unsigned int nr_sleepers;
static atomic_t nr_blocked;

static probed long kptrace_test_block(long id)
{
	atomic_inc(&nr_blocked);
	while (wait_for_completion_interruptible(&released))
		;
	atomic_dec(&nr_blocked);
	return id;
}

static int kptrace_test_sleeper(void *id)
{
	kptrace_test_block((long)id);
	return done();
}

static int add_sleeper(void)
{
	struct task_struct *task;

	if (nr_sleepers == TASKS_MAX)
		return -ERANGE;

	task = kthread_create(kptrace_test_sleeper, (void *)(long)nr_sleepers, "kptrace_test");
	if (IS_ERR(task))
		return PTR_ERR(task);
	sleepers[nr_sleepers++] = get_task_struct(task);
	return 0;
}

static void wait_for_sleepers(void)
{
	while (atomic_read(&nr_blocked) < nr_sleepers)
		msleep(20);
}

/* Returns when this many more tasks are in kptrace_test_block(). */
int kptrace_test_do_block(unsigned int tasks)
{
	while (tasks--) {
		int ret = add_sleeper();

		if (ret)
			return ret;
		wake_up_process(sleepers[nr_sleepers - 1]);
	}
	wait_for_sleepers();
	return 0;
}

/* The same, but they enter it in one burst, during which no worker runs on their CPU. */
int kptrace_test_do_burst(unsigned int tasks)
{
	unsigned int first = nr_sleepers;
	int cpu, ret = 0;

	while (tasks-- && !ret)
		ret = add_sleeper();

	migrate_disable();
	cpu = smp_processor_id();
	for (unsigned int i = first; i < nr_sleepers; i++) {
		kthread_bind(sleepers[i], cpu);
		sched_set_fifo(sleepers[i]);
	}
	scoped_guard(preempt) {
		for (unsigned int i = first; i < nr_sleepers; i++)
			wake_up_process(sleepers[i]);
	}
	migrate_enable();

	wait_for_sleepers();
	return ret;
}

int kptrace_test_do_release(unsigned int unused)
{
	complete_all(&released);
	while (nr_sleepers)
		kthread_stop_put(sleepers[--nr_sleepers]);
	reinit_completion(&released);
	return 0;
}

/* The addresses are also logged as text, so that a test can compare them with the records. */
probed int kptrace_test_do_memory(unsigned int bytes)
{
	struct kmem_cache *cache = kmem_cache_create("kptrace_test", 1016, 0, SLAB_NO_MERGE, NULL);
	void *small = kmalloc(bytes, GFP_KERNEL), *large = vmalloc(bytes * 100);
	void *object = cache ? kmem_cache_alloc(cache, GFP_KERNEL) : NULL;
	struct page *pages = alloc_pages(GFP_KERNEL, 5);

	kpprintf("memory %lx %lx %lx %lx", (long)small, (long)large, (long)object, (long)pages);
	kfree(small);
	vfree(large);
	if (object)
		kmem_cache_free(cache, object);
	if (pages)
		__free_pages(pages, 5);
	kmem_cache_destroy(cache);
	return small && large && object && pages ? 0 : -ENOMEM;
}

struct kptrace_test_object {
	struct rcu_head	rcu;
	char		bytes[200];
};

/* Of 12 objects, 8 are freed in bulk and 3 by RCU. The last is left until the next call. */
probed int kptrace_test_do_bulk(unsigned int allocate)
{
	static void *left;
	struct kptrace_test_object *objects[12];

	kfree(left);
	left = NULL;
	if (!allocate)
		return 0;

	for (size_t i = 0; i < ARRAY_SIZE(objects); i++)
		objects[i] = kmalloc(sizeof(**objects), GFP_KERNEL | __GFP_NOFAIL);

	kfree_bulk(8, (void **)objects);
	kfree_rcu(objects[8], rcu);
	kfree_rcu(objects[9], rcu);
	kfree_rcu_mightsleep(objects[10]);
	left = objects[11];
	return done();
}

static DEFINE_MUTEX(mutex);
static DECLARE_RWSEM(rwsem);
static DEFINE_SEMAPHORE(semaphore, 1);
static unsigned int hold_ms;

static void kptrace_test_let_go(struct work_struct *work)
{
	while (list_empty(&semaphore.wait_list))
		msleep(20);
	msleep(hold_ms);
	up(&semaphore);
}

static DECLARE_WORK(let_go, kptrace_test_let_go);

/* Take each kind of lock once. The second down() has to wait for @ms. */
int kptrace_test_do_locks(unsigned int ms)
{
	int ret;

	kpprintf("locks %lx %lx %lx", (long)&mutex, (long)&rwsem, (long)&semaphore);
	mutex_lock(&mutex);
	mutex_unlock(&mutex);
	down_read(&rwsem);
	up_read(&rwsem);
	down_write(&rwsem);
	up_write(&rwsem);

	down(&semaphore);
	ret = down_trylock(&semaphore) ? 0 : -EINVAL;
	hold_ms = ms;
	schedule_work(&let_go);
	down(&semaphore);
	flush_work(&let_go);
	up(&semaphore);
	return ret;
}

static DECLARE_COMPLETION(ran);
static void (*errand)(const char *context);
static unsigned int errand_us;

static void run_errand(const char *context)
{
	errand(context);
	complete(&ran);
}

static void kptrace_test_tasklet(struct tasklet_struct *tasklet)
{
	run_errand("tasklet");
}

static void kptrace_test_timer(struct timer_list *timer)
{
	run_errand("timer");
}

static enum hrtimer_restart kptrace_test_hrtimer(struct hrtimer *timer)
{
	run_errand("hrtimer");
	return HRTIMER_NORESTART;
}

static void kptrace_test_work(struct work_struct *work)
{
	run_errand("work");
}

static DECLARE_TASKLET(tasklet, kptrace_test_tasklet);
static DEFINE_TIMER(timer, kptrace_test_timer);
static DECLARE_WORK(work, kptrace_test_work);
static struct hrtimer hrtimer;

static void in_hard_irq(void (*what)(const char *context))
{
	errand = what;
	hrtimer_init(&hrtimer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
	hrtimer.function = kptrace_test_hrtimer;
	hrtimer_start(&hrtimer, ms_to_ktime(30), HRTIMER_MODE_REL_HARD);
	wait_for_completion(&ran);
	hrtimer_cancel(&hrtimer);
}

/* Call @what from each kind of context in turn. Each call has returned before the next begins. */
static void in_each_context(void (*what)(const char *context))
{
	in_hard_irq(what);

	tasklet_schedule(&tasklet);
	wait_for_completion(&ran);
	tasklet_kill(&tasklet);

	mod_timer(&timer, jiffies + msecs_to_jiffies(40));
	wait_for_completion(&ran);
	timer_delete_sync(&timer);

	schedule_work(&work);
	wait_for_completion(&ran);
	flush_work(&work);
}

static void take_time(const char *context)
{
	spin(errand_us);
}

int kptrace_test_do_deferred(unsigned int us)
{
	errand_us = us;
	in_each_context(take_time);
	return 0;
}

static void call_sum(const char *context)
{
	kptrace_test_sum(7, 0, 0, 0, 0, 0);
	barrier();
}

int kptrace_test_do_irq_call(unsigned int unused)
{
	in_hard_irq(call_sum);
	return 0;
}

static int call_sum_in_handler(struct kprobe *probe, struct pt_regs *regs)
{
	call_sum("kprobe");
	return 0;
}

/* kprobes skips a hit inside a handler, so a point on kptrace_test_sum() misses these calls. */
int kptrace_test_do_hidden_calls(unsigned int times)
{
	static struct kprobe probe;
	int ret;

	probe = (struct kprobe){
		.addr = (kprobe_opcode_t *)kptrace_test_error,
		.pre_handler = call_sum_in_handler,
	};
	ret = register_kprobe(&probe);
	if (ret)
		return ret;
	while (times--)
		kptrace_test_error();
	unregister_kprobe(&probe);
	return 0;
}

static void say(const char *context)
{
	kpprintf("in a %s\n", context);
}

int kptrace_test_do_contexts(unsigned int unused)
{
	static DEFINE_RAW_SPINLOCK(lock);

	in_each_context(say);
	scoped_guard(raw_spinlock_irqsave, &lock)
		say("lock");
	return 0;
}

probed int kptrace_test_do_api(unsigned int unused)
{
	kpprintf("%d%% of %s", 50, "%s");
	kptrace_write_record("100%s %n");
	kptrace_write_record_notime("two\nlines\n");
	kptrace_mark();
	kptrace_pause();
	kptrace_write_record("unheard");
	kptrace_mark();
	kptrace_restart();
	kpprintf("%2000d", 1);
	return done();
}

/* Three times around a, b and c, with a delay of @us from a to b and twice that to c */
int kptrace_test_do_pegs(unsigned int us)
{
	guard(preempt)();

	for (int i = 0; i < 3; i++) {
		kptrace_peg("a");
		spin(us);
		kptrace_peg("b");
		kptrace_test_delay(2 * us);
		kptrace_peg("c c");
	}
	return 0;
}

int kptrace_test_do_many_pegs(unsigned int names)
{
	guard(preempt)();

	for (unsigned int i = 0; i < names; i++) {
		char name[16];

		snprintf(name, sizeof(name), "n%u", i);
		kptrace_peg(name);
	}
	return 0;
}
