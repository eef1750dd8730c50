// SPDX-License-Identifier: GPL-2.0
/*
 * Following each task from its fork to its exit.
 *
 * A record has only a pid, and a trace's table of names has at most the last name
 * of the last task with that pid. The records of forks, renames, execs and exits
 * give the rest. Two facts are logged too late, so the prescan collects them first:
 *
 *  - the name of a task that existed before the trace began;
 *  - that a thread has taken its leader's pid, which happens early in an exec.
 *    Only the kfi tracer logs that when it happens.
 */
#include <string.h>

#include "read/stream/names.h"

#define NO_NAME		"<...>"
#define COMM_LENGTH	15

/* In sched_switch's prev_state: the task is dead, or a zombie. */
#define STATE_EXITED	0x30

/* Where a task's name came from. Each source overrides the ones before it. */
enum source {
	SOURCE_NONE,
	SOURCE_SWITCH,		/* a context switch, in a trace with no renames */
	SOURCE_TABLE,		/* the kernel's last name for the pid */
	SOURCE_RECORD,
};

struct former_name {
	const char	*name;
	uint64_t	until;
};

/**
 * struct task_state - a task, and what is needed to follow it
 * @task: the public part; it comes first, so that a cast gives the whole
 * @source: where its current name came from
 * @former: its earlier names, the oldest first
 * @former_count: the number of earlier names
 * @last_record: the value of tasks.records at its last record, or 0
 * @last_cpu: the CPU of its last record
 * @exec_pid: for a leader that has exited, the pid of the thread that is about to take over the
 *	leader's pid in an exec; else 0
 * @has_forked: the record of its fork has been read
 * @has_exited: the record of its exit has been read
 * @is_dead: its last context switch has been read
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
 * struct lookahead - what the prescan found about a pid, between one exit and the next
 * @name: the first name that a rename or the exit shows, or NULL
 * @old_pid: the former pid of a thread that takes this pid in an exec, or 0
 */
struct lookahead {
	const char	*name;
	int		old_pid;
};

/**
 * struct coverage - which kinds of record an instance has
 * @forks: it has records of forks
 * @exits: it has records of exits
 * @renames: it has records of renames
 * @new_pids: it has records of threads that take their leader's pid
 * @task_events: it has the kernel's own task events, whose names are byte for byte exact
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
 * struct change_format - a kind of record that reports a change to a task
 * @kind: the record's name
 * @point: for a record of kptrace, the value of its "name" field; else NULL
 * @change: the change that it reports
 * @pid: the field that has the task's pid
 * @comm: the field that has the task's name before the change
 * @value: the field that has the new name, or the old pid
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

/*
 * Returns the task name in the field @name, which may be empty, or NULL if there is
 * no such field.
 */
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

/* Called for each event during the prescan. */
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

/* @cpu is part of the key only for the idle tasks and unknown tasks, which share a pid. */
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

/* In an exec a thread and its leader swap pids, as in de_thread(). Returns the thread. */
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

/*
 * A record on @cpu has the pid of @leader, which has exited. Was it written by the
 * thread that takes over this pid, rather than by the leader?
 */
static bool is_after_exec(const struct tasks *tasks, const struct task_state *leader, int cpu)
{
	const char *instance = leader->task.instance;
	const struct task_state *running = map_get(&tasks->running, (uintptr_t)instance, cpu);
	const struct task_state *thread = find_holder(tasks, instance, leader->exec_pid, -1);

	if (running && (running == leader || running == thread))
		return running == thread;

	/* Without context switches, assume that the leader finishes on its last CPU. */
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

/* Could the table of names in a trace.dat give this task a better name than it has? */
bool task_wants_name(const struct task *task)
{
	return task->pid && ((const struct task_state *)task)->source < SOURCE_TABLE;
}

/* Name a task from the kernel's table of names, unless a record has already named it. */
void names_set_comm(struct names *names, struct task *task, const char *name)
{
	struct task_state *state = (struct task_state *)task;

	if (state->source <= SOURCE_TABLE && strcmp(name, NO_NAME) != 0)
		set_name(state, strcmp(name, task->name) ? names_text(names, name) : task->name,
			 SOURCE_TABLE);
}

/* A record shows that the task has @name at @time. Keep its previous name in its history. */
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

/* Returns the name that @task had at @time. */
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

/* Returns "NAME-PID" for the caller to free, with the CPU or the instance where it is needed. */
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

/* Returns the task whose pid is in a field of @event, which must be the current event. */
const struct task *event_task(struct names *names, const struct event *event, const char *pid_field)
{
	return &task_in_field(&names->tasks, event, pid_field)->task;
}

/* The same for a task that was on another CPU, which matters if it is an idle task. */
const struct task *event_task_on(struct names *names, const struct event *event,
				 const char *pid_field, int cpu)
{
	return &holder_of(&names->tasks, event->origin.task->instance,
			  (int)event_number(event, pid_field), cpu)->task;
}

/*
 * Is the current holder of a pid the child of this fork? It can be: one fork may
 * have several records, and on a CPU whose clock is behind, the child's own records
 * come before them.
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

/* Without records of renames, a name from a switch may be stale by the task's next call. */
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

/* A waker, or the holder of a CPU, may have no record of its own. */
static void name_other_task(struct names *names, const struct event *event, const char *pid,
			    const char *comm)
{
	struct task_state *state;

	if ((int)event_number(event, pid) <= 0)
		return;
	state = task_in_field(&names->tasks, event, pid);
	if (state->source < SOURCE_RECORD)
		set_name(state, comm_of(names, event, comm), SOURCE_TABLE);
}

/* Called for each event of a reading, before the sink gets it. */
void tasks_follow(struct names *names, const struct event *event)
{
	const struct task *task = event->origin.task;
	const struct change_format *form;

	if (is_switch(event)) {
		if (event_field(event, "next_pid"))
			take_switch(names, event);
		return;
	}
	if (!strcmp(event->kind, "ksym_access") || !strcmp(event->kind, "ksym_object") ||
	    !strcmp(event->kind, "kfi_blocked")) {
		see_name(names->tasks.states[task->id], comm_of(names, event, "comm"),
			 event->origin.time);
		return;
	}
	if (is_wait_record(event)) {
		name_other_task(names, event, "waker_pid", "waker_comm");
		name_other_task(names, event, "holder_pid", "holder_comm");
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

/* Forget the tasks of the last reading, but keep what the prescan found. */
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
