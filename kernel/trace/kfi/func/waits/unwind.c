// SPDX-License-Identifier: GPL-2.0
/* What a stack tells: where a waker or a slow call was, and which function had interrupts off */
#include <linux/kallsyms.h>
#include <linux/sched/debug.h>
#include <linux/spinlock.h>
#include <linux/stacktrace.h>
#include <asm/sections.h>

#include "internal.h"

/* A waker's stack begins with at most this many frames of the tracer's own. */
#define OWN_FRAMES	8
/* The function that had interrupts off is looked for among this many frames. */
#define UNLOCK_FRAMES	16

static bool is_entry_code(unsigned long ip)
{
	return ip >= (unsigned long)__entry_text_start && ip < (unsigned long)__entry_text_end;
}

/* Such a frame has the address of the interrupted instruction, and not a return address. */
static bool was_interrupted(const unsigned long *frames, unsigned int index)
{
	return index && is_entry_code(frames[index - 1]) && !is_entry_code(frames[index]);
}

/* @caller is the return address of the probe, up to which the frames are the tracer's. */
void kfi_unwind_waker(unsigned long caller, unsigned long where[KFI_WAKER_FRAMES])
{
	unsigned long frames[OWN_FRAMES + KFI_WAKER_FRAMES];
	unsigned int count, first = 0, i;

	pause_graph_tracing();
	count = stack_trace_save(frames, ARRAY_SIZE(frames), 0);
	unpause_graph_tracing();

	while (first < count && frames[first++] != caller)
		;
	/* A return address may lie just past the end of its function. */
	for (i = 0; i < KFI_WAKER_FRAMES && first + i < count; i++)
		where[i] = frames[first + i] - !was_interrupted(frames, first + i);
	if (i < KFI_WAKER_FRAMES)
		where[i] = 0;
}

/* Returns the number of frames. They begin at @regs, or else where @task has left its CPU. */
unsigned int kfi_unwind_sample(struct task_struct *task, struct pt_regs *regs,
			       unsigned long where[KFI_SAMPLE_FRAMES])
{
	unsigned int count;

	pause_graph_tracing();
	count = regs ? stack_trace_save_regs(regs, where, KFI_SAMPLE_FRAMES, 0) :
		       stack_trace_save_tsk(task, where, KFI_SAMPLE_FRAMES, 0);
	unpause_graph_tracing();

	for (unsigned int i = count; i--;)
		where[i] -= i ? !was_interrupted(where, i) : !regs;
	return count;
}

static bool is_function_start(unsigned long ip)
{
	unsigned long size, offset;

	return kallsyms_lookup_size_offset(ip, &size, &offset) && !offset;
}

/*
 * An interrupt that was taken first may have gone on to run softirqs or to preempt the task,
 * and let the timer's in there. Returns the index of the frame that it interrupted, or else 0.
 */
static unsigned int skip_earlier_interrupt(const unsigned long *frames, unsigned int count)
{
	if (count < 2)
		return 0;
	/* On x86 the interrupt may land on the first byte of what the scheduler calls. */
	if (!in_serving_softirq() && !in_sched_functions(frames[0]) &&
	    !in_sched_functions(frames[1]))
		return 0;

	for (unsigned int i = 2; i < count; i++) {
		if (was_interrupted(frames, i))
			return i;
	}
	return 0;
}

/*
 * A pending interrupt is taken where interrupts are enabled, or in the unlock that enables them.
 * Returns an address in the function that did so, or 0 if that is unknown.
 */
unsigned long kfi_find_irqs_off_function(struct pt_regs *regs)
{
	unsigned long frames[UNLOCK_FRAMES];
	unsigned int count, first;

	pause_graph_tracing();
	count = stack_trace_save_regs(regs, frames, ARRAY_SIZE(frames), 0);
	first = skip_earlier_interrupt(frames, count);
	/* x86 runs one more instruction after enabling interrupts, and that may be a call. */
	first += first < count && is_function_start(frames[first]);
	unpause_graph_tracing();

	for (unsigned int i = first; i < count; i++) {
		if (!in_lock_functions(frames[i]))
			return kfi_is_return_hook(frames[i]) ? 0 : frames[i];
	}
	return 0;
}
