/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The filters that apply both to a call that returns and to one that is logged
 * unfinished. Those that can decide at the entry of a call are in call/entry.h.
 */
#ifndef _KFI_FUNC_FILTERS_H
#define _KFI_FUNC_FILTERS_H

#include "engine.h"

DECLARE_PER_CPU(int, kfi_former_pid);

/* Do set_ftrace_pid and set_ftrace_notrace_pid let the current task through? One must be set. */
static __always_inline bool kfi_passes_pid_filter(const struct trace_array *tr)
{
	const int pid = this_cpu_read(tr->array_buffer.data->ftrace_ignore_pid);

	return pid != FTRACE_PID_IGNORE && (likely(pid == current->pid) ||
					    pid == FTRACE_PID_TRACE ||
					    pid == this_cpu_read(kfi_former_pid));
}

/* Is the task wanted that this CPU is switching to? The pid filters must have seen the switch. */
static inline bool kfi_wants_task_on_cpu(const struct kfi_engine *engine,
					 const struct task_struct *task)
{
	const int pid = this_cpu_read(kfi_engine_tr(engine)->array_buffer.data->ftrace_ignore_pid);

	return !(kfi_engine_gate(engine) & KFI_GATE_PID) || pid == task->pid ||
	       pid == FTRACE_PID_TRACE;
}

/* Does mintime or maxtime drop a call of this duration? If so, the call is counted. */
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

/* Does a traceoff command or tracing_cpumask drop a call now? If so, the call is counted. */
static inline bool kfi_is_paused(struct kfi_engine *engine)
{
	if (!kfi_engine_is_on(engine))
		kfi_count(engine, KFI_FILTERED_TRACEOFF);
	else if (!kfi_traces_this_cpu(engine))
		kfi_count(engine, KFI_FILTERED_CPUMASK);
	else
		return false;
	return true;
}

/* A cheap first test: if this is false, so is kfi_is_paused(). */
static __always_inline bool kfi_may_be_paused(const struct kfi_engine *engine)
{
	return READ_ONCE(kfi_engine_tr(engine)->buffer_disabled) || !kfi_traces_this_cpu(engine);
}

#endif /* _KFI_FUNC_FILTERS_H */
