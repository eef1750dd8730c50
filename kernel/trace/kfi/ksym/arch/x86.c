// SPDX-License-Identifier: GPL-2.0
/*
 * Turns an x86 debug exception into a hit.
 *
 * x86 traps after the access, and does not say whether it was a read or a write.
 * The old value is gone by then, so the last value seen stands in for it.
 */
#include <linux/hw_breakpoint.h>
#include <linux/rculist.h>

#include "arch.h"

/* The CPU reports only one of the registers that an access hits, as QEMU's emulation does. */
static bool reports_one __read_mostly;

static __always_inline void take(struct ksym_hit *hit)
{
	s64 hits;

	/* Do not move at once: this exception may still have to handle other stale registers. */
	if (unlikely(!ksym_hit_is_current(hit))) {
		ksym_move_soon();
		return;
	}

	hits = atomic64_add_return(KSYM_ONE_HIT, &hit->slot->value->hits);
	hit->new = ksym_update_value(hit, hits, &hit->old);
	ksym_take_hit(hit);
}

/*
 * "count" has a register for writes and one for any access, and a write fires
 * both in one exception. The write register has the lower number, being the
 * older event, so it is handled first. It saves the instruction's address, and
 * the other register ignores a hit from that address. A flag would not do,
 * because an emulator may report the write register alone.
 */
static __always_inline enum ksym_mode mode_of(struct ksym_slot *slot, enum ksym_mode fired,
					      unsigned long ip)
{
	if (likely(!slot->piece->has_write_event))
		return fired;

	/* A pause disables the two one at a time, and the second alone sees a write as a read. */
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
	const struct ksym_piece *piece = other->piece;
	bool wrote = hit->mode == KSYM_WRITE;

	if (end <= other->address || other_end <= start)
		return KSYM_NO_ACCESS;

	if (ksym_read(other) != READ_ONCE(other->value->last))
		wrote = true;
	else if (start < other->address || end > other_end)
		return KSYM_NO_ACCESS;

	if (piece->has_write_event)
		return wrote ? KSYM_WRITE : KSYM_READ;
	return wrote || piece->mode == KSYM_EITHER ? piece->mode : KSYM_NO_ACCESS;
}

/* With reports_one, give the hit also to the other watches of the same bytes. */
static void pass_to_others(const struct ksym_hit *hit)
{
	struct ksym_watch *watch;

	list_for_each_entry_lockless(watch, &ksym_armed_watches, node) {
		if (watch == hit->slot->watch)
			continue;

		for (unsigned int i = 0; i < watch->nr_pieces; i++) {
			struct ksym_hit copy = *hit;

			copy.slot = this_cpu_ptr(watch->pieces[i].slots);
			copy.view = (struct ksym_view){ };
			copy.mode = implied_mode(hit, copy.slot);
			if (copy.mode && !ksym_slot_is_off(copy.slot))
				take(&copy);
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
		take(&hit);
		if (unlikely(reports_one) && !list_is_singular(&ksym_armed_watches))
			pass_to_others(&hit);
	}

	/*
	 * A storm may keep the worker from running, so have perf disable the event.
	 * Clearing DR7 here would not last: the return from the exception restores it.
	 */
	if (unlikely(ksym_slot_is_off(slot)))
		perf_event_disable_inatomic(event);
}

/* If the CPU reports both registers, the second clears the address that the first has saved. */
bool ksym_arch_calibrate(struct ksym_watch *watch, u32 *word)
{
	guard(preempt)();

	WRITE_ONCE(*word, 0);
	barrier();
	reports_one = this_cpu_read(watch->pieces[0].slots->ip);
	return true;
}

struct perf_event *ksym_arch_create_event(struct ksym_slot *slot, struct perf_event_attr *attr,
					  unsigned int cpu)
{
	return perf_event_create_kernel_counter(attr, cpu, NULL, trapped, slot);
}
