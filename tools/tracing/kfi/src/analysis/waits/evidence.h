/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a trace would show a wait, and so whether seeing none proves that a task ran */
#ifndef KFI_EVIDENCE_H
#define KFI_EVIDENCE_H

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
 * @has_switches: the trace has every context switch of the task during the call
 * @has_schedule: schedule() was hooked, though a filter may have dropped calls of it
 * @has_every_wait: each call of schedule() beneath this call has a record
 */
struct proof {
	bool	has_switches;
	bool	has_schedule;
	bool	has_every_wait;
};

void evidence_take_call(struct evidence *evidence, const struct call *call);
void evidence_take_event(struct evidence *evidence, const struct event *event);
void evidence_take_gap(struct evidence *evidence, const struct gap *gap);
uint64_t evidence_unbroken_since(struct evidence *evidence, const struct origin *origin);
struct proof evidence_for(struct evidence *evidence, const struct task *task,
			  const struct node *node);
void evidence_free(struct evidence *evidence);

#endif
