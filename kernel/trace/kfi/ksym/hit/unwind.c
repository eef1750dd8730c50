// SPDX-License-Identifier: GPL-2.0
/*
 * The stack of the code that an exception or a probe has interrupted. ksym_unwind() stores
 * up to @size return addresses, with @ip first, and returns their number.
 */
#include <linux/ftrace.h>
#include <linux/stacktrace.h>

#include "hit.h"

#define STACK_DEPTH 48

static DEFINE_PER_CPU(unsigned long [STACK_DEPTH], ksym_stacks);

#ifdef CONFIG_ARM64
#include <asm/compiler.h>

/*
 * A function that calls no other has no frame record, so the unwinder misses
 * its caller, which is in the link register. In any other function the link
 * register repeats the first frame's address, or points into the function itself.
 */
static unsigned long caller_of_leaf(struct pt_regs *regs, unsigned long ip,
				    unsigned long first_frame)
{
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
	if (!kallsyms_lookup_size_offset(ip, &size, &offset) ||
	    in_range(link, ip - offset, size))
		return 0;
	return link;
}

static unsigned int unwind(struct pt_regs *regs, unsigned long ip, unsigned long *frames,
			   unsigned int size)
{
	unsigned int nr = stack_trace_save_regs(regs, frames + 2, size - 2, 1);

	frames[0] = ip;
	frames[1] = caller_of_leaf(regs, ip, nr ? frames[2] : 0);
	if (frames[1])
		return nr + 2;

	memmove(frames + 1, frames + 2, nr * sizeof(*frames));
	return nr + 1;
}
#else
static unsigned int unwind(struct pt_regs *regs, unsigned long ip, unsigned long *frames,
			   unsigned int size)
{
	return stack_trace_save_regs(regs, frames, size, 0);
}
#endif

unsigned int ksym_unwind(struct pt_regs *regs, unsigned long ip, unsigned long *frames,
			 unsigned int size)
{
	unsigned int nr;

	/* The unwinder's calls would fill the log of the kfi tracer. */
	pause_graph_tracing();
	nr = unwind(regs, ip, frames, size);
	unpause_graph_tracing();
	return nr;
}

/* In the debug exception: the frames of @hit, which are unwound once for all who ask. */
unsigned long *ksym_stack_of(struct ksym_hit *hit)
{
	unsigned long *frames = this_cpu_ptr(ksym_stacks);

	if (!hit->nr_frames)
		hit->nr_frames = ksym_unwind(hit->regs, hit->ip, frames, STACK_DEPTH);
	return frames;
}
