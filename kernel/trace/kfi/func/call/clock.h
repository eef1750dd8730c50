/* SPDX-License-Identifier: GPL-2.0 */
/*
 * sched_clock(), inline.
 *
 * Most of what a reading of sched_clock() costs goes to finding the counter and to
 * guarding the factors that scale it, which hardly ever change. Where the clock is the
 * CPU's own counter, clock.c keeps a copy of them, and the result is exactly the same.
 *
 * A reader needs no guard against preemption. If it is preempted across a change of the
 * factors its reading may be wrong, but its frame is then marked, and the clock read again.
 */
#ifndef _KFI_FUNC_CLOCK_H
#define _KFI_FUNC_CLOCK_H

#include <linux/math64.h>
#include <linux/timex.h>

#include "../../../fgraph_frame.h"

/**
 * struct kfi_clock_factors - how the counter becomes the time
 * @mult: what it is multiplied by
 * @ns: what is added at the end
 * @cycles: what is first taken off it; not on x86
 * @mask: the bits of that difference which count; not on x86
 * @shift: by how many bits the product is shifted right. On x86 it is always 32.
 * @is_physical: on arm64, the counter is the physical one and not the virtual one
 */
struct kfi_clock_factors {
	u64	mult;
	u64	ns;
	u64	cycles;
	u64	mask;
	u32	shift;
	u32	is_physical;
};

extern const struct kfi_clock_factors *kfi_current_factors;

#ifdef CONFIG_KFI_INLINE_CLOCK
void kfi_clock_verify(void);
#else
static inline void kfi_clock_verify(void) { }
#endif

/* Returns NULL if the time has to come from fgraph_clock(). */
static __always_inline const struct kfi_clock_factors *kfi_clock_factors(void)
{
	return IS_ENABLED(CONFIG_KFI_INLINE_CLOCK) ? READ_ONCE(kfi_current_factors) : NULL;
}

static __always_inline u64 kfi_clock_with(const struct kfi_clock_factors *factors)
{
#if defined(CONFIG_X86_64)
	return factors->ns + mul_u64_u64_shr(rdtsc(), factors->mult, 32);
#elif defined(CONFIG_ARM64)
	const u64 count = factors->is_physical ? __arch_counter_get_cntpct() :
						 __arch_counter_get_cntvct();
	const u64 cycles = (count - factors->cycles) & factors->mask;

	return factors->ns + (cycles * factors->mult >> factors->shift);
#else
	return fgraph_clock();
#endif
}

static __always_inline u64 kfi_clock(void)
{
	const struct kfi_clock_factors *factors = kfi_clock_factors();

	return likely(factors) ? kfi_clock_with(factors) : fgraph_clock();
}

#endif /* _KFI_FUNC_CLOCK_H */
