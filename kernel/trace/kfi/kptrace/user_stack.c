// SPDX-License-Identifier: GPL-2.0
/* The callers of the current task in user space. Task context, with preemption off. */
#include <linux/stacktrace.h>
#include <linux/uprobes.h>

#include "registers.h"
#include "user_stack.h"

static __always_inline bool has_hooked_returns(void)
{
#ifdef CONFIG_UPROBES
	return current->utask && current->utask->return_instances;
#else
	return false;
#endif
}

/*
 * If uprobes has replaced the return address @address, return the real one. It
 * is that of the innermost hooked call that began with its stack at or above @sp.
 */
static unsigned long real_return_address(unsigned long address, unsigned long sp)
{
#ifdef CONFIG_UPROBES
	const struct return_instance *call;

	if (!has_hooked_returns() || address != uprobe_get_trampoline_vaddr())
		return address;

	for (call = current->utask->return_instances; call; call = call->next) {
		if (call->stack >= sp)
			return call->orig_ret_vaddr;
	}
#endif
	return address;
}

/* @regs are those of a function's first instruction. A hooked function may have jumped there. */
unsigned long kptrace_user_call_site(struct pt_regs *regs)
{
	return real_return_address(kptrace_user_return_address(regs), user_stack_pointer(regs));
}

#ifdef CONFIG_USER_STACKTRACE_SUPPORT
/*
 * The unwinder does not say where it found each address. A hooked function with
 * no frame is not among them, so follow the frame pointers again to match the rest.
 */
static void undo_return_hooks(struct pt_regs *regs, unsigned long *frames, unsigned int nr)
{
	unsigned long fp = frame_pointer(regs);

	for (unsigned int i = 1; i < nr; i++) {
		frames[i] = real_return_address(frames[i], fp + 1);
		if (copy_from_user_nofault(&fp, (const void __user *)fp, sizeof(fp)))
			break;
	}
}

/* Fill in up to @nr of @frames. */
void kptrace_save_user_stack(const struct kptrace_hit *hit, unsigned long *frames, unsigned int nr)
{
	unsigned int saved = stack_trace_save_user(frames, nr);

	if (has_hooked_returns())
		undo_return_hooks(hit->regs, frames, saved);

	/* At a function's entry the caller is in no frame yet, so the unwinder missed it. */
	if (hit->point->source == KPTRACE_PROGRAM && hit->ip && nr > 1) {
		memmove(frames + 2, frames + 1, (nr - 2) * sizeof(*frames));
		frames[1] = hit->ip;
	}
}
#endif
