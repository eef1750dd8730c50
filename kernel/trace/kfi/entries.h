/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The records of the kfi tracer. A part of trace_entries.h, and like it
 * included many times.
 *
 * Tools read fields by name: add them, never rename them. The offsets in the
 * format files are computed, so leave no padding between fields.
 *
 * A call has one of three records, each of which begins like the one before: kfi_call,
 * kfi_call_result and kfi_call_args. The code uses the structure of the longest for all.
 * func/call/record.h fills it in. A new field also goes into the sizes in func/run/log.h,
 * include/trace/events/kfi.h and func/files/output.c.
 */
#ifdef CONFIG_KFI_FUNCTION

#ifndef KFI_CALL_FORMAT
#define KFI_CALL_FORMAT		"func=%ps call_site=%ps calltime=%llu duration=%llu self=%llu depth=%u"
#define KFI_CALL_FIELDS					\
	PARAMS(__field(u64, calltime)			\
	       __field(u64, duration)			\
	       __field(u64, self)			\
	       __field(unsigned long, func)		\
	       __field(unsigned long, call_site)	\
	       __field(u16, depth)			\
	       __field(u16, flags))
#define KFI_CALL_VALUES									\
	PARAMS((void *)__entry->func, (void *)__entry->call_site, __entry->calltime,	\
	       __entry->duration, __entry->self, __entry->depth)

#define KFI_RESULT_FORMAT	" result=0x%lx error=%u result_type=0x%x"
#define KFI_RESULT_FIELDS				\
	PARAMS(__field(u16, error)			\
	       __field(u8, result_type)			\
	       __field(u8, nr_args)			\
	       __field(long, result))
#define KFI_RESULT_VALUES	PARAMS(__entry->result, __entry->error, __entry->result_type)

#define KFI_ARGS_FORMAT \
	" nr_args=%u arg1=0x%lx arg2=0x%lx arg3=0x%lx arg4=0x%lx arg5=0x%lx arg6=0x%lx"
#define KFI_START_FORMAT \
	"run=%u block=%u started_at=%llu started_by=%s func=%ps mintime=%llu cost_kept=%u cost_level=%u cost_inside=%u cost_dropped=%u hides_calls=%u hooks_schedule=%u has_parts=%u all_tasks=%u counts_dropped=%u"
#define KFI_STOP_FORMAT \
	"run=%u block=%u started_at=%llu stopped_at=%llu stopped_by=%s func=%ps kept=%llu unfinished=%llu filtered_mintime=%llu filtered_maxtime=%llu filtered_noints=%llu filtered_onlyints=%llu filtered_funclist=%llu filtered_under=%llu filtered_depth=%llu filtered_uid=%llu filtered_pid=%llu filtered_cpumask=%llu filtered_traceoff=%llu filtered_failed=%llu filtered_arg=%llu too_deep=%llu lost=%llu wait_records=%llu"
#define KFI_WAIT_FORMAT \
	"since=%llu sleeping=%llu runnable=%llu state=%s woken_by=%s func=%ps where=%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps device=%s waker_awake=%llu waker_runnable=%llu waker_slept=%llu waker_seen=%llu waker_queued=%llu waker_napped=%llu waker_cpu=%d waker_pid=%d waker_comm=%s"
#define KFI_DELAY_FORMAT \
	"since=%llu duration=%llu reason=%s held=%llu held_by=%s func=%ps holder_cpu=%d holder_pid=%d holder_comm=%s"
#define KFI_SAMPLE_FORMAT \
	"at=%llu duration=%llu state=%s where=%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps<%ps"

#define KFI_WAKER_FRAMES	16
#define KFI_SAMPLE_FRAMES	24
#define KFI_DEVICE_LEN		24

/**
 * struct kfi_parts - the time in which a call or a task did not run, in ns
 * @sleeping: the task was asleep
 * @runnable: it was waiting for a CPU
 * @preempted: the part of @runnable that followed a preemption, and not a wake-up
 * @interrupted: its CPU was in a hard interrupt or a softirq
 */
struct kfi_parts {
	u64 sleeping;
	u64 runnable;
	u64 preempted;
	u64 interrupted;
};

/* Indexed by enum kfi_counter. The format of kfi_stop names each. */
struct kfi_stop_counts {
	u64 value[18];
};

/* The format of kfi_call_args names each. */
struct kfi_call_args {
	unsigned long word[6];
};
#endif

FTRACE_ENTRY(kfi_call, kfi_plain_entry, TRACE_KFI_CALL,
	     F_STRUCT(KFI_CALL_FIELDS),
	     F_printk(KFI_CALL_FORMAT " flags=0x%x", KFI_CALL_VALUES, __entry->flags));

FTRACE_ENTRY(kfi_call_result, kfi_result_entry, TRACE_KFI_CALL_RESULT,
	     F_STRUCT(KFI_CALL_FIELDS KFI_RESULT_FIELDS),
	     F_printk(KFI_CALL_FORMAT KFI_RESULT_FORMAT " flags=0x%x",
		      KFI_CALL_VALUES, KFI_RESULT_VALUES, __entry->flags));

FTRACE_ENTRY(kfi_call_args, kfi_call_entry, TRACE_KFI_CALL_ARGS,
	     F_STRUCT(KFI_CALL_FIELDS KFI_RESULT_FIELDS
		      __field_struct(struct kfi_call_args, args)
		      __field_desc(unsigned long, args, arg1)
		      __field_desc(unsigned long, args, arg2)
		      __field_desc(unsigned long, args, arg3)
		      __field_desc(unsigned long, args, arg4)
		      __field_desc(unsigned long, args, arg5)
		      __field_desc(unsigned long, args, arg6)),
	     F_printk(KFI_CALL_FORMAT KFI_RESULT_FORMAT KFI_ARGS_FORMAT " flags=0x%x",
		      KFI_CALL_VALUES, KFI_RESULT_VALUES, __entry->nr_args, __entry->arg1,
		      __entry->arg2, __entry->arg3, __entry->arg4, __entry->arg5, __entry->arg6,
		      __entry->flags));

FTRACE_ENTRY(kfi_parts, kfi_parts_entry, TRACE_KFI_PARTS,
	     F_STRUCT(__field(u64, duration)
		      __field_struct(struct kfi_parts, parts)
		      __field_desc(u64, parts, sleeping)
		      __field_desc(u64, parts, runnable)
		      __field_desc(u64, parts, preempted)
		      __field_desc(u64, parts, interrupted)),
	     F_printk("sleeping=%llu runnable=%llu preempted=%llu interrupted=%llu duration=%llu",
		      __entry->sleeping, __entry->runnable, __entry->preempted,
		      __entry->interrupted, __entry->duration));

FTRACE_ENTRY(kfi_dropped, kfi_dropped_entry, TRACE_KFI_DROPPED,
	     F_STRUCT(__field(u64, duration)
		      __field(u32, calls)),
	     F_printk("calls=%u duration=%llu", __entry->calls, __entry->duration));

FTRACE_ENTRY(kfi_wait, kfi_wait_entry, TRACE_KFI_WAIT,
	     F_STRUCT(__field(u64, since)
		      __field(u64, sleeping)
		      __field(u64, runnable)
		      __field(u64, waker_awake)
		      __field(u64, waker_runnable)
		      __field(u64, waker_slept)
		      __field(u64, waker_seen)
		      __field(u64, waker_queued)
		      __field(u64, waker_napped)
		      __field(unsigned long, func)
		      __array(unsigned long, where, KFI_WAKER_FRAMES)
		      __field(int, waker_pid)
		      __field(int, waker_cpu)
		      __array(char, state, 4)
		      __array(char, woken_by, 12)
		      __array(char, device, KFI_DEVICE_LEN)
		      __array(char, waker_comm, TASK_COMM_LEN)),
	     F_printk(KFI_WAIT_FORMAT,
		      __entry->since, __entry->sleeping, __entry->runnable, __entry->state,
		      __entry->woken_by, (void *)__entry->func,
		      (void *)__entry->where[0], (void *)__entry->where[1],
		      (void *)__entry->where[2], (void *)__entry->where[3],
		      (void *)__entry->where[4], (void *)__entry->where[5],
		      (void *)__entry->where[6], (void *)__entry->where[7],
		      (void *)__entry->where[8], (void *)__entry->where[9],
		      (void *)__entry->where[10], (void *)__entry->where[11],
		      (void *)__entry->where[12], (void *)__entry->where[13],
		      (void *)__entry->where[14], (void *)__entry->where[15],
		      __entry->device, __entry->waker_awake, __entry->waker_runnable,
		      __entry->waker_slept, __entry->waker_seen, __entry->waker_queued,
		      __entry->waker_napped, __entry->waker_cpu, __entry->waker_pid,
		      __entry->waker_comm));

FTRACE_ENTRY(kfi_delay, kfi_delay_entry, TRACE_KFI_DELAY,
	     F_STRUCT(__field(u64, since)
		      __field(u64, duration)
		      __field(u64, held)
		      __field(unsigned long, func)
		      __field(int, holder_pid)
		      __field(int, holder_cpu)
		      __array(char, reason, 12)
		      __array(char, held_by, 12)
		      __array(char, holder_comm, TASK_COMM_LEN)),
	     F_printk(KFI_DELAY_FORMAT,
		      __entry->since, __entry->duration, __entry->reason, __entry->held,
		      __entry->held_by, (void *)__entry->func, __entry->holder_cpu,
		      __entry->holder_pid, __entry->holder_comm));

FTRACE_ENTRY(kfi_start, kfi_start_entry, TRACE_KFI_START,
	     F_STRUCT(__field(u64, started_at)
		      __field(u64, mintime)
		      __field(u32, run)
		      __field(u32, block)
		      __field(unsigned long, func)
		      __array(char, started_by, 16)
		      __field(u32, cost_kept)
		      __field(u32, cost_level)
		      __field(u32, cost_inside)
		      __field(u32, cost_dropped)
		      __field(u32, hides_calls)
		      __field(u32, hooks_schedule)
		      __field(u32, has_parts)
		      __field(u32, all_tasks)
		      __field(u32, counts_dropped)),
	     F_printk(KFI_START_FORMAT,
		      __entry->run, __entry->block, __entry->started_at, __entry->started_by,
		      (void *)__entry->func, __entry->mintime, __entry->cost_kept,
		      __entry->cost_level, __entry->cost_inside, __entry->cost_dropped,
		      __entry->hides_calls, __entry->hooks_schedule, __entry->has_parts,
		      __entry->all_tasks, __entry->counts_dropped));

FTRACE_ENTRY(kfi_cost, kfi_cost_entry, TRACE_KFI_COST,
	     F_STRUCT(__field(u32, run)
		      __field(u32, cost_kept)
		      __field(u32, cost_level)
		      __field(u32, cost_inside)
		      __field(u32, cost_dropped)),
	     F_printk("run=%u cost_kept=%u cost_level=%u cost_inside=%u cost_dropped=%u",
		      __entry->run, __entry->cost_kept, __entry->cost_level, __entry->cost_inside,
		      __entry->cost_dropped));

FTRACE_ENTRY(kfi_stop, kfi_stop_entry, TRACE_KFI_STOP,
	     F_STRUCT(__field(u64, started_at)
		      __field(u64, stopped_at)
		      __field_struct(struct kfi_stop_counts, counts)
		      __field_desc(u64, counts, kept)
		      __field_desc(u64, counts, unfinished)
		      __field_desc(u64, counts, filtered_mintime)
		      __field_desc(u64, counts, filtered_maxtime)
		      __field_desc(u64, counts, filtered_noints)
		      __field_desc(u64, counts, filtered_onlyints)
		      __field_desc(u64, counts, filtered_funclist)
		      __field_desc(u64, counts, filtered_under)
		      __field_desc(u64, counts, filtered_depth)
		      __field_desc(u64, counts, filtered_uid)
		      __field_desc(u64, counts, filtered_pid)
		      __field_desc(u64, counts, filtered_cpumask)
		      __field_desc(u64, counts, filtered_traceoff)
		      __field_desc(u64, counts, filtered_failed)
		      __field_desc(u64, counts, filtered_arg)
		      __field_desc(u64, counts, too_deep)
		      __field_desc(u64, counts, lost)
		      __field_desc(u64, counts, wait_records)
		      __field(u32, run)
		      __field(u32, block)
		      __field(unsigned long, func)
		      __array(char, stopped_by, 16)),
	     F_printk(KFI_STOP_FORMAT,
		      __entry->run, __entry->block, __entry->started_at, __entry->stopped_at,
		      __entry->stopped_by, (void *)__entry->func, __entry->kept,
		      __entry->unfinished, __entry->filtered_mintime, __entry->filtered_maxtime,
		      __entry->filtered_noints, __entry->filtered_onlyints,
		      __entry->filtered_funclist, __entry->filtered_under,
		      __entry->filtered_depth, __entry->filtered_uid, __entry->filtered_pid,
		      __entry->filtered_cpumask, __entry->filtered_traceoff,
		      __entry->filtered_failed, __entry->filtered_arg, __entry->too_deep,
		      __entry->lost, __entry->wait_records));

FTRACE_ENTRY(kfi_module, kfi_module_entry, TRACE_KFI_MODULE,
	     F_STRUCT(__field(unsigned long, text)
		      __field(unsigned long, init_text)
		      __field(u32, text_size)
		      __field(u32, init_text_size)
		      __array(char, name, 64)
		      __field(u32, gone)),
	     F_printk("name=%s text=0x%lx text_size=%u init_text=0x%lx init_text_size=%u gone=%u",
		      __entry->name, __entry->text, __entry->text_size,
		      __entry->init_text, __entry->init_text_size, __entry->gone));

FTRACE_ENTRY(kfi_pruned, kfi_pruned_entry, TRACE_KFI_PRUNED,
	     F_STRUCT(__field(unsigned long, func)),
	     F_printk("func=%ps", (void *)__entry->func));

FTRACE_ENTRY(kfi_sample, kfi_sample_entry, TRACE_KFI_SAMPLE,
	     F_STRUCT(__field(u64, at)
		      __field(u64, duration)
		      __array(unsigned long, where, KFI_SAMPLE_FRAMES)
		      __array(char, state, 12)),
	     F_printk(KFI_SAMPLE_FORMAT, __entry->at, __entry->duration, __entry->state,
		      (void *)__entry->where[0], (void *)__entry->where[1],
		      (void *)__entry->where[2], (void *)__entry->where[3],
		      (void *)__entry->where[4], (void *)__entry->where[5],
		      (void *)__entry->where[6], (void *)__entry->where[7],
		      (void *)__entry->where[8], (void *)__entry->where[9],
		      (void *)__entry->where[10], (void *)__entry->where[11],
		      (void *)__entry->where[12], (void *)__entry->where[13],
		      (void *)__entry->where[14], (void *)__entry->where[15],
		      (void *)__entry->where[16], (void *)__entry->where[17],
		      (void *)__entry->where[18], (void *)__entry->where[19],
		      (void *)__entry->where[20], (void *)__entry->where[21],
		      (void *)__entry->where[22], (void *)__entry->where[23]));

FTRACE_ENTRY(kfi_blocked, kfi_blocked_entry, TRACE_KFI_BLOCKED,
	     F_STRUCT(__field(u64, since)
		      __field(u64, duration)
		      __field(u32, earlier)
		      __array(char, state, 4)
		      __array(char, comm, TASK_COMM_LEN)
		      __dynamic_array(char, where)),
	     F_printk("state=%s since=%llu duration=%llu earlier=%u where=%s comm=%s",
		      __entry->state, __entry->since, __entry->duration, __entry->earlier,
		      __entry->where, __entry->comm));

FTRACE_ENTRY(kfi_new_pid, kfi_new_pid_entry, TRACE_KFI_NEW_PID,
	     F_STRUCT(__field(int, pid)
		      __field(int, old_pid)),
	     F_printk("pid=%d old_pid=%d", __entry->pid, __entry->old_pid));

#endif /* CONFIG_KFI_FUNCTION */
