// SPDX-License-Identifier: GPL-2.0
/*
 * arm64 traps before the access. The instruction is then stepped, so both
 * values are read from memory, and the CPU says what kind of access it is.
 */
#include <linux/ftrace.h>
#include <linux/hardirq.h>
#include <linux/hw_breakpoint.h>
#include <linux/stacktrace.h>
#include <asm/compiler.h>
#include <asm/insn.h>

#include "arch.h"

/* No loop of the kernel has its exclusive store further from the load. */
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
 * An exception makes an exclusive store fail, and the loop around it tries
 * again: it would never get through. A load alone, to wait for a change, is fine.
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

static void before_step(struct stepped_watchpoint *stepped, struct pt_regs *regs, bool write)
{
	struct ksym_slot *slot = slot_of(stepped);
	enum ksym_mode wanted = slot->watch->request.mode;
	u32 insn = insn_at(instruction_pointer(regs));

	slot->ip = instruction_pointer(regs);
	slot->value = ksym_read(slot);

	/* To a watch for both, the CPU reports an atomic operation as a read. */
	if (is_in_exclusive_loop(slot->ip, insn))
		slot->mode = KSYM_NO_ACCESS;
	else if (wanted != KSYM_EITHER)
		slot->mode = wanted;
	else
		slot->mode = write || is_atomic(insn) ? KSYM_WRITE : KSYM_READ;
}

static bool after_step(struct stepped_watchpoint *stepped, struct pt_regs *regs)
{
	struct ksym_slot *slot = slot_of(stepped);
	struct ksym_hit hit = {
		.slot = slot,
		.regs = regs,
		.ip = slot->ip,
		.old = slot->value,
		.new = ksym_read(slot),
		.mode = slot->mode,
	};

	/*
	 * Like an NMI this can interrupt any code, and tracing takes its careful
	 * paths only if it is told so. The exception's own preempt count is left out.
	 */
	__nmi_enter();
	__preempt_count_sub(PREEMPT_DISABLE_OFFSET);

	hit.context = ksym_context(!interrupts_enabled(regs));
	if (likely(hit.mode))
		ksym_take_hit(&hit);
	else
		ksym_end_watch(slot->watch, KSYM_END_EXCLUSIVE, &hit);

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

/*
 * A function that calls no other has no frame record, so the unwinder misses
 * its caller, which is in the link register. In any other function that holds
 * the first frame's address again, or one in the function itself.
 */
static unsigned long caller_of_leaf(const struct ksym_hit *hit, unsigned long first_frame)
{
	struct pt_regs *regs = hit->regs;
	unsigned long link = ptrauth_strip_kernel_insn_pac(procedure_link_pointer(regs));
	unsigned long size, offset;
	int index = 0;

	link = ftrace_graph_ret_addr(current, &index, link, (unsigned long *)frame_pointer(regs));
	if (link == first_frame || !(core_kernel_text(link) || is_module_text_address(link)))
		return 0;
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	if (link == (unsigned long)return_to_handler)
		return 0;
#endif

	/* This takes no lock. */
	if (!kallsyms_lookup_size_offset(hit->ip, &size, &offset) ||
	    in_range(link, hit->ip - offset, size))
		return 0;
	return link;
}

unsigned int ksym_arch_unwind(const struct ksym_hit *hit, unsigned long *frames, unsigned int size)
{
	unsigned int nr = stack_trace_save_regs(hit->regs, frames + 2, size - 2, 1);

	frames[0] = hit->ip;
	frames[1] = caller_of_leaf(hit, nr ? frames[2] : 0);
	if (frames[1])
		return nr + 2;

	memmove(frames + 1, frames + 2, nr * sizeof(*frames));
	return nr + 1;
}
