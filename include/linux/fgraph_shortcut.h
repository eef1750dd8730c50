/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A way around fgraph.c for an exclusive user. That user pushes and pops
 * frames itself, with the helpers of kernel/trace/fgraph_frame.h, and hands any
 * call that it does not want to deal with back to fgraph.
 */
#ifndef _LINUX_FGRAPH_SHORTCUT_H
#define _LINUX_FGRAPH_SHORTCUT_H

#include <linux/ftrace.h>
#include <linux/jump_label.h>

/* The only user, if it takes the shortcut. It must outlive an RCU-tasks grace period. */
extern struct fgraph_ops *fgraph_shortcut_user;

/* fgraph's own handling of a return. For an entry, call prepare_ftrace_return(). */
unsigned long fgraph_full_return(struct ftrace_regs *ret_regs);

/* The user defines all that follows. */
bool fgraph_shortcut_suits(const struct fgraph_ops *gops);

/* These run in any context, with no guard against recursion. */
void kfi_enter(unsigned long func, unsigned long *parent, unsigned long frame_pointer,
	       unsigned long *retp, struct ftrace_regs *fregs, struct fgraph_ops *gops);
unsigned long kfi_leave(struct ftrace_regs *ret_regs, struct fgraph_ops *gops);

/* While this key is on, the next two take their place. So they cost the others nothing. */
DECLARE_STATIC_KEY_FALSE(kfi_args_wanted);
void kfi_enter_with_args(unsigned long func, unsigned long *parent, unsigned long frame_pointer,
			 unsigned long *retp, struct ftrace_regs *fregs, struct fgraph_ops *gops);
unsigned long kfi_leave_with_result(struct ftrace_regs *ret_regs, struct fgraph_ops *gops);

/* fgraph gives no registers to entry callbacks. While the key is on, its entries go this way. */
void kfi_enter_with_regs(unsigned long func, unsigned long *parent, unsigned long frame_pointer,
			 struct ftrace_regs *fregs);

static __always_inline bool kfi_wants_args(void)
{
	return IS_ENABLED(CONFIG_KFI_ARGS) && static_branch_unlikely(&kfi_args_wanted);
}

static __always_inline unsigned long fgraph_shortcut_return(struct ftrace_regs *ret_regs,
							    struct fgraph_ops *gops)
{
	return kfi_wants_args() ? kfi_leave_with_result(ret_regs, gops) : kfi_leave(ret_regs, gops);
}

/**
 * fgraph_try_shortcut - for the arch's ftrace_graph_func()
 * @func: the site of the function that is being entered
 * @parent: where its return address is
 * @frame_pointer: as for function_graph_enter()
 * @retp: as for function_graph_enter()
 * @fregs: the registers at the entry
 *
 * Return: true if the entry has been dealt with.
 */
static __always_inline bool fgraph_try_shortcut(unsigned long func, unsigned long *parent,
						unsigned long frame_pointer, unsigned long *retp,
						struct ftrace_regs *fregs)
{
	struct fgraph_ops *gops = NULL;

	if (IS_ENABLED(CONFIG_FUNCTION_GRAPH_SHORTCUT))
		gops = READ_ONCE(fgraph_shortcut_user);
	if (gops && kfi_wants_args())
		kfi_enter_with_args(func, parent, frame_pointer, retp, fregs, gops);
	else if (gops)
		kfi_enter(func, parent, frame_pointer, retp, fregs, gops);
	else if (kfi_wants_args())
		kfi_enter_with_regs(func, parent, frame_pointer, fregs);
	else
		return false;
	return true;
}

#endif /* _LINUX_FGRAPH_SHORTCUT_H */
