// SPDX-License-Identifier: GPL-2.0
/*
 * Calls of known shape and length.
 *
 * Every traceable function here is called kfi_test_*, and is in the drawings.
 * Delays are on the tracer's own clock, so a call is never shorter than asked.
 */
#include <linux/atomic.h>
#include <linux/completion.h>
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/sched.h>
#include <linux/trace_clock.h>
#include <linux/trace_recursion.h>

#include "calls.h"
#include "spin.h"

noinline void kfi_test_busy(unsigned int us, unsigned int unused)
{
	spin(us);
}

noinline void kfi_test_sleep(unsigned int us, unsigned int unused)
{
	u64 end = trace_clock_local() + (u64)us * NSEC_PER_USEC;

	usleep_range(us, us + 1);
	/* The timers' clock may run a little faster. */
	while (trace_clock_local() < end)
		barrier();
}

/*
 *	naps		never sleeps itself
 *	  sleep		@us, @times times
 */
noinline void kfi_test_naps(unsigned int us, unsigned int times)
{
	while (times--)
		kfi_test_sleep(us, 0);
	no_tail_call();
}

/* Sleeps until just after a tick */
noinline void kfi_test_tick(unsigned int unused, unsigned int unused_too)
{
	schedule_timeout_uninterruptible(1);
	no_tail_call();
}

noinline void kfi_test_fast(void)
{
	barrier();
}

static __always_inline void call_fast(unsigned int times)
{
	while (times--)
		kfi_test_fast();
}

/*
 *	fan
 *	  fast		@times times
 */
noinline void kfi_test_fan(unsigned int times, unsigned int unused)
{
	call_fast(times);
	no_tail_call();
}

/*
 *	fast		@times times, with interrupts off, so that each has one record and no parts
 */
notrace void kfi_masked(unsigned int times, unsigned int unused)
{
	guard(irqsave)();
	call_fast(times);
}

/*
 *	fast		with preemption off, and the task due to give up its CPU
 */
notrace void kfi_due(unsigned int unused, unsigned int unused_too)
{
	guard(preempt_notrace)();
	set_thread_flag(TIF_NEED_RESCHED);
	call_fast(1);
}

/* Returns with ftrace's recursion lock taken as deep as it goes. */
noinline void kfi_test_nested(int bits[2])
{
	bits[0] = ftrace_test_recursion_trylock(_THIS_IP_, _RET_IP_);
	bits[1] = ftrace_test_recursion_trylock(_THIS_IP_, _RET_IP_);
}

/*
 *	nested		whose return seems to be inside two callbacks of ftrace
 */
notrace void kfi_nest(unsigned int unused, unsigned int unused_too)
{
	int bits[2];

	guard(irqsave)();
	kfi_test_nested(bits);
	for (int i = ARRAY_SIZE(bits) - 1; i >= 0; i--) {
		if (bits[i] >= 0)
			ftrace_test_recursion_unlock(bits[i]);
	}
}

noinline void kfi_test_leaf(unsigned int us)
{
	spin(us);
}

noinline void kfi_test_middle(unsigned int us, unsigned int fast)
{
	spin(2 * us);
	kfi_test_leaf(3 * us);
	call_fast(fast);
	no_tail_call();
}

/*
 *	top		@us
 *	  fast		@fast times
 *	  middle	2 * @us
 *	    leaf	3 * @us
 *	    fast	@fast times
 */
noinline void kfi_test_top(unsigned int us, unsigned int fast)
{
	call_fast(fast);
	kfi_test_middle(us, fast);
	spin(us);
}

/* @levels calls, one inside the other, that each spin for @us */
noinline void kfi_test_recurse(unsigned int levels, unsigned int us)
{
	if (levels > 1)
		kfi_test_recurse(levels - 1, us);
	spin(us);
}

noinline void kfi_test_jumper(unsigned int us)
{
	kfi_test_leaf(us);
}

/*
 *	tail
 *	  jumper	ends with a jump to
 *	    leaf	@us
 */
noinline void kfi_test_tail(unsigned int us, unsigned int unused)
{
	kfi_test_jumper(us);
	no_tail_call();
}

static notrace void move_to(unsigned int cpu)
{
	set_cpus_allowed_ptr(current, cpumask_of(cpu));
}

/*
 *	migrate		begins on the first CPU and ends on the last
 *	  busy		@us, on the first CPU
 *	  sleep		@us, on the last CPU
 */
noinline void kfi_test_migrate(unsigned int us, unsigned int unused)
{
	move_to(cpumask_first(cpu_online_mask));
	kfi_test_busy(us, 0);
	move_to(cpumask_last(cpu_online_mask));
	kfi_test_sleep(us, 0);
	no_tail_call();
}

noinline void kfi_test_handler(unsigned int us)
{
	spin(us);
}

struct interrupter {
	struct hrtimer	timer;
	unsigned int	us;
	unsigned int	left;
};

static notrace enum hrtimer_restart interrupt(struct hrtimer *timer)
{
	struct interrupter *source = container_of(timer, struct interrupter, timer);

	kfi_test_handler(source->us);
	WRITE_ONCE(source->left, source->left - 1);
	if (!source->left)
		return HRTIMER_NORESTART;

	/* Vary the gap, so that the interrupts land all over the code below. */
	hrtimer_set_expires(timer, ktime_add_ns(ktime_get(), 100000 + source->left * 37 % 5000));
	return HRTIMER_RESTART;
}

static __always_inline void arm(struct interrupter *source, enum hrtimer_mode mode)
{
	hrtimer_init_on_stack(&source->timer, CLOCK_MONOTONIC, mode);
	source->timer.function = interrupt;
	hrtimer_start(&source->timer, 100 * NSEC_PER_USEC, mode);
}

static __always_inline void disarm(struct interrupter *source)
{
	hrtimer_cancel(&source->timer);
	destroy_hrtimer_on_stack(&source->timer);
}

/* Wait on this CPU until it has been interrupted @count times. */
static __always_inline void be_interrupted(unsigned int us, unsigned int count, bool busy)
{
	struct interrupter source = { .us = us, .left = count };

	preempt_disable();
	arm(&source, HRTIMER_MODE_REL_PINNED_HARD);
	while (READ_ONCE(source.left)) {
		if (busy)
			kfi_test_fast();
	}
	preempt_enable();
	disarm(&source);
}

/*
 *	hardirq
 *	  handler	@us, in a hard interrupt
 */
noinline void kfi_test_hardirq(unsigned int us, unsigned int unused)
{
	be_interrupted(us, 1, false);
}

/* The same with a softirq. It is held back and then let in, so that ksoftirqd cannot take it. */
noinline void kfi_test_softirq(unsigned int us, unsigned int unused)
{
	struct interrupter source = { .us = us, .left = 1 };

	local_bh_disable();
	arm(&source, HRTIMER_MODE_REL_PINNED_SOFT);
	while (ktime_before(ktime_get(), hrtimer_get_expires(&source.timer)) ||
	       !(local_softirq_pending() & BIT(HRTIMER_SOFTIRQ)))
		cpu_relax();
	local_bh_enable();
	disarm(&source);
}

/*
 *	storm
 *	  fast		again and again, so that the tracer itself is interrupted
 *	  handler	@us, in each of @interrupts hard interrupts, some inside fast
 */
noinline void kfi_test_storm(unsigned int us, unsigned int interrupts)
{
	if (interrupts)
		be_interrupted(us, interrupts, true);
}

/*
 *	needle
 *	  middle	@fast times, each with a leaf and no delay
 *	  middle	once with 2 * @us, and a leaf of 3 * @us
 *	  middle	@fast times more
 */
noinline void kfi_test_needle(unsigned int us, unsigned int fast)
{
	for (unsigned int i = 0; i <= 2 * fast; i++) {
		kfi_test_middle(i == fast ? us : 0, 0);
		if (i % 1024 == 0)
			cond_resched();
	}
}

struct race {
	atomic_t	missing;
	unsigned int	times;
};

static notrace void run_race(void *data)
{
	struct race *race = data;

	atomic_dec(&race->missing);
	while (atomic_read(&race->missing))
		cpu_relax();
	call_fast(race->times);
}

/*
 *	fast		@times times on each CPU, in an interrupt, all setting off at once
 */
notrace void kfi_race(unsigned int times, unsigned int unused)
{
	struct race race = { .times = times };

	guard(cpus_read_lock)();
	atomic_set(&race.missing, num_online_cpus());
	on_each_cpu(run_race, &race, true);
}

/* twin.c has another of this name. */
static noinline __used void kfi_test_twin(void)
{
	barrier();
}

/*
 *	twin		the one of this file, @here times
 *	twin		the one of twin.c, @there times
 */
notrace void kfi_twins(unsigned int here, unsigned int there)
{
	while (here--)
		kfi_test_twin();
	kfi_call_other_twin(there);
}

/*
 *	middle		2 * @us, with preemption off
 *	  leaf		3 * @us
 */
notrace void kfi_hog(unsigned int us, unsigned int unused)
{
	guard(preempt)();
	kfi_test_middle(us, 0);
}

noinline void kfi_test_oops_leaf(void)
{
	int *nowhere = NULL;

	OPTIMIZER_HIDE_VAR(nowhere);
	WRITE_ONCE(*nowhere, 0);
}

noinline void kfi_test_oops_middle(void)
{
	kfi_test_oops_leaf();
	no_tail_call();
}

/*
 *	oops
 *	  busy		@us
 *	  oops_middle
 *	    oops_leaf	writes to a null pointer
 */
noinline void kfi_test_oops(unsigned int us, unsigned int unused)
{
	kfi_test_busy(us, 0);
	kfi_test_oops_middle();
	no_tail_call();
}

static DECLARE_COMPLETION(unparked);
atomic_t kfi_parked;

/*
 *	park		sleeps until kfi_unpark()
 *	  leaf		@us, after that
 */
noinline void kfi_test_park(unsigned int us, unsigned int unused)
{
	atomic_inc(&kfi_parked);
	if (!wait_for_completion_killable(&unparked))
		kfi_test_leaf(us);
	atomic_dec(&kfi_parked);
}

/* Wake the task that has been parked longest. */
notrace void kfi_unpark(void)
{
	complete(&unparked);
}
