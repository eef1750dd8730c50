// SPDX-License-Identifier: GPL-2.0
/*
 * Does a CPU that takes hits still get anything else done?
 *
 * load.h only estimates that, and only for hits in interrupts.
 * So a CPU with many hits is asked once a second to run a worker.
 */
#include <linux/irq_work.h>
#include <linux/workqueue.h>

#include "hit.h"

/* A CPU that is stuck for other reasons, and takes a few hits, is what the user wants to see. */
#define STALL_CHECKS	8

/**
 * struct ksym_pulse - the question to one CPU
 * @kick: gets out of the exception
 * @work: answers
 * @asked: when it was last asked
 * @checks: how often the answer has been looked for since; 0 once it has come
 */
struct ksym_pulse {
	struct irq_work		kick;
	struct work_struct	work;
	u64			asked;
	unsigned int		checks;
};

static DEFINE_PER_CPU(struct ksym_pulse, ksym_pulses);

static void answer(struct work_struct *work)
{
	WRITE_ONCE(container_of(work, struct ksym_pulse, work)->checks, 0);
}

static void pass_on(struct irq_work *kick)
{
	queue_work(system_highpri_wq, &container_of(kick, struct ksym_pulse, kick)->work);
}

/* In the handler. @now is from local_clock(). */
bool ksym_cpu_is_stalled(u64 now)
{
	struct ksym_pulse *pulse = this_cpu_ptr(&ksym_pulses);
	unsigned int checks = READ_ONCE(pulse->checks);

	if (checks) {
		/* The worker of a CPU that has been offline may run on another. */
		cmpxchg(&pulse->checks, checks, min(checks + 1, STALL_CHECKS));
		return checks == STALL_CHECKS && now - pulse->asked > KSYM_STALL_NS;
	}

	if (now - pulse->asked >= NSEC_PER_SEC) {
		pulse->asked = now;
		WRITE_ONCE(pulse->checks, 1);
		irq_work_queue(&pulse->kick);
	}
	return false;
}

void __init ksym_pulse_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct ksym_pulse *pulse = per_cpu_ptr(&ksym_pulses, cpu);

		pulse->kick = IRQ_WORK_INIT_HARD(pass_on);
		INIT_WORK(&pulse->work, answer);
	}
}
