/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The shortcut. While kfi is fgraph's only user, the arch's trampolines call
 * fgraph_shortcut_entry() and ftrace_return_to_handler() below, and not fgraph and kfi's
 * callbacks. They push and pop the same frames as fgraph does, so a call can enter by one
 * way and return by the other.
 *
 * Each function here deals with a usual case, and leaves the rest to another by a tail
 * call. So a call that is refused or dropped costs no saved register and no stack frame.
 * call.c includes this at its end.
 */
#include <linux/fgraph_shortcut.h>

void *fgraph_shortcut_for(struct fgraph_ops *gops)
{
	struct kfi_engine *engine = engine_of(gops);

	if (gops->retfunc != kfi_return)
		return NULL;
	WRITE_ONCE(engine->shortcut_tag, fgraph_tag_exclusive(gops));
	return engine;
}

/* The entry */

/* fgraph gives no registers to entry callbacks, so they find them in the task's array. */
static noinline void kfi_enter_with_regs(unsigned long func, struct ftrace_regs *fregs)
{
	struct kfi_task_args *args = kfi_current_args();
	struct ftrace_regs *interrupted = args ? args->fregs : NULL;

	if (args)
		WRITE_ONCE(args->fregs, fregs);
	fgraph_full_entry(func, fregs);
	if (args)
		WRITE_ONCE(args->fregs, interrupted);
}

static __always_inline void enter_by_fgraph(unsigned long func, struct ftrace_regs *fregs)
{
	if (kfi_wants_args() && !fgraph_must_skip(fregs))
		return kfi_enter_with_regs(func, fregs);
	fgraph_full_entry(func, fregs);
}

static noinline void kfi_accept_slowly(struct ftrace_ret_stack *frame,
				       const struct kfi_engine *engine, u64 flags)
{
	fgraph_frame_stamp(frame, flags);
	*fgraph_frame_tag(frame) = READ_ONCE(engine->shortcut_tag);
}

/* Begin the call of a frame that has been pushed. This is fgraph_frame_stamp(), inline. */
static __always_inline void accept(struct ftrace_ret_stack *frame, const struct kfi_engine *engine,
				   u64 flags)
{
	const struct kfi_clock_factors *factors;

	frame->user_data = flags;
	barrier();
	factors = kfi_clock_factors();
	if (unlikely(!factors))
		return kfi_accept_slowly(frame, engine, flags);

	frame->calltime = kfi_clock_with(factors);
	barrier();
	if (unlikely(frame->user_data != flags))
		return kfi_accept_slowly(frame, engine, flags);
	*fgraph_frame_tag(frame) = READ_ONCE(engine->shortcut_tag);
}

static __always_inline void begin_call(unsigned long func, const struct kfi_engine *engine,
				       u64 flags, struct ftrace_regs *fregs)
{
	struct ftrace_ret_stack *frame;

	if (unlikely(!fgraph_frame_push(&frame, func, fregs)))
		return enter_by_fgraph(func, fregs);
	accept(frame, engine, flags);
}

static noinline void kfi_begin_call(unsigned long func, const struct kfi_engine *engine, u64 flags,
				    struct ftrace_regs *fregs)
{
	begin_call(func, engine, flags, fregs);
}

static noinline void kfi_begin_syscall(unsigned long func, const struct kfi_engine *engine,
				       u64 flags, struct ftrace_regs *fregs)
{
	struct ftrace_ret_stack *frame;

	if (unlikely(!fgraph_frame_push(&frame, func, fregs)))
		return enter_by_fgraph(func, fregs);
	kfi_save_newest_args(engine, func, fregs);
	accept(frame, engine, flags);
}

static noinline void kfi_begin_with_args(unsigned long func, const struct kfi_engine *engine,
					 u64 flags, struct ftrace_regs *fregs)
{
	struct kfi_task_args *args = kfi_current_args();
	struct ftrace_ret_stack *frame;

	if (likely(args) && kfi_may_be_syscall(fregs))
		return kfi_begin_syscall(func, engine, flags, fregs);
	if (unlikely(!args || !fgraph_frame_push(&frame, func, fregs)))
		return enter_by_fgraph(func, fregs);
	kfi_save_args(&args->of[kfi_frame_index(current, frame)], fregs);
	accept(frame, engine, flags);
}

static noinline void kfi_refuse_unless_stopping(unsigned long func, struct kfi_engine *engine,
						enum kfi_counter verdict, struct ftrace_regs *fregs)
{
	if (kfi_may_stop_run(engine, func))
		return enter_by_fgraph(func, fregs);
	kfi_count(engine, verdict);
}

static noinline void kfi_enter_idle(unsigned long func, const struct kfi_engine *engine,
				    struct ftrace_regs *fregs)
{
	if (!kfi_goes_on_waiting(engine, func))
		enter_by_fgraph(func, fregs);
}

static noinline void kfi_enter_filtered(unsigned long func, struct kfi_engine *engine,
					unsigned int gate, struct ftrace_regs *fregs)
{
	enum kfi_counter verdict;
	u64 flags = 0;

	if (gate & KFI_GATE_IDLE)
		return kfi_enter_idle(func, engine, fregs);
	if ((gate & KFI_GATE_CALLERS) && unlikely(!kfi_task_has_stack(current)))
		return enter_by_fgraph(func, fregs);

	verdict = kfi_judge_entry(engine, gate, func, kfi_stack_top(current), &flags);
	if (verdict == KFI_KEPT && IS_ENABLED(CONFIG_KFI_ARGS) && (gate & KFI_GATE_VALUES))
		return kfi_begin_with_args(func, engine, flags, fregs);
	if (verdict == KFI_KEPT)
		return kfi_begin_call(func, engine, flags, fregs);
	if (verdict == KFI_UNDECIDED)
		return enter_by_fgraph(func, fregs);
	if (gate & KFI_GATE_STOPS)
		return kfi_refuse_unless_stopping(func, engine, verdict, fregs);
	kfi_count(engine, verdict);
}

void fgraph_shortcut_entry(unsigned long func, unsigned long parent, struct ftrace_ops *ops,
			   struct ftrace_regs *fregs)
{
	struct kfi_engine *engine = READ_ONCE(fgraph_shortcut_user);
	unsigned int gate;

	if (unlikely(!engine))
		return enter_by_fgraph(func, fregs);
	if (unlikely(fgraph_must_skip(fregs)))
		return;

	gate = kfi_engine_gate(engine);
	if (likely(!(gate & (KFI_GATE_ENTRY | KFI_GATE_VALUES))))
		return begin_call(func, engine, 0, fregs);
	if (!IS_ENABLED(CONFIG_KFI_ARGS) || (gate & KFI_GATE_ENTRY))
		return kfi_enter_filtered(func, engine, gate, fregs);
	kfi_begin_with_args(func, engine, 0, fregs);
}

/* The return. Each function pops the exclusive frame at @top, and returns its return address. */

static __always_inline unsigned long pop(void *top)
{
	return fgraph_frame_pop(kfi_frame_exclusive(top).base);
}

static noinline unsigned long kfi_leave_interrupted(struct kfi_engine *engine, void *top)
{
	kfi_skip_interrupted_call(engine, fgraph_clock());
	return pop(top);
}

static __always_inline unsigned long leave_dropped(struct kfi_engine *engine, void *top,
						   unsigned int gate, enum kfi_counter counter)
{
	if (unlikely(!drop_call(engine, top, gate, counter)))
		return kfi_leave_interrupted(engine, top);
	return pop(top);
}

static noinline unsigned long kfi_leave_generally(struct kfi_engine *engine, void *top, u64 now,
						  unsigned long word)
{
	unsigned long irq_flags;

	stall_for_test(now);
	raw_local_irq_save(irq_flags);
	kfi_end_call(engine, now, word, irq_flags);
	raw_local_irq_restore(irq_flags);
	return pop(top);
}

static __always_inline unsigned long leave_kept(struct kfi_engine *engine, void *top, u64 now,
						unsigned long word, enum kfi_usual_output output)
{
	unsigned long irq_flags;
	bool done;

	raw_local_irq_save(irq_flags);
	done = keep_usual_call(engine, top, now, word, output, irq_flags);
	raw_local_irq_restore(irq_flags);
	return likely(done) ? pop(top) : kfi_leave_generally(engine, top, now, word);
}

static noinline unsigned long kfi_leave_logged(struct kfi_engine *engine, void *top, u64 now)
{
	return leave_kept(engine, top, now, 0, KFI_USUAL_RECORD);
}

static noinline unsigned long kfi_leave_summed(struct kfi_engine *engine, void *top, u64 now)
{
	return leave_kept(engine, top, now, 0, KFI_USUAL_SUM);
}

static noinline unsigned long kfi_leave_with_values(struct kfi_engine *engine, void *top, u64 now,
						    unsigned long word)
{
	return leave_kept(engine, top, now, word, KFI_USUAL_VALUES);
}

/* Go on with a call that has returned at @now, and concerns no trigger. */
static __always_inline unsigned long leave(struct kfi_engine *engine, void *top, unsigned int gate,
					   u64 now, unsigned long word)
{
	if (likely(is_short(engine, top, now)))
		return leave_dropped(engine, top, gate, KFI_FILTERED_MINTIME);
	if (unlikely(test_stalls()))
		return kfi_leave_generally(engine, top, now, word);
	if (!(gate & (KFI_GATE_NOT_JUST_LOG | KFI_GATE_VALUES)))
		return kfi_leave_logged(engine, top, now);
	if (IS_ENABLED(CONFIG_KFI_STATS) && !(gate & (KFI_GATE_NOT_JUST_SUM | KFI_GATE_VALUES)))
		return kfi_leave_summed(engine, top, now);
	if (IS_ENABLED(CONFIG_KFI_VALUES) && !(gate & KFI_GATE_NOT_JUST_LOG))
		return kfi_leave_with_values(engine, top, now, word);
	return kfi_leave_generally(engine, top, now, word);
}

static noinline unsigned long kfi_leave_checked(struct kfi_engine *engine, void *top, u64 now,
						unsigned long word)
{
	const unsigned int gate = kfi_engine_gate(engine);

	if (needs_general_return(engine, top, gate, now))
		return kfi_leave_generally(engine, top, now, word);
	if ((gate & KFI_GATE_VALUES) && is_unwanted_success(engine, top, word))
		return leave_dropped(engine, top, gate, KFI_FILTERED_FAILED);
	return leave(engine, top, gate, now, word);
}

static noinline unsigned long kfi_leave_by_sched_clock(struct kfi_engine *engine, void *top,
						       unsigned long word)
{
	return kfi_leave_checked(engine, top, fgraph_clock(), word);
}

static noinline unsigned long kfi_leave_carefully(struct kfi_engine *engine, void *top,
						  unsigned int gate, unsigned long word)
{
	const struct kfi_clock_factors *factors = kfi_clock_factors();

	/* "filter failed" needs no time to drop a success. */
	if (!(gate & KFI_GATE_RETURN) && is_unwanted_success(engine, top, word))
		return leave_dropped(engine, top, gate, KFI_FILTERED_FAILED);
	if (!factors)
		return kfi_leave_by_sched_clock(engine, top, word);
	return kfi_leave_checked(engine, top, kfi_clock_with(factors), word);
}

unsigned long ftrace_return_to_handler(struct ftrace_regs *ret_regs)
{
	struct kfi_engine *engine = READ_ONCE(fgraph_shortcut_user);
	const struct kfi_clock_factors *factors;
	unsigned int gate;
	void *top;

	if (unlikely(!engine))
		return fgraph_full_return(ret_regs);

	top = kfi_stack_top(current);
	if (!kfi_frame_is_exclusive(READ_ONCE(engine->exclusive_tag), top) ||
	    unlikely(!fgraph_frame_is_of(kfi_frame_exclusive(top).base, ret_regs)))
		return fgraph_full_return(ret_regs);

	gate = kfi_engine_gate(engine);
	factors = kfi_clock_factors();
	if (unlikely((gate & (KFI_GATE_RETURN | KFI_GATE_VALUES)) || !factors))
		return kfi_leave_carefully(engine, top, gate,
					   ftrace_regs_get_return_value(ret_regs));
	return leave(engine, top, gate, kfi_clock_with(factors), 0);
}
