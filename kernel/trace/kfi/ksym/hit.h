/* SPDX-License-Identifier: GPL-2.0 */
/* An access to a watched variable, on its way from the exception to the buffers */
#ifndef _KFI_KSYM_HIT_H
#define _KFI_KSYM_HIT_H

#include <linux/uaccess.h>

#include "watch.h"

/**
 * struct ksym_hit - what the architecture knows of an access
 * @slot: the register that fired
 * @regs: those of the code that made the access, just after it
 * @ip: the instruction; on x86, the one after it
 * @old: the value before
 * @new: the value after
 * @mode: KSYM_EITHER if the CPU does not tell
 * @context: the flags and the preempt count of that code, as records have them
 * @nr_frames: how much of its stack log.c has unwound so far
 */
struct ksym_hit {
	struct ksym_slot	*slot;
	struct pt_regs		*regs;
	unsigned long		ip;
	u64			old;
	u64			new;
	enum ksym_mode		mode;
	unsigned int		context;
	unsigned int		nr_frames;
};

/* The value now, or 0 if the memory has been unmapped. Any context. */
static __always_inline u64 ksym_read(const struct ksym_slot *slot)
{
	const void *from = (const void *)slot->address;
	unsigned long len = slot->piece->range.len;
	union { u8 b; u16 h; u32 w; u64 d; } value;

	pagefault_disable();
	if (len == sizeof(u32)) {
		__get_kernel_nofault(&value.w, from, u32, fault);
		value.d = value.w;
	} else if (len == sizeof(u64)) {
		__get_kernel_nofault(&value.d, from, u64, fault);
	} else if (len == sizeof(u16)) {
		__get_kernel_nofault(&value.h, from, u16, fault);
		value.d = value.h;
	} else {
		__get_kernel_nofault(&value.b, from, u8, fault);
		value.d = value.b;
	}
	pagefault_enable();
	return value.d;

fault:
	pagefault_enable();
	return 0;
}

/* In the handler, which counts as an NMI: the context of the code that it interrupted */
static __always_inline unsigned int ksym_context(bool irqs_off)
{
	unsigned int context = tracing_gen_ctx_irq_test(irqs_off ? TRACE_FLAG_IRQS_OFF : 0);
	unsigned int outer = preempt_count() - NMI_OFFSET - HARDIRQ_OFFSET;

	if (!(outer & NMI_MASK))
		context &= ~(TRACE_FLAG_NMI << 16);
	if (!(outer & HARDIRQ_MASK))
		context &= ~(TRACE_FLAG_HARDIRQ << 16);
	return context;
}

/* hit.c */
void ksym_take_hit(struct ksym_hit *hit);
void ksym_end_watch(struct ksym_watch *watch, enum ksym_note end, const struct ksym_hit *cause);

#endif /* _KFI_KSYM_HIT_H */
