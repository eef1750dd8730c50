/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads a function's arguments, and in a program its caller, from the registers at its first
 * instruction, for each architecture. Preemption must be off.
 */
#ifndef _KFI_KPTRACE_REGISTERS_H
#define _KFI_KPTRACE_REGISTERS_H

#include <linux/ptrace.h>
#include <linux/uaccess.h>

#include "../log/log.h"

static __always_inline void kptrace_get_args(struct pt_regs *regs, unsigned long *args)
{
#if defined(CONFIG_X86_64)
	args[0] = regs->di;
	args[1] = regs->si;
	args[2] = regs->dx;
	args[3] = regs->cx;
	args[4] = regs->r8;
	args[5] = regs->r9;
#elif defined(CONFIG_ARM64)
	memcpy(args, regs->regs, KPTRACE_NR_ARGS * sizeof(*args));
#else
	memcpy(args, regs->uregs, 4 * sizeof(*args));
	args[4] = user_mode(regs) ? 0 : regs_get_kernel_stack_nth(regs, 0);
	args[5] = user_mode(regs) ? 0 : regs_get_kernel_stack_nth(regs, 1);
#endif
}

static __always_inline void kptrace_get_user_args(struct pt_regs *regs, unsigned long *args)
{
#ifdef CONFIG_X86_64
	/* A 32-bit program passes its arguments on the stack, above the return address. */
	if (unlikely(!user_64bit_mode(regs))) {
		const u32 __user *stack = (const u32 __user *)regs->sp + 1;

		for (int i = 0; i < KPTRACE_NR_ARGS; i++) {
			u32 arg;

			args[i] = copy_from_user_nofault(&arg, stack + i, sizeof(arg)) ? 0 : arg;
		}
		return;
	}
#endif
	kptrace_get_args(regs, args);
}

static __always_inline unsigned long kptrace_user_return_address(struct pt_regs *regs)
{
#if defined(CONFIG_X86_64)
	unsigned long address = 0;

	if (copy_from_user_nofault(&address, (const void __user *)regs->sp,
				   user_64bit_mode(regs) ? 8 : 4))
		return 0;
	return address;
#elif defined(CONFIG_ARM64)
	return ptrauth_strip_user_insn_pac(procedure_link_pointer(regs));
#else
	return regs->ARM_lr;
#endif
}

/* Given the registers at a return, the value that the stack pointer had at the entry */
static __always_inline unsigned long kptrace_user_entry_sp(struct pt_regs *regs)
{
#ifdef CONFIG_X86_64
	return regs->sp - (user_64bit_mode(regs) ? 8 : 4);
#else
	return user_stack_pointer(regs);
#endif
}

#endif /* _KFI_KPTRACE_REGISTERS_H */
