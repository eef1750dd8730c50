// SPDX-License-Identifier: GPL-2.0
/*
 * CPU time and switches. The time between two records of a CPU belongs to the
 * task that was left running by the first, if the second agrees.
 */
#include <string.h>

#include "system/system.h"

/**
 * struct thread - a task, which may be known only from a switch to it
 * @task: with a name that outlasts the record
 * @time: on a CPU, interrupts included
 * @switches: away from it
 * @preempted: those that left it runnable
 * @is_selected: it has a row
 */
struct thread {
	struct task	task;
	uint64_t	time;
	uint64_t	switches;
	uint64_t	preempted;
	bool		is_selected;
};

/**
 * struct cpu - what runs there
 * @number: which one
 * @thread: NULL if that is not known
 * @since: its time has been counted up to here
 */
struct cpu {
	uint16_t	number;
	struct thread	*thread;
	uint64_t	since;
};

static struct thread *thread_of(struct system *system, int pid, uint16_t cpu)
{
	struct thread *thread = map_get_or_make(&system->threads, pid, pid ? 0 : cpu,
						sizeof(*thread));

	if (!thread->task.name)
		thread->task = (struct task){
			pid ? "<...>" : "<idle>", "", pid, pid ? -1 : cpu, 0
		};
	return thread;
}

static void call_thread(struct system *system, struct thread *thread, const char *name)
{
	if (*name)
		names_call_task(&system->names, &thread->task, name);
}

static bool select_thread(struct system *system, struct thread *thread, uint16_t cpu)
{
	const struct stamp stamp = { .task = &thread->task, .cpu = cpu };
	bool is_selected = system_selects(system, &stamp);

	thread->is_selected |= is_selected;
	return is_selected;
}

static void count_time(struct system *system, struct cpu *cpu, uint64_t now)
{
	if (cpu->thread && select_thread(system, cpu->thread, cpu->number))
		cpu->thread->time += excess(now, cpu->since);
	cpu->since = max_u64(cpu->since, now);
}

/* What runs on a CPU goes on to the end, or to a pause, with no record. */
static void stop_cpus(struct system *system, uint64_t now)
{
	void **cpus __free(free) = map_values(&system->cpus);

	for (size_t i = 0; cpus[i]; i++) {
		count_time(system, cpus[i], now);
		((struct cpu *)cpus[i])->thread = NULL;
	}
}

static void take_switch(struct system *system, struct cpu *cpu, const struct event *event)
{
	struct thread *prev = cpu->thread;

	system->has_switches = true;
	if (select_thread(system, prev, cpu->number)) {
		prev->switches++;
		prev->preempted += *event_text(event, "prev_state") == 'R';
	}
	cpu->thread = thread_of(system, (int)event_number(event, "next_pid"), cpu->number);
	call_thread(system, cpu->thread, event_text(event, "next_comm"));
}

/* A child may have the pid of a task that has ended. */
static void take_fork(struct system *system, int pid)
{
	struct thread *old = pid > 0 ? map_remove(&system->threads, pid, 0) : NULL;

	if (old)
		map_put(&system->ended_threads, (uintptr_t)old, 0, old);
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
	const struct stamp *stamp = &event->stamp;
	struct thread *thread = thread_of(system, stamp->task->pid, stamp->cpu);
	struct cpu *cpu = map_get(&system->cpus, stamp->cpu, 0);
	bool switches = !strcmp(event->kind, "kptrace_switch");

	/* The kernel remembers few names, but a switch always has them. */
	if (switches)
		call_thread(system, thread, event_text(event, "prev_comm"));
	call_thread(system, thread, stamp->task->name);

	if (!cpu) {
		cpu = map_get_or_make(&system->cpus, stamp->cpu, 0, sizeof(*cpu));
		*cpu = (struct cpu){ stamp->cpu, system->has_gap ? NULL : thread, system->first };
	}
	if (cpu->thread != thread)
		cpu->thread = NULL;
	count_time(system, cpu, stamp->time);
	cpu->thread = thread;

	if (switches && event_field(event, "next_pid"))
		take_switch(system, cpu, event);
	else if (!strcmp(event->kind, "kptrace_pause") || !strcmp(event->kind, "kptrace_restart"))
		take_pause(system, !strcmp(event->kind, "kptrace_pause"), stamp->time);
	else if (!strcmp(event->kind, "kptrace_task") &&
		 !strcmp(event_text(event, "name"), "sched_process_fork"))
		take_fork(system, (int)event_number(event, "pid"));
	if (system->is_paused)
		cpu->thread = NULL;
}

/* @cpu is -1 for any. */
void threads_lose(struct system *system, int cpu)
{
	void **cpus __free(free) = map_values(&system->cpus);

	system->has_gap = true;
	for (size_t i = 0; cpus[i]; i++) {
		struct cpu *each = cpus[i];

		if (cpu < 0 || each->number == cpu)
			each->thread = NULL;
	}
}

static int by_time(const void *a, const void *b)
{
	const struct thread *first = *(struct thread * const *)a;
	const struct thread *second = *(struct thread * const *)b;

	return descending(first->time, second->time) ?:
	       descending(second->task.pid, first->task.pid) ?:
	       descending(second->task.cpu, first->task.cpu);
}

static void add_thread(const struct system *system, json_object *rows, const struct thread *thread)
{
	json_object *row = add_object(rows, NULL);

	add_task(row, &thread->task);
	if (!thread->task.pid)
		add_number(row, "cpu", thread->task.cpu);
	if (!trace_facts(system->trace)->untimed) {
		add_number(row, "cpu_ns", thread->time);
		add_share(row, "cpu_percent", thread->time,
			  excess(system->last - system->first, system->paused));
	}
	add_number(row, "switches", thread->switches);
	add_number(row, "voluntary", thread->switches - thread->preempted);
	add_number(row, "preempted", thread->preempted);
}

/* At the end of the trace */
void threads_describe(struct system *system, json_object *rows)
{
	void **live __free(free) = map_values(&system->threads);
	void **threads __free(free) = NULL;

	stop_cpus(system, system->last);
	take_pause(system, false, system->last);
	for (size_t i = 0; live[i]; i++)
		map_put(&system->ended_threads, (uintptr_t)live[i], 0, live[i]);
	map_free(&system->threads, NULL);

	threads = map_values(&system->ended_threads);
	qsort(threads, system->ended_threads.count, sizeof(*threads), by_time);
	for (size_t i = 0; system->has_switches && threads[i]; i++) {
		if (((struct thread *)threads[i])->is_selected)
			add_thread(system, rows, threads[i]);
	}
}
