// SPDX-License-Identifier: GPL-2.0
/*
 * x86 traps after the access, and does not say whether it was a read or a
 * write. The old value is gone by then, so the last one seen stands in for it.
 */
#include <linux/hw_breakpoint.h>
#include <linux/stacktrace.h>

#include "arch.h"

/* Reading anew after a lost race keeps a slow CPU from putting back a stale value. */
static __always_inline void take_values(struct ksym_slot *slot, struct ksym_hit *hit)
{
	u64 *last = slot->piece->range.percpu ? &slot->value : &slot->piece->value;

	hit->old = READ_ONCE(*last);
	do {
		hit->new = ksym_read(slot);
	} while (unlikely(!try_cmpxchg(last, &hit->old, hit->new)));
}

/*
 * "count" has a register for writes and one for any access, and a write fires
 * both in one exception. The first has the lower number, being the older event,
 * so it is served first and can tell the second to keep quiet. That goes by the
 * address, because an emulator may report the first alone.
 */
static __always_inline enum ksym_mode mode_of(struct ksym_slot *slot, enum ksym_mode fired,
					      unsigned long ip)
{
	if (likely(!ksym_needs_write_event(&slot->watch->request)))
		return fired;

	if (fired == KSYM_WRITE) {
		slot->ip = ip;
		return KSYM_WRITE;
	}
	if (slot->ip != ip)
		return KSYM_READ;

	slot->ip = 0;
	return KSYM_NO_ACCESS;
}

static void trapped(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	struct ksym_slot *slot = event->overflow_handler_context;
	struct ksym_hit hit = {
		.slot = slot,
		.regs = regs,
		.ip = instruction_pointer(regs),
		.mode = mode_of(slot, hw_breakpoint_type(event), instruction_pointer(regs)),
		.context = ksym_context(regs_irqs_disabled(regs)),
	};

	if (hit.mode) {
		take_values(slot, &hit);
		ksym_take_hit(&hit);
	}

	/* A storm may keep the worker from running. The return puts DR7 back, so not here. */
	if (unlikely(ksym_watch_end(slot->watch)))
		perf_event_disable_inatomic(event);
}

struct perf_event *ksym_arch_create_event(struct ksym_slot *slot, struct perf_event_attr *attr,
					  unsigned int cpu)
{
	return perf_event_create_kernel_counter(attr, cpu, NULL, trapped, slot);
}

unsigned int ksym_arch_unwind(const struct ksym_hit *hit, unsigned long *frames, unsigned int size)
{
	return stack_trace_save_regs(hit->regs, frames, size, 0);
}
