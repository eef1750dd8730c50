/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Scratch memory for a hit: a stack of bytes on each CPU. Take memory with preemption
 * off, and give it back in reverse order. A hit that interrupts another gets the bytes
 * above those of the first. A probe that recurses runs out of memory, which ends the
 * recursion.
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

/* Allocated when the first plan is armed, and never freed */
extern struct kptrace_scratch __percpu *kptrace_scratch;

static __always_inline void kptrace_scratch_put(unsigned int size)
{
	barrier();
	this_cpu_sub(kptrace_scratch->used, ALIGN(size, 8));
}

/* Returns NULL if there is no room, and the caller must then not give anything back. */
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
