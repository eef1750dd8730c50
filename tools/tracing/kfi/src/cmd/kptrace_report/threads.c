// SPDX-License-Identifier: GPL-2.0
/*
 * The CPU time and the context switches of each task. The time between two records
 * of a CPU belongs to the task that was running after the first, provided that the
 * same task wrote the second.
 */
#include <string.h>

#include "cmd/kptrace_report/system.h"

/**
 * struct thread - a task, which may be known only from a switch to it
 * @task: the task
 * @named_at: the last time at which it passed the filters; it is shown under its name then
 * @time: its time on a CPU, including interrupts
 * @switches: the number of switches away from it
 * @preempted: how many of those left it runnable
 * @is_selected: it gets a row
 * @lacks_switches: it came to a CPU or left one with no record, so its time is not known
 */
struct thread {
	const struct task	*task;
	uint64_t		named_at;
	uint64_t		time;
	uint64_t		switches;
	uint64_t		preempted;
	bool			is_selected;
	bool			lacks_switches;
};

/**
 * struct cpu - the state of one CPU
 * @number: the CPU's number
 * @thread: the running task, or NULL if that is not known
 * @switched_to: the task that the last switch put on it; NULL if a switch may have been lost
 * @since: its time has been counted up to this timestamp
 */
struct cpu {
	uint16_t	number;
	struct thread	*thread;
	struct thread	*switched_to;
	uint64_t	since;
};

static struct thread *thread_of(struct system *system, const struct task *task)
{
	struct thread *thread = map_get_or_make(&system->threads, task->id, 0, sizeof(*thread));

	thread->task = task;
	return thread;
}

static bool select_thread(struct system *system, struct thread *thread, uint16_t cpu, uint64_t now)
{
	const struct origin origin = { .task = thread->task, .time = now, .cpu = cpu };

	if (!system_selects(system, &origin))
		return false;
	thread->is_selected = true;
	thread->named_at = now;
	return true;
}

static void count_time(struct system *system, struct cpu *cpu, uint64_t now)
{
	if (cpu->thread && system_is_recorder(system, cpu->thread->task))
		system->recorder_time += excess(now, cpu->since);
	else if (cpu->thread && select_thread(system, cpu->thread, cpu->number, now))
		cpu->thread->time += excess(now, cpu->since);
	cpu->since = max_u64(cpu->since, now);
}

static void forget_thread(struct cpu *cpu)
{
	cpu->thread = NULL;
	cpu->switched_to = NULL;
}

/* At the end of the trace or at a pause, credit each running task with the time until @now. */
static void stop_cpus(struct system *system, uint64_t now)
{
	void **cpus __free(free) = map_values(&system->cpus);

	for (size_t i = 0; cpus[i]; i++) {
		count_time(system, cpus[i], now);
		forget_thread(cpus[i]);
	}
}

static void take_switch(struct system *system, struct cpu *cpu, const struct event *event)
{
	struct thread *prev = cpu->thread;

	system->has_switches = true;
	/* A pid filter hides the switches among the tasks that it does not follow. */
	if (cpu->switched_to && cpu->switched_to != prev) {
		system->lacks_switches = true;
		cpu->switched_to->lacks_switches = true;
		prev->lacks_switches = true;
	}
	if (select_thread(system, prev, cpu->number, event->origin.time)) {
		prev->switches++;
		prev->preempted += switch_leaves_runnable(event);
	}
	cpu->thread = thread_of(system, event_task(trace_names(system->trace), event, "next_pid"));
	cpu->switched_to = cpu->thread;
}

static void take_pause(struct system *system, bool pauses, uint64_t now)
{
	if (pauses == system->is_paused)
		return;
	if (pauses) {
		stop_cpus(system, now);
		system->paused_at = now;
	} else {
		system->paused += excess(now, system->paused_at);
	}
	system->is_paused = pauses;
	system->has_gap = true;
}

void threads_take(struct system *system, const struct event *event)
{
	const struct origin *origin = &event->origin;
	struct thread *thread = thread_of(system, origin->task);
	struct cpu *cpu = map_get(&system->cpus, origin->cpu, 0);

	if (!cpu) {
		cpu = map_get_or_make(&system->cpus, origin->cpu, 0, sizeof(*cpu));
		*cpu = (struct cpu){
			.number = origin->cpu,
			.thread = system->has_gap ? NULL : thread,
			.since = system->first,
		};
	}
	if (cpu->thread != thread)
		cpu->thread = NULL;
	count_time(system, cpu, origin->time);
	cpu->thread = thread;

	if (switch_is_whole(event))
		take_switch(system, cpu, event);
	else if (!strcmp(event->kind, "kptrace_pause") || !strcmp(event->kind, "kptrace_restart"))
		take_pause(system, !strcmp(event->kind, "kptrace_pause"), origin->time);
	if (system->is_paused)
		forget_thread(cpu);
}

/* Records of @cpu were lost, or of any CPU if it is -1. */
void threads_lose(struct system *system, int cpu)
{
	void **cpus __free(free) = map_values(&system->cpus);

	system->has_gap = true;
	for (size_t i = 0; cpus[i]; i++) {
		struct cpu *each = cpus[i];

		if (cpu < 0 || each->number == cpu)
			forget_thread(each);
	}
}

static int by_time(const void *a, const void *b)
{
	const struct thread *first = *(struct thread * const *)a;
	const struct thread *second = *(struct thread * const *)b;

	return descending(first->time, second->time) ?:
	       descending(second->task->pid, first->task->pid) ?:
	       descending(second->task->cpu, first->task->cpu) ?:
	       descending(second->task->id, first->task->id);
}

static void add_thread(const struct system *system, json_object *rows, const struct thread *thread)
{
	const struct task task = task_at(thread->task, thread->named_at);
	json_object *row = add_object(rows, NULL);

	add_task(row, &task);
	if (!task.pid)
		add_number(row, "cpu", task.cpu);
	if (!trace_facts(system->trace)->untimed && !thread->lacks_switches) {
		add_number(row, "cpu_ns", thread->time);
		add_share(row, "cpu_percent", thread->time,
			  excess(system->last - system->first, system->paused));
	}
	add_number(row, "switches", thread->switches);
	add_number(row, "voluntary", thread->switches - thread->preempted);
	add_number(row, "preempted", thread->preempted);
}

/* Finish the counts at the end of the trace, and add a row for each task. */
void threads_describe(struct system *system, json_object *rows)
{
	void **threads __free(free) = map_values(&system->threads);

	stop_cpus(system, system->last);
	take_pause(system, false, system->last);

	/* The switches that a pid filter hides also go to and from the idle tasks. */
	for (size_t i = 0; system->lacks_switches && threads[i]; i++) {
		struct thread *thread = threads[i];

		thread->lacks_switches |= !thread->task->pid;
		if (thread->lacks_switches)
			thread->time = 0;
	}
	qsort(threads, system->threads.count, sizeof(*threads), by_time);
	for (size_t i = 0; system->has_switches && threads[i]; i++) {
		const struct thread *thread = threads[i];

		/*
		 * In a ring buffer the recorder's first mark may be overwritten, so it was
		 * counted as a task.
		 */
		if (system_is_recorder(system, thread->task))
			system->recorder_time += thread->time;
		else if (thread->is_selected)
			add_thread(system, rows, thread);
	}
}
