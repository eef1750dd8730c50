// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the turns that tasks had on the CPUs. The context switches show them. For
 * a task whose switches are not in the trace, a call shows them if each wait in that
 * call has a record.
 */
#include "cmd/export/chrome.h"

/* The task that the last switch put on a CPU, and when */
struct cpu_state {
	const struct task	*task;
	uint64_t		since;
	uint16_t		cpu;
};

static void end_turn(struct chrome *chrome, const struct task *task, struct turn turn)
{
	if (turn.end <= turn.start || !coverage_has_switches(&chrome->coverage, task) ||
	    coverage_has_hole(&chrome->coverage, task->instance, turn.cpu, turn.start, turn.end))
		return;
	chrome_put_turn(chrome, task, turn);
	chrome_add_turn(chrome, chrome_thread(chrome, task), turn);
}

static void switch_out(struct thread *thread, const struct event *event)
{
	const char state = switch_state_letter(event);

	thread->has_switched = true;
	thread->is_out = state != 'X' && state != 'Z';
	thread->last_wait = (struct wait){
		.start = event->origin.time,
		.cpu = event->origin.cpu,
		.kind = switch_leaves_runnable(event) ? WAIT_PREEMPTED : WAIT_SLEEP,
		.state = state,
		.is_from_switches = true,
	};
}

static void switch_in(struct thread *thread, const struct origin *origin)
{
	if (!thread->has_switched && thread->first_sleep.woken) {
		thread->first_sleep.cpu = origin->cpu;
		thread->first_back = origin->time;
	}
	thread->has_switched = true;
	thread->is_out = false;
}

static void take_switch(struct chrome *chrome, const struct event *event)
{
	struct names *names = trace_names(chrome->export->trace);
	const struct task *prev = event_task(names, event, "prev_pid");
	const struct task *next = event_task(names, event, "next_pid");
	const struct origin *origin = &event->origin;
	struct cpu_state *cpu = map_get_or_make(&chrome->cpus, (uintptr_t)prev->instance,
						origin->cpu, sizeof(*cpu));
	struct thread *leaving = chrome_thread(chrome, prev);

	/* The first task to leave a CPU has had it for as long as switches have been logged. */
	if (!cpu->task && !leaving->has_switched) {
		cpu->task = prev;
		cpu->since = coverage_of_switches(&chrome->coverage, prev->instance).start;
	}
	if (cpu->task == prev)
		end_turn(chrome, prev, (struct turn){ cpu->since, origin->time, origin->cpu });
	*cpu = (struct cpu_state){ next, origin->time, origin->cpu };

	switch_out(leaving, event);
	switch_in(chrome_thread(chrome, next), origin);
}

/* The timeline has only the waits between two switches, so keep the first and the last here. */
static void take_wakeup(struct chrome *chrome, const struct event *event)
{
	struct thread *thread =
		chrome_thread(chrome, event_task(trace_names(chrome->export->trace), event, "pid"));
	struct wait *sleep = thread->has_switched ? &thread->last_wait : &thread->first_sleep;
	const struct origin *origin = &event->origin;

	if (sleep->woken || sleep->kind != WAIT_SLEEP)
		return;

	sleep->woken = origin->time;
	sleep->task = origin->task;
	sleep->agent_cpu = origin->cpu;
	if (origin->context == CONTEXT_TASK)
		sleep->agent = origin->task->pid ? AGENT_TASK : AGENT_UNKNOWN;
	else if (wakeup_is_by_waker(event))
		sleep->agent = origin->context == CONTEXT_SOFTIRQ ? AGENT_SOFTIRQ : AGENT_HARDIRQ;
}

void chrome_cpus_take(struct chrome *chrome, const struct event *event)
{
	if (switch_is_whole(event) && !switch_is_repeated(&chrome->last_switches, event))
		take_switch(chrome, event);
	else if (is_wakeup(event))
		take_wakeup(chrome, event);
}

/* Returns true if the call has given a turn, so that the calls beneath it can add nothing. */
bool chrome_cpus_take_call(struct chrome *chrome, const struct visit *visit)
{
	const struct node *node = &visit->node;
	const struct task *task = visit->task;
	struct thread *thread;
	struct waits waits;
	uint64_t logged = 0;

	if (task->pid <= 0 || node->context || node->unknown ||
	    !coverage_has_waits(&chrome->coverage, task) ||
	    coverage_has_switches(&chrome->coverage, task))
		return false;

	waits = timeline_waits(&chrome->timeline, task, node->start, visit->end);
	for (size_t i = 0; i < waits.count; i++) {
		if (waits.list[i].kind != WAIT_SPIN)
			logged += wait_overlap(&waits.list[i], node->start, visit->end);
	}
	if (excess(node->sleeping + node->runnable, logged) >= WAIT_MIN)
		return false;

	/* A call that waited may have begun on any CPU. An unfinished one is logged from any. */
	thread = chrome_thread(chrome, task);
	thread->is_by_calls = true;
	chrome_add_turn(chrome, thread, (struct turn){
		node->start, visit->end, logged || node->flags & CALL_UNFINISHED ? -1 : node->cpu
	});
	return true;
}

static int by_task(const void *a, const void *b)
{
	const struct cpu_state *first = *(void * const *)a, *second = *(void * const *)b;

	return descending(second->task->id, first->task->id) ?: descending(second->cpu, first->cpu);
}

/* The last task to get a CPU has it for as long as switches are logged. */
void chrome_cpus_finish(struct chrome *chrome)
{
	void **cpus __free(free) = map_values(&chrome->cpus);

	qsort(cpus, chrome->cpus.count, sizeof(*cpus), by_task);
	for (size_t i = 0; cpus[i]; i++) {
		const struct cpu_state *cpu = cpus[i];
		const struct task *task = cpu->task;
		const struct turn all = coverage_of_switches(&chrome->coverage, task->instance);

		if (!chrome_thread(chrome, task)->is_out)
			end_turn(chrome, task, (struct turn){ cpu->since, all.end, cpu->cpu });
	}
	map_free(&chrome->cpus, free);
	map_free(&chrome->last_switches, free);
}
