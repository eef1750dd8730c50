// SPDX-License-Identifier: GPL-2.0
/*
 * Selecting the records that kptrace report counts.
 *
 * The recorder's own work is left out, but the interrupts that it took are counted.
 * With --task, a program begins at the entry of its execve(), as it does for
 * strace. If a trace has only a thread's last name, the records before the exec
 * bear that name too, although another program made them.
 */
#include <string.h>

#include "cmd/kptrace_report/system.h"

/**
 * struct exec - a thread's last exec. It uses record numbers, since timestamps can be equal.
 * @task: the thread; valid only during the first reading
 * @name: its name at the end of the trace
 * @entry: the number of the record of an execve() that has not returned, or 0
 * @first: the number of the first record of the last program
 * @time: when the exec completed
 */
struct exec {
	const struct task	*task;
	const char		*name;
	uint64_t		entry;
	uint64_t		first;
	uint64_t		time;
};

static void find_exec(void *data, const struct event *event)
{
	const char *name = event_text(event, "name");
	const struct task *task = event->origin.task;
	struct system *system = data;
	uint64_t record = trace_facts(system->trace)->events;
	struct exec *exec;

	if (!skip_prefix(name, "sys_execve") && strcmp(name, "sched_process_exec") != 0)
		return;
	exec = map_get_or_make(&system->execs, task->id, 0, sizeof(*exec));
	exec->task = task;

	if (!strcmp(event->kind, "kptrace_syscall")) {
		exec->entry = record;
		return;
	}
	if (!event_number(event, "ret")) {
		exec->first = exec->entry ?: record;
		exec->time = event->origin.time;
	}
	if (!strcmp(event->kind, "kptrace_syscall_return"))
		exec->entry = 0;
}

/* Call this before the trace is read. With --task, it reads the trace once to find the execs. */
void system_prepare_selection(struct system *system)
{
	void **execs __free(free) = NULL;
	const struct sink sink = { .event = find_exec, .data = system };

	if (!system->selection.tasks.count)
		return;
	trace_read(system->trace, &sink);
	execs = map_values(&system->execs);
	for (size_t i = 0; execs[i]; i++) {
		struct exec *exec = execs[i];

		exec->name = exec->task->name;
	}
}

/* Returns true if @event is the line by which a recorder makes itself known. */
bool system_take_recorder_mark(struct system *system, const struct event *event)
{
	if (!is_recorder_mark(event))
		return false;
	map_put(&system->recorders, event->origin.task->id, 0, system);
	return true;
}

bool system_is_recorder(const struct system *system, const struct task *task)
{
	return map_get(&system->recorders, task->id, 0);
}

/* Does the record that is being read pass the filters? */
bool system_selects(struct system *system, const struct origin *origin)
{
	const struct exec *exec = map_get(&system->execs, origin->task->id, 0);
	const struct trace_facts *facts = trace_facts(system->trace);
	uint64_t named_at = origin->time;

	if (origin->context == CONTEXT_TASK && system_is_recorder(system, origin->task))
		return false;
	if (exec && facts->events >= exec->first)
		named_at = max_u64(named_at, exec->time);
	else if (exec && !strcmp(task_name_at(origin->task, named_at), exec->name))
		return false;
	return selection_has_record(&system->selection, origin, named_at, facts->first);
}
