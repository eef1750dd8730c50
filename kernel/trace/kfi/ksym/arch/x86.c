// SPDX-License-Identifier: GPL-2.0
/*
 * x86 traps after the access, and does not say whether it was a read or a
 * write. The old value is gone by then, so the last one seen stands in for it.
 */
#include <linux/hw_breakpoint.h>
#include <linux/rculist.h>
#include <linux/stacktrace.h>
#include <asm/debugreg.h>

#include "arch.h"

/* Of the registers that an access hits, only one is reported. QEMU's emulation is so. */
static bool reports_one __read_mostly;

static __always_inline u64 *last_value(struct ksym_slot *slot)
{
	return slot->piece->range.percpu ? &slot->value : &slot->piece->value;
}

void ksym_arch_note_value(struct ksym_slot *slot)
{
	unsigned long dr7;

	guard(irqsave)();
	dr7 = local_db_save();
	WRITE_ONCE(*last_value(slot), ksym_read(slot));
	local_db_restore(dr7);
}

/* Reading anew after a lost race keeps a slow CPU from putting back a stale value. */
static __always_inline void take_values(struct ksym_slot *slot, struct ksym_hit *hit)
{
	u64 *last = last_value(slot);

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

	/* The two are not disabled together, and the second alone takes a write for a read. */
	if (READ_ONCE(slot->load->paused))
		return KSYM_NO_ACCESS;

	if (fired == KSYM_WRITE) {
		slot->ip = ip;
		return KSYM_WRITE;
	}
	if (slot->ip != ip)
		return KSYM_READ;

	slot->ip = 0;
	return KSYM_NO_ACCESS;
}

/* The kind of hit that @other has certainly had from the access of @hit, if any */
static enum ksym_mode implied_mode(const struct ksym_hit *hit, struct ksym_slot *other)
{
	unsigned long start = hit->slot->address, end = start + hit->slot->piece->range.len;
	unsigned long other_end = other->address + other->piece->range.len;
	const struct ksym_request *request = &other->watch->request;
	bool wrote = hit->mode == KSYM_WRITE;

	if (end <= other->address || other_end <= start)
		return KSYM_NO_ACCESS;

	if (ksym_read(other) != READ_ONCE(*last_value(other)))
		wrote = true;
	else if (start < other->address || end > other_end)
		return KSYM_NO_ACCESS;

	if (ksym_needs_write_event(request))
		return wrote ? KSYM_WRITE : KSYM_READ;
	return wrote || request->mode == KSYM_EITHER ? request->mode : KSYM_NO_ACCESS;
}

/* With reports_one, a watch would blind the others on the same variable. */
static void pass_to_others(const struct ksym_hit *hit)
{
	struct ksym_watch *watch;

	list_for_each_entry_lockless(watch, &ksym_armed_watches, node) {
		if (watch == hit->slot->watch)
			continue;

		for (unsigned int i = 0; i < watch->nr_pieces; i++) {
			struct ksym_hit copy = *hit;

			copy.slot = this_cpu_ptr(watch->pieces[i].slots);
			copy.mode = implied_mode(hit, copy.slot);
			if (copy.mode && !ksym_slot_is_off(copy.slot)) {
				take_values(copy.slot, &copy);
				ksym_take_hit(&copy);
			}
		}
	}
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
		if (unlikely(reports_one) && !list_is_singular(&ksym_armed_watches))
			pass_to_others(&hit);
	}

	/* A storm may keep the worker from running. The return puts DR7 back, so not here. */
	if (unlikely(ksym_slot_is_off(slot)))
		perf_event_disable_inatomic(event);
}

/* A write hits both registers of a "count", and the second clears the first one's ip. */
void ksym_arch_calibrate(void)
{
	static bool done;
	static u32 bait;
	struct ksym_watch *watch = done ? NULL : ksym_bait_arm(&bait, KSYM_EITHER);

	if (!watch)
		return;

	scoped_guard(preempt) {
		WRITE_ONCE(bait, 0);
		barrier();
		reports_one = this_cpu_read(watch->pieces[0].slots->ip);
	}
	ksym_bait_free(watch);
	done = true;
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
