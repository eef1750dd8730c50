// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the callers of the current task in user space, even where uprobes has replaced
 * their return addresses. Task context only.
 */
#include <linux/stacktrace.h>
#include <linux/uprobes.h>

#include "internal.h"

static __always_inline bool has_hooked_returns(void)
{
#ifdef CONFIG_UPROBES
	return current->utask && current->utask->return_instances;
#else
	return false;
#endif
}

/*
 * If @address is the trampoline of uprobes, return the address that it replaced. That
 * belongs to the innermost hooked call that began with its stack at or above @sp.
 */
unsigned long kptrace_real_return_address(unsigned long address, unsigned long sp)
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

#ifdef CONFIG_USER_STACKTRACE_SUPPORT
/*
 * Replace the trampolines in @frames with the real addresses. Counting them is not
 * enough, since a hooked function that has no frame is missing from @frames. So follow
 * the frame pointers again, to learn where on the stack each address was.
 */
static void undo_return_hooks(struct pt_regs *regs, unsigned long *frames, unsigned int nr)
{
	unsigned long fp = frame_pointer(regs);

	for (unsigned int i = 1; i < nr; i++) {
		frames[i] = kptrace_real_return_address(frames[i], fp + 1);
		if (copy_from_user_nofault(&fp, (const void __user *)fp, sizeof(fp)))
			break;
	}
}

/* Save up to @nr frames of the user stack in @frames. */
void kptrace_save_user_stack(const struct kptrace_hit *hit, unsigned long *frames, unsigned int nr)
{
	unsigned int saved = stack_trace_save_user(frames, nr);

	if (has_hooked_returns())
		undo_return_hooks(hit->regs, frames, saved);

	/* At a function's entry the caller is in no frame yet, so the unwinder missed it. */
	if (hit->point->source == KPTRACE_SOURCE_UPROBE && hit->ip && nr > 1) {
		memmove(frames + 2, frames + 1, (nr - 2) * sizeof(*frames));
		frames[1] = hit->ip;
	}
}
#endif
