/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A way around fgraph.c for an exclusive user. The arch's trampolines call that user
 * directly. It pushes and pops frames itself, with the helpers of
 * kernel/trace/fgraph_frame.h, and hands any call that it does not want back to fgraph.
 */
#ifndef _LINUX_FGRAPH_SHORTCUT_H
#define _LINUX_FGRAPH_SHORTCUT_H

#include <linux/ftrace.h>

#ifdef CONFIG_FUNCTION_GRAPH_SHORTCUT
/* What fgraph_shortcut_for() gave for the only user. It must outlive an RCU-tasks grace period. */
extern void *fgraph_shortcut_user;

/* fgraph's own handling of an entry, for which neither arch needs the other arguments */
static __always_inline void fgraph_full_entry(unsigned long func, struct ftrace_regs *fregs)
{
	ftrace_graph_func(func, 0, NULL, fregs);
}

unsigned long fgraph_full_return(struct ftrace_regs *ret_regs);

/* The user defines the rest. This returns NULL unless @gops, which has its slot, is that user. */
void *fgraph_shortcut_for(struct fgraph_ops *gops);

/*
 * This and ftrace_return_to_handler() get every call, whoever the users of fgraph are.
 * They run in any context, with no guard against recursion.
 */
void fgraph_shortcut_entry(unsigned long func, unsigned long parent, struct ftrace_ops *ops,
			   struct ftrace_regs *fregs);
#endif

#endif /* _LINUX_FGRAPH_SHORTCUT_H */
