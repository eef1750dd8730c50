/* SPDX-License-Identifier: GPL-2.0 */
/* A boot as steps, each with the calls that it made. Times are in nanoseconds. */
#ifndef KFI_BOOT_H
#define KFI_BOOT_H

#include "write/write.h"

enum step_kind {
	STEP_INITCALL,
	STEP_PROBE,
	STEP_ASYNC,
	STEP_WAIT,	/* for probes or asynchronous work */
	STEP_OTHER,	/* what else start_kernel() and kernel_init() call */
};

extern const char * const step_kind_names[];

/**
 * struct boot_call - a call, kept in memory for the whole analysis
 * @visit: comes first, so that its parent pointer is also a pointer to a struct boot_call. It has
 *	its own copy of the samples.
 * @index: its index in the boot's calls
 * @after: the index after the last call beneath it
 * @step: the step that this call is, or NULL
 * @has_initcalls: initcalls ran beneath it
 */
struct boot_call {
	struct visit	visit;
	size_t		index;
	size_t		after;
	struct step	*step;
	bool		has_initcalls;
};

/**
 * struct step - something that the boot did
 * @kind: an initcall, a probe and so on
 * @name: the function or, for a probe, the device if that is known
 * @task: the task that ran it
 * @start: when it began
 * @end: when it ended, or the end of the boot if it is unfinished
 * @is_unfinished: it had not ended by the end of the boot
 * @corrected: its length without the tracer's own time, as far as that is known
 * @has_result: an event or a message gave @result
 * @result: what it returned
 * @call: its call, or NULL if that was too short to be recorded
 */
struct step {
	enum step_kind		kind;
	const char		*name;
	const struct task	*task;
	uint64_t		start;
	uint64_t		end;
	bool			is_unfinished;
	uint64_t		corrected;
	bool			has_result;
	int64_t			result;
	const struct boot_call	*call;
};

/**
 * struct slice - a piece of the critical path that lies in the self time of one call
 * @segment: the segment that it is a part of
 * @call: the innermost call, or NULL if the task was in no recorded call
 * @time: its length, and its parts
 */
struct slice {
	const struct segment	*segment;
	const struct boot_call	*call;
	struct self_time	time;
};

/* The calls of one task, in the order of entry */
struct call_list {
	const struct boot_call	**list;
	size_t			count;
};

/**
 * struct path_task - the share of one task in the critical path
 * @task: the task
 * @named_at: when the path last left it
 * @total: the length of its hops, which includes the time of the tasks that it waited for
 * @time: how long the path ended in it, and the parts of that time
 * @is_own: it is one of the boot's own tasks
 * @func: the function with most of @time, or NULL
 * @func_time: the time of that function
 * @waited_in: the function in which the boot's own task slept for most of @total, or NULL
 */
struct path_task {
	const struct task	*task;
	uint64_t		named_at;
	uint64_t		total;
	struct self_time	time;
	bool			is_own;
	const struct func	*func;
	uint64_t		func_time;
	const struct func	*waited_in;
};

/* A printk message, or a phase that lasts until the next phase begins */
struct timed_text {
	uint64_t	time;
	const char	*text;
};

/**
 * struct boot - a boot; it starts zeroed, except for @is_quiet
 * @is_quiet: do not warn about what the trace lacks, since an earlier reading has
 * @start: the start of the trace
 * @end: the end of the boot's run; 0 until that is known
 * @run_start: the time of the last kfi_start record
 * @block: the config block of the last run that belongs to the boot, or 0
 * @is_over: any further run does not belong to the boot
 * @init_at: when the kernel said that it runs init, or 0
 * @calls: the calls, each before the calls beneath it, in the order of entry within a task
 * @call_count: the number of @calls
 * @steps: the steps, sorted by start once the trace is read
 * @step_count: the number of @steps
 * @phases: the levels of initcalls, and what came before and after
 * @phase_count: the number of @phases
 * @messages: the printk messages, except those of initcall_debug
 * @message_count: the number of @messages
 * @open: for each task, the initcall that has begun and not ended
 * @names: holds the strings that were copied from events
 * @timeline: the waits of all tasks
 * @sources: the tracer's own time, and the names of the trace
 * @own: the boot's own tasks, which are the first idle task and init; either may be NULL
 * @init_from: the first sign of init in the trace
 * @lists: a struct call_list for each task
 * @path: the critical path; it is empty if the trace has no waits
 * @slices: the same, divided among the calls
 * @slice_count: the number of @slices
 * @tasks: the tasks on the path, the one with the most time first
 * @task_count: the number of @tasks
 */
struct boot {
	bool			is_quiet;
	uint64_t		start;
	uint64_t		end;
	uint64_t		run_start;
	uint64_t		block;
	bool			is_over;
	uint64_t		init_at;
	struct boot_call	**calls;
	size_t			call_count;
	struct step		**steps;
	size_t			step_count;
	struct timed_text	*phases;
	size_t			phase_count;
	struct timed_text	*messages;
	size_t			message_count;
	struct map		open;
	struct names		names;
	struct timeline		timeline;
	struct sources		sources;
	const struct task	*own[2];
	uint64_t		init_from;
	struct map		lists;
	struct critical_path	path;
	struct slice		*slices;
	size_t			slice_count;
	struct path_task	*tasks;
	size_t			task_count;
};

static inline struct boot_call *parent_of(const struct boot_call *call)
{
	return (struct boot_call *)call->visit.parent;
}

static inline void boot_call_free(struct boot_call *call)
{
	free(call->visit.samples.list);
	free(call);
}

static inline uint64_t phase_end(const struct boot *boot, size_t index)
{
	return index + 1 < boot->phase_count ? boot->phases[index + 1].time : boot->end;
}

/* events.c */
struct step *boot_add_step(struct boot *boot, struct step step);
void boot_take_event(void *boot, const struct event *event);

/* end.c */
void boot_follow_runs(struct boot *boot, const struct event *event);
void boot_cut(struct boot *boot, const struct trace_facts *facts);

/* calls.c */
void boot_read_path(struct boot *boot, struct trace *trace);
struct call_list boot_calls_from(const struct boot *boot, const struct task *task, uint64_t time);
const struct boot_call *boot_call_at(const struct boot *boot, const struct task *task,
				     uint64_t time);
const struct func *boot_doer_of(const struct boot_call *call);
const struct func *boot_waited_in(const struct boot *boot, const struct task *task,
				  const struct wait *wait);
void boot_free(struct boot *boot);

/* path.c */
void boot_see_task(struct boot *boot, const struct task *task, uint64_t time);
void boot_find_path(struct boot *boot);

/* path_tasks.c */
void boot_sum_path(struct boot *boot);
void boot_describe_path(const struct boot *boot, struct json_object *result);
void boot_print_path(const struct json_object *result, uint64_t limit);

/* path_stacks.c */
void boot_add_stacks(const struct boot *boot, struct stacks *stacks);

/* steps.c */
void boot_find_steps(struct boot *boot, const struct trace_facts *facts);

/* summary.c */
void boot_describe(const struct boot *boot, uint64_t limit, struct json_object *result);
char *boot_root_cause(const struct json_object *step);
void boot_print(const struct json_object *result, const struct trace_facts *facts, uint64_t limit);

/* chart.c */
void boot_draw(const struct boot *boot, const char *source, uint64_t rows,
	       const struct json_object *result);

#endif
