// SPDX-License-Identifier: GPL-2.0
/*
 * Whether a trace would show a wait.
 *
 * Time in which no wait is seen was spent running only if a wait would have left
 * a record: the kfi tracer's own, a context switch, or a call of schedule(). A
 * kfi_start record says whether the tracer measures waits, and how its run filters
 * those calls. The rest is judged by what the trace contains:
 * a switch shows that switches were logged, a call of schedule() that it was
 * hooked, a very short call that there was no minimum time, and a deeper call
 * that there was no limit at this depth.
 */
#include <string.h>

#include "analysis/waits/waits.h"

/**
 * struct instance_evidence - what all the records of one instance show
 * @name: the name of the instance
 * @has_parts: its tracer measures the parts of each call
 * @has_switches: it has context switches, from sched_switch or from kptrace
 * @has_sched_switch: it has sched_switch records, which a pause of kptrace does not stop
 * @is_paused: kptrace is the only source of switches, and is paused
 * @gaps: the number of losses that may have hit any CPU
 */
struct instance_evidence {
	const char	*name;
	bool		has_parts;
	bool		has_switches;
	bool		has_sched_switch;
	bool		is_paused;
	uint64_t	gaps;
};

/**
 * struct run_evidence - what the records of one run show
 * @instance: the instance of the run
 * @number: the number of the run; 0 for the calls that are in no known run
 * @has_schedule: schedule() was hooked
 * @has_no_depth_limit: kfi_start shows that the run had no limit on depth
 * @mintime: calls of at least this duration are known to have been kept
 * @deepest: the largest depth of a call
 */
struct run_evidence {
	struct instance_evidence	*instance;
	uint32_t			number;
	bool				has_schedule;
	bool				has_no_depth_limit;
	uint64_t			mintime;
	uint16_t			deepest;
};

/**
 * struct cpu_evidence - the losses of one CPU's buffer
 * @gaps: the instance's number of gaps at this CPU's last record
 * @is_broken: the CPU has lost records since its last one
 * @since: the time of its first record after the last loss
 */
struct cpu_evidence {
	uint64_t	gaps;
	bool		is_broken;
	uint64_t	since;
};

static struct instance_evidence *instance_of(struct evidence *evidence, const char *name)
{
	struct instance_evidence *instance;

	if (evidence->last_run && evidence->last_run->instance->name == name)
		return evidence->last_run->instance;
	instance = map_get_or_make(&evidence->instances, (uintptr_t)name, 0, sizeof(*instance));
	instance->name = name;
	return instance;
}

static struct run_evidence *find_run(struct evidence *evidence, const char *name, uint32_t number)
{
	struct run_evidence *run = map_get_or_make(&evidence->runs, (uintptr_t)name, number,
						   sizeof(*run));

	if (!run->instance)
		*run = (struct run_evidence){
			.instance = instance_of(evidence, name),
			.number = number,
			.mintime = UINT64_MAX,
		};
	evidence->last_run = run;
	return run;
}

static inline struct run_evidence *run_of(struct evidence *evidence, const char *name,
					  uint32_t number)
{
	struct run_evidence *run = evidence->last_run;

	if (run && run->number == number && run->instance->name == name)
		return run;
	return find_run(evidence, name, number);
}

void evidence_take_call(struct evidence *evidence, const struct call *call)
{
	struct run_evidence *run = run_of(evidence, call->origin.task->instance, call->run);

	/* The filters on time do not apply to a call that is open at the stop. */
	if (!(call->flags & CALL_UNFINISHED))
		run->mintime = min_u64(run->mintime, call->duration);
	run->deepest = max_u64(run->deepest, call->depth);
	run->instance->has_parts |= !!(call->flags & CALL_SPLIT);
	run->has_schedule |= call->func->role == ROLE_SCHEDULE;
}

static void take_start(struct evidence *evidence, const struct event *start)
{
	struct run_evidence *run = run_of(evidence, start->origin.task->instance,
					  event_number(start, "run"));

	run->instance->has_parts = event_number(start, "has_parts");
	run->has_schedule = event_number(start, "hooks_schedule");
	run->has_no_depth_limit = run->has_schedule || !event_number(start, "hides_calls");
	/* The header of a KFT log need not mention its minimum. */
	if (evidence->facts->format != FORMAT_KFT)
		run->mintime = event_number(start, "mintime");
}

void evidence_take_event(struct evidence *evidence, const struct event *event)
{
	struct instance_evidence *instance = instance_of(evidence, event->origin.task->instance);

	evidence_unbroken_since(evidence, &event->origin);
	if (switch_is_whole(event)) {
		instance->has_switches = true;
		instance->has_sched_switch |= !strcmp(event->kind, "sched_switch");
		instance->is_paused = false;
	} else if (!strcmp(event->kind, "kfi_start")) {
		take_start(evidence, event);
	} else if (!strcmp(event->kind, "kptrace_pause") && !instance->has_sched_switch) {
		instance->is_paused = true;
		instance->gaps++;
	} else if (!strcmp(event->kind, "kptrace_restart")) {
		instance->gaps += instance->is_paused;
		instance->is_paused = false;
	}
}

static struct cpu_evidence *cpu_of(struct evidence *evidence, const char *instance, int cpu)
{
	return map_get_or_make(&evidence->cpus, (uintptr_t)instance, cpu,
			       sizeof(struct cpu_evidence));
}

void evidence_take_gap(struct evidence *evidence, const struct gap *gap)
{
	if (gap->cpu < 0)
		instance_of(evidence, gap->instance)->gaps++;
	else
		cpu_of(evidence, gap->instance, gap->cpu)->is_broken = true;
}

/* Returns the time since which the CPU of the current record has lost no switch. */
uint64_t evidence_unbroken_since(struct evidence *evidence, const struct origin *origin)
{
	const struct instance_evidence *instance = instance_of(evidence, origin->task->instance);
	struct cpu_evidence *cpu;

	if (!instance->gaps && !evidence->cpus.count)
		return 0;

	cpu = cpu_of(evidence, instance->name, origin->cpu);
	if (cpu->is_broken || cpu->gaps != instance->gaps || instance->is_paused)
		*cpu = (struct cpu_evidence){ .gaps = instance->gaps, .since = origin->time };
	return cpu->since;
}

struct proof evidence_for(struct evidence *evidence, const struct task *task,
			  const struct node *node)
{
	const struct run_evidence *run = run_of(evidence, task->instance, node->run);

	return (struct proof){
		.has_parts = run->instance->has_parts,
		.has_switches = run->instance->has_switches && !node->may_lack_switches,
		.has_schedule = run->has_schedule,
		.has_every_wait = run->has_schedule && run->mintime <= WAIT_MIN &&
				  (run->has_no_depth_limit || node->depth < run->deepest),
	};
}

void evidence_free(struct evidence *evidence)
{
	map_free(&evidence->instances, free);
	map_free(&evidence->runs, free);
	map_free(&evidence->cpus, free);
}
