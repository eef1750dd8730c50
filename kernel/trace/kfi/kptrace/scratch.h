/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Memory for a hit: a stack of bytes on each CPU. Take it with preemption off,
 * and give it back in reverse order. Whatever interrupts takes the bytes above,
 * and a probe that recurses runs out.
 */
#ifndef _KFI_KPTRACE_SCRATCH_H
#define _KFI_KPTRACE_SCRATCH_H

#include <linux/align.h>
#include <linux/percpu.h>
#include <linux/sizes.h>

struct kptrace_scratch {
	unsigned int	used;
	char		bytes[SZ_16K - 8] __aligned(8);
};

/* Allocated for the first user, and kept */
extern struct kptrace_scratch __percpu *kptrace_scratch;

static __always_inline void kptrace_scratch_put(unsigned int size)
{
	barrier();
	this_cpu_sub(kptrace_scratch->used, ALIGN(size, 8));
}

/* Returns NULL if there is no room; there is then nothing to give back. */
static __always_inline void *kptrace_scratch_get(unsigned int size)
{
	unsigned int end = this_cpu_add_return(kptrace_scratch->used, ALIGN(size, 8));

	barrier();
	if (likely(end <= sizeof_field(struct kptrace_scratch, bytes)))
		return this_cpu_ptr(kptrace_scratch)->bytes + end - ALIGN(size, 8);

	kptrace_scratch_put(size);
	return NULL;
}

#endif /* _KFI_KPTRACE_SCRATCH_H */
