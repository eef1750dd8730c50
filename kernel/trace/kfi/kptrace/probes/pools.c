// SPDX-License-Identifier: GPL-2.0
/* Sizes and grows the kretprobes that hold a function's open calls; see function.h. */
#include <linux/irq_work.h>
#include <linux/mm.h>
#include <linux/sched/stat.h>
#include <linux/workqueue.h>

#include "function.h"

/* The limits on the number of slots in a function's first pool */
#define FIRST_MIN	512
#define FIRST_MAX	4096

/* A later pool has this many times the slots of those before it, up to LATER_MAX. */
#define GROWTH		8
#define LATER_MAX	65536

/* Every task may go to sleep in the function, and more tasks may be created. */
static unsigned int first_size(void)
{
	return clamp(2 * READ_ONCE(nr_threads), FIRST_MIN, FIRST_MAX);
}

static unsigned long pages_of_pool(unsigned int size)
{
	return DIV_ROUND_UP(size * (sizeof(struct kretprobe_instance) + sizeof(u64)) +
			    roundup_pow_of_two(size) * sizeof(void *) * num_possible_cpus(),
			    PAGE_SIZE);
}

/*
 * Is there memory for the first pools of the functions that are yet to be armed? This
 * is asked beforehand, since kprobes would wake the OOM killer rather than fail.
 */
bool kptrace_functions_fit(const struct kptrace_probes *probes)
{
	const struct kptrace_point *point;
	unsigned long pages = 0;

	list_for_each_entry(point, &probes->points, node) {
		if (point->source == KPTRACE_SOURCE_KPROBE && !point->armed && !point->error &&
		    (point->wanted & KPTRACE_RETURN_FLAGS))
			pages += pages_of_pool(first_size());
	}
	return pages <= si_mem_available() / 2;
}

static int add_pool(struct kptrace_function *function, unsigned int size)
{
	struct kptrace_pool *pool = &function->pools[function->nr_pools];
	int ret;

	pool->function = function;
	pool->probe = (struct kretprobe){
		.kp.addr = (kprobe_opcode_t *)function->address,
		.entry_handler = kptrace_pool_entered,
		.handler = kptrace_pool_returned,
		.data_size = kptrace_keeps_args(&function->point) ?
			sizeof(struct kptrace_call) : offsetofend(struct kptrace_call, entered),
		.maxactive = size,
	};
	ret = register_kretprobe(&pool->probe);
	if (ret)
		return ret;

	function->nr_pools++;
	WRITE_ONCE(function->nr_slots, function->nr_slots + size);
	return 0;
}

/* The kprobe of @function must be registered already. Returns 0 or an errno. */
int kptrace_add_first_pool(struct kptrace_function *function)
{
	function->nr_slots = 0;
	function->growth = KPTRACE_CAN_GROW;
	atomic_set(&function->nr_open, 0);
	return add_pool(function, first_size());
}

static void grow(struct kptrace_function *function)
{
	unsigned int size = min(GROWTH * function->nr_slots, LATER_MAX);
	bool grown = pages_of_pool(size) <= si_mem_available() / 8 && !add_pool(function, size);

	WRITE_ONCE(function->growth, grown && function->nr_pools < KPTRACE_POOLS_MAX ?
		   KPTRACE_CAN_GROW : KPTRACE_CANNOT_GROW);
}

static void grow_all(struct work_struct *work)
{
	struct kptrace_point *point;

	guard(mutex)(&kptrace_lock);

	if (!kptrace_run.points)
		return;

	list_for_each_entry(point, kptrace_run.points, node) {
		struct kptrace_function *function = function_of(point, point);

		if (point->source == KPTRACE_SOURCE_KPROBE && point->armed &&
		    READ_ONCE(function->growth) == KPTRACE_SHOULD_GROW)
			grow(function);
	}
}

static DECLARE_WORK(grow_work, grow_all);

static void wake_worker(struct irq_work *work)
{
	queue_work(system_highpri_wq, &grow_work);
}

static struct irq_work wake_work = IRQ_WORK_INIT(wake_worker);

/*
 * Have the worker add a pool to @function. Any context: a handler may run under the
 * scheduler's locks, so the work is queued from an irq_work.
 */
void kptrace_ask_for_pool(struct kptrace_function *function)
{
	if (READ_ONCE(function->growth) == KPTRACE_CAN_GROW &&
	    cmpxchg(&function->growth, KPTRACE_CAN_GROW, KPTRACE_SHOULD_GROW) == KPTRACE_CAN_GROW)
		irq_work_queue(&wake_work);
}
