/* SPDX-License-Identifier: GPL-2.0 */
/*
 * kfi's view of a task's shadow stack. With the signatures of the callbacks,
 * this is all that depends on the fgraph of one kernel version.
 *
 * kfi needs one word, the note, for each open call. While kfi is fgraph's only
 * user it takes the word that the core zeroes in every frame, and the entry
 * callback has nothing to do. Otherwise it reserves frame data.
 *
 * A call that ends passes the time of the kept calls in it, or its own if it is
 * kept, on to the note of its caller. So a note is whole when its call ends.
 *
 * Whatever writes to a caller's frame runs with interrupts off.
 */
#ifndef _KFI_FUNC_FRAME_H
#define _KFI_FUNC_FRAME_H

#include <linux/kprobes.h>

#include "../../fgraph_frame.h"
#include "../../ftrace_internal.h"
#include "engine.h"
#include "log.h"

/* The time of the nearest kept calls beneath this one, as far as they have passed it on */
#define KFI_NOTE_CHILDREN	GENMASK_ULL(59, 0)
/* Every frame below this one is an open call that kfi alone has. */
#define KFI_NOTE_ALL_SOLE	BIT_ULL(60)
/*
 * This call adds to no depth. Either only a trigger wants it, and then the note
 * is frame data, or its run is over.
 */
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

/* Does kfi alone have the frame that ends at @top? This is the usual case. */
static __always_inline bool kfi_frame_is_sole(unsigned long sole_tag, const unsigned long *top)
{
	return likely(top[-1] == sole_tag);
}

static __always_inline struct kfi_frame kfi_frame_sole(unsigned long *top)
{
	struct ftrace_ret_stack *core = (struct ftrace_ret_stack *)(top - 1 - FGRAPH_FRAME_WORDS);

	return (struct kfi_frame){ .core = core, .note = &core->note, .entered = core->calltime };
}

/* Read any frame. False if it is not kfi's or has no note; the rest is set even so. */
static inline bool kfi_frame_read(const struct kfi_engine *engine, unsigned long *top,
				  struct kfi_frame *frame)
{
	if (kfi_frame_is_sole(fgraph_tag_sole(&engine->gops), top)) {
		*frame = kfi_frame_sole(top);
		return true;
	}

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

/* frame.c: the general cases of the next two, for any task */
void kfi_frame_charge_caller(const struct kfi_engine *engine, const struct task_struct *task,
			     void *top, u64 time, u64 now);
unsigned int kfi_frame_count_callers(const struct kfi_engine *engine,
				     const struct task_struct *task, void *top);
void kfi_frame_pass_on(const struct kfi_engine *engine, const struct task_struct *task,
		       const struct kfi_frame *frame, u64 self, u64 now);

/* Add @time to the children of the call around @frame, which has returned at @now. */
static __always_inline void kfi_frame_charge(const struct kfi_engine *engine,
					     const struct kfi_frame *frame, u64 time, u64 now)
{
	unsigned long *top = (unsigned long *)frame->core;

	if (top == current->ret_stack)
		return;

	/* If the caller is of an earlier run, nobody reads its note. */
	if (kfi_frame_is_sole(READ_ONCE(engine->sole_tag), top))
		*kfi_frame_sole(top).note += time;
	else
		kfi_frame_charge_caller(engine, current, top, time, now);
}

/*
 * The number of calls that are open around @frame. If all their frames are sole,
 * its offset says that. The caller is told so, and its next call need not look.
 */
static __always_inline unsigned int kfi_frame_depth(const struct kfi_engine *engine,
						    const struct kfi_frame *frame)
{
	const unsigned long sole_tag = READ_ONCE(engine->sole_tag);
	unsigned long *const top = (unsigned long *)frame->core;
	unsigned long *const base = current->ret_stack;
	u64 note = *frame->note;

	if (top == base)
		return 0;

	/* If the oldest frame is of this run, they all are. */
	if (unlikely(((struct ftrace_ret_stack *)base)->calltime < engine->surely_since))
		return kfi_frame_count_callers(engine, current, top);

	for (unsigned long *at = top; !(note & KFI_NOTE_ALL_SOLE) && at > base;
	     at = (unsigned long *)kfi_frame_sole(at).core) {
		if (!kfi_frame_is_sole(sole_tag, at))
			return kfi_frame_count_callers(engine, current, top);
		note = *kfi_frame_sole(at).note;
	}

	*kfi_frame_sole(top).note |= KFI_NOTE_ALL_SOLE;
	return (unsigned int)(top - base) / (FGRAPH_FRAME_WORDS + 1);
}

/* The return address that a kretprobe has replaced, or 0 if it cannot be told */
static __always_inline unsigned long
kfi_frame_probed_site(struct task_struct *task, const struct kfi_frame *frame, u16 flags)
{
	struct llist_node *cursor = NULL;
	void *key = frame->core->retp;

#if defined(CONFIG_ARM) && defined(CONFIG_KRETPROBES)
	/* The two have no key in common here. But the call that returns has the newest probe. */
	if ((flags & KFI_CALL_UNFINISHED) || !task->kretprobe_instances.first)
		return 0;
	key = llist_entry(task->kretprobe_instances.first, struct kretprobe_instance, llist)->fp;
#endif
	return kretprobe_find_ret_addr(task, key, &cursor);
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

	if (unlikely(is_kretprobe_trampoline(site)))
		site = kfi_frame_probed_site(task, frame, *flags);

	if ((void *)site == trampoline && below > task->ret_stack) {
		*flags |= KFI_CALL_TAIL;
		return fgraph_frame_below(below)->func;
	}
	return site;
}

#endif /* _KFI_FUNC_FRAME_H */
