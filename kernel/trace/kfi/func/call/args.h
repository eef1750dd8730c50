/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The registers that the open calls of a task were entered with.
 *
 * They do not go on the shadow stack, where they would halve its depth and take each
 * frame off the fast path. They go in an array beside it, with an element for each
 * frame, which all engines share. Tasks get an array only while some engine reads
 * values, and keep it until they exit, as they do the shadow stack.
 *
 * An engine that reads values refuses the calls of a task that has no array. So the
 * element of each frame that it has accepted is filled in.
 */
#ifndef _KFI_FUNC_ARGS_H
#define _KFI_FUNC_ARGS_H

#include "fgraph.h"

/**
 * struct kfi_args - the entry of one call
 * @words: its arguments
 * @stale: the low half of the register that is going to hold its result
 * @error: 0, or its errno once it has failed. The entry of a call sets that of the next
 *	element to KFI_NO_CALLEE. So at the return it tells of the last callee.
 */
struct kfi_args {
	unsigned long	words[KFI_NR_ARGS];
	u32		stale;
	u32		error;
};

#define KFI_NO_CALLEE	U32_MAX

/**
 * struct kfi_task_args - the array of a task
 * @fregs: the registers of the entry that is passing through fgraph, or NULL
 * @of: indexed by kfi_frame_index(); the last two are for the callees of the deepest call
 */
struct kfi_task_args {
	struct ftrace_regs	*fregs;
	struct kfi_args		of[KFI_MAX_FRAMES + 2];
};

DECLARE_STATIC_KEY_FALSE(kfi_args_wanted);

/* Does any engine read arguments? */
static __always_inline bool kfi_wants_args(void)
{
	return IS_ENABLED(CONFIG_KFI_ARGS) && static_branch_unlikely(&kfi_args_wanted);
}

/* Even a result is judged by the arguments, where the kernel has them. */
static __always_inline bool kfi_reads_args(const struct kfi_engine *engine)
{
	return IS_ENABLED(CONFIG_KFI_ARGS) && kfi_reads_values(engine);
}

static __always_inline struct kfi_task_args **kfi_task_args_place(const struct task_struct *task)
{
	return kfi_task_area(task) + KFI_TASK_AREA_SIZE;
}

/* Returns the array of @task, or NULL. The task must have a shadow stack. */
static __always_inline struct kfi_task_args *kfi_task_args(const struct task_struct *task)
{
	return IS_ENABLED(CONFIG_KFI_ARGS) ? READ_ONCE(*kfi_task_args_place(task)) : NULL;
}

/* The same for the current task, which may have no shadow stack */
static __always_inline struct kfi_task_args *kfi_current_args(void)
{
	return kfi_task_has_stack(current) ? kfi_task_args(current) : NULL;
}

extern struct kfi_args kfi_spare_args;

/*
 * The element of the frame that begins at @base. Where the clocks of the CPUs differ, a
 * frame of an earlier run can pass for one of this run, and its task may have no array.
 */
static __always_inline struct kfi_args *kfi_args_at(const struct task_struct *task,
						    const void *base)
{
	struct kfi_task_args *args = kfi_task_args(task);

	return likely(args) ? &args->of[kfi_frame_index(task, base)] : &kfi_spare_args;
}

/* KFI_NR_ARGS words of ones, and then as many of zeros */
extern const unsigned long kfi_arg_masks[2 * KFI_NR_ARGS];

/* Copy the first @count arguments to @call, and clear the rest of its words, with no branch. */
static __always_inline void kfi_copy_args(struct kfi_call_entry *call, const struct kfi_args *args,
					  unsigned int count)
{
	const unsigned long *mask = &kfi_arg_masks[KFI_NR_ARGS - count];

	call->args.word[0] = args->words[0] & mask[0];
	call->args.word[1] = args->words[1] & mask[1];
	call->args.word[2] = args->words[2] & mask[2];
	call->args.word[3] = args->words[3] & mask[3];
	call->args.word[4] = args->words[4] & mask[4];
	call->args.word[5] = args->words[5] & mask[5];
}

/* In the entry callback: the registers of the call, or NULL */
static __always_inline struct ftrace_regs *kfi_regs_of_entry(void)
{
	return kfi_task_args(current) ? READ_ONCE(kfi_task_args(current)->fregs) : NULL;
}

#ifdef CONFIG_KFI_ARGS
/* The entry point of a system call has one argument: the registers of user space. */
static __always_inline bool kfi_may_be_syscall(struct ftrace_regs *fregs)
{
	return unlikely(ftrace_regs_get_argument(fregs, 0) == (unsigned long)current_pt_regs());
}

static __always_inline void kfi_save_args(struct kfi_args *args, struct ftrace_regs *fregs)
{
	args->words[0] = ftrace_regs_get_argument(fregs, 0);
	args->words[1] = ftrace_regs_get_argument(fregs, 1);
	args->words[2] = ftrace_regs_get_argument(fregs, 2);
	args->words[3] = ftrace_regs_get_argument(fregs, 3);
	args->words[4] = ftrace_regs_get_argument(fregs, 4);
	args->words[5] = ftrace_regs_get_argument(fregs, 5);
	args->stale = ftrace_regs_get_return_value(fregs);
	args->error = 0;
	args[1].error = KFI_NO_CALLEE;
}

/* These need kfi_lock, and may sleep. */
void kfi_args_get(void);
void kfi_args_put(void);
void kfi_args_give_to_all(void);
#else
static inline bool kfi_may_be_syscall(struct ftrace_regs *fregs) { return false; }
static inline void kfi_save_args(struct kfi_args *args, struct ftrace_regs *fregs) { }
static inline void kfi_args_get(void) { }
static inline void kfi_args_put(void) { }
static inline void kfi_args_give_to_all(void) { }
#endif

bool kfi_save_newest_args(const struct kfi_engine *engine, unsigned long func,
			  struct ftrace_regs *fregs);
/* This is only for an engine for which kfi_reads_args() holds. */
bool kfi_passes_arg_tests(const struct kfi_engine *engine, unsigned long func,
			  const struct kfi_args *args);

#endif /* _KFI_FUNC_ARGS_H */
