// SPDX-License-Identifier: GPL-2.0
/* Keeping a copy of the factors of sched_clock(), where that is sound. See clock.h. */
#include <linux/export.h>
#include <linux/kfi.h>
#include <linux/sched_clock.h>
#include <linux/smp.h>
#include <linux/spinlock.h>

#ifdef CONFIG_X86
#include <asm/timer.h>
#else
#include <asm/virt.h>
#endif

#include "clock.h"

const struct kfi_clock_factors *kfi_current_factors __read_mostly;

/* A change goes to the copy that is not in use. */
static struct kfi_clock_factors copies[2] __read_mostly;
static unsigned int last_copy;
static DEFINE_RAW_SPINLOCK(copies_lock);

#ifdef CONFIG_X86
static bool read_factors(struct kfi_clock_factors *factors)
{
	struct cyc2ns_data data;

	/* Each CPU has factors of its own, and only cpufreq can make them differ. */
	if (!using_native_sched_clock() ||
	    (IS_ENABLED(CONFIG_CPU_FREQ) && !boot_cpu_has(X86_FEATURE_CONSTANT_TSC)))
		return false;

	cyc2ns_read_begin(&data);
	cyc2ns_read_end();
	if (!data.cyc2ns_mul || data.cyc2ns_shift > 32)
		return false;

	factors->mult = (u64)data.cyc2ns_mul << (32 - data.cyc2ns_shift);
	factors->ns = data.cyc2ns_offset;
	return true;
}
#else
static bool has_erratum(void)
{
#ifdef CONFIG_ARM_ARCH_TIMER_OOL_WORKAROUND
	int cpu;

	for_each_possible_cpu(cpu) {
		if (per_cpu(timer_unstable_counter_workaround, cpu))
			return true;
	}
#endif
	return false;
}

static bool read_factors(struct kfi_clock_factors *factors)
{
	struct clock_read_data data;
	unsigned int seq;

	do {
		data = *sched_clock_read_begin(&seq);
	} while (sched_clock_read_retry(seq));

	*factors = (struct kfi_clock_factors){
		.mult = data.mult,
		.ns = data.epoch_ns,
		.cycles = data.epoch_cyc,
		.mask = data.sched_clock_mask,
		.shift = data.shift,
		/* The timer's driver does the same, since KVM moves the virtual counter. */
		.is_physical = is_hyp_mode_available(),
	};
	/* During a suspend, and before the timer's driver, the clock has another source. */
	return data.read_sched_clock == arch_timer_read_counter && !has_erratum();
}
#endif

static bool gives_sched_clock(const struct kfi_clock_factors *factors)
{
	const u64 before = sched_clock(), time = kfi_clock_with(factors);

	return before <= time && time <= sched_clock();
}

static const struct kfi_clock_factors *make_copy(void)
{
	struct kfi_clock_factors factors = { };

	if (!read_factors(&factors) || !gives_sched_clock(&factors))
		return NULL;

	if (memcmp(&factors, &copies[last_copy], sizeof(factors))) {
		last_copy ^= 1;
		copies[last_copy] = factors;
	}
	return &copies[last_copy];
}

/* Whoever has changed the source or the factors of sched_clock() calls this, but not in an NMI. */
void kfi_clock_changed(void)
{
	const struct kfi_clock_factors *copy;
	unsigned long irq_flags;

	raw_spin_lock_irqsave(&copies_lock, irq_flags);
	copy = make_copy();
	/* Pairs with the address dependency in kfi_clock_with(). */
	smp_store_release(&kfi_current_factors, copy);
	raw_spin_unlock_irqrestore(&copies_lock, irq_flags);
}

/* This has interrupts off. */
static void verify_here(void *unused)
{
	raw_spin_lock(&copies_lock);
	if (kfi_current_factors && !gives_sched_clock(kfi_current_factors))
		WRITE_ONCE(kfi_current_factors, NULL);
	raw_spin_unlock(&copies_lock);
}

/*
 * Make the copy anew, and use it only if it is right on every CPU. A vendor's tree may
 * change the clock in places that do not tell. This must not be called from an interrupt.
 */
void kfi_clock_verify(void)
{
	kfi_clock_changed();
	on_each_cpu(verify_here, NULL, true);
}

#ifdef CONFIG_KFI_TEST_MODULE_MODULE
EXPORT_SYMBOL_NS_GPL(kfi_clock_verify, KFI_TEST);
#endif
