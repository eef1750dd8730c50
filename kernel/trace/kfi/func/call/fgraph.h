/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that kfi knows of fgraph: the layout of the frames on a task's shadow
 * stack, and the signatures of the callbacks. Both change from one kernel version
 * to the next, so this is the file to port. No other file touches a
 * struct ftrace_ret_stack, but for check.c, which tests the layout on the running kernel.
 *
 * kfi needs one word, the frame data, for each open call:
 *
 *	an exclusive frame		any other frame
 *
 *	|                  | <- top	|                    | <- top
 *	| tag: kfi alone   |		| reserved: data     |
 *	| ftrace_ret_stack | <- base	| tag: several users |
 *	|   with the data  |		| ftrace_ret_stack   | <- base
 *
 * While kfi is fgraph's only user, it takes the word that fgraph zeroes in every
 * frame, so the entry callback has nothing to do. Otherwise it reserves a word
 * with fgraph_reserve_data(). The base of a frame is the top of the one below.
 *
 * The second half of the file defines the callbacks. call.c includes it again,
 * with KFI_CREATE_CALLBACKS defined, so that the hot path is inlined into them.
 * shortcut.h has what takes their place while kfi is fgraph's only user.
 */
#ifndef _KFI_FUNC_FGRAPH_H
#define _KFI_FUNC_FGRAPH_H

#include <linux/kprobes.h>
#include <linux/sched/task_stack.h>

#include "../../../fgraph_frame.h"
#include "../run/run.h"

/* The frame data. This field is the time of the nearest kept calls beneath this one. */
#define KFI_FRAME_CHILDREN	GENMASK_ULL(57, 0)
/* This call has passed "filter arg", so the calls beneath it pass too. */
#define KFI_FRAME_PASSED	BIT_ULL(58)
/* Bit 59 is FGRAPH_DATA_HAS_SLOT; see kfi_frame_mark(). */
/* Every frame below this one is exclusive, and its call is open and of the same run. */
#define KFI_FRAME_ALL_EXCLUSIVE	BIT_ULL(60)
/*
 * This call does not count in the depth of its callees. Either only a trigger
 * wants the call, and then its frame is not exclusive, or its run is over.
 */
#define KFI_FRAME_NO_DEPTH	BIT_ULL(61)
/* This call is to get no record, or has had its record. */
#define KFI_FRAME_HIDDEN	BIT_ULL(62)

/* The last word of a task's area is not a part of this; see kfi_task_args(). */
#define KFI_TASK_AREA_SIZE	(FGRAPH_AREA_SIZE - sizeof(long))
#define KFI_FRAME_SLOT_SIZE	FGRAPH_SLOT_SIZE
#define KFI_MAX_FRAMES		FGRAPH_MAX_FRAMES

/**
 * struct kfi_frame - an open call
 * @base: fgraph's frame
 * @data: the frame data
 * @entered: when the call began, whatever the sleep-time option says
 */
struct kfi_frame {
	struct ftrace_ret_stack	*base;
	u64			*data;
	u64			entered;
};

static __always_inline void *kfi_stack_top(const struct task_struct *task)
{
	return fgraph_stack_top(task);
}

/* Is there a frame below @top on the shadow stack of @task? */
static __always_inline bool kfi_has_frame_below(const struct task_struct *task, const void *top)
{
	return top > (void *)task->ret_stack;
}

static inline bool kfi_task_has_stack(const struct task_struct *task)
{
	return task->ret_stack;
}

/* This may be asked of a task that is running on another CPU. */
static inline bool kfi_task_has_frames(const struct task_struct *task)
{
	return READ_ONCE(task->curr_ret_stack) > 0;
}

/* When the oldest frame of @task was pushed. There must be one. */
static __always_inline u64 kfi_oldest_frame_time(const struct task_struct *task)
{
	return ((struct ftrace_ret_stack *)task->ret_stack)->calltime;
}

#define KFI_EXCLUSIVE_WORDS	(FGRAPH_FRAME_WORDS + 1)

/* The number of the current task's frames below @top, if they are all exclusive */
static __always_inline unsigned int kfi_count_exclusive_frames(const void *top)
{
	/* The compiler knows that this division is exact, and makes it a multiplication. */
	return (const unsigned long (*)[KFI_EXCLUSIVE_WORDS])top -
	       (const unsigned long (*)[KFI_EXCLUSIVE_WORDS])current->ret_stack;
}

/* Is there room below @top for just the @depth open calls that are there? */
static inline bool kfi_has_only_exclusive(const void *top, unsigned int depth)
{
	return top == current->ret_stack + (size_t)depth * KFI_EXCLUSIVE_WORDS;
}

/* A word of @task that belongs to @engine, and is 0 at first. The task must have a shadow stack. */
static inline unsigned long *kfi_task_var(const struct kfi_engine *engine,
					  const struct task_struct *task)
{
	return fgraph_task_var(task, &engine->gops);
}

/* The memory of @task, and that of one of its frames, which all engines share */
static __always_inline void *kfi_task_area(const struct task_struct *task)
{
	return fgraph_task_area(task);
}

static __always_inline void *kfi_frame_slot(const struct task_struct *task,
					    const struct kfi_frame *frame)
{
	return fgraph_frame_slot(task, frame->base);
}

/* A number below KFI_MAX_FRAMES for the frame that begins at @base, or would begin there */
static __always_inline unsigned int kfi_frame_index(const struct task_struct *task,
						    const void *base)
{
	return fgraph_frame_index(task, base);
}

/* The mark says that the frame's slot is in use. Any frame can have one, whoever its users are. */
static __always_inline void kfi_frame_mark(const struct kfi_frame *frame)
{
	frame->base->user_data |= FGRAPH_DATA_HAS_SLOT;
}

static __always_inline bool kfi_frame_is_marked(const struct kfi_frame *frame)
{
	return unlikely(frame->base->user_data & FGRAPH_DATA_HAS_SLOT);
}

/* Has an interrupt caught the frame while it is being pushed? */
static __always_inline bool kfi_frame_is_pending(const struct kfi_frame *frame)
{
	return fgraph_frame_pending(frame->base);
}

static inline bool kfi_is_return_hook(unsigned long address)
{
	return (void *)address == dereference_kernel_function_descriptor(return_to_handler);
}

static __always_inline unsigned long kfi_frame_func(const struct kfi_frame *frame)
{
	return frame->base->func;
}

/* Is the call on the current task's own stack, and not on that of an interrupt? */
static inline bool kfi_frame_is_on_task_stack(const struct kfi_frame *frame)
{
	return object_is_on_stack(frame->base->retp);
}

/* Does the frame that ends at @top have @exclusive_tag? This is the usual case. */
static __always_inline bool kfi_frame_is_exclusive(u32 exclusive_tag, const void *top)
{
	return likely(*fgraph_tag_below(top) == exclusive_tag);
}

static __always_inline struct kfi_frame kfi_frame_at(struct ftrace_ret_stack *base)
{
	return (struct kfi_frame){
		.base = base, .data = &base->user_data, .entered = base->calltime,
	};
}

/* Read the frame that ends at @top, which is known to be exclusive. */
static __always_inline struct kfi_frame kfi_frame_exclusive(void *top)
{
	return kfi_frame_at((void *)((unsigned long *)top - KFI_EXCLUSIVE_WORDS));
}

/* The frame that ends at @top, whoever its users are. Its data may not be kfi's. */
static __always_inline struct kfi_frame kfi_frame_below(void *top)
{
	return kfi_frame_at(fgraph_frame_below(top));
}

/* The current task's newest frame. In the entry callback, it is that of the new call. */
static __always_inline struct kfi_frame kfi_frame_newest(void)
{
	return kfi_frame_below(fgraph_stack_top(current));
}

/*
 * Read any frame. Returns false if kfi has not accepted its call, or has no data
 * in it. The base and the entry time are set even then.
 */
static inline bool kfi_frame_read(const struct kfi_engine *engine, void *top,
				  struct kfi_frame *frame)
{
	if (kfi_frame_is_exclusive(fgraph_tag_exclusive(&engine->gops), top)) {
		*frame = kfi_frame_exclusive(top);
		return true;
	}

	frame->base = fgraph_frame_below(top);
	frame->entered = frame->base->calltime -
			 (frame->base->user_data & ~(FGRAPH_DATA_POSTPONED | FGRAPH_DATA_HAS_SLOT));
	if (!(*fgraph_frame_tag(frame->base) & fgraph_tag_user(&engine->gops)))
		return false;
	frame->data = fgraph_frame_data(top, &engine->gops, sizeof(*frame->data));
	return frame->data;
}

/* After kfi_frame_read() has failed: is the frame still being pushed, and has kfi claimed it? */
static inline bool kfi_frame_read_pending(const struct kfi_engine *engine, void *top,
					  struct kfi_frame *frame)
{
	if (!kfi_frame_is_pending(frame))
		return false;
	frame->data = fgraph_frame_data(top, &engine->gops, sizeof(*frame->data));
	return frame->data;
}

/* If an interrupt has caught @frame while it is being pushed, let its call begin at @now. */
static inline void kfi_frame_postpone(const struct kfi_frame *frame, u64 now)
{
	if (kfi_frame_is_pending(frame))
		fgraph_frame_postpone(frame->base, now);
}

/*
 * In the entry callback: get the frame data of the new call, or NULL if the shadow
 * stack is full. With @reserve, the frame does not become exclusive.
 *
 * fgraph marks the frame as kfi's only after the callback, and the task may be
 * preempted before that until the run is over. A start trigger makes that
 * likely, since it wakes the worker. So the claim shows in the frame at once.
 */
static __always_inline u64 *kfi_frame_claim(struct kfi_engine *engine, bool reserve)
{
	bool shared = kfi_fgraph_is_shared();
	u64 *data;

	if (!shared && !reserve) {
		const struct kfi_frame frame = kfi_frame_newest();

		*fgraph_frame_tag(frame.base) = fgraph_tag_exclusive(&engine->gops);
		return frame.data;
	}

	/* For the other user, fgraph may take sleep time out of the frame's entry time. */
	if (shared && READ_ONCE(engine->fast_mintime))
		WRITE_ONCE(engine->fast_mintime, 0);

	data = fgraph_reserve_data(engine->gops.idx, sizeof(*data));
	if (data)
		*data = 0;
	return data;
}

/*
 * Give up the frame of a call that has returned. fgraph pops it later, and an
 * interrupt that arrives before then must not be taken for a child of the call.
 */
static __always_inline void kfi_frame_close(const struct kfi_engine *engine,
					    const struct kfi_frame *frame)
{
	u32 *tag = fgraph_tag_below(fgraph_frame_tag(frame->base) + 1);

	if (frame->data == &frame->base->user_data)
		*tag = FGRAPH_TAG_IS_USERS | FGRAPH_FRAME_WORDS;
	else
		*tag &= ~fgraph_tag_user(&engine->gops);
	barrier();
}

/* Undo that for the frame that ends at @top, which was exclusive. */
static __always_inline void kfi_frame_reopen(const struct kfi_engine *engine, void *top)
{
	*fgraph_tag_below(top) = fgraph_tag_exclusive(&engine->gops);
}

/* With "option dropped": the number of dropped calls whose time is in the frame's self time */
static __always_inline u32 *kfi_frame_dropped(const struct kfi_frame *frame)
{
	return fgraph_frame_count(frame->base);
}

/* The call of @frame is not kept. Count it, and those that it has counted, in its caller. */
static __always_inline void kfi_frame_pass_on_dropped(const struct task_struct *task,
						      const struct kfi_frame *frame)
{
	if (likely(kfi_has_frame_below(task, frame->base)))
		*fgraph_count_below((void *)frame->base) += *kfi_frame_dropped(frame) + 1;
}

/* Returns the return address that a kretprobe has replaced, or 0 if it cannot be found. */
static __always_inline unsigned long
kfi_frame_probed_site(struct task_struct *task, const struct kfi_frame *frame, u16 flags)
{
	struct llist_node *cursor = NULL;
	void *key = frame->base->retp;

#if defined(CONFIG_ARM) && defined(CONFIG_KRETPROBES)
	/*
	 * On arm, fgraph and kretprobes do not identify a frame by the same address.
	 * But the call that is returning owns the task's newest kretprobe.
	 */
	if ((flags & KFI_CALL_UNFINISHED) || !task->kretprobe_instances.first)
		return 0;
	key = llist_entry(task->kretprobe_instances.first, struct kretprobe_instance, llist)->fp;
#endif
	return kretprobe_find_ret_addr(task, key, &cursor);
}

/*
 * Returns the address that a call came from. After a tail call that is not known,
 * so this returns the function that jumped, and sets KFI_CALL_TAIL in @flags.
 */
static __always_inline unsigned long
kfi_frame_call_site(struct task_struct *task, const struct kfi_frame *frame, u16 *flags)
{
	unsigned long site = frame->base->ret;

	if (unlikely(is_kretprobe_trampoline(site)))
		site = kfi_frame_probed_site(task, frame, *flags);

	if (kfi_is_return_hook(site) && kfi_has_frame_below(task, frame->base)) {
		*flags |= KFI_CALL_TAIL;
		return fgraph_frame_below((void *)frame->base)->func;
	}
	return site;
}

/* Returns the address that a call of the current task returns to, even after a tail call. */
static inline unsigned long kfi_frame_returns_to(struct kfi_frame frame)
{
	for (;; frame.base = fgraph_frame_below((void *)frame.base)) {
		u16 flags = 0;
		const unsigned long site = kfi_frame_call_site(current, &frame, &flags);

		if (!(flags & KFI_CALL_TAIL))
			return site;
	}
}

void kfi_fgraph_init(struct kfi_engine *engine);
int kfi_fgraph_register(struct kfi_engine *engine);
bool kfi_fgraph_is_sound(struct kfi_engine *engine, unsigned long func);

static inline void kfi_fgraph_unregister(struct kfi_engine *engine)
{
	unregister_ftrace_graph(&engine->gops);
}

#endif /* _KFI_FUNC_FGRAPH_H */

#ifdef KFI_CREATE_CALLBACKS

static __always_inline struct kfi_engine *engine_of(struct fgraph_ops *gops)
{
	return container_of(gops, struct kfi_engine, gops);
}

static int kfi_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct kfi_engine *engine = engine_of(gops);
	const unsigned int gate = kfi_engine_gate(engine);
	enum kfi_counter verdict;
	u64 flags = 0;

	if (unlikely(gate & KFI_GATE_IDLE) && kfi_goes_on_waiting(engine, trace->func))
		return 0;
	if (kfi_reads_args(engine) &&
	    !kfi_save_newest_args(engine, trace->func, kfi_regs_of_entry())) {
		kfi_miss_call(engine, trace->func);
		return 0;
	}

	/* A frame that is exclusive needs no claim. */
	if (likely(!(gate & KFI_GATE_ENTRY) && !kfi_fgraph_is_shared()))
		return 1;
	if (gate & KFI_GATE_IDLE)
		return kfi_enter_call(engine, trace->func);

	verdict = kfi_judge_entry(engine, gate, trace->func, kfi_frame_newest().base, &flags);
	if (verdict == KFI_KEPT && !(gate & KFI_GATE_DEPTH) && !kfi_fgraph_is_shared())
		return 1;
	if (verdict == KFI_KEPT || verdict == KFI_UNDECIDED ||
	    ((gate & KFI_GATE_STOPS) && kfi_may_stop_run(engine, trace->func)))
		return kfi_enter_call(engine, trace->func);

	kfi_count(engine, verdict);
	return 0;
}

/* fgraph calls this instead of kfi_entry() when the shadow stack is full, or missing. */
static void kfi_miss(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	kfi_miss_call(engine_of(gops), trace->func);
}

static void kfi_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
	struct kfi_engine *engine = engine_of(gops);
	const u64 now = trace->rettime;
	unsigned long word = 0;

	/*
	 * fgraph loads @gops and then makes a static call. A task that is
	 * preempted in between can arrive with the gops of an earlier user.
	 */
	if (IS_ENABLED(CONFIG_HAVE_STATIC_CALL) && unlikely(gops->retfunc != kfi_return))
		return;

#ifdef CONFIG_KFI_VALUES
	word = trace->retval;
#endif
	take_return(engine, kfi_stack_top(current), now, word);
}

void kfi_fgraph_init(struct kfi_engine *engine)
{
	/*
	 * Without FTRACE_OPS_FL_PID, fgraph never swaps the entry callback for its
	 * pid filter, which neither counts calls nor swaps back. kfi has its own.
	 */
	engine->gops.ops.flags = FTRACE_OPS_GRAPH_STUB;
	engine->gops.wall_time = true;
	engine->gops.entryfunc = kfi_entry;
	engine->gops.retfunc = kfi_return;
	engine->gops.missfunc = kfi_miss;
}

/* Returns 0 or an errno. The tag depends on the slot that fgraph gives the engine. */
int kfi_fgraph_register(struct kfi_engine *engine)
{
	int ret;

	kfi_clock_verify();
	ret = register_ftrace_graph(&engine->gops);
	if (!ret)
		WRITE_ONCE(engine->exclusive_tag, fgraph_tag_exclusive(&engine->gops));
	return ret;
}

#endif /* KFI_CREATE_CALLBACKS */
