// SPDX-License-Identifier: GPL-2.0
/*
 * The stacktrace and userstacktrace options. A call is logged from fgraph's
 * return hook, when the function has left the stack. So the frames of the
 * tracer are cut off, and the function is put in their place.
 */
#include <linux/stacktrace.h>

#include "../core/writing.h"
#include "frame.h"
#include "stack.h"

#define STACK_FRAMES	96
/* What the callback's own frames are replaced with: the function and its call site */
#define HEAD_FRAMES	2
/* return_to_handler() makes its call within so many bytes. */
#define HOOK_BYTES	64

/* One for NMIs and one for the rest */
static DEFINE_PER_CPU(unsigned long [2][HEAD_FRAMES + STACK_FRAMES], stack_buffers);

/* Where the call of @frame returns to, also after a tail call */
static unsigned long returns_to(const struct kfi_frame *frame)
{
	struct kfi_frame jumper = *frame;

	for (;;) {
		u16 flags = 0;
		const unsigned long site = kfi_frame_call_site(current, &jumper, &flags);

		if (!(flags & KFI_CALL_TAIL))
			return site;
		jumper.core = fgraph_frame_below((unsigned long *)jumper.core);
	}
}

static bool write_kernel_stack(struct trace_array *tr, const struct kfi_frame *frame,
			       unsigned int context)
{
	const unsigned long hook =
		(unsigned long)dereference_kernel_function_descriptor(return_to_handler);
	unsigned long *first = this_cpu_ptr(&stack_buffers[!!in_nmi()][HEAD_FRAMES]);
	const unsigned long *end = first + stack_trace_save(first, STACK_FRAMES, 0);

	while (first < end && *first++ - hook >= HOOK_BYTES)
		;

	/* x86 finds the call site on the stack. Elsewhere it was in the link register. */
	if (!IS_ENABLED(CONFIG_X86) || first == end)
		*--first = returns_to(frame);
	*--first = frame->core->func;
	return kfi_write_stack(tr, first, end - first, context);
}

/* This follows frame pointers. */
static bool write_user_stack(struct trace_array *tr, unsigned int context)
{
	unsigned long frames[FTRACE_STACK_ENTRIES] = { };

	if (!IS_ENABLED(CONFIG_USER_STACKTRACE_SUPPORT) || !current->mm || !in_task())
		return true;

	stack_trace_save_user(frames, ARRAY_SIZE(frames));
	return kfi_write_user_stack(tr, frames, context);
}

/* The record of the call of @frame has just been written. */
void kfi_log_stacks(struct kfi_engine *engine, const struct kfi_frame *frame, unsigned int context)
{
	struct trace_array *tr = kfi_engine_tr(engine);
	const unsigned int options = READ_ONCE(tr->trace_flags);

	/* For lockdep, which does not know that interrupts are off */
	guard(preempt_notrace)();
	/* Other instances must not trace the unwinder, nor come here meanwhile. */
	pause_graph_tracing();

	/* The unwinder looks addresses up under RCU. */
	if ((options & TRACE_ITER_STACKTRACE) &&
	    !(rcu_is_watching() && write_kernel_stack(tr, frame, context)))
		kfi_count(engine, KFI_LOST);
	if ((options & TRACE_ITER_USERSTACKTRACE) && !write_user_stack(tr, context))
		kfi_count(engine, KFI_LOST);

	unpause_graph_tracing();
}
