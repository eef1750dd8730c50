/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Access to the frames on a task's shadow stack, for fgraph users that relate
 * a call to the calls around it. fgraph.c describes the layout in full:
 *
 *	|                        | <- top
 *	| data and its tag, ...  |    from fgraph_reserve_data(), if any
 *	| tag                    |    the users that accepted the call
 *	| struct ftrace_ret_stack| <- the frame, and the top of the one below
 *
 * Each tag holds its distance from the frame. It has 32 bits; see fgraph_frame_count().
 *
 * ftrace_ret_stack::user_data starts as zero. If all users of a frame have
 * fgraph_ops::wall_time set, fgraph leaves it and the calltime alone.
 * Otherwise it adds to user_data whatever sleep time it adds to the calltime.
 *
 * The shadow stack is followed by about as much memory, which fgraph does not use:
 * an area that is zeroed when the task gets its stack, and then a slot for each
 * frame. Nothing writes to a slot at a push, so a user pays only when it needs one.
 */
#ifndef _TRACE_FGRAPH_FRAME_H
#define _TRACE_FGRAPH_FRAME_H

#include <linux/bitfield.h>
#include <linux/ftrace.h>
#include <linux/sched.h>
#include <linux/sched/clock.h>
#include <linux/trace_clock.h>

#ifdef CONFIG_FUNCTION_GRAPH_FRAMES

#define FGRAPH_TAG_OFFSET	GENMASK(9, 0)
#define FGRAPH_TAG_IS_USERS	BIT(10)
#define FGRAPH_TAG_USERS	GENMASK(27, 12)
#define FGRAPH_TAG_IS_DATA	BIT(11)
#define FGRAPH_TAG_DATA_WORDS	GENMASK(16, 12)		/* the number of words, minus one */
#define FGRAPH_TAG_DATA_USER	GENMASK(20, 17)

#define FGRAPH_FRAME_WORDS	(sizeof(struct ftrace_ret_stack) / sizeof(long))

#define FGRAPH_STACK_SIZE	BIT(CONFIG_FUNCTION_GRAPH_STACK_SHIFT)
#define FGRAPH_STACK_WORDS	(FGRAPH_STACK_SIZE / sizeof(long))
#define FGRAPH_MAX_USERS	16

/* No frame begins at or above this offset. The rest of the stack is fgraph's own. */
#define FGRAPH_STACK_LIMIT \
	(FGRAPH_STACK_WORDS - 2 * (FGRAPH_FRAME_WORDS + 1) - FGRAPH_MAX_USERS)

#define FGRAPH_AREA_SIZE	512
#define FGRAPH_SLOT_SIZE	32
#define FGRAPH_MAX_FRAMES	(FGRAPH_STACK_LIMIT / (FGRAPH_FRAME_WORDS + 1) + 1)
#define FGRAPH_SIDE_SIZE	(FGRAPH_AREA_SIZE + FGRAPH_MAX_FRAMES * FGRAPH_SLOT_SIZE)

/* Left in user_data by fgraph_frame_postpone(); not a part of its value */
#define FGRAPH_DATA_POSTPONED	BIT_ULL(63)
/* A user sets this in user_data once it has filled in the frame's slot. It is no part either. */
#define FGRAPH_DATA_HAS_SLOT	BIT_ULL(59)

static __always_inline unsigned long *fgraph_stack_top(const struct task_struct *task)
{
	return task->ret_stack + task->curr_ret_stack;
}

/* The frame that ends at @top, which must be above the base of the stack */
static __always_inline struct ftrace_ret_stack *fgraph_frame_below(unsigned long *top)
{
	return (struct ftrace_ret_stack *)(top - 1 - (top[-1] & FGRAPH_TAG_OFFSET));
}

static __always_inline unsigned long *fgraph_frame_tag(struct ftrace_ret_stack *frame)
{
	return (unsigned long *)(frame + 1);
}

/* The half of a word on the shadow stack that holds a tag, and the half that is left over */
#define FGRAPH_TAG_HALF		(IS_ENABLED(CONFIG_64BIT) && IS_ENABLED(CONFIG_CPU_BIG_ENDIAN))
#define FGRAPH_SPARE_HALF	(!FGRAPH_TAG_HALF)

/* The tag that ends at @top */
static __always_inline u32 *fgraph_tag_below(const void *top)
{
	return (u32 *)((const unsigned long *)top - 1) + FGRAPH_TAG_HALF;
}

/*
 * A count for an exclusive user, which is 0 when a call has been accepted. It takes no
 * room: it is the spare half of the tag's word, or else fills the frame's padding.
 */
static __always_inline u32 *fgraph_frame_count(struct ftrace_ret_stack *frame)
{
#ifdef CONFIG_64BIT
	return (u32 *)fgraph_frame_tag(frame) + FGRAPH_SPARE_HALF;
#else
	return &frame->user_count;
#endif
}

/* That of the frame which ends at @top. If the frame has data, this may be an unused word. */
static __always_inline u32 *fgraph_count_below(unsigned long *top)
{
	if (IS_ENABLED(CONFIG_64BIT))
		return (u32 *)(top - 1) + FGRAPH_SPARE_HALF;
	return fgraph_frame_count(fgraph_frame_below(top));
}

/* fgraph_get_task_var() for any task that has a shadow stack */
static __always_inline unsigned long *
fgraph_task_var(const struct task_struct *task, const struct fgraph_ops *gops)
{
	return task->ret_stack + FGRAPH_STACK_WORDS - FGRAPH_MAX_USERS + gops->idx;
}

static __always_inline void *fgraph_task_area(const struct task_struct *task)
{
	return task->ret_stack + FGRAPH_STACK_WORDS;
}

/* Two frames are at least a frame and its tag apart, so no two have the same index. */
static __always_inline unsigned int
fgraph_frame_index(const struct task_struct *task, const struct ftrace_ret_stack *frame)
{
	/* A stack has at most 64 KiB, and so narrow a number is cheaper to divide. */
	const u16 offset = (const void *)frame - (const void *)task->ret_stack;
	const u16 size = (FGRAPH_FRAME_WORDS + 1) * sizeof(long);

	return offset / size;
}

static __always_inline void *
fgraph_frame_slot(const struct task_struct *task, const struct ftrace_ret_stack *frame)
{
	return fgraph_task_area(task) + FGRAPH_AREA_SIZE +
	       (size_t)fgraph_frame_index(task, frame) * FGRAPH_SLOT_SIZE;
}

/* The bit that stands for @gops in the tag of a frame that it accepted */
static __always_inline unsigned long fgraph_tag_user(const struct fgraph_ops *gops)
{
	return FIELD_PREP(FGRAPH_TAG_USERS, BIT(gops->idx));
}

/* The last word of a frame that has no data and no user but @gops */
static __always_inline unsigned long fgraph_tag_exclusive(const struct fgraph_ops *gops)
{
	return fgraph_tag_user(gops) | FGRAPH_TAG_IS_USERS | FGRAPH_FRAME_WORDS;
}

/* Is this frame still being pushed? Only what interrupts the push sees that. */
static __always_inline bool fgraph_frame_pending(struct ftrace_ret_stack *frame)
{
	return !(*fgraph_frame_tag(frame) & FGRAPH_TAG_IS_USERS);
}

/* The @size bytes that @gops reserved in the frame that ends at @top, or NULL */
static __always_inline void *
fgraph_frame_data(unsigned long *top, const struct fgraph_ops *gops, size_t size)
{
	while (top[-1] & FGRAPH_TAG_IS_DATA) {
		unsigned long tag = top[-1];
		size_t words = FIELD_GET(FGRAPH_TAG_DATA_WORDS, tag) + 1;

		top -= words + 1;
		if (FIELD_GET(FGRAPH_TAG_DATA_USER, tag) == gops->idx)
			return words == DIV_ROUND_UP(size, sizeof(long)) ? top : NULL;
	}
	return NULL;
}

/*
 * Make the call of a pending frame begin at @now. An interrupt that arrives
 * during the push cannot count as a child of the call, since no user has accepted
 * the call yet. This keeps the interrupt out of the call's duration too.
 */
static __always_inline void fgraph_frame_postpone(struct ftrace_ret_stack *frame, u64 now)
{
	frame->calltime = now;
	frame->user_data = (frame->user_data | FGRAPH_DATA_POSTPONED) & ~FGRAPH_DATA_HAS_SLOT;
}

/* trace_clock_local(), less the preemption guard where sched_clock() has its own */
static __always_inline u64 fgraph_clock(void)
{
	if (IS_ENABLED(CONFIG_X86) || IS_ENABLED(CONFIG_GENERIC_SCHED_CLOCK))
		return sched_clock();
	return trace_clock_local();
}

/*
 * Set the entry time of a frame that is being pushed, and that interrupts can already see.
 * Its user_data starts as @data.
 */
static __always_inline void fgraph_frame_stamp(struct ftrace_ret_stack *frame, u64 data)
{
	/* Never overwrite fgraph_frame_postpone() with a time read before it. */
	do {
		frame->user_data = data;
		barrier();
		frame->calltime = fgraph_clock();
		barrier();
	} while (unlikely(frame->user_data != data));

	if (!IS_ENABLED(CONFIG_64BIT))
		*fgraph_frame_count(frame) = 0;
}

#ifdef CONFIG_FUNCTION_GRAPH_SHORTCUT
/* Where the return address of a function is at its entry, and by what an unwinder asks for it */
#ifdef CONFIG_X86
#define fgraph_return_slot(fregs)	((unsigned long *)ftrace_regs_get_stack_pointer(fregs))
#define fgraph_return_key(fregs)	fgraph_return_slot(fregs)
#else
#define fgraph_return_slot(fregs)	(&arch_ftrace_regs(fregs)->lr)
#define fgraph_return_key(fregs)	((unsigned long *)arch_ftrace_regs(fregs)->fp)
#endif

/* On x86's way back from a suspend, the stack may not be at a virtual address yet. */
static __always_inline bool fgraph_must_skip(struct ftrace_regs *fregs)
{
	return IS_ENABLED(CONFIG_X86) && (long)fgraph_return_slot(fregs) >= 0;
}

/*
 * What function_graph_enter() and the arch do before they ask the users. The new frame,
 * in @pushed, is pending until it has a time and the tag of its users. Returns false,
 * having done nothing, if the call is one that they would refuse.
 */
static __always_inline bool
fgraph_frame_push(struct ftrace_ret_stack **pushed, unsigned long func, struct ftrace_regs *fregs)
{
	unsigned long *parent = fgraph_return_slot(fregs), *key = fgraph_return_key(fregs);
	struct task_struct *task = current;
	/* Pairs with alloc_retstack_tasklist(), which sets the offset first. */
	unsigned long *stack = smp_load_acquire(&task->ret_stack);
	const unsigned int offset = READ_ONCE(task->curr_ret_stack);
	struct ftrace_ret_stack *frame = (struct ftrace_ret_stack *)(stack + offset);
	unsigned long ret;

	if (unlikely(!stack || offset >= FGRAPH_STACK_LIMIT || ftrace_graph_is_dead() ||
		     atomic_read(&task->tracing_graph_pause)))
		return false;

	/*
	 * An unwinder needs the tag and the return address as soon as the frame is
	 * visible. Until then an interrupt may overwrite them, so write them twice.
	 */
	ret = *parent;
	task->curr_ret_depth++;
	*fgraph_frame_tag(frame) = FGRAPH_FRAME_WORDS;
	frame->ret = ret;
	barrier();
	WRITE_ONCE(task->curr_ret_stack, offset + FGRAPH_FRAME_WORDS + 1);
	barrier();
	*fgraph_frame_tag(frame) = FGRAPH_FRAME_WORDS;
	frame->ret = ret;
	frame->func = func;
#ifdef HAVE_FUNCTION_GRAPH_FP_TEST
	frame->fp = (unsigned long)key;
#endif
	frame->retp = key;
	barrier();
	*parent = (unsigned long)return_to_handler;
	*pushed = frame;
	return true;
}

/* fgraph's check that the function which is returning is the one that pushed @frame */
static __always_inline bool fgraph_frame_is_of(const struct ftrace_ret_stack *frame,
					       struct ftrace_regs *ret_regs)
{
#if defined(HAVE_FUNCTION_GRAPH_FP_TEST) && defined(CONFIG_HAVE_FUNCTION_GRAPH_FREGS)
	return frame->fp == ftrace_regs_get_frame_pointer(ret_regs);
#else
	return true;
#endif
}

/* Pop the top frame, which has no data. Returns the address to return to. */
static __always_inline unsigned long fgraph_frame_pop(const struct ftrace_ret_stack *frame)
{
	struct task_struct *task = current;
	const unsigned long ret = frame->ret;

	barrier();
	task->curr_ret_stack -= FGRAPH_FRAME_WORDS + 1;
	task->curr_ret_depth--;
	return ret;
}
#endif /* CONFIG_FUNCTION_GRAPH_SHORTCUT */

#else
#define fgraph_clock trace_clock_local
#define FGRAPH_STACK_SIZE	PAGE_SIZE
#define FGRAPH_SIDE_SIZE	0
#define FGRAPH_AREA_SIZE	0
#endif /* CONFIG_FUNCTION_GRAPH_FRAMES */
#endif /* _TRACE_FGRAPH_FRAME_H */
