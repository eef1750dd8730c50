/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Dividing the time of calls into running and waiting. Other directories include
 * only this header.
 */
#ifndef KFI_WAITS_H
#define KFI_WAITS_H

#include "analysis/nodes/nodes.h"

/* No task leaves its CPU and comes back in this time, so shorter calls hide no wait. */
#define WAIT_MIN	(5 * NSEC_PER_USEC)

/**
 * struct evidence - what the trace has shown so far; it starts zeroed except for @facts
 * @facts: the facts of the trace
 * @instances: a struct instance_evidence for each instance
 * @runs: a struct run_evidence for each instance and run
 * @cpus: a struct cpu_evidence for each instance and CPU, once records have been lost
 * @last_run: a cache of the last lookup in @runs, or NULL
 */
struct evidence {
	const struct trace_facts	*facts;
	struct map			instances;
	struct map			runs;
	struct map			cpus;
	struct run_evidence		*last_run;
};

/**
 * struct proof - what the trace can prove about one call
 * @has_parts: the kfi tracer has measured the waits, so a call with no parts had none
 * @has_switches: the trace has every context switch of the task during the call
 * @has_schedule: schedule() was hooked, though a filter may have dropped calls of it
 * @has_every_wait: each call of schedule() beneath this call has a record
 */
struct proof {
	bool	has_parts;
	bool	has_switches;
	bool	has_schedule;
	bool	has_every_wait;
};

/* evidence.c */
void evidence_take_call(struct evidence *evidence, const struct call *call);
void evidence_take_event(struct evidence *evidence, const struct event *event);
void evidence_take_gap(struct evidence *evidence, const struct gap *gap);
uint64_t evidence_unbroken_since(struct evidence *evidence, const struct origin *origin);
struct proof evidence_for(struct evidence *evidence, const struct task *task,
			  const struct node *node);
void evidence_free(struct evidence *evidence);

/**
 * struct off_cpu_span - one span off the CPU, or several that were merged
 * @middle: the midpoint of the last span. Timestamps are a little late, so either end could seem to
 *	lie outside the call.
 * @slept: the time for which the task slept
 * @queued: the time for which it had been woken, and waited for a CPU
 * @preempted: the time for which it was preempted
 */
struct off_cpu_span {
	uint64_t	middle;
	uint64_t	slept;
	uint64_t	queued;
	uint64_t	preempted;
};

/**
 * struct absence - the time between two switches of a task; all zero if the first is missing
 * @left: when it left its CPU
 * @runnable: when it began to wait for a CPU. With no record of a wake-up, that is @back.
 * @back: when it got a CPU
 * @is_preempted: it was still runnable when it left
 * @is_woken: the trace has its wake-up
 */
struct absence {
	uint64_t	left;
	uint64_t	runnable;
	uint64_t	back;
	bool		is_preempted;
	bool		is_woken;
};

/**
 * struct off_cpu - the context switches of one task; it starts zeroed
 * @list: the spans that no call has claimed, the oldest first
 * @count: the number of spans
 * @is_out: the task is off its CPU
 * @is_preempted: it was still runnable when it left
 * @since: when it last left a CPU or came back to one
 * @woken: when it was last woken, or 0 if it has been on a CPU since
 * @known_from: none of its switches after this time is missing
 * @unsure_until: at about this time it left a CPU with no record, so earlier switches may be
 *	missing too
 * @has_untimed: it has had a switch with no timestamp since its last outermost call returned
 */
struct off_cpu {
	struct off_cpu_span	*list;
	size_t			count;
	bool			is_out;
	bool			is_preempted;
	uint64_t		since;
	uint64_t		woken;
	uint64_t		known_from;
	uint64_t		unsure_until;
	bool			has_untimed;
};

/* @holders tracks the task on each CPU. It starts empty; free it with map_free() and free(). */
void off_cpu_see(struct map *holders, struct off_cpu *off_cpu, const struct origin *origin,
		 uint64_t unbroken_since);
struct absence off_cpu_switch(struct map *holders, struct off_cpu *prev, struct off_cpu *next,
			      const struct event *event);
bool off_cpu_wake(struct off_cpu *off_cpu, const struct event *event);
void off_cpu_claim(struct off_cpu *off_cpu, const struct call *call, struct node *node);

/* switches.c */
bool switch_is_whole(const struct event *event);
bool switch_leaves_runnable(const struct event *event);
char switch_state_letter(const struct event *event);
bool switch_is_repeated(struct map *last_switches, const struct event *event);
bool is_wakeup(const struct event *event);
bool wakeup_is_by_waker(const struct event *event);

/* waits.c */
void waits_divide(struct store *store, struct node_array *nodes, uint32_t index,
		  struct evidence *evidence, const struct task *task);

#endif
