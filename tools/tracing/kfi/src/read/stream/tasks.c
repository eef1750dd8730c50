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
 * struct life - a task
 * @task: what the analyses see; it comes first, so that a cast finds the rest
 * @source: of its name
 * @former: its earlier names, the oldest first
 * @former_count: their number
 * @last_record: tasks.records at its last one, or 0
 * @last_cpu: where that was
 * @heir: once it has exited, the pid of the thread that is about to take its own; or 0
 * @is_born: its fork has been passed
 * @has_exited: its exit has
 * @is_dead: so has its last switch
 */
struct life {
	struct task		task;
	enum source		source;
	struct former_name	*former;
	size_t			former_count;
	uint64_t		last_record;
	int			last_cpu;
	int			heir;
	bool			is_born;
	bool			has_exited;
	bool			is_dead;
};

/**
 * struct foresight - about a pid, from one exit to the next
 * @name: the first that a rename or the exit shows, or NULL
 * @old_pid: that of a thread which takes this pid in an exec, or 0
 */
struct foresight {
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
 * struct form - a kind of record of a change to a task
 * @kind: the record's name
 * @point: its "name" field, if it is one of kptrace's
 * @change: what it tells of
 * @pid: the field that has the task's pid
 * @comm: the one that has its name up to now
 * @value: the one that has the new name, or the old pid
 */
static const struct form {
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

bool tasks_survey_wants(const char *kind)
{
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		if (!strcmp(kind, forms[i].kind))
			return true;
	}
	return false;
}

static const struct form *form_of(const struct event *event)
{
	for (const struct form *form = forms; form < forms + ARRAY_SIZE(forms); form++) {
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

static void note_coverage(struct coverage *coverage, const struct form *form)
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

static uint64_t foresight_key(const struct tasks *tasks, const char *instance, int pid)
{
	const uint32_t *exits = map_get(&tasks->exits, (uintptr_t)instance, pid);

	return (uint64_t)(exits ? *exits : 0) << 32 | (uint32_t)pid;
}

static struct foresight foresee(const struct tasks *tasks, const char *instance, int pid)
{
	const struct foresight *found = map_get(&tasks->foresight, (uintptr_t)instance,
						foresight_key(tasks, instance, pid));

	return found ? *found : (struct foresight){};
}

/* Take each event of the trace, in a reading before the others. */
void tasks_survey(struct names *names, const struct event *event)
{
	const char *instance = event->stamp.task->instance;
	const struct form *form = form_of(event);
	struct tasks *tasks = &names->tasks;
	struct foresight *foresight;
	int pid;

	if (!form)
		return;
	note_coverage(coverage_of(tasks, instance), form);
	pid = (int)event_number(event, form->pid);
	foresight = map_get_or_make(&tasks->foresight, (uintptr_t)instance,
				    foresight_key(tasks, instance, pid), sizeof(*foresight));

	if (form->change == CHANGE_EXEC && (int)event_number(event, form->value) != pid)
		foresight->old_pid = (int)event_number(event, form->value);
	else if (form->change != CHANGE_FORK && !foresight->name)
		foresight->name = comm_of(names, event, form->comm);
	if (form->change == CHANGE_EXIT)
		count_exit(tasks, instance, pid);
}

void tasks_end_survey(struct tasks *tasks)
{
	map_free(&tasks->exits, free);
}

/* @cpu counts only where the pid does not tell tasks apart. */
static uint64_t holder_key(int pid, int cpu)
{
	return (uint64_t)(uint32_t)(pid > 0 ? -1 : cpu) << 32 | (uint32_t)pid;
}

static struct life *find_holder(const struct tasks *tasks, const char *instance, int pid, int cpu)
{
	return map_get(&tasks->holders, (uintptr_t)instance, holder_key(pid, cpu));
}

static void set_holder(struct tasks *tasks, int pid, struct life *life)
{
	map_put(&tasks->holders, (uintptr_t)life->task.instance, holder_key(pid, life->task.cpu),
		life);
}

static void set_name(struct life *life, const char *name, enum source source)
{
	if (name && life->task.pid && source >= life->source) {
		life->task.name = name;
		life->source = source;
	}
}

static struct life *begin_life(struct tasks *tasks, const char *instance, int pid, int cpu)
{
	struct life *life = must_have(calloc(1, sizeof(*life)));

	life->task = (struct task){
		pid ? NO_NAME : "<idle>", instance, pid, pid > 0 ? -1 : cpu, tasks->count
	};
	set_name(life, foresee(tasks, instance, pid).name, SOURCE_RECORD);
	tasks->lives = grow_array(tasks->lives, tasks->count, sizeof(struct life *));
	tasks->lives[tasks->count++] = life;
	set_holder(tasks, pid, life);
	return life;
}

static struct life *holder_of(struct tasks *tasks, const char *instance, int pid, int cpu)
{
	return find_holder(tasks, instance, pid, cpu) ?: begin_life(tasks, instance, pid, cpu);
}

/* As in the kernel, the leader has the thread's old pid for what is left of its exit. */
static struct life *exchange_pids(struct tasks *tasks, struct life *leader, int old_pid)
{
	struct life *thread = holder_of(tasks, leader->task.instance, old_pid, -1);

	thread->task.pid = leader->task.pid;
	leader->heir = 0;
	leader->has_exited = true;
	set_holder(tasks, thread->task.pid, thread);
	set_holder(tasks, old_pid, leader);
	return thread;
}

/* Is a record on @cpu, with the pid of a leader that has exited, already its heir's? */
static bool is_heirs_record(const struct tasks *tasks, const struct life *leader, int cpu)
{
	const char *instance = leader->task.instance;
	const struct life *running = map_get(&tasks->running, (uintptr_t)instance, cpu);
	const struct life *heir = find_holder(tasks, instance, leader->heir, -1);

	if (running && (running == leader || running == heir))
		return running == heir;

	/* With no switches to tell, the leader is taken to end on the CPU where it was. */
	return cpu != leader->last_cpu ||
	       (heir && heir->last_cpu == cpu && heir->last_record > leader->last_record);
}

/* Returns the task that wrote the next record. @instance is from names_text(). */
struct task *names_task(struct names *names, const char *instance, int pid, int cpu)
{
	struct tasks *tasks = &names->tasks;
	struct life *life = holder_of(tasks, instance, pid, cpu);

	if (life->heir && is_heirs_record(tasks, life, cpu))
		life = exchange_pids(tasks, life, life->heir);
	life->last_record = ++tasks->records;
	life->last_cpu = cpu;
	return &life->task;
}

/* Would names_call_task() tell anything new of a task of a trace.dat? */
bool task_wants_name(const struct task *task)
{
	return task->pid && ((const struct life *)task)->source < SOURCE_TABLE;
}

/* @name is from the kernel's table of names. The last one wins, unless a record knows better. */
void names_call_task(struct names *names, struct task *task, const char *name)
{
	struct life *life = (struct life *)task;

	if (life->source <= SOURCE_TABLE && strcmp(name, NO_NAME) != 0)
		set_name(life, strcmp(name, task->name) ? names_text(names, name) : task->name,
			 SOURCE_TABLE);
}

/* A record shows that the task has @name at @time. */
static void see_name(struct life *life, const char *name, uint64_t time)
{
	if (name && life->source == SOURCE_RECORD && name != life->task.name) {
		life->former = grow_array(life->former, life->former_count, sizeof(*life->former));
		life->former[life->former_count++] = (struct former_name){ life->task.name, time };
	}
	set_name(life, name, SOURCE_RECORD);
}

/* What a task was called at @time. It lasts until the next reading. */
const char *task_name_at(const struct task *task, uint64_t time)
{
	const struct life *life = (const struct life *)task;
	size_t low = 0, high = life->former_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (time < life->former[middle].until)
			high = middle;
		else
			low = middle + 1;
	}
	return low < life->former_count ? life->former[low].name : task->name;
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

static struct life *life_in_field(struct tasks *tasks, const struct event *event, const char *field)
{
	return holder_of(tasks, event->stamp.task->instance, (int)event_number(event, field),
			 event->stamp.cpu);
}

/* The task that has the pid in a field of the event which is being passed to the sink */
const struct task *event_task(struct names *names, const struct event *event, const char *pid_field)
{
	return &life_in_field(&names->tasks, event, pid_field)->task;
}

/*
 * One fork can have several records. And on a CPU whose clock is behind, the
 * child's own records come before them.
 */
static bool is_the_child(const struct life *holder, const struct coverage *coverage)
{
	if (holder->has_exited)
		return false;
	return holder->is_born ? !holder->last_record : coverage->exits;
}

static void take_fork(struct names *names, const struct event *event, const struct form *form)
{
	const char *instance = event->stamp.task->instance;
	const struct coverage *coverage = coverage_of(&names->tasks, instance);
	int pid = (int)event_number(event, form->pid);
	struct life *life = find_holder(&names->tasks, instance, pid, -1);

	if (!life || !is_the_child(life, coverage))
		life = begin_life(&names->tasks, instance, pid, -1);
	life->is_born = true;
	if (!life->last_record)
		set_name(life, comm_of(names, event, form->comm),
			 coverage->renames ? SOURCE_RECORD : SOURCE_SWITCH);
}

static void take_change(struct names *names, const struct event *event, const struct form *form)
{
	const char *instance = event->stamp.task->instance;
	int pid = (int)event_number(event, form->pid);
	struct tasks *tasks = &names->tasks;
	struct life *life = holder_of(tasks, instance, pid, -1), *thread;
	int old_pid;

	switch (form->change) {
	case CHANGE_RENAME:
		if (form->point && coverage_of(tasks, instance)->task_events)
			break;
		if (life->heir && event->stamp.task == &life->task)
			life = exchange_pids(tasks, life, life->heir);
		if (life->source != SOURCE_RECORD)
			set_name(life, comm_of(names, event, form->comm), SOURCE_RECORD);
		see_name(life, comm_of(names, event, form->value), event->stamp.time);
		break;
	case CHANGE_PID:
	case CHANGE_EXEC:
		old_pid = (int)event_number(event, form->value);
		thread = find_holder(tasks, instance, old_pid, -1);
		if (old_pid > 0 && old_pid != pid &&
		    (life->heir || (thread && !thread->has_exited)))
			exchange_pids(tasks, life, old_pid);
		break;
	default:
		see_name(life, comm_of(names, event, form->comm), event->stamp.time);
		life->has_exited = true;
		count_exit(tasks, instance, pid);
		if (!coverage_of(tasks, instance)->new_pids)
			life->heir = foresee(tasks, instance, pid).old_pid;
	}
}

static bool is_last_switch(const struct event *event)
{
	const char *letter = event_text(event, "prev_state");

	return *letter ? *letter == 'X' || *letter == 'Z' :
			 event_number(event, "prev_state") & STATE_EXITED;
}

/* With no records of renames, a name in a switch may be out of date by the task's next call. */
static void name_by_switch(struct life *life, const char *name, const struct coverage *coverage,
			   uint64_t time)
{
	if (coverage->renames)
		see_name(life, name, time);
	else if (name && *name)
		set_name(life, name, life->is_dead ? SOURCE_RECORD : SOURCE_SWITCH);
}

static void take_switch(struct names *names, const struct event *event)
{
	const struct stamp *stamp = &event->stamp;
	struct tasks *tasks = &names->tasks;
	const struct coverage *coverage = coverage_of(tasks, stamp->task->instance);
	struct life *prev = life_in_field(tasks, event, "prev_pid");
	struct life *next = life_in_field(tasks, event, "next_pid");

	if (prev->task.pid && is_last_switch(event)) {
		prev->has_exited = true;
		prev->is_dead = true;
	}
	if (next->is_dead && !next->heir && !coverage->forks)
		next = begin_life(tasks, stamp->task->instance,
				  (int)event_number(event, "next_pid"), stamp->cpu);

	if (prev->task.pid)
		name_by_switch(prev, comm_of(names, event, "prev_comm"), coverage, stamp->time);
	if (next->task.pid)
		name_by_switch(next, comm_of(names, event, "next_comm"), coverage, stamp->time);
	map_put(&tasks->running, (uintptr_t)stamp->task->instance, stamp->cpu, next);
}

/* Take each event of the trace, before the sink does. */
void tasks_follow(struct names *names, const struct event *event)
{
	const struct task *task = event->stamp.task;
	const struct form *form;

	if (is_switch(event)) {
		if (event_field(event, "next_pid"))
			take_switch(names, event);
		return;
	}
	if (!strcmp(event->kind, "ksym_access") || !strcmp(event->kind, "kfi_blocked")) {
		see_name(names->tasks.lives[task->id], comm_of(names, event, "comm"),
			 event->stamp.time);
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
		free(tasks->lives[i]->former);
		free(tasks->lives[i]);
	}
	free(tasks->lives);
	map_free(&tasks->holders, NULL);
	map_free(&tasks->running, NULL);
	map_free(&tasks->exits, free);
	*tasks = (struct tasks){ .foresight = tasks->foresight, .coverage = tasks->coverage };
}

void tasks_free(struct tasks *tasks)
{
	tasks_restart(tasks);
	map_free(&tasks->foresight, free);
	map_free(&tasks->coverage, free);
}
