/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An access to a watched variable, on its way from the exception to the buffers.
 * Other directories include only this header.
 */
#ifndef _KFI_KSYM_HIT_H
#define _KFI_KSYM_HIT_H

#include <linux/irq_work.h>
#include <linux/static_call.h>
#include <linux/uaccess.h>

#include "watch.h"

/**
 * struct ksym_hit - what the architecture knows of an access
 * @slot: the register that fired
 * @regs: the registers of the code that made the access, just after it
 * @ip: the address of the instruction; on x86, of the one after it
 * @old: the value before
 * @new: the value after
 * @mode: the kind of access; KSYM_EITHER if the CPU does not tell
 * @context: the flags and the preempt count of that code, as records have them
 * @nr_frames: the depth of its stack once log.c has unwound that, and 0 before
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

/**
 * struct ksym_consumer - an instance that records watches
 * @base: the ways in which it records them
 * @group: the watches that it records; NULL for a moment after it is added
 */
struct ksym_consumer {
	struct kfi_consumer	base;
	struct ksym_group	*group;
};

extern struct kfi_consumers ksym_consumers;

static __always_inline struct ksym_group *ksym_group_of(const struct kfi_consumer *consumer)
{
	return READ_ONCE(container_of_const(consumer, struct ksym_consumer, base)->group);
}

/* perf records the watches of the top level. */
static __always_inline bool ksym_perf_records(const struct ksym_group *group)
{
	return READ_ONCE(ksym_consumers.perf) && group == &ksym_watches;
}

/* Read the watched bytes, or 0 if they have been unmapped. Any context. */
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

/* The record flags of the interrupted code. The handler itself counts as an NMI. */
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

/*
 * The two hooks by which a hit calls upwards. watches.c sets the function of the
 * first, which runs its worker. event.c sets the second, which fires the tracepoint.
 */
extern struct irq_work ksym_kick;
DECLARE_STATIC_CALL(ksym_send_to_perf, void (const struct ksym_access_entry *entry));

/* hit.c */
void ksym_take_hit(struct ksym_hit *hit);
void ksym_end_watch(struct ksym_watch *watch, enum ksym_note end, const struct ksym_hit *cause);

/* log.c */
extern const char ksym_mode_names[KSYM_EITHER + 1][sizeof_field(struct ksym_access_entry, mode)];
void ksym_log_hit(struct ksym_hit *hit);
void ksym_log_note(const struct ksym_watch *watch, enum ksym_note note,
		   const struct ksym_hit *cause);

/* unwind.c */
unsigned int ksym_unwind(const struct ksym_hit *hit, unsigned long *frames, unsigned int size);

#endif /* _KFI_KSYM_HIT_H */
