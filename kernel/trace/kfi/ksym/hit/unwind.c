// SPDX-License-Identifier: GPL-2.0
/*
 * The stack of an access. ksym_unwind() stores up to @size return addresses, with
 * the hit's own address first, and returns their number.
 */
#include <linux/ftrace.h>
#include <linux/stacktrace.h>

#include "hit.h"

#ifdef CONFIG_ARM64
#include <asm/compiler.h>

/*
 * A function that calls no other has no frame record, so the unwinder misses
 * its caller, which is in the link register. In any other function the link
 * register repeats the first frame's address, or points into the function itself.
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

unsigned int ksym_unwind(const struct ksym_hit *hit, unsigned long *frames, unsigned int size)
{
	unsigned int nr = stack_trace_save_regs(hit->regs, frames + 2, size - 2, 1);

	frames[0] = hit->ip;
	frames[1] = caller_of_leaf(hit, nr ? frames[2] : 0);
	if (frames[1])
		return nr + 2;

	memmove(frames + 1, frames + 2, nr * sizeof(*frames));
	return nr + 1;
}
#else
unsigned int ksym_unwind(const struct ksym_hit *hit, unsigned long *frames, unsigned int size)
{
	return stack_trace_save_regs(hit->regs, frames, size, 0);
}
#endif
