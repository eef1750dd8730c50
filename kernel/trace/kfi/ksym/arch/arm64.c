// SPDX-License-Identifier: GPL-2.0
/*
 * Turns an arm64 watchpoint exception into a hit.
 *
 * arm64 traps before the access. The instruction is then stepped, so both
 * values are read from memory, and the CPU says what kind of access it is.
 */
#include <linux/hardirq.h>
#include <linux/hw_breakpoint.h>
#include <asm/insn.h>

#include "arch.h"

/* No loop in the kernel has more instructions from its exclusive load to its store. */
#define EXCLUSIVE_LOOP_INSNS	8

static u32 insn_at(unsigned long ip)
{
	__le32 insn;

	return get_kernel_nofault(insn, (const __le32 *)ip) ? 0 : le32_to_cpu(insn);
}

/* The helpers of asm/insn.h know only some of these, and take LDAR for an exclusive. */
static bool is_atomic(u32 insn)
{
	bool is_ldapr = (insn & 0x3f20fc00) == 0x3820c000;

	return ((insn & 0x3f200c00) == 0x38200000 && !is_ldapr) ||	/* LDADD..., SWP */
	       aarch64_insn_is_cas(insn) || (insn & 0xbfa07c00) == 0x08207c00;	/* CASP */
}

static bool is_exclusive(u32 insn)
{
	return (insn & 0x3f800000) == 0x08000000 && !is_atomic(insn);
}

/*
 * An exception makes an exclusive store fail, so the loop around the store would
 * retry for ever. An exclusive load alone, which waits for a change, is harmless.
 */
static bool is_in_exclusive_loop(unsigned long ip, u32 insn)
{
	if (likely(!is_exclusive(insn)))
		return false;

	for (unsigned int i = 0; i < EXCLUSIVE_LOOP_INSNS; i++) {
		insn = insn_at(ip + i * AARCH64_INSN_SIZE);
		if (is_exclusive(insn) && aarch64_insn_is_store_ex(insn))
			return true;
	}
	return false;
}

static struct ksym_slot *slot_of(struct stepped_watchpoint *stepped)
{
	return container_of(stepped, struct ksym_slot, stepped);
}

/* Memory must hold what the last hit left, unless another CPU is in the midst of a hit. */
static void read_old_value(struct ksym_slot *slot)
{
	struct ksym_value *value = slot->value;
	const s64 hits = atomic64_add_return(KSYM_ONE_HIT + 1, &value->hits);

	slot->step.hits = hits;
	slot->step.found = ksym_read(slot);
	slot->step.expected = READ_ONCE(value->last);
	/* A CPU whose write has been read here has counted its hit before. */
	smp_rmb();
	if (hits % KSYM_ONE_HIT != 1 || hits != atomic64_read(&value->hits))
		slot->step.expected = slot->step.found;
}

static void before_step(struct stepped_watchpoint *stepped, struct pt_regs *regs, bool write)
{
	struct ksym_slot *slot = slot_of(stepped);
	u32 insn = insn_at(instruction_pointer(regs));

	slot->ip = instruction_pointer(regs);
	slot->step.address = slot->address;
	read_old_value(slot);

	/* To a watch for both, the CPU reports an atomic operation as a read. */
	if (is_in_exclusive_loop(slot->ip, insn))
		slot->step.mode = KSYM_NO_ACCESS;
	else if (slot->piece->mode != KSYM_EITHER)
		slot->step.mode = slot->piece->mode;
	else
		slot->step.mode = write || is_atomic(insn) ? KSYM_WRITE : KSYM_READ;
}

static noinline void take_unseen(const struct ksym_hit *hit)
{
	struct ksym_hit change = *hit;

	change.old = hit->slot->step.expected;
	change.new = hit->slot->step.found;
	ksym_take_unseen(&change);
}

static void take(struct ksym_hit *hit)
{
	struct ksym_slot *slot = hit->slot;
	u64 last;

	/* If the instruction has written the watch's pointer too, the register has moved. */
	if (unlikely(slot->address != slot->step.address))
		return;

	/* Do not wait for an interrupt: an exclusive loop of the next owner would never end. */
	if (unlikely(!ksym_hit_is_current(hit))) {
		ksym_move_here(slot->watch);
		return;
	}

	if (unlikely(!hit->mode)) {
		ksym_end_watch(slot->watch, KSYM_END_EXCLUSIVE, hit);
		return;
	}

	if (unlikely(slot->step.found != slot->step.expected))
		take_unseen(hit);
	hit->new = ksym_update_value(hit, slot->step.hits, &last);
	ksym_take_hit(hit);
}

static bool after_step(struct stepped_watchpoint *stepped, struct pt_regs *regs)
{
	struct ksym_slot *slot = slot_of(stepped);
	struct ksym_hit hit = {
		.slot = slot,
		.regs = regs,
		.ip = slot->ip,
		.old = slot->step.found,
		.mode = slot->step.mode,
	};

	/*
	 * Like an NMI this can interrupt any code, but tracing takes its NMI-safe paths
	 * only if in_nmi(). Records leave out the exception's own preempt count.
	 */
	__nmi_enter();
	__preempt_count_sub(PREEMPT_DISABLE_OFFSET);

	hit.context = ksym_context(!interrupts_enabled(regs));
	take(&hit);
	/* Whoever sees that the step is over must see the value that it has left. */
	atomic64_dec_return_release(&slot->value->hits);

	__preempt_count_add(PREEMPT_DISABLE_OFFSET);
	__nmi_exit();
	return !ksym_slot_is_off(slot);
}

struct perf_event *ksym_arch_create_event(struct ksym_slot *slot, struct perf_event_attr *attr,
					  unsigned int cpu)
{
	slot->stepped.before = before_step;
	slot->stepped.after = after_step;
	return perf_event_create_kernel_counter(attr, cpu, NULL, stepped_watchpoint_handler,
						&slot->stepped);
}
