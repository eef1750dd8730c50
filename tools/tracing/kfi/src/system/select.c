// SPDX-License-Identifier: GPL-2.0
/*
 * Which records count. A trace gives all of a thread's records its last name,
 * but those before an exec were made by another program.
 */
#include <string.h>

#include "system/system.h"
#include "util/text.h"

/**
 * struct exec - a thread's last one. Records are numbered, since stamps can be equal.
 * @task: the thread
 * @name: its name at the end of the trace
 * @entry: the record of an execve() that has not returned, or 0
 * @first: the first record of the last program
 */
struct exec {
	const struct task	*task;
	const char		*name;
	uint64_t		entry;
	uint64_t		first;
};

static void find_exec(void *data, const struct event *event)
{
	const char *name = event_text(event, "name");
	const struct task *task = event->stamp.task;
	struct system *system = data;
	uint64_t record = trace_facts(system->trace)->events;
	struct exec *exec;

	if (!skip_prefix(name, "sys_execve") && strcmp(name, "sched_process_exec") != 0)
		return;
	exec = map_get_or_make(&system->execs, task->pid, 0, sizeof(*exec));
	if (exec->task && exec->task != task)
		return;
	exec->task = task;

	if (!strcmp(event->kind, "kptrace_syscall")) {
		exec->entry = record;
		return;
	}
	if (!event_number(event, "ret"))
		exec->first = exec->entry ?: record;
	if (!strcmp(event->kind, "kptrace_syscall_return"))
		exec->entry = 0;
}

/* Before the trace is read; with --task, this reads it too. */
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

/* While the trace is read, of its current record */
bool system_selects(struct system *system, const struct stamp *stamp)
{
	const struct exec *exec = map_get(&system->execs, stamp->task->pid, 0);
	const struct trace_facts *facts = trace_facts(system->trace);

	if (exec && facts->events < exec->first && !strcmp(stamp->task->name, exec->name))
		return false;
	return selection_has_stamp(&system->selection, stamp, facts->first);
}
