/* SPDX-License-Identifier: GPL-2.0 */
/* For the tracers that put a kprobe on the first instruction of a function */
#ifndef _KFI_CORE_KPROBE_H
#define _KFI_CORE_KPROBE_H

#if defined(CONFIG_KFI_KSYM) || defined(CONFIG_KFI_KPTRACE)
#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/ptrace.h>

#include "../text/text.h"

/* register_kprobe() leaves this check to its callers. */
static inline bool kfi_is_notrace(unsigned long address)
{
#if defined(CONFIG_DYNAMIC_FTRACE) && !defined(CONFIG_KPROBE_EVENTS_ON_NOTRACE)
	unsigned long size, offset;

	return kallsyms_lookup_size_offset(address, &size, &offset) &&
	       !ftrace_location_range(address, address + size - 1);
#else
	return false;
#endif
}

/* Returns KFI_OK, or why the function at @address must not be probed. */
static inline enum kfi_error kfi_kprobe_check(unsigned long address)
{
	if (within_kprobe_blacklist(address))
		return KFI_ERR_NOKPROBE;
	return kfi_is_notrace(address) ? KFI_ERR_PROBE_NOTRACE : KFI_OK;
}

/* Is the kprobe built on ftrace, which is disabled? It would register, but never fire. */
static inline bool kfi_kprobe_lacks_ftrace(unsigned long address)
{
#ifdef CONFIG_KPROBES_ON_FTRACE
	return !READ_ONCE(ftrace_enabled) && ftrace_location(address);
#else
	return false;
#endif
}

/*
 * The caller of a kernel function, given the registers at its first instruction. fgraph
 * or a kretprobe may have replaced the return address with its trampoline, for this call
 * or for one that ended in a tail call here. Preemption must be off.
 */
static __always_inline unsigned long kfi_call_site(struct pt_regs *regs)
{
	struct llist_node *cursor = NULL;
	unsigned long address, *frame;
	int index = 0;

#if defined(CONFIG_X86_64)
	frame = (unsigned long *)regs->sp;
	address = READ_ONCE_NOCHECK(*frame);
#elif defined(CONFIG_ARM64)
	frame = (unsigned long *)frame_pointer(regs);
	address = ptrauth_strip_kernel_insn_pac(procedure_link_pointer(regs));
#else
	frame = (unsigned long *)regs->ARM_fp;
	address = regs->ARM_lr;
#endif

	address = ftrace_graph_ret_addr(current, &index, address, frame);
	while (unlikely(is_kretprobe_trampoline(address)))
		address = ftrace_graph_ret_addr(current, &index,
						kretprobe_find_ret_addr(current, frame, &cursor),
						frame);
	return address;
}
#endif

#endif /* _KFI_CORE_KPROBE_H */
