// SPDX-License-Identifier: GPL-2.0
/*
 * Calls that wait for a known time, and for a known reason.
 *
 * Each drawing has the planted call on the left, and what holds it up on the right:
 * a thread, by its name, or an interrupt. That is on the caller's CPU unless the drawing
 * says otherwise. Every traceable function here is called kfi_test_*, and is in the
 * drawings. The function that takes the time also does the waking, so that it is on
 * the waker's stack.
 */
#include <linux/delay.h>
#include <linux/ftrace.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irq_work.h>
#include <linux/sched.h>
#include <linux/workqueue.h>

#include "calls.h"
#include "scene.h"
#include "spin.h"

#define TURN_US		20
#define PAUSE_US	200
#define NAP_PART	32

/*
 * An emulator that runs its CPUs in turn goes on to the next one at a cpu_relax(). With
 * none, the other CPU could stand still for all this time, and jiffies with it. Its work
 * would then be done inside this CPU's next tick, and count as interrupt time.
 */
static __always_inline void spin_in_turns(unsigned int us)
{
	const u64 end = trace_clock_local() + (u64)us * NSEC_PER_USEC;

	while (trace_clock_local() < end) {
		spin(TURN_US);
		cpu_relax();
	}
}

static __always_inline void spin_beside_waiter(const struct kfi_scene *scene)
{
	while (!kfi_scene_has_begun(scene))
		cpu_relax();
	spin_in_turns(scene->us);
}

/* The timer stays on this CPU, and fires in a hard interrupt even on PREEMPT_RT. */
static __always_inline void sleep_until(ktime_t time)
{
	do {
		set_current_state(TASK_UNINTERRUPTIBLE);
	} while (schedule_hrtimeout(&time, HRTIMER_MODE_ABS_PINNED_HARD));
}

static notrace int call_beside(struct kfi_scene *scene, void (*call)(struct kfi_scene *scene),
			       const char *name, unsigned int cpu,
			       void (*culprit)(struct kfi_scene *scene))
{
	const int ret = kfi_scene_add_thread(scene, name, cpu, culprit);

	if (!ret)
		kfi_scene_call(scene, call);
	return ret;
}

/* Run for @before_us, and make the planted call, with no normal task in between. */
static notrace void call_as_realtime(struct kfi_scene *scene, unsigned int before_us,
				     void (*call)(struct kfi_scene *scene))
{
	const bool is_normal = current->policy == SCHED_NORMAL;
	const int nice = task_nice(current);

	if (is_normal)
		sched_set_fifo_low(current);
	spin(before_us);
	kfi_scene_call(scene, call);
	if (is_normal)
		sched_set_normal(current, nice);
}

/*
 * A spin ends if either task is preempted, so both are real-time tasks. Only one pair
 * runs at a time, or each owner could keep the other's waiter off its CPU for good.
 */
static notrace int call_spinning(struct kfi_scene *scene, void (*call)(struct kfi_scene *scene),
				 const char *name, void (*owner)(struct kfi_scene *scene))
{
	static DEFINE_MUTEX(one_pair);
	const unsigned int cpu = cpumask_any_but(cpu_online_mask, scene->cpu);
	int ret;

	guard(mutex)(&one_pair);
	/* This comes first, as binding a thread that the caller has preempted takes a tick. */
	ret = kfi_scene_add_thread(scene, name, cpu, owner);
	if (!ret)
		call_as_realtime(scene, 0, call);
	return ret;
}

noinline void kfi_test_lock_mutex(struct kfi_scene *scene)
{
	mutex_lock(&scene->mutex);
	mutex_unlock(&scene->mutex);
	no_tail_call();
}

noinline void kfi_test_sleeping_holder(struct kfi_scene *scene)
{
	mutex_lock(&scene->mutex);
	complete(&scene->ready);
	kfi_scene_await_sleep(scene);
	usleep_range(scene->us, scene->us + 1);
	mutex_unlock(&scene->mutex);
	no_tail_call();
}

/*
 *	lock_mutex	sleeps		kfi_holder: sleeping_holder	sleeps for @us
 */
notrace int kfi_plant_mutex_sleep(struct kfi_scene *scene)
{
	return call_beside(scene, kfi_test_lock_mutex, "kfi_holder", scene->cpu,
			   kfi_test_sleeping_holder);
}

noinline void kfi_test_busy_holder(struct kfi_scene *scene)
{
	mutex_lock(&scene->mutex);
	complete(&scene->ready);
	kfi_scene_await_sleep(scene);
	spin(scene->us);
	mutex_unlock(&scene->mutex);
	no_tail_call();
}

/*
 *	lock_mutex	sleeps		kfi_holder: busy_holder		runs for @us
 */
notrace int kfi_plant_mutex_busy(struct kfi_scene *scene)
{
	return call_beside(scene, kfi_test_lock_mutex, "kfi_holder", scene->cpu,
			   kfi_test_busy_holder);
}

noinline void kfi_test_running_holder(struct kfi_scene *scene)
{
	sched_set_fifo_low(current);
	mutex_lock(&scene->mutex);
	complete(&scene->ready);
	spin_beside_waiter(scene);
	mutex_unlock(&scene->mutex);
	no_tail_call();
}

/*
 *	lock_mutex	spins		kfi_holder: running_holder	@us, on another CPU
 */
notrace int kfi_plant_mutex_spin(struct kfi_scene *scene)
{
	return call_spinning(scene, kfi_test_lock_mutex, "kfi_holder", kfi_test_running_holder);
}

noinline void kfi_test_lock_rwsem(struct kfi_scene *scene)
{
	down_write(&scene->rwsem);
	up_write(&scene->rwsem);
	no_tail_call();
}

noinline void kfi_test_running_writer(struct kfi_scene *scene)
{
	sched_set_fifo_low(current);
	down_write(&scene->rwsem);
	complete(&scene->ready);
	spin_beside_waiter(scene);
	up_write(&scene->rwsem);
	no_tail_call();
}

/*
 *	lock_rwsem	spins		kfi_writer: running_writer	@us, on another CPU
 */
notrace int kfi_plant_rwsem_spin(struct kfi_scene *scene)
{
	return call_spinning(scene, kfi_test_lock_rwsem, "kfi_writer", kfi_test_running_writer);
}

noinline void kfi_test_waiting_holder(struct kfi_scene *scene)
{
	mutex_lock(&scene->mutex);
	complete(&scene->ready);
	wait_for_completion(&scene->done);
	mutex_unlock(&scene->mutex);
	no_tail_call();
}

noinline void kfi_test_producer(struct kfi_scene *scene)
{
	complete(&scene->ready);
	kfi_scene_await_sleep(scene);
	spin(scene->us);
	complete(&scene->done);
	no_tail_call();
}

/*
 *	lock_mutex	sleeps		kfi_holder: waiting_holder	sleeps, and waits for
 *					kfi_producer: producer		runs for @us
 */
notrace int kfi_plant_relay(struct kfi_scene *scene)
{
	const int ret = kfi_scene_add_thread(scene, "kfi_holder", scene->cpu,
					     kfi_test_waiting_holder) ?:
			call_beside(scene, kfi_test_lock_mutex, "kfi_producer", scene->cpu,
				    kfi_test_producer);

	if (ret)
		complete(&scene->done);
	return ret;
}

noinline void kfi_test_await(struct kfi_scene *scene)
{
	wait_for_completion(&scene->done);
	no_tail_call();
}

noinline void kfi_test_old_hand(struct kfi_scene *scene)
{
	complete(&scene->ready);
	kfi_scene_await_sleep(scene);
	spin(scene->us);
	sleep_until(ktime_add_us(ktime_get(), scene->late_us / NAP_PART));
	complete(&scene->done);
	no_tail_call();
}

/*
 *	(before)	runs for @late_us	kfi_producer: old_hand	waits for the CPU
 *	await		sleeps						runs for @us, and naps
 *
 * The nap is too short a part of @late_us to count as the producer's last sleep.
 */
notrace int kfi_plant_old_hand(struct kfi_scene *scene)
{
	const int ret = kfi_scene_add_thread(scene, "kfi_producer", scene->cpu, kfi_test_old_hand);

	if (!ret)
		call_as_realtime(scene, scene->late_us, kfi_test_await);
	return ret;
}

struct scene_work {
	struct work_struct	work;
	struct kfi_scene	*scene;
};

static noinline void kfi_test_work(struct work_struct *work)
{
	struct kfi_scene *scene = container_of(work, struct scene_work, work)->scene;

	WRITE_ONCE(kfi_culprit_pid, current->pid);
	kfi_scene_await_sleep(scene);
	spin(scene->us);
	complete(&scene->done);
	no_tail_call();
}

/*
 *	await		sleeps		a kworker: work			runs for @us
 */
notrace int kfi_plant_work(struct kfi_scene *scene)
{
	struct scene_work item = { .scene = scene };

	INIT_WORK_ONSTACK(&item.work, kfi_test_work);
	queue_work_on(scene->cpu, system_long_wq, &item.work);
	kfi_scene_call(scene, kfi_test_await);
	flush_work(&item.work);
	destroy_work_on_stack(&item.work);
	return 0;
}

struct scene_timer {
	struct hrtimer		timer;
	struct kfi_scene	*scene;
	int			irq;
};

/* Make the planted call, with a timer that runs @func after @us. */
static notrace void call_with_timer(struct scene_timer *source,
				    void (*call)(struct kfi_scene *scene), unsigned int us,
				    enum hrtimer_mode mode,
				    enum hrtimer_restart (*func)(struct hrtimer *timer))
{
	hrtimer_init_on_stack(&source->timer, CLOCK_MONOTONIC, mode);
	source->timer.function = func;
	hrtimer_start(&source->timer, (u64)us * NSEC_PER_USEC, mode);
	kfi_scene_call(source->scene, call);
	hrtimer_cancel(&source->timer);
	destroy_hrtimer_on_stack(&source->timer);
}

static noinline irqreturn_t kfi_test_device_irq(int irq, void *data)
{
	struct kfi_scene *scene = data;

	complete(&scene->done);
	return IRQ_HANDLED;
}

/* This timer stands in for the hardware. */
static notrace enum hrtimer_restart raise_irq(struct hrtimer *timer)
{
	generic_handle_irq(container_of(timer, struct scene_timer, timer)->irq);
	return HRTIMER_NORESTART;
}

/*
 *	await		sleeps		the interrupt "kfi_device": device_irq, after @us
 */
notrace int kfi_plant_device(struct kfi_scene *scene)
{
	struct scene_timer device = { .scene = scene, .irq = irq_alloc_desc(NUMA_NO_NODE) };
	int ret;

	if (device.irq < 0)
		return device.irq;
	irq_set_chip_and_handler(device.irq, &dummy_irq_chip, handle_simple_irq);
	irq_clear_status_flags(device.irq, IRQ_NOREQUEST);

	ret = request_irq(device.irq, kfi_test_device_irq, IRQF_NO_THREAD, "kfi_device", scene);
	if (!ret) {
		call_with_timer(&device, kfi_test_await, scene->us, HRTIMER_MODE_REL_PINNED_HARD,
				raise_irq);
		free_irq(device.irq, scene);
	}
	irq_free_desc(device.irq);
	return ret;
}

/*
 * A late sleeper asks for @us. Its culprit takes the CPU half way through that, and
 * keeps it until @late_us after the sleep should have ended:
 *
 *	sleeper		|-------- @us --------|---- @late_us ----|
 *	culprit		           |-----------------------------|
 */
noinline void kfi_test_nap(struct kfi_scene *scene)
{
	sleep_until(ktime_add_us(scene->began, scene->us));
}

static __always_inline void await_half_time(struct kfi_scene *scene)
{
	complete(&scene->ready);
	kfi_scene_await_sleep(scene);
	sleep_until(ktime_add_us(scene->began, scene->us / 2));
}

static __always_inline void spin_until_late(const struct kfi_scene *scene)
{
	ktime_t end = ktime_add_us(scene->began, scene->us + scene->late_us);
	u32 since_tick;

	if (scene->counts_ticks) {
		div_u64_rem(scene->began, TICK_NSEC, &since_tick);
		end -= since_tick;
	}
	spin_in_turns(max_t(s64, ktime_us_delta(end, ktime_get()) + 1, 0));
}

noinline void kfi_test_realtime(struct kfi_scene *scene)
{
	sched_set_fifo(current);
	await_half_time(scene);
	spin_until_late(scene);
}

/*
 *	nap		is woken, and waits for the CPU		kfi_realtime: realtime
 */
notrace int kfi_plant_late_rt(struct kfi_scene *scene)
{
	return call_beside(scene, kfi_test_nap, "kfi_realtime", scene->cpu, kfi_test_realtime);
}

static noinline enum hrtimer_restart kfi_test_long_softirq(struct hrtimer *timer)
{
	const struct kfi_scene *scene = container_of(timer, struct scene_timer, timer)->scene;

	if (kfi_scene_has_begun(scene))
		spin_until_late(scene);
	return HRTIMER_NORESTART;
}

/*
 *	nap		is woken, and waits for the CPU		a softirq: long_softirq
 *
 * On PREEMPT_RT the softirq runs in a thread, which the sleeper may preempt.
 */
notrace int kfi_plant_late_softirq(struct kfi_scene *scene)
{
	struct scene_timer source = { .scene = scene };

	call_with_timer(&source, kfi_test_nap, scene->us / 2, HRTIMER_MODE_REL_PINNED_SOFT,
			kfi_test_long_softirq);
	return 0;
}

static notrace void do_nothing(struct irq_work *work)
{
}

/* As on a busy machine, the timer's interrupt is not the only one that is pending at the end. */
noinline void kfi_test_irqs_off(struct kfi_scene *scene)
{
	struct irq_work other = IRQ_WORK_INIT_HARD(scene->other_irq ?: do_nothing);

	await_half_time(scene);
	local_irq_disable();
	irq_work_queue(&other);
	spin_until_late(scene);
	local_irq_enable();
	/* On x86 the pending interrupt comes an instruction later, in the next callee. */
	spin(1);
	irq_work_sync(&other);
}

/*
 *	nap		sleeps on, as its hrtimer is late	kfi_irqs_off: irqs_off
 */
notrace int kfi_plant_late_hrtimer(struct kfi_scene *scene)
{
	return call_beside(scene, kfi_test_nap, "kfi_irqs_off", scene->cpu, kfi_test_irqs_off);
}

/* The CPU whose next softirqs are to begin late, or -1 */
static int slow_cpu = -1;

static notrace void empty_tasklet(struct tasklet_struct *tasklet)
{
}

static DECLARE_TASKLET(other_tasklet, empty_tasklet);

static notrace void raise_slow_softirq(struct irq_work *work)
{
	WRITE_ONCE(slow_cpu, smp_processor_id());
	tasklet_schedule(&other_tasklet);
}

/* The hard interrupt has ended, and interrupts are still off. */
static notrace void delay_softirqs(unsigned long ip, unsigned long parent_ip,
				   struct ftrace_ops *ops, struct ftrace_regs *regs)
{
	if (READ_ONCE(slow_cpu) == raw_smp_processor_id()) {
		WRITE_ONCE(slow_cpu, -1);
		spin(PAUSE_US);
	}
}

/*
 *	nap		the same, but the other interrupt comes first and raises a softirq.
 *			The timer's is taken after a pause, where that enables interrupts.
 *
 * On PREEMPT_RT no softirq runs at the end of an interrupt, so do not use this shape there.
 */
notrace int kfi_plant_late_second(struct kfi_scene *scene)
{
	static DEFINE_MUTEX(ops_lock);
	static struct ftrace_ops ops;
	unsigned char name[] = "handle_softirqs";
	int ret;

	guard(mutex)(&ops_lock);
	ops = (struct ftrace_ops){ .func = delay_softirqs };
	scene->other_irq = raise_slow_softirq;
	ret = ftrace_set_filter(&ops, name, strlen(name), true) ?: register_ftrace_function(&ops);
	if (!ret) {
		ret = kfi_plant_late_hrtimer(scene);
		unregister_ftrace_function(&ops);
		tasklet_kill(&other_tasklet);
	}
	ftrace_free_filter(&ops);
	return ret;
}

/* The timer wheel adds a tick, since a part of the current one has passed. */
noinline void kfi_test_nap_ticks(struct kfi_scene *scene)
{
	schedule_timeout_uninterruptible(max(usecs_to_jiffies(scene->us), 2UL) - 1);
	no_tail_call();
}

/*
 *	nap_ticks	the same, on the timer wheel		kfi_irqs_off: irqs_off
 *
 * @us should be from 2 to 63 whole ticks, which the wheel does not round. The sleep is
 * shorter by as much of a tick as has passed, so run the shape "tick" first.
 */
notrace int kfi_plant_late_wheel(struct kfi_scene *scene)
{
	scene->counts_ticks = true;
	return call_beside(scene, kfi_test_nap_ticks, "kfi_irqs_off", scene->cpu,
			   kfi_test_irqs_off);
}

noinline void kfi_test_compute(struct kfi_scene *scene)
{
	spin_in_turns(scene->us / 2);
	complete(&scene->done);
	cond_resched();
	spin_in_turns(scene->us - scene->us / 2);
}

noinline void kfi_test_preemptor(struct kfi_scene *scene)
{
	sched_set_fifo(current);
	complete(&scene->ready);
	wait_for_completion(&scene->done);
	spin_in_turns(scene->late_us);
}

/*
 *	compute		runs for @us, and is preempted half way
 *					kfi_preemptor: preemptor	runs for @late_us
 */
notrace int kfi_plant_preempted(struct kfi_scene *scene)
{
	return call_beside(scene, kfi_test_compute, "kfi_preemptor", scene->cpu,
			   kfi_test_preemptor);
}
