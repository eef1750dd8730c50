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
 * @visit: comes first, so that its parent pointer is also a pointer to a struct boot_call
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
	bool			has_result;
	int64_t			result;
	const struct boot_call	*call;
};

/* A printk message, or a phase that lasts until the next phase begins */
struct timed_text {
	uint64_t	time;
	const char	*text;
};

/**
 * struct boot - a boot; it starts zeroed
 * @start: the start of the trace
 * @end: the end of the boot's run; 0 until that is known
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
 */
struct boot {
	uint64_t		start;
	uint64_t		end;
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
};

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

/* steps.c */
void boot_read(struct boot *boot, struct trace *trace);
void boot_free(struct boot *boot);

/* summary.c */
void boot_describe(const struct boot *boot, uint64_t limit, struct json_object *result);
void boot_print(const struct json_object *result);

/* chart.c */
void boot_draw(const struct boot *boot, const char *source, uint64_t rows,
	       const struct json_object *result);

#endif
