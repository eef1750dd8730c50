// SPDX-License-Identifier: GPL-2.0
/* Logs the call stack of a hit, in ftrace's own stack records, which every tool can read. */
#include <linux/kallsyms.h>
#include <linux/stacktrace.h>

#include "internal.h"

/* Room for the frames of the tracer itself, which are then cut off */
#define OWN_FRAMES	12
#define FRAMES_SIZE	((KPTRACE_DEPTH_MAX + OWN_FRAMES) * sizeof(unsigned long))

/*
 * Was the hit's probe called by its tracepoint's iterator, whose frame is then left
 * out? A tracepoint uses the iterator if it has several probes, or if the architecture
 * has no static calls.
 */
static bool returns_to_iterator(const struct kptrace_hit *hit)
{
	const struct kptrace_hook *hook = hit->point ? hit->point->hooks : NULL;
	unsigned long size, offset;

	/* The lookup takes no lock. */
	if (!hook || !kallsyms_lookup_size_offset(hit->ip, &size, &offset))
		return false;

	for (; hook->tracepoint; hook++) {
		if ((unsigned long)hook->tracepoint->iterator == hit->ip - offset)
			return true;
	}
	return false;
}

/*
 * Unwind at most *@nr frames from the caller of a probe. Returns where in @frames the
 * stack begins, and sets *@nr to its length.
 */
static unsigned long *unwind_tracepoint(const struct kptrace_hit *hit, unsigned long *frames,
					unsigned int *nr)
{
	unsigned int saved = stack_trace_save(frames, *nr + OWN_FRAMES, 0), first = 0;

	while (first < saved && frames[first] != hit->ip)
		first++;

	first = first < saved ? first + returns_to_iterator(hit) : 0;
	*nr = min(*nr, saved - first);
	return frames + first;
}

/* The same, from the registers at the first instruction of a function */
static unsigned long *unwind_entry(const struct kptrace_hit *hit, unsigned long *frames,
				   unsigned int *nr)
{
	unsigned int saved = stack_trace_save_regs(hit->regs, frames + 1, *nr, 0);

	if (IS_ENABLED(CONFIG_X86) || !saved || (saved > 1 && frames[2] == hit->ip)) {
		*nr = saved;
		return frames + 1;
	}

	/* The caller is in the link register and in no frame yet, so the unwinder missed it. */
	frames[0] = frames[1];
	frames[1] = hit->ip;
	*nr = min(*nr, saved + 1);
	return frames;
}

static bool write_kernel_stack(const struct kptrace_hit *hit, struct trace_array *tr,
			       unsigned int context)
{
	unsigned long *frames = kptrace_scratch_get(FRAMES_SIZE);
	unsigned int nr = READ_ONCE(kptrace_run.stack_depth);
	bool written;

	if (!frames)
		return false;

	/* The unwinder's calls would fill the log of the kfi tracer. */
	pause_graph_tracing();
	if (hit->regs && !user_mode(hit->regs))
		frames = unwind_entry(hit, frames, &nr);
	else
		frames = unwind_tracepoint(hit, frames, &nr);
	unpause_graph_tracing();

	written = kfi_write_stack(tr, frames, nr, context);
	kptrace_scratch_put(FRAMES_SIZE);
	return written;
}

/* The unwinder follows frame pointers, and ftrace's record has room for 8 frames. */
static bool write_user_stack(const struct kptrace_hit *hit, struct trace_array *tr,
			     unsigned int context)
{
#ifdef CONFIG_USER_STACKTRACE_SUPPORT
	unsigned long frames[FTRACE_STACK_ENTRIES] = { };

	kptrace_save_user_stack(hit, frames, min_t(unsigned int, ARRAY_SIZE(frames),
						   READ_ONCE(kptrace_run.stack_depth)));
	return kfi_write_user_stack(tr, frames, context);
#else
	return true;
#endif
}

/* A system call gets both stacks, and a point in a program only the user stack. */
void kptrace_log_stack(const struct kptrace_hit *hit, struct trace_array *tr, unsigned int context)
{
	bool from_user = hit->regs && user_mode(hit->regs);
	bool written = true;

	if (!from_user || hit->point->source != KPTRACE_SOURCE_UPROBE)
		written = write_kernel_stack(hit, tr, context);
	if (from_user && written)
		written = write_user_stack(hit, tr, context);

	if (!written && kfi_refusal_is_loss(tr))
		kptrace_count_loss(KPTRACE_LOST);
}
