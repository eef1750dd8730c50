/* SPDX-License-Identifier: GPL-2.0 */
/*
 * kfi's view of a task's shadow stack. With the signatures of the callbacks,
 * this is all that depends on the fgraph of one kernel version.
 *
 * kfi needs one word, the note, for each open call. While kfi is fgraph's only
 * user it takes the word that the core zeroes in every frame, and the entry
 * callback has nothing to do. Otherwise it reserves frame data.
 *
 * Everything here runs with interrupts off.
 */
#ifndef _KFI_FUNC_FRAME_H
#define _KFI_FUNC_FRAME_H

#include <linux/kprobes.h>

#include "../../fgraph_frame.h"
#include "../../ftrace_internal.h"
#include "engine.h"
#include "log.h"

/* The time that the kept calls beneath this one took */
#define KFI_NOTE_CHILDREN	GENMASK_ULL(60, 0)
/* Only a trigger wants this call, so it adds to no depth. Such a note is frame data. */
#define KFI_NOTE_GHOST		BIT_ULL(61)
/* This call is to get no record, or has had it. */
#define KFI_NOTE_HIDDEN		BIT_ULL(62)

/**
 * struct kfi_frame - an open call
 * @core: fgraph's part
 * @note: kfi's part
 * @entered: when the call began, whatever the sleep-time option says
 */
struct kfi_frame {
	struct ftrace_ret_stack	*core;
	u64			*note;
	u64			entered;
};

static __always_inline bool kfi_fgraph_is_shared(void)
{
	return READ_ONCE(ftrace_graph_active) != 1;
}

/* The frame of the call that the entry callback is being asked about */
static __always_inline struct ftrace_ret_stack *kfi_frame_entering(void)
{
	return fgraph_frame_below(fgraph_stack_top(current));
}

/*
 * In the entry callback: get a note for the call. NULL if the stack is full.
 *
 * The core marks the frame as kfi's only after the callback, and the task may be
 * preempted before that until the run is over. A start trigger makes that
 * likely, since it wakes the worker. So a claim shows in the frame at once.
 */
static __always_inline u64 *kfi_frame_claim(struct kfi_engine *engine, bool ghost)
{
	bool shared = kfi_fgraph_is_shared();
	u64 *note;

	if (!shared && !ghost) {
		struct ftrace_ret_stack *core = kfi_frame_entering();

		*fgraph_frame_tag(core) = fgraph_tag_sole(&engine->gops);
		return &core->note;
	}

	/* The other user may have the core take sleep time out of this call. */
	if (shared && READ_ONCE(engine->quick_mintime))
		WRITE_ONCE(engine->quick_mintime, 0);

	note = fgraph_reserve_data(engine->gops.idx, sizeof(*note));
	if (note)
		*note = 0;
	return note;
}

/* If kfi alone has the frame that ends at @top, read it. This is the usual case. */
static __always_inline bool kfi_frame_read_sole(unsigned long sole_tag, unsigned long *top,
						struct kfi_frame *frame)
{
	if (unlikely(top[-1] != sole_tag))
		return false;

	frame->core = (struct ftrace_ret_stack *)(top - 1 - FGRAPH_FRAME_WORDS);
	frame->note = &frame->core->note;
	frame->entered = frame->core->calltime;
	return true;
}

/* Read any frame. False if it is not kfi's or has no note; the rest is set even so. */
static inline bool kfi_frame_read(const struct kfi_engine *engine, unsigned long *top,
				  struct kfi_frame *frame)
{
	if (kfi_frame_read_sole(fgraph_tag_sole(&engine->gops), top, frame))
		return true;

	frame->core = fgraph_frame_below(top);
	frame->entered = frame->core->calltime - (frame->core->note & ~FGRAPH_NOTE_POSTPONED);
	if (!(*fgraph_frame_tag(frame->core) & fgraph_tag_user(&engine->gops)))
		return false;
	frame->note = fgraph_frame_data(top, &engine->gops, sizeof(*frame->note));
	return frame->note;
}

/* After kfi_frame_read() has failed: is the frame still being pushed, with a note claimed? */
static inline bool kfi_frame_read_pending(const struct kfi_engine *engine, unsigned long *top,
					  struct kfi_frame *frame)
{
	if (!fgraph_frame_pending(frame->core))
		return false;
	frame->note = fgraph_frame_data(top, &engine->gops, sizeof(*frame->note));
	return frame->note;
}

/* The core pops the frame later. An interrupt before that is no child of the call. */
static __always_inline void kfi_frame_close(const struct kfi_engine *engine,
					    const struct kfi_frame *frame)
{
	unsigned long *tag = fgraph_frame_tag(frame->core);

	if (frame->note == &frame->core->note)
		*tag = FGRAPH_TAG_IS_USERS | FGRAPH_FRAME_WORDS;
	else
		*tag &= ~fgraph_tag_user(&engine->gops);
}

/**
 * kfi_frame_visit_callers - walk the calls that are open around a call
 * @engine: the frames of other users and of earlier runs do not count
 * @task: whose stack it is
 * @top: the call's frame, or the top of the stack if it has none
 * @self: to add to the children's time of each caller
 * @now: when the call returned, if it is being kept; else 0
 *
 * Charging every caller, not just the nearest, means that a caller which is
 * then dropped has nothing to pass on. So dropping a call needs no frame.
 *
 * Return: the number of callers, which is the call's depth.
 */
static noinline __maybe_unused unsigned int
kfi_frame_visit_callers(const struct kfi_engine *engine, const struct task_struct *task, void *top,
			u64 self, u64 now)
{
	unsigned int depth = 0;
	struct kfi_frame caller;

	for (; top > (void *)task->ret_stack; top = caller.core) {
		if (kfi_frame_read(engine, top, &caller)) {
			if (caller.entered < engine->since)
				break;
			*caller.note += self;
			depth += !(*caller.note & KFI_NOTE_GHOST);
		} else if (now && fgraph_frame_pending(caller.core)) {
			fgraph_frame_postpone(caller.core, now);
		}
	}
	return depth;
}

/* The same for a call of the current task that is kept, with a tight loop over the usual frames */
static __always_inline unsigned int
kfi_frame_charge_callers(const struct kfi_engine *engine, void *top, u64 self, u64 now)
{
	const unsigned long sole_tag = READ_ONCE(engine->sole_tag);
	unsigned long *base = current->ret_stack;
	unsigned int depth = 0;
	struct kfi_frame caller;

	if (top == base)
		return 0;

	/* If the oldest frame is of this run, they all are. */
	if (kfi_frame_read_sole(sole_tag, base + FGRAPH_FRAME_WORDS + 1, &caller) &&
	    likely(caller.entered >= engine->since)) {
		while (kfi_frame_read_sole(sole_tag, top, &caller)) {
			*caller.note += self;
			depth++;
			top = caller.core;
			if (top == base)
				return depth;
		}
	}
	return depth + kfi_frame_visit_callers(engine, current, top, self, now);
}

/*
 * Where a call came from. After a tail call that is not known, so
 * give the function that jumped, and set KFI_CALL_TAIL in @flags.
 */
static __always_inline unsigned long
kfi_frame_call_site(struct task_struct *task, const struct kfi_frame *frame, u16 *flags)
{
	const void *trampoline = dereference_kernel_function_descriptor(return_to_handler);
	unsigned long *below = (unsigned long *)frame->core;
	unsigned long site = frame->core->ret;

	if (unlikely(is_kretprobe_trampoline(site))) {
		struct llist_node *cursor = NULL;

		site = kretprobe_find_ret_addr(task, frame->core->retp, &cursor);
	}

	if ((void *)site == trampoline && below > task->ret_stack) {
		*flags |= KFI_CALL_TAIL;
		return fgraph_frame_below(below)->func;
	}
	return site;
}

#endif /* _KFI_FUNC_FRAME_H */
