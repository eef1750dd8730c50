/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the quick and the general paths of the callbacks share. Where it counts
 * or touches a frame, it needs interrupts off and the engine's guard.
 */
#ifndef _KFI_FUNC_CALL_H
#define _KFI_FUNC_CALL_H

#include "../../trace.h"
#include "clocks.h"
#include "frame.h"

/**
 * struct kfi_here - where a return callback runs
 * @irq_flags: those of the traced code
 * @stamp: the time of the return if it was read on this CPU; else 0
 */
struct kfi_here {
	unsigned long	irq_flags;
	u64		stamp;
};

DECLARE_PER_CPU(int, kfi_former_pid);

/* Do set_ftrace_pid and set_ftrace_notrace_pid let this task through? */
static __always_inline bool kfi_wants_current(const struct trace_array *tr)
{
	int pid;

	if (likely(!((unsigned long)rcu_access_pointer(tr->function_pids) |
		     (unsigned long)rcu_access_pointer(tr->function_no_pids))))
		return true;

	pid = this_cpu_read(tr->array_buffer.data->ftrace_ignore_pid);
	return pid != FTRACE_PID_IGNORE && (likely(pid == current->pid) ||
					    pid == FTRACE_PID_TRACE ||
					    pid == this_cpu_read(kfi_former_pid));
}

static inline bool kfi_fires(const struct kfi_engine *engine, enum kfi_trigger trigger,
			     unsigned long func)
{
	const struct kfi_plan *plan = rcu_dereference_raw_check(engine->plan);

	return kfi_ipset_contains(&plan->triggers[trigger], func);
}

/*
 * An interrupt may have come since @now was read, and has then been charged to
 * the call as a child. So move the time past it. But the last return may be that
 * of a call which brought its time from a CPU whose clock is ahead.
 */
static __always_inline u64 kfi_after_last_return(const struct kfi_engine *engine, u64 now)
{
	const u64 last = raw_cpu_read(engine->cpu->last_return);

	return likely(last <= now) ? now : kfi_limit_to_present(last, now);
}

/* The task may have changed CPU since that interrupt, or since the call began. */
static __always_inline u64 kfi_return_time(struct kfi_engine *engine, const struct kfi_frame *frame,
					   u64 now)
{
	const u64 children_end = frame->entered + (*frame->note & KFI_NOTE_CHILDREN);

	return max(kfi_after_last_return(engine, now), children_end);
}

/* Does mintime or maxtime drop a call? If so, it is counted. */
static __always_inline bool kfi_is_dropped(struct kfi_engine *engine, u64 duration)
{
	if (unlikely(duration < engine->filters.mintime))
		kfi_count(engine, KFI_FILTERED_MINTIME);
	else if (unlikely(duration > engine->filters.maxtime))
		kfi_count(engine, KFI_FILTERED_MAXTIME);
	else
		return false;
	return true;
}

/* The same for a traceoff command, and for tracing_cpumask */
static inline bool kfi_is_paused(struct kfi_engine *engine)
{
	if (!kfi_engine_is_on(engine))
		kfi_count(engine, KFI_FILTERED_TRACEOFF);
	else if (!cpumask_test_cpu(raw_smp_processor_id(), kfi_engine_tr(engine)->tracing_cpumask))
		kfi_count(engine, KFI_FILTERED_CPUMASK);
	else
		return false;
	return true;
}

/* If this is false, so is kfi_is_paused(). */
static __always_inline bool kfi_may_be_paused(const struct kfi_engine *engine)
{
	const struct trace_array *tr = kfi_engine_tr(engine);

	return READ_ONCE(tr->buffer_disabled) ||
	       !cpumask_test_cpu(raw_smp_processor_id(), tr->tracing_cpumask);
}

/* Count a call as kept, and charge its caller. Returns its self time. */
static __always_inline u64 kfi_account(struct kfi_engine *engine, const struct kfi_frame *frame,
				       u64 duration, u64 now)
{
	const u64 children = *frame->note & KFI_NOTE_CHILDREN;

	kfi_count(engine, KFI_KEPT);
	raw_cpu_write(engine->cpu->last_return, now);

	/* An NMI since kfi_return_time() can make the children too long. */
	duration = max(duration, children);
	kfi_frame_charge(engine, frame, duration, now);
	return duration - children;
}

/* entry.c, in any context */
bool kfi_enter_call(struct kfi_engine *engine, unsigned long func);
void kfi_miss_call(struct kfi_engine *engine, unsigned long func);

/* return.c */
void kfi_end_call(struct kfi_engine *engine, u64 now, struct kfi_here here);

#endif /* _KFI_FUNC_CALL_H */
