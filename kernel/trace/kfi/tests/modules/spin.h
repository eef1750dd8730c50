/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_TESTS_SPIN_H
#define _KFI_TESTS_SPIN_H

#include <linux/time64.h>
#include <linux/trace_clock.h>

/* By the tracers' own clock. udelay() can be far too short on an emulated CPU. */
static __always_inline void spin(unsigned int us)
{
	u64 end = trace_clock_local() + (u64)us * NSEC_PER_USEC;

	while (trace_clock_local() < end)
		barrier();
}

#endif /* _KFI_TESTS_SPIN_H */
