// SPDX-License-Identifier: GPL-2.0
/*
 * The stacktrace and userstacktrace options. A call is logged from fgraph's
 * return hook, when the function has left the stack. So the frames of the
 * tracer are cut off, and the function is put in their place.
 */
#include <linux/stacktrace.h>

#include "internal.h"

#define STACK_FRAMES	96
/* The callback's own frames are replaced with two: the function and its call site. */
#define HEAD_FRAMES	2
/* The call in return_to_handler() lies within this many bytes of its start. */
#define HOOK_BYTES	64

/* Each CPU has one buffer for NMIs and one for all other contexts. */
static DEFINE_PER_CPU(unsigned long [2][HEAD_FRAMES + STACK_FRAMES], stack_buffers);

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
		*--first = kfi_frame_returns_to(*frame);
	*--first = kfi_frame_func(frame);
	return kfi_write_stack(tr, first, end - first, context);
}

/* The user stack is unwound by its frame pointers. */
static bool write_user_stack(struct trace_array *tr, unsigned int context)
{
	unsigned long frames[FTRACE_STACK_ENTRIES] = { };

	if (!IS_ENABLED(CONFIG_USER_STACKTRACE_SUPPORT) || !current->mm || !in_task())
		return true;

	stack_trace_save_user(frames, ARRAY_SIZE(frames));
	return kfi_write_user_stack(tr, frames, context);
}

/* Write the stacks of the call of @frame, whose record has just been written. */
void kfi_log_stacks(struct kfi_engine *engine, const struct kfi_frame *frame, unsigned int context)
{
	struct trace_array *tr = kfi_engine_tr(engine);
	const unsigned int options = READ_ONCE(tr->trace_flags);

	/* Lockdep does not know that interrupts are off, and would complain without this. */
	guard(preempt_notrace)();
	/* Other instances must not trace the unwinder, and so reenter this function. */
	pause_graph_tracing();

	/* The unwinder looks addresses up under RCU. */
	if ((options & TRACE_ITER_STACKTRACE) &&
	    !(rcu_is_watching() && write_kernel_stack(tr, frame, context)))
		kfi_count(engine, KFI_LOST);
	if ((options & TRACE_ITER_USERSTACKTRACE) && !write_user_stack(tr, context))
		kfi_count(engine, KFI_LOST);

	unpause_graph_tracing();
}
