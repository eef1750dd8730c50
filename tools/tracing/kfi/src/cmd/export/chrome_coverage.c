// SPDX-License-Identifier: GPL-2.0
/*
 * A first pass over the trace, to find what its context switches can prove.
 *
 * Two switches of a task show its state between them only if no switch between them
 * is missing. Switches are missing where records were lost or logging was paused,
 * which is called a hole here. With a pid filter, they are also missing wherever
 * neither task passes it. The trace does not state that filter. It shows when a task
 * leaves a CPU that no switch has given it, and is assumed if the calls have one.
 */
#include <string.h>

#include "cmd/export/chrome.h"

/* Spans of time in which records are missing, in order. They do not overlap. */
struct holes {
	struct turn	*list;
	size_t		count;
};

/**
 * struct cpu_coverage - one CPU of an instance
 * @holes: where it has lost records
 * @last_record: the time of its last record so far
 * @prev: the task that left it at its last switch
 * @next: the task that came to it then; NULL if a switch may have been lost since
 * @switched_at: the time of that switch
 * @has_gap: it has lost records since @last_record
 */
struct cpu_coverage {
	struct holes		holes;
	uint64_t		last_record;
	const struct task	*prev;
	const struct task	*next;
	uint64_t		switched_at;
	bool			has_gap;
};

/**
 * struct instance_coverage - one instance
 * @cpus: a struct cpu_coverage for each CPU
 * @anywhere: the holes of any CPU
 * @everywhere: the holes that concern every CPU
 * @switches: from its first switch to its last
 * @last_record: the time of its last record so far
 * @paused_at: when kptrace was paused, or 0 if it is not paused
 * @has_gap: an unknown CPU has lost records since @last_record
 * @has_switches: it has a context switch
 * @has_waits: it has a kfi_wait or a kfi_delay record
 * @is_filtered: switches may be missing outside the holes
 */
struct instance_coverage {
	struct map	cpus;
	struct holes	anywhere;
	struct holes	everywhere;
	struct turn	switches;
	uint64_t	last_record;
	uint64_t	paused_at;
	bool		has_gap;
	bool		has_switches;
	bool		has_waits;
	bool		is_filtered;
};

struct survey {
	struct coverage	*coverage;
	struct names	*names;
	struct map	last_switches;
};

static void holes_add(struct holes *holes, uint64_t start, uint64_t end)
{
	while (holes->count && holes->list[holes->count - 1].end >= start) {
		holes->count--;
		start = min_u64(start, holes->list[holes->count].start);
		end = max_u64(end, holes->list[holes->count].end);
	}
	holes->list = grow_array(holes->list, holes->count, sizeof(*holes->list));
	holes->list[holes->count++] = (struct turn){ .start = start, .end = max_u64(start, end) };
}

static bool holes_overlap(const struct holes *holes, uint64_t from, uint64_t to)
{
	size_t low = 0, high = holes->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (holes->list[middle].end > from)
			high = middle;
		else
			low = middle + 1;
	}
	return low < holes->count && holes->list[low].start < to;
}

static struct instance_coverage *instance_of(struct coverage *coverage, const char *instance)
{
	return map_get_or_make(&coverage->instances, (uintptr_t)instance, 0,
			       sizeof(struct instance_coverage));
}

static struct cpu_coverage *cpu_of(struct instance_coverage *instance, int cpu)
{
	return map_get_or_make(&instance->cpus, cpu, 0, sizeof(struct cpu_coverage));
}

static void lose_everywhere(struct instance_coverage *instance, uint64_t start, uint64_t end)
{
	holes_add(&instance->everywhere, start, end);
	holes_add(&instance->anywhere, start, end);
}

/* A gap may have only the time of the record before it, so its hole lasts until the next record. */
static void take_gap(void *data, const struct gap *gap)
{
	struct instance_coverage *instance = instance_of(((struct survey *)data)->coverage,
							 gap->instance);

	if (gap->cpu < 0)
		instance->has_gap = true;
	else
		cpu_of(instance, gap->cpu)->has_gap = true;
}

static void see_cpu(struct instance_coverage *instance, struct cpu_coverage *cpu, uint64_t now)
{
	if (cpu->has_gap) {
		holes_add(&cpu->holes, cpu->last_record, now);
		holes_add(&instance->anywhere, cpu->last_record, now);
		cpu->next = NULL;
	}
	cpu->has_gap = false;
	cpu->last_record = now;
}

static void see_instance(struct instance_coverage *instance, uint64_t now)
{
	if (instance->has_gap)
		lose_everywhere(instance, instance->last_record, now);
	instance->has_gap = false;
	instance->last_record = now;
}

static struct instance_coverage *see(struct coverage *coverage, const struct origin *origin)
{
	struct instance_coverage *instance = instance_of(coverage, origin->task->instance);

	see_instance(instance, origin->time);
	see_cpu(instance, cpu_of(instance, origin->cpu), origin->time);
	return instance;
}

static void take_call(void *data, const struct call *call)
{
	see(((struct survey *)data)->coverage, &call->origin);
}

static void follow(struct coverage *coverage, const struct task *task)
{
	map_put(&coverage->followed, task->id, 0, coverage);
}

/* One task of each logged switch passes the filter. An idle task never does. */
static void take_switch(struct survey *survey, struct instance_coverage *instance,
			const struct event *event)
{
	const struct task *prev = event_task(survey->names, event, "prev_pid");
	const struct task *next = event_task(survey->names, event, "next_pid");
	struct cpu_coverage *cpu = cpu_of(instance, event->origin.cpu);
	const uint64_t now = event->origin.time;

	if (cpu->next && cpu->next != prev &&
	    !holes_overlap(&instance->everywhere, cpu->switched_at, now)) {
		instance->is_filtered = true;
		follow(survey->coverage, cpu->prev);
		follow(survey->coverage, next);
	}
	if (!prev->pid || !next->pid)
		follow(survey->coverage, prev->pid ? prev : next);

	cpu->prev = prev;
	cpu->next = next;
	cpu->switched_at = now;
	if (!instance->has_switches)
		instance->switches.start = now;
	instance->switches.end = now;
	instance->has_switches = true;
}

/* Is @event of a kind that is logged only for a task which passes the filter? */
static bool is_own_event(const struct event *event)
{
	return skip_prefix(event->kind, "kptrace_syscall") ||
	       !strcmp(event->kind, "task_newtask") || !strcmp(event->kind, "sched_process_exec") ||
	       !strcmp(event->kind, "sched_process_exit");
}

static void take_event(void *data, const struct event *event)
{
	struct survey *survey = data;
	struct instance_coverage *instance = see(survey->coverage, &event->origin);

	if (switch_is_whole(event)) {
		if (!switch_is_repeated(&survey->last_switches, event))
			take_switch(survey, instance, event);
	} else if (is_wait_record(event)) {
		instance->has_waits = true;
	} else if (!strcmp(event->kind, "kfi_start")) {
		instance->is_filtered |= event_field(event, "all_tasks") &&
					 !event_number(event, "all_tasks");
	} else if (is_own_event(event)) {
		follow(survey->coverage, event->origin.task);
	} else if (!strcmp(event->kind, "kptrace_pause")) {
		instance->paused_at = instance->paused_at ?: event->origin.time;
	} else if (!strcmp(event->kind, "kptrace_restart") && instance->paused_at) {
		lose_everywhere(instance, instance->paused_at, event->origin.time);
		instance->paused_at = 0;
	}
}

static void end_holes(struct instance_coverage *instance)
{
	void **cpus __free(free) = map_values(&instance->cpus);

	for (size_t i = 0; cpus[i]; i++)
		see_cpu(instance, cpus[i], UINT64_MAX);
	see_instance(instance, UINT64_MAX);
	if (instance->paused_at)
		lose_everywhere(instance, instance->paused_at, UINT64_MAX);
}

/* A task has the same id in each reading of a trace. */
void coverage_read(struct coverage *coverage, struct trace *trace)
{
	void **instances __free(free) = NULL;
	struct survey survey = { .coverage = coverage, .names = trace_names(trace) };

	trace_read(trace, &(struct sink){ take_call, take_event, take_gap, &survey });
	coverage->is_timed = !trace_facts(trace)->untimed;
	map_free(&survey.last_switches, free);

	instances = map_values(&coverage->instances);
	for (size_t i = 0; instances[i]; i++)
		end_holes(instances[i]);
}

static const struct instance_coverage *find(const struct coverage *coverage, const char *instance)
{
	static const struct instance_coverage nothing;

	return map_get(&coverage->instances, (uintptr_t)instance, 0) ?: &nothing;
}

/* Does the trace have every switch of @task, apart from the holes? */
bool coverage_has_switches(const struct coverage *coverage, const struct task *task)
{
	const struct instance_coverage *instance = find(coverage, task->instance);

	return task->pid > 0 && instance->has_switches &&
	       (!instance->is_filtered || map_get(&coverage->followed, task->id, 0));
}

/* Did the kfi tracer log waits in the instance of @task? */
bool coverage_has_waits(const struct coverage *coverage, const struct task *task)
{
	return find(coverage, task->instance)->has_waits;
}

/* May records of @cpu be missing between @from and @to? A @cpu of -1 is any. */
bool coverage_has_hole(const struct coverage *coverage, const char *instance, int cpu,
		       uint64_t from, uint64_t to)
{
	const struct instance_coverage *all = find(coverage, instance);
	const struct cpu_coverage *one = cpu < 0 ? NULL : map_get(&all->cpus, cpu, 0);

	return holes_overlap(cpu < 0 ? &all->anywhere : &all->everywhere, from, to) ||
	       (one && holes_overlap(&one->holes, from, to));
}

/* Returns the time in which switches are known to have been logged. */
struct turn coverage_of_switches(const struct coverage *coverage, const char *instance)
{
	return find(coverage, instance)->switches;
}

static void free_cpu(void *data)
{
	struct cpu_coverage *cpu = data;

	free(cpu->holes.list);
	free(cpu);
}

static void free_instance(void *data)
{
	struct instance_coverage *instance = data;

	map_free(&instance->cpus, free_cpu);
	free(instance->anywhere.list);
	free(instance->everywhere.list);
	free(instance);
}

void coverage_free(struct coverage *coverage)
{
	map_free(&coverage->instances, free_instance);
	map_free(&coverage->followed, NULL);
}
