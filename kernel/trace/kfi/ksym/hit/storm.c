// SPDX-License-Identifier: GPL-2.0
/*
 * The storm guard keeps a watch from taking the machine down.
 *
 * Every access costs an exception, whether or not a condition keeps it. What
 * that costs differs a hundredfold between bare hardware, a virtual machine and
 * an emulator, so no number of hits in a second is right for all. Instead there
 * are two tests, for each watch on each CPU:
 *
 * - Load: the hits have taken more than half of the CPU's time for some seconds.
 *   Their time is estimated from the measured cost of a bare hit.
 * - Stall: the CPU keeps taking hits, and has not run a worker for some seconds.
 *   This catches what the estimate misses.
 *
 * A watch that fails either is paused on that CPU alone. The handler disables
 * the perf events, which keep their debug registers, and the worker of
 * watches.c enables them again. The log gets a note at both ends.
 *
 * A watch with a "rate" is never paused: it sees every access until it ends. It
 * ends above that rate or when it fails a test, and only its hits in interrupts
 * count as load.
 */
#define pr_fmt(fmt) "ksym_tracer: " fmt

#include <kunit/visibility.h>
#include <linux/cpu.h>
#include <linux/sched/clock.h>
#include <linux/workqueue.h>

#include "hit.h"

/* For how long hits may take all of a CPU's time. A smaller share may last longer. */
#define LOAD_NS			(3LL * NSEC_PER_SEC)
#define LOAD_PAUSE_NS		(250 * NSEC_PER_MSEC)
/* A hit with a record and a stack costs a few times as much as a bare one. */
#define COST_FACTOR		3
#define COST_SAMPLES		8

#define STALL_NS		(5ULL * NSEC_PER_SEC)
#define STALL_PAUSE_NS		(750 * NSEC_PER_MSEC)
#define HITS_PER_CHECK		16
/* Require this many checks, so that a CPU that is stuck for other reasons stays watched. */
#define STALL_CHECKS		8

#define IN_INTERRUPT		((TRACE_FLAG_HARDIRQ | TRACE_FLAG_SOFTIRQ) << 16)

/**
 * struct ksym_ping - a CPU that takes hits is asked once a second to run a worker
 * @kick: queues @work from outside the exception
 * @work: answers the ping, by running
 * @sent: when the CPU was last asked
 * @pending: the CPU has not answered yet
 */
struct ksym_ping {
	struct irq_work		kick;
	struct work_struct	work;
	u64			sent;
	bool			pending;
};

static DEFINE_PER_CPU(struct ksym_ping, ksym_pings);

/* The cost of a bare hit, which is one that writes no record, including its exception */
static u64 ksym_hit_ns;

static u64 time_a_store(u32 *word)
{
	u64 start;

	guard(irqsave)();
	start = local_clock();
	WRITE_ONCE(*word, 0);
	return local_clock() - start;
}

/* Measure a bare hit on @word, which @watch traps writes to. Returns false if it took no time. */
bool ksym_guard_calibrate(struct ksym_watch *watch, u32 *word)
{
	u64 least = U64_MAX;

	for (unsigned int i = 0; i < COST_SAMPLES; i++)
		least = min_t(u64, least, time_a_store(word));
	WRITE_ONCE(ksym_hit_ns, least);
	return least;
}

/*
 * Charge a hit, given the @cost of a bare one. Returns true if the load is too
 * high. The excess is the time spent in hits, minus the time left between them.
 */
bool ksym_load_add(struct ksym_load *load, u64 now, u64 cost)
{
	u64 gap = now - load->last_hit;
	s64 excess = load->excess + 2 * min(gap, COST_FACTOR * cost) - gap;

	load->last_hit = now;
	load->excess = clamp_t(s64, excess, 0, LOAD_NS);
	return excess > LOAD_NS;
}
EXPORT_SYMBOL_IF_KUNIT(ksym_load_add);

static void answer_ping(struct work_struct *work)
{
	WRITE_ONCE(container_of(work, struct ksym_ping, work)->pending, false);
}

static void queue_ping(struct irq_work *kick)
{
	queue_work(system_highpri_wq, &container_of(kick, struct ksym_ping, kick)->work);
}

/* A CPU's watches share its ping, but only a watch that keeps hitting counts as stalling it. */
static bool is_stalled(struct ksym_load *load, u64 now)
{
	struct ksym_ping *ping = this_cpu_ptr(&ksym_pings);

	if (!READ_ONCE(ping->pending)) {
		if (now - ping->sent < NSEC_PER_SEC)
			return false;
		ping->sent = now;
		WRITE_ONCE(ping->pending, true);
		irq_work_queue(&ping->kick);
	}

	if (load->ping_sent != ping->sent || !load->checks) {
		load->ping_sent = ping->sent;
		load->first_check = now;
		load->checks = 0;
	}
	if (++load->checks <= STALL_CHECKS || now - load->first_check <= STALL_NS)
		return false;

	load->checks = 0;
	return true;
}

static bool is_above_rate(struct ksym_guard *guard, u32 rate, u64 now)
{
	/* If CPUs race to begin the next second, a few hits go uncounted. */
	if (unlikely((s64)(now - READ_ONCE(guard->second_began)) >= NSEC_PER_SEC)) {
		WRITE_ONCE(guard->second_began, now);
		atomic_set(&guard->second_hits, 0);
	}
	return atomic_inc_return_relaxed(&guard->second_hits) > rate;
}

/* Pauses that overlap on several CPUs are one pause of the watch. The first CPU begins it. */
static void begin_pause(struct ksym_watch *watch, u64 length, const struct ksym_hit *cause)
{
	struct ksym_guard *guard = &watch->guard;
	s64 blind = atomic64_read(&guard->blind);
	u64 now = ktime_get_mono_fast_ns();

	if (blind < 0)
		return;

	WRITE_ONCE(guard->resume_at, now + length);
	if (!atomic64_try_cmpxchg(&guard->blind, &blind, blind - now))
		return;

	ksym_log_note(watch, KSYM_NOTE_PAUSE, cause);
	irq_work_queue(&ksym_kick);
}

static void end_pause(struct ksym_watch *watch, enum ksym_note note)
{
	atomic64_add(ktime_get_mono_fast_ns(), &watch->guard.blind);
	ksym_log_note(watch, note, NULL);
}

/* The architecture's handler sees the flag, and disables the event. */
static void pause_this_cpu(const struct ksym_hit *hit, u64 length)
{
	WRITE_ONCE(hit->slot->load->paused, true);
	/* Either ksym_guard_resume() sees the flag, or this CPU sees that the pause has ended. */
	smp_mb();
	begin_pause(hit->slot->watch, length, hit);
}

/**
 * ksym_guard_admits - charge a hit to its watch
 * @hit: the hit
 *
 * A hit that causes a pause, or that still arrives in one, has cost its
 * exception already and may be the access being hunted, so it is admitted.
 *
 * Context: The debug exception.
 * Return: false if the hit has ended the watch.
 */
bool ksym_guard_admits(const struct ksym_hit *hit)
{
	struct ksym_watch *watch = hit->slot->watch;
	struct ksym_load *load = hit->slot->load;
	u32 rate = watch->request.options.rate;
	u64 now = local_clock_noinstr(), pause_ns;

	if (rate && unlikely(is_above_rate(&watch->guard, rate, now))) {
		ksym_end_watch(watch, KSYM_END_STORM, hit);
		return false;
	}

	if ((!rate || (hit->context & IN_INTERRUPT)) &&
	    unlikely(ksym_load_add(load, now, READ_ONCE(ksym_hit_ns))))
		pause_ns = LOAD_PAUSE_NS;
	else if (unlikely(++load->hits % HITS_PER_CHECK == 0) && is_stalled(load, now))
		pause_ns = STALL_PAUSE_NS;
	else
		return true;

	if (rate)
		ksym_end_watch(watch, KSYM_END_STALL, hit);
	else
		pause_this_cpu(hit, pause_ns);
	return !rate;
}

static bool is_paused_on(const struct ksym_watch *watch, unsigned int cpu)
{
	return READ_ONCE(per_cpu_ptr(watch->guard.loads, cpu)->paused);
}

/**
 * ksym_guard_resume - end the pause of a watch if that is due
 * @watch: any watch
 * @set_enabled: enables or disables the perf events of a watch on one CPU
 *
 * Return: the nanoseconds that its pause still has to last, or 0.
 */
u64 ksym_guard_resume(struct ksym_watch *watch,
		      void (*set_enabled)(struct ksym_watch *watch, unsigned int cpu, bool on))
{
	unsigned int cpu;
	s64 left;

	/* Pairs with the cmpxchg of begin_pause(), which follows the store of the deadline. */
	if (atomic64_read_acquire(&watch->guard.blind) >= 0)
		return 0;
	left = READ_ONCE(watch->guard.resume_at) - ktime_get_mono_fast_ns();
	if (left > 0)
		return left;

	guard(cpus_read_lock)();

	for_each_online_cpu(cpu) {
		if (!is_paused_on(watch, cpu))
			continue;
		/* The handler's own disabling is deferred, and must not come after the enabling. */
		set_enabled(watch, cpu, false);
		WRITE_ONCE(per_cpu_ptr(watch->guard.loads, cpu)->paused, false);
		set_enabled(watch, cpu, true);
	}
	end_pause(watch, KSYM_NOTE_RESUME);
	pr_warn_once("%s was paused in a storm of hits; the counts show for how long\n",
		     watch->pieces[0].name);

	/* Pairs with pause_this_cpu(). Begin the pause of a CPU that paused meanwhile. */
	smp_mb();
	for_each_online_cpu(cpu) {
		if (is_paused_on(watch, cpu))
			begin_pause(watch, LOAD_PAUSE_NS, NULL);
	}
	return 0;
}

/* @watch has given back its registers, so a pause of it is over too. */
void ksym_guard_disarmed(struct ksym_watch *watch)
{
	if (ksym_guard_is_paused(&watch->guard))
		end_pause(watch, KSYM_NOTE_BLIND);
}

void ksym_guard_reset(struct ksym_guard *guard)
{
	atomic_set(&guard->second_hits, 0);
	atomic64_set(&guard->blind, 0);
}

/* Swap the blind times. They move with the counts, since they say what the counts lack. */
void ksym_guard_exchange(struct ksym_guard *a, struct ksym_guard *b)
{
	atomic64_set(&a->blind, atomic64_xchg(&b->blind, atomic64_read(&a->blind)));
}

void __init ksym_guard_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct ksym_ping *ping = per_cpu_ptr(&ksym_pings, cpu);

		ping->kick = IRQ_WORK_INIT_HARD(queue_ping);
		INIT_WORK(&ping->work, answer_ping);
	}
}
