// SPDX-License-Identifier: GPL-2.0
/* Accesses of known number and value. Each is one instruction. */
#include <linux/completion.h>
#include <linux/cpu.h>
#include <linux/sched/clock.h>
#include <linux/timer.h>
#include <linux/uaccess.h>

#include "accesses.h"

struct ksym_test_device ksym_test_device __aligned(16);
u32 ksym_test_value;
u8 ksym_test_byte;
u64 ksym_test_long;
/* As ThinLTO renames a static variable */
u32 ksym_test_renamed asm("ksym_test_renamed.llvm.123") __used;
u8 ksym_test_odd[7] __aligned(8);
atomic_t ksym_test_atomic;
u64 *ksym_test_heap;
u32 *ksym_test_edge;
DEFINE_PER_CPU(u32, ksym_test_percpu);

/* kernel/reboot.c has another of this name. */
static int reboot_default __used;

noinline int ksym_test_set(u64 value, u64 unused)
{
	WRITE_ONCE(ksym_test_value, value);
	return 0;
}

/* The values are 1 to @times. */
noinline int ksym_test_store(u64 times, u64 unused)
{
	for (u32 i = 1; i <= times; i++)
		WRITE_ONCE(ksym_test_value, i);
	return 0;
}

noinline int ksym_test_load(u64 times, u64 unused)
{
	while (times--)
		READ_ONCE(ksym_test_value);
	return 0;
}

struct race {
	atomic_t	missing;
	u32		times;
};

noinline void ksym_test_racer(void *data)
{
	struct race *race = data;
	u32 base = smp_processor_id() << 24;

	atomic_dec(&race->missing);
	while (atomic_read(&race->missing))
		cpu_relax();

	for (u32 i = 1; i <= race->times; i++)
		WRITE_ONCE(ksym_test_value, base + i);
}

/* @times stores on each CPU, all starting at once */
int ksym_test_race(u64 times, u64 unused)
{
	struct race race = { .times = times };

	guard(cpus_read_lock)();
	atomic_set(&race.missing, num_online_cpus());
	on_each_cpu(ksym_test_racer, &race, true);
	return 0;
}

static __always_inline void store_for(u64 ms)
{
	for (u64 end = local_clock() + ms * NSEC_PER_MSEC; local_clock() < end;)
		WRITE_ONCE(ksym_test_value, 1);
}

/* Stores for @ms, during which this CPU runs no other task */
noinline int ksym_test_burst(u64 ms, u64 unused)
{
	guard(preempt)();
	store_for(ms);
	return 0;
}

/*
 * The same with interrupts off, so that no worker or IPI can disarm the watch.
 * A @state other than 0 is written to the device before they are on again.
 */
noinline int ksym_test_storm(u64 ms, u64 state)
{
	guard(irqsave)();
	store_for(ms);
	if (state)
		ksym_test_culprit(state);
	return 0;
}

static __always_inline void *member_at(u64 offset, size_t size)
{
	if (offset > sizeof(ksym_test_device) - size || !IS_ALIGNED(offset, size))
		return NULL;
	return (u8 *)&ksym_test_device + offset;
}

noinline int ksym_test_poke8(u64 offset, u64 value)
{
	u8 *member = member_at(offset, sizeof(*member));

	if (member)
		WRITE_ONCE(*member, value);
	return member ? 0 : -ERANGE;
}

noinline int ksym_test_poke32(u64 offset, u64 value)
{
	u32 *member = member_at(offset, sizeof(*member));

	if (member)
		WRITE_ONCE(*member, value);
	return member ? 0 : -ERANGE;
}

noinline int ksym_test_poke64(u64 offset, u64 value)
{
	u64 *member = member_at(offset, sizeof(*member));

	if (member)
		WRITE_ONCE(*member, value);
	return member ? 0 : -ERANGE;
}

/* Only the upper half, as an overrun of a pointer might */
noinline int ksym_test_set_half(u64 value, u64 unused)
{
	WRITE_ONCE(((u32 *)&ksym_test_long)[IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? 0 : 1], value);
	return 0;
}

noinline int ksym_test_set_odd(u64 index, u64 value)
{
	WRITE_ONCE(ksym_test_odd[index], value);
	return 0;
}

/* The first two of the table; on arm64 with one instruction */
noinline int ksym_test_pair(u64 first, u64 second)
{
	u64 *table = ksym_test_device.table;

#ifdef CONFIG_ARM64
	asm volatile("stp %1, %2, [%0]" : : "r" (table), "r" (first), "r" (second) : "memory");
#else
	WRITE_ONCE(table[0], first);
	WRITE_ONCE(table[1], second);
#endif
	return 0;
}

noinline int ksym_test_set_percpu(u64 value, u64 unused)
{
	this_cpu_write(ksym_test_percpu, value);
	return 0;
}

noinline int ksym_test_set_heap(u64 value, u64 unused)
{
	WRITE_ONCE(*ksym_test_heap, value);
	return 0;
}

/* One load of the edge and the guard page after it. It must fault, and leave interrupts on. */
noinline int ksym_test_straddle(u64 unused, u64 unused2)
{
	u64 value;
	int ret;

	pagefault_disable();
	__get_kernel_nofault(&value, ksym_test_edge, u64, fault);
	pagefault_enable();
	return -EINVAL;

fault:
	ret = irqs_disabled() ? -EIO : 0;
	local_irq_enable();
	pagefault_enable();
	return ret;
}

noinline int ksym_test_add(u64 times, u64 unused)
{
	while (times--)
		atomic_inc(&ksym_test_atomic);
	return 0;
}

/* The same as an arm64 CPU without LSE does it, and with interrupts off */
noinline int ksym_test_add_exclusive(u64 times, u64 unused)
{
#ifdef CONFIG_ARM64
	guard(irqsave)();
	while (times--)
		__ll_sc_atomic_add(1, &ksym_test_atomic);
	return 0;
#else
	return -EOPNOTSUPP;
#endif
}

struct corruption {
	struct timer_list	timer;
	struct completion	done;
	u32			value;
};

noinline void ksym_test_culprit(u32 value)
{
	WRITE_ONCE(ksym_test_device.state, value);
}

noinline void ksym_test_timer(struct timer_list *timer)
{
	struct corruption *corruption = from_timer(corruption, timer, timer);

	ksym_test_culprit(corruption->value);
	complete(&corruption->done);
}

/* A timer on another CPU, if there is one, writes @value to the device's state. */
int ksym_test_corrupt(u64 value, u64 unused)
{
	struct corruption corruption = { .value = value };
	unsigned int cpu;

	guard(cpus_read_lock)();
	cpu = cpumask_any_but(cpu_online_mask, raw_smp_processor_id());

	init_completion(&corruption.done);
	timer_setup_on_stack(&corruption.timer, ksym_test_timer, TIMER_PINNED);
	corruption.timer.expires = jiffies + 1;
	add_timer_on(&corruption.timer, cpu < nr_cpu_ids ? cpu : raw_smp_processor_id());
	wait_for_completion(&corruption.done);

	timer_delete_sync(&corruption.timer);
	destroy_timer_on_stack(&corruption.timer);
	return 0;
}
