/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When each task waited, and for whom. Other directories include only this header.
 *
 * The waits come from the kfi tracer's kfi_wait and kfi_delay records, and from
 * context switches and wake-ups. Where both show a wait, the tracer's record counts.
 * A task was not waiting between two of its waits, unless the trace lacks a wait: the
 * tracer logs none that is under mintime, and none of a task that it does not trace.
 */
#ifndef KFI_TIMELINE_H
#define KFI_TIMELINE_H

#include "analysis/waits/waits.h"

enum wait_kind {
	WAIT_SLEEP,
	WAIT_LATE,	/* the end of a sleep: its timer was due, and could not fire */
	WAIT_QUEUED,	/* woken, and waiting for a CPU */
	WAIT_PREEMPTED,
	WAIT_SPIN,	/* on its CPU, while another task owns a mutex or an rwsem */
};

/* What ended a sleep, or held the CPU or the lock */
enum agent {
	AGENT_UNKNOWN,
	AGENT_TASK,
	AGENT_IRQS_OFF,	/* a task that had interrupts off; never ends a sleep */
	AGENT_TIMER,	/* only ends sleeps */
	AGENT_DEVICE,	/* the handler of a device's interrupt; only ends sleeps */
	AGENT_SOFTIRQ,
	AGENT_HARDIRQ,
};

/* As in the kfi tracer's records */
extern const char * const agent_names[AGENT_HARDIRQ + 1];

/**
 * struct backtrace - where a task was woken from; equal ones are the same object
 * @count: the number of functions, at least 1
 * @funcs: the innermost first. Those of an interrupt end with its handler.
 */
struct backtrace {
	size_t			count;
	const struct func	*funcs[];
};

/**
 * struct waker_past - what a task that ended a sleep had been doing; 0 if that is not known
 * @awake: the time since its own last sleep ended
 * @runnable: the part of @awake in which it waited for a CPU
 * @slept: the length of that sleep
 * @seen: the last part of @awake, of which the next two are known
 * @queued: the part of @seen in which it waited for a CPU
 * @napped: the part of @seen in which it slept, too briefly for that to end @awake
 */
struct waker_past {
	uint64_t	awake;
	uint64_t	runnable;
	uint64_t	slept;
	uint64_t	seen;
	uint64_t	queued;
	uint64_t	napped;
};

/**
 * struct wait - a span in which a task made no progress. Times are on the trace's clock.
 * @start: its beginning
 * @end: its end
 * @woken: for a sleep, when the task was woken. That is @end, or that of the WAIT_LATE after it.
 * @held: for any other kind, how much of the span @agent held the CPU or the lock
 * @task: the waker, or the holder of the CPU or the lock. If @agent is an interrupt, this is the
 *	task that it interrupted. It is NULL if it is not known.
 * @func: the handler of a timer or an interrupt, the function that had interrupts off, or NULL
 * @device: for AGENT_DEVICE the name in /proc/interrupts; else NULL
 * @where: for a sleep, the waker's open calls or its stack; or NULL
 * @past: for a sleep that a task ended
 * @cpu: the CPU that the waiting task got in the end
 * @agent_cpu: the CPU of @agent
 * @kind: an enum wait_kind
 * @agent: an enum agent
 * @state: for a sleep, the letter that ps would show, or 0
 * @is_from_switches: it comes from context switches, and not from the kfi tracer
 */
struct wait {
	uint64_t		start;
	uint64_t		end;
	uint64_t		woken;
	uint64_t		held;
	const struct task	*task;
	const struct func	*func;
	const char		*device;
	const struct backtrace	*where;
	struct waker_past	past;
	uint16_t		cpu;
	uint16_t		agent_cpu;
	uint8_t			kind;
	uint8_t			agent;
	char			state;
	bool			is_from_switches;
};

/* Waits of one task, in order. They do not overlap. */
struct waits {
	const struct wait	*list;
	size_t			count;
};

/**
 * struct timeline - the waits of a trace. It starts zeroed, and a walk fills it in; see struct
 *	visitor. It refers to tasks, so it is valid only until the trace is read again.
 * @tasks: a struct task_waits for each task
 * @cpus: a struct cpu_history for each instance and CPU
 * @backtraces: each struct backtrace, by its text and the handler at which it ends
 * @count: the number of waits
 * @has_short_waits: the kfi tracer has logged every wait of the tasks that it traced
 * @lacks_switches: the context switches are not all there, as under a pid filter
 * @shortest: shorter waits have been dropped, to bound the memory; usually 0
 */
struct timeline {
	struct map	tasks;
	struct map	cpus;
	struct map	backtraces;
	size_t		count;
	bool		has_short_waits;
	bool		lacks_switches;
	uint64_t	shortest;
};

/* store.c */
struct waits waits_between(struct waits waits, uint64_t from, uint64_t to);
struct waits timeline_waits(const struct timeline *timeline, const struct task *task,
			    uint64_t from, uint64_t to);
void timeline_forget(struct timeline *timeline, const struct task *task, size_t count);
const struct task **timeline_tasks(const struct timeline *timeline);
void timeline_free(struct timeline *timeline);

/* How much of @wait lies between @from and @to */
static inline uint64_t wait_overlap(const struct wait *wait, uint64_t from, uint64_t to)
{
	return excess(min_u64(wait->end, to), max_u64(wait->start, from));
}

/* Did @wait last because its agent had a CPU? */
static inline bool wait_is_for_cpu(const struct wait *wait)
{
	return wait->kind != WAIT_SLEEP && wait->kind != WAIT_SPIN;
}

/* backtrace.c */
struct backtrace *backtrace_parse(struct names *names, const char *text);
const struct func *waking_function(const struct func * const *funcs, size_t count);
bool is_timeout(const struct func *handler);
enum agent agent_of_function(const char *name);

/* The rest is for the walk. */

/* records.c */
void timeline_take_start(struct timeline *timeline, const struct event *start);
void timeline_take_record(struct timeline *timeline, struct names *names,
			  const struct event *event);

/* scheduler.c */
void timeline_take_handler(struct timeline *timeline, struct names *names,
			   const struct event *event);
void timeline_take_wakeup(struct timeline *timeline, const struct task *task,
			  const struct event *event);
void timeline_take_switch(struct timeline *timeline, const struct task *prev,
			  const struct task *next, const struct event *event,
			  const struct absence *absence);

#endif
