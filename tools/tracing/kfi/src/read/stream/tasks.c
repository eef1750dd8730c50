// SPDX-License-Identifier: GPL-2.0
/*
 * Following each task from its fork to its exit.
 *
 * A record has only a pid, and a trace has at most the last name of the last task
 * that had it. The records of forks, renames, execs and exits tell the rest. Two
 * things are logged too late, so a survey of the trace looks for them first: the
 * name of a task that was there before the trace began, and that a thread has taken
 * its leader's pid, which it does early in an exec. Only kfi logs that at the time.
 */
#include <string.h>

#include "read/stream/names.h"

#define NO_NAME		"<...>"
#define COMM_LENGTH	15

/* In sched_switch's prev_state: the task is dead, or a zombie. */
#define STATE_EXITED	0x30

/* Where a task's name is from. Each overrides those before it. */
enum source {
	SOURCE_NONE,
	SOURCE_SWITCH,		/* in a trace that does not say when names change */
	SOURCE_TABLE,		/* the kernel's last name for the pid */
	SOURCE_RECORD,
};

struct former_name {
	const char	*name;
	uint64_t	until;
};

/**
 * struct task_state - a task
 * @task: what the analyses see; it comes first, so that a cast finds the rest
 * @source: of its name
 * @former: its earlier names, the oldest first
 * @former_count: their number
 * @last_record: tasks.records at its last one, or 0
 * @last_cpu: where that was
 * @exec_pid: once it has exited, the pid of the thread that is about to take its own; or 0
 * @has_forked: its fork has been passed
 * @has_exited: its exit has
 * @is_dead: so has its last switch
 */
struct task_state {
	struct task		task;
	enum source		source;
	struct former_name	*former;
	size_t			former_count;
	uint64_t		last_record;
	int			last_cpu;
	int			exec_pid;
	bool			has_forked;
	bool			has_exited;
	bool			is_dead;
};

/**
 * struct lookahead - about a pid, from one exit to the next
 * @name: the first that a rename or the exit shows, or NULL
 * @old_pid: that of a thread which takes this pid in an exec, or 0
 */
struct lookahead {
	const char	*name;
	int		old_pid;
};

/**
 * struct coverage - which records an instance has
 * @forks: any of forks
 * @exits: any of exits
 * @renames: any of renames
 * @new_pids: any of a thread that takes its leader's pid
 * @task_events: the kernel's own of renames, which have every byte of a name
 */
struct coverage {
	bool	forks;
	bool	exits;
	bool	renames;
	bool	new_pids;
	bool	task_events;
};

enum change { CHANGE_FORK, CHANGE_RENAME, CHANGE_PID, CHANGE_EXEC, CHANGE_EXIT };

/**
 * struct change_format - a kind of record of a change to a task
 * @kind: the record's name
 * @point: its "name" field, if it is one of kptrace's
 * @change: what it tells of
 * @pid: the field that has the task's pid
 * @comm: the one that has its name up to now
 * @value: the one that has the new name, or the old pid
 */
static const struct change_format {
	const char	*kind;
	const char	*point;
	enum change	change;
	const char	*pid;
	const char	*comm;
	const char	*value;
} forms[] = {
	{ "task_newtask", NULL, CHANGE_FORK, "pid", "comm", "" },
	{ "task_rename", NULL, CHANGE_RENAME, "pid", "oldcomm", "newcomm" },
	{ "sched_process_fork", NULL, CHANGE_FORK, "child_pid", "child_comm", "" },
	{ "kfi_new_pid", NULL, CHANGE_PID, "pid", "", "old_pid" },
	{ "sched_process_exec", NULL, CHANGE_EXEC, "pid", "", "old_pid" },
	{ "sched_process_exit", NULL, CHANGE_EXIT, "pid", "comm", "" },
	{ "kptrace_task", "sched_process_fork", CHANGE_FORK, "pid", "comm", "" },
	{ "kptrace_task", "task_rename", CHANGE_RENAME, "pid", "comm", "text" },
	{ "kptrace_task", "sched_process_exec", CHANGE_EXEC, "pid", "", "value" },
	{ "kptrace_task", "sched_process_exit", CHANGE_EXIT, "pid", "comm", "" },
};

bool tasks_prescan_wants(const char *kind)
{
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		if (!strcmp(kind, forms[i].kind))
			return true;
	}
	return false;
}

static const struct change_format *form_of(const struct event *event)
{
	for (const struct change_format *form = forms; form < forms + ARRAY_SIZE(forms); form++) {
		if (!strcmp(event->kind, form->kind) &&
		    (!form->point || !strcmp(event_text(event, "name"), form->point)))
			return (int)event_number(event, form->pid) > 0 ? form : NULL;
	}
	return NULL;
}

/* Returns NULL if the event has no such name. An empty one is a name. */
static const char *comm_of(struct names *names, const struct event *event, const char *name)
{
	const struct field *field = event_field(event, name);
	char comm[COMM_LENGTH + 1] = "";

	if (!field || !field->text)
		return NULL;
	memcpy(comm, field->text, strnlen(field->text, COMM_LENGTH));
	return names_text(names, comm);
}

static struct coverage *coverage_of(struct tasks *tasks, const char *instance)
{
	return map_get_or_make(&tasks->coverage, (uintptr_t)instance, 0, sizeof(struct coverage));
}

static void note_coverage(struct coverage *coverage, const struct change_format *form)
{
	coverage->forks |= form->change == CHANGE_FORK;
	coverage->new_pids |= form->change == CHANGE_PID;
	coverage->exits |= form->change == CHANGE_EXIT;
	/* The system "task" has just these two events, and is enabled as a whole. */
	coverage->task_events |= !strncmp(form->kind, "task_", strlen("task_"));
	coverage->renames |= form->change == CHANGE_RENAME || coverage->task_events;
}

static void count_exit(struct tasks *tasks, const char *instance, int pid)
{
	++*(uint32_t *)map_get_or_make(&tasks->exits, (uintptr_t)instance, pid, sizeof(uint32_t));
}

static uint64_t lookahead_key(const struct tasks *tasks, const char *instance, int pid)
{
	const uint32_t *exits = map_get(&tasks->exits, (uintptr_t)instance, pid);

	return (uint64_t)(exits ? *exits : 0) << 32 | (uint32_t)pid;
}

static struct lookahead look_ahead(const struct tasks *tasks, const char *instance, int pid)
{
	const struct lookahead *found = map_get(&tasks->lookahead, (uintptr_t)instance,
						lookahead_key(tasks, instance, pid));

	return found ? *found : (struct lookahead){};
}

/* Take each event of the trace, in a reading before the others. */
void tasks_prescan(struct names *names, const struct event *event)
{
	const char *instance = event->origin.task->instance;
	const struct change_format *form = form_of(event);
	struct tasks *tasks = &names->tasks;
	struct lookahead *lookahead;
	int pid;

	if (!form)
		return;
	note_coverage(coverage_of(tasks, instance), form);
	pid = (int)event_number(event, form->pid);
	lookahead = map_get_or_make(&tasks->lookahead, (uintptr_t)instance,
				    lookahead_key(tasks, instance, pid), sizeof(*lookahead));

	if (form->change == CHANGE_EXEC && (int)event_number(event, form->value) != pid)
		lookahead->old_pid = (int)event_number(event, form->value);
	else if (form->change != CHANGE_FORK && !lookahead->name)
		lookahead->name = comm_of(names, event, form->comm);
	if (form->change == CHANGE_EXIT)
		count_exit(tasks, instance, pid);
}

void tasks_end_prescan(struct tasks *tasks)
{
	map_free(&tasks->exits, free);
}

/* @cpu counts only where the pid does not tell tasks apart. */
static uint64_t holder_key(int pid, int cpu)
{
	return (uint64_t)(uint32_t)(pid > 0 ? -1 : cpu) << 32 | (uint32_t)pid;
}

static struct task_state *find_holder(const struct tasks *tasks, const char *instance, int pid,
				      int cpu)
{
	return map_get(&tasks->holders, (uintptr_t)instance, holder_key(pid, cpu));
}

static void set_holder(struct tasks *tasks, int pid, struct task_state *state)
{
	map_put(&tasks->holders, (uintptr_t)state->task.instance, holder_key(pid, state->task.cpu),
		state);
}

static void set_name(struct task_state *state, const char *name, enum source source)
{
	if (name && state->task.pid && source >= state->source) {
		state->task.name = name;
		state->source = source;
	}
}

static struct task_state *new_task(struct tasks *tasks, const char *instance, int pid, int cpu)
{
	struct task_state *state = must_have(calloc(1, sizeof(*state)));

	state->task = (struct task){
		pid ? NO_NAME : "<idle>", instance, pid, pid > 0 ? -1 : cpu, tasks->count
	};
	set_name(state, look_ahead(tasks, instance, pid).name, SOURCE_RECORD);
	tasks->states = grow_array(tasks->states, tasks->count, sizeof(struct task_state *));
	tasks->states[tasks->count++] = state;
	set_holder(tasks, pid, state);
	return state;
}

static struct task_state *holder_of(struct tasks *tasks, const char *instance, int pid, int cpu)
{
	return find_holder(tasks, instance, pid, cpu) ?: new_task(tasks, instance, pid, cpu);
}

/* As in the kernel, the leader has the thread's old pid for what is left of its exit. */
static struct task_state *exchange_pids(struct tasks *tasks, struct task_state *leader, int old_pid)
{
	struct task_state *thread = holder_of(tasks, leader->task.instance, old_pid, -1);

	thread->task.pid = leader->task.pid;
	leader->exec_pid = 0;
	leader->has_exited = true;
	set_holder(tasks, thread->task.pid, thread);
	set_holder(tasks, old_pid, leader);
	return thread;
}

/* Is a record on @cpu, with the pid of a leader that has exited, already its heir's? */
static bool is_after_exec(const struct tasks *tasks, const struct task_state *leader, int cpu)
{
	const char *instance = leader->task.instance;
	const struct task_state *running = map_get(&tasks->running, (uintptr_t)instance, cpu);
	const struct task_state *thread = find_holder(tasks, instance, leader->exec_pid, -1);

	if (running && (running == leader || running == thread))
		return running == thread;

	/* With no switches to tell, the leader is taken to end on the CPU where it was. */
	return cpu != leader->last_cpu ||
	       (thread && thread->last_cpu == cpu && thread->last_record > leader->last_record);
}

/* Returns the task that wrote the next record. @instance is from names_text(). */
struct task *names_task(struct names *names, const char *instance, int pid, int cpu)
{
	struct tasks *tasks = &names->tasks;
	struct task_state *state = holder_of(tasks, instance, pid, cpu);

	if (state->exec_pid && is_after_exec(tasks, state, cpu))
		 state = exchange_pids(tasks, state, state->exec_pid);
	state->last_record = ++tasks->records;
	state->last_cpu = cpu;
	return &state->task;
}

/* Would names_set_comm() tell anything new of a task of a trace.dat? */
bool task_wants_name(const struct task *task)
{
	return task->pid && ((const struct task_state *)task)->source < SOURCE_TABLE;
}

/* @name is from the kernel's table of names. The last one wins, unless a record knows better. */
void names_set_comm(struct names *names, struct task *task, const char *name)
{
	struct task_state *state = (struct task_state *)task;

	if (state->source <= SOURCE_TABLE && strcmp(name, NO_NAME) != 0)
		 set_name(state, strcmp(name, task->name) ? names_text(names, name) : task->name,
			  SOURCE_TABLE);
}

/* A record shows that the task has @name at @time. */
static void see_name(struct task_state *state, const char *name, uint64_t time)
{
	if (name && state->source == SOURCE_RECORD && name != state->task.name) {
		state->former = grow_array(state->former, state->former_count,
					   sizeof(*state->former));
		state->former[state->former_count++] =
			(struct former_name){ state->task.name, time };
	}
	set_name(state, name, SOURCE_RECORD);
}

/* What a task was called at @time. It lasts until the next reading. */
const char *task_name_at(const struct task *task, uint64_t time)
{
	const struct task_state *state = (const struct task_state *)task;
	size_t low = 0, high = state->former_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (time < state->former[middle].until)
			high = middle;
		else
			low = middle + 1;
	}
	return low < state->former_count ? state->former[low].name : task->name;
}

/* Returns "NAME-PID" to free, with the CPU or the instance where that is needed to tell it. */
char *task_label(const struct task *task)
{
	const char *colon = *task->instance ? ": " : "";

	if (task->pid > 0)
		return format("%s%s%s-%d", task->instance, colon, task->name, task->pid);
	if (!task->pid)
		return format("%s%s%s-0 of CPU %d", task->instance, colon, task->name, task->cpu);
	return format("%s%s%s of CPU %d", task->instance, colon, task->name, task->cpu);
}

static struct task_state *task_in_field(struct tasks *tasks, const struct event *event,
					const char *field)
{
	return holder_of(tasks, event->origin.task->instance, (int)event_number(event, field),
			 event->origin.cpu);
}

/* The task that has the pid in a field of the event which is being passed to the sink */
const struct task *event_task(struct names *names, const struct event *event, const char *pid_field)
{
	return &task_in_field(&names->tasks, event, pid_field)->task;
}

/*
 * One fork can have several records. And on a CPU whose clock is behind, the
 * child's own records come before them.
 */
static bool is_the_child(const struct task_state *holder, const struct coverage *coverage)
{
	if (holder->has_exited)
		return false;
	return holder->has_forked ? !holder->last_record : coverage->exits;
}

static void take_fork(struct names *names, const struct event *event,
		      const struct change_format *form)
{
	const char *instance = event->origin.task->instance;
	const struct coverage *coverage = coverage_of(&names->tasks, instance);
	int pid = (int)event_number(event, form->pid);
	struct task_state *state = find_holder(&names->tasks, instance, pid, -1);

	if (!state || !is_the_child(state, coverage))
		state = new_task(&names->tasks, instance, pid, -1);
	state->has_forked = true;
	if (!state->last_record)
		set_name(state, comm_of(names, event, form->comm),
			 coverage->renames ? SOURCE_RECORD : SOURCE_SWITCH);
}

static void take_change(struct names *names, const struct event *event,
			const struct change_format *form)
{
	const char *instance = event->origin.task->instance;
	int pid = (int)event_number(event, form->pid);
	struct tasks *tasks = &names->tasks;
	struct task_state *state = holder_of(tasks, instance, pid, -1), *thread;
	int old_pid;

	switch (form->change) {
	case CHANGE_RENAME:
		if (form->point && coverage_of(tasks, instance)->task_events)
			break;
		if (state->exec_pid && event->origin.task == &state->task)
			 state = exchange_pids(tasks, state, state->exec_pid);
		if (state->source != SOURCE_RECORD)
			 set_name(state, comm_of(names, event, form->comm), SOURCE_RECORD);
		see_name(state, comm_of(names, event, form->value), event->origin.time);
		break;
	case CHANGE_PID:
	case CHANGE_EXEC:
		old_pid = (int)event_number(event, form->value);
		thread = find_holder(tasks, instance, old_pid, -1);
		if (old_pid > 0 && old_pid != pid &&
		    (state->exec_pid || (thread && !thread->has_exited)))
			exchange_pids(tasks, state, old_pid);
		break;
	default:
		see_name(state, comm_of(names, event, form->comm), event->origin.time);
		state->has_exited = true;
		count_exit(tasks, instance, pid);
		if (!coverage_of(tasks, instance)->new_pids)
			state->exec_pid = look_ahead(tasks, instance, pid).old_pid;
	}
}

static bool is_last_switch(const struct event *event)
{
	const char *letter = event_text(event, "prev_state");

	return *letter ? *letter == 'X' || *letter == 'Z' :
			 event_number(event, "prev_state") & STATE_EXITED;
}

/* With no records of renames, a name in a switch may be out of date by the task's next call. */
static void name_by_switch(struct task_state *state, const char *name,
			   const struct coverage *coverage, uint64_t time)
{
	if (coverage->renames)
		see_name(state, name, time);
	else if (name && *name)
		set_name(state, name, state->is_dead ? SOURCE_RECORD : SOURCE_SWITCH);
}

static void take_switch(struct names *names, const struct event *event)
{
	const struct origin *origin = &event->origin;
	struct tasks *tasks = &names->tasks;
	const struct coverage *coverage = coverage_of(tasks, origin->task->instance);
	struct task_state *prev = task_in_field(tasks, event, "prev_pid");
	struct task_state *next = task_in_field(tasks, event, "next_pid");

	if (prev->task.pid && is_last_switch(event)) {
		prev->has_exited = true;
		prev->is_dead = true;
	}
	if (next->is_dead && !next->exec_pid && !coverage->forks)
		next = new_task(tasks, origin->task->instance,
				(int)event_number(event, "next_pid"), origin->cpu);

	if (prev->task.pid)
		name_by_switch(prev, comm_of(names, event, "prev_comm"), coverage, origin->time);
	if (next->task.pid)
		name_by_switch(next, comm_of(names, event, "next_comm"), coverage, origin->time);
	map_put(&tasks->running, (uintptr_t)origin->task->instance, origin->cpu, next);
}

/* Take each event of the trace, before the sink does. */
void tasks_follow(struct names *names, const struct event *event)
{
	const struct task *task = event->origin.task;
	const struct change_format *form;

	if (is_switch(event)) {
		if (event_field(event, "next_pid"))
			take_switch(names, event);
		return;
	}
	if (!strcmp(event->kind, "ksym_access") || !strcmp(event->kind, "kfi_blocked")) {
		see_name(names->tasks.states[task->id], comm_of(names, event, "comm"),
			 event->origin.time);
		return;
	}

	form = form_of(event);
	if (!form)
		return;
	note_coverage(coverage_of(&names->tasks, task->instance), form);
	if (form->change == CHANGE_FORK)
		take_fork(names, event, form);
	else
		take_change(names, event, form);
}

/* Forget the tasks of the last reading, and keep what the survey found. */
void tasks_restart(struct tasks *tasks)
{
	for (size_t i = 0; i < tasks->count; i++) {
		free(tasks->states[i]->former);
		free(tasks->states[i]);
	}
	free(tasks->states);
	map_free(&tasks->holders, NULL);
	map_free(&tasks->running, NULL);
	map_free(&tasks->exits, free);
	*tasks = (struct tasks){ .lookahead = tasks->lookahead, .coverage = tasks->coverage };
}

void tasks_free(struct tasks *tasks)
{
	tasks_restart(tasks);
	map_free(&tasks->lookahead, free);
	map_free(&tasks->coverage, free);
}
