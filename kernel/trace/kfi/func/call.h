/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the quick and the general paths of the callbacks share. Where it counts
 * or touches a frame, it needs interrupts off and the engine's guard.
 */
#ifndef _KFI_FUNC_CALL_H
#define _KFI_FUNC_CALL_H

#include "../../trace.h"
#include "frame.h"

static __always_inline bool kfi_has_pid_filter(const struct trace_array *tr)
{
	return (unsigned long)rcu_access_pointer(tr->function_pids) |
	       (unsigned long)rcu_access_pointer(tr->function_no_pids);
}

static inline bool kfi_fires(const struct kfi_engine *engine, enum kfi_trigger trigger,
			     unsigned long func)
{
	const struct kfi_plan *plan = rcu_dereference_raw_check(engine->plan);

	return kfi_ipset_contains(&plan->triggers[trigger], func);
}

/*
 * An interrupt since the core read the clock was taken for a child, so make it
 * one. And the call may have begun on a CPU whose clock is ahead.
 */
static __always_inline u64 kfi_return_time(struct kfi_engine *engine, const struct kfi_frame *frame,
					   u64 now)
{
	return max3(now, raw_cpu_read(engine->cpu->last_return), frame->entered);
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

/* Count a call as kept, and charge its callers. Returns its self time. */
static __always_inline u64 kfi_account(struct kfi_engine *engine, const struct kfi_frame *frame,
				       u64 duration, u64 now, u16 *depth)
{
	/* An NMI, or the clock of another CPU, can make the children too long. */
	u64 self = max_t(s64, duration - (*frame->note & KFI_NOTE_CHILDREN), 0);

	kfi_count(engine, KFI_KEPT);
	raw_cpu_write(engine->cpu->last_return, now);
	*depth = kfi_frame_charge_callers(engine, frame->core, self, now);
	return self;
}

/* entry.c, in any context */
bool kfi_enter_call(struct kfi_engine *engine, unsigned long func);
void kfi_miss_call(struct kfi_engine *engine, unsigned long func);

/* return.c */
void kfi_end_call(struct kfi_engine *engine, u64 now, unsigned long irq_flags);

#endif /* _KFI_FUNC_CALL_H */
