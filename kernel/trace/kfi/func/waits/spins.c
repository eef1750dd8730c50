// SPDX-License-Identifier: GPL-2.0
/*
 * Spinning on a mutex or an rwsem whose owner is running. That is running time, but
 * its cause is the owner. A spin ends at a context switch, so it belongs to its CPU.
 */
#include <linux/kfi.h>

#include "internal.h"

/* The spin of the current task, if its holder has an agent */
DEFINE_PER_CPU(struct kfi_delay, kfi_spins);

void __kfi_spin_cut(void)
{
	struct kfi_delay *spin = raw_cpu_ptr(&kfi_spins);

	spin->duration = fgraph_clock() - spin->since;
	spin->held = spin->duration;
	if (spin->duration >= KFI_NOTABLE)
		kfi_log_spin(spin);
	spin->holder.agent = KFI_AGENT_UNKNOWN;
}

/* The caller keeps @owner from being freed. Returns whether a spin has begun. */
bool __kfi_spin_begin(const struct task_struct *owner)
{
	unsigned long irq_flags;
	struct kfi_delay *spin;

	if (!owner || !kfi_task_has_stack(current))
		return false;

	raw_local_irq_save(irq_flags);
	kfi_spin_cut();
	spin = raw_cpu_ptr(&kfi_spins);
	spin->since = fgraph_clock();
	kfi_actor_set(&spin->holder, KFI_AGENT_TASK, owner, 0);
	raw_local_irq_restore(irq_flags);
	return true;
}

void __kfi_spin_end(void)
{
	unsigned long irq_flags;

	raw_local_irq_save(irq_flags);
	kfi_spin_cut();
	raw_local_irq_restore(irq_flags);
}

/* A spin that was preempted just after the hooks came out was never ended. */
void kfi_spins_reset(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		per_cpu(kfi_spins, cpu).holder.agent = KFI_AGENT_UNKNOWN;
}
