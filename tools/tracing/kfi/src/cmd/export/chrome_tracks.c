// SPDX-License-Identifier: GPL-2.0
/* The numbers and names of the tracks, and the text of an event. Each event is one line. */
#include <inttypes.h>
#include <stdio.h>

#include "cmd/export/chrome.h"
#include "write/write.h"

/* Tracks that are not threads have numbers above PID_MAX_LIMIT. Perfetto keeps 32 bits of each. */
#define FIRST_CPUS_PROCESS	4500000
#define WATCHES_TRACK		5000000
#define FIRST_TRACK		(WATCHES_TRACK + 1)
#define FIRST_ADDED_TRACK	1000000000

static const char * const task_suffixes[] = {
	[TRACK_STATE] = "state", [TRACK_SYSCALLS] = "system calls",
};

static const char * const cpu_suffixes[] = {
	[TRACK_CPU] = "", [TRACK_IRQS] = " interrupts", [TRACK_SOFTIRQS] = " softirqs",
};

/**
 * struct added_track - a further track of a task, or a track of a CPU
 * @track: its numbers
 * @task: the task, or NULL for a CPU
 * @cpu: the CPU
 * @kind: an enum task_track or an enum cpu_track
 */
struct added_track {
	struct track		track;
	const struct task	*task;
	uint16_t		cpu;
	unsigned int		kind;
};

/* The process that holds the tracks of the CPUs of one instance */
struct cpus_process {
	const char	*instance;
	uint64_t	pid;
};

struct track track_of_calls(struct chrome *chrome, const struct task *task)
{
	const uint64_t number = task->pid > 0 && !*task->instance ? (uint64_t)task->pid :
								    FIRST_TRACK + task->id;

	map_put(&chrome->tracks.tasks, task->id, 0, (void *)task);
	return (struct track){ number, number };
}

struct track track_of_watches(void)
{
	return (struct track){ WATCHES_TRACK, WATCHES_TRACK };
}

static struct track add_track(struct tracks *tracks, const void *owner, struct added_track wanted)
{
	struct added_track *added = map_get_or_make(&tracks->added, (uintptr_t)owner,
						    wanted.cpu * CPU_TRACKS + wanted.kind,
						    sizeof(*added));

	if (!added->track.tid) {
		*added = wanted;
		added->track.tid = FIRST_ADDED_TRACK + tracks->added.count;
	}
	return added->track;
}

struct track track_of_task(struct chrome *chrome, const struct task *task, enum task_track kind)
{
	return add_track(&chrome->tracks, task, (struct added_track){
		.track = track_of_calls(chrome, task), .task = task, .kind = kind
	});
}

struct track track_of_cpu(struct chrome *chrome, const char *instance, uint16_t cpu,
			  enum cpu_track kind)
{
	struct map *instances = &chrome->tracks.instances;
	struct cpus_process *process = map_get_or_make(instances, (uintptr_t)instance, 0,
						       sizeof(*process));

	if (!process->pid)
		*process = (struct cpus_process){ instance, FIRST_CPUS_PROCESS + instances->count };
	return add_track(&chrome->tracks, process, (struct added_track){
		.track.pid = process->pid, .cpu = cpu, .kind = kind
	});
}

/* Apply the filters that fit a span which is not a call. An unknown CPU passes no --cpu. */
bool chrome_selects(struct chrome *chrome, const struct task *task, struct turn span)
{
	const struct origin origin = { .task = task, .time = span.start, .cpu = span.cpu };
	struct export *export = chrome->export;

	return excess(span.end, span.start) >= export->selection.min &&
	       selection_has_record(&export->selection, &origin, span.end,
				    trace_facts(export->trace)->first);
}

/* Returns "NAME-PID" with the name that @task had at @time. The caller frees it. */
char *chrome_label(const struct task *task, uint64_t time)
{
	const struct task then = task_at(task, time);

	return task_label(&then);
}

void chrome_put_string(const char *text)
{
	char *valid __free(free) = escape_text(text, false);
	struct json_object *string __free(json) = must_have(json_object_new_string(valid));

	put_json(string);
}

/* This and chrome_put_text() add a member after another one. */
void chrome_put_time(const char *key, uint64_t ns)
{
	printf(",\"%s\":%" PRIu64 ".%03u", key, ns / NSEC_PER_USEC,
	       (unsigned int)(ns % NSEC_PER_USEC));
}

void chrome_put_text(const char *key, const char *text)
{
	printf(",\"%s\":", key);
	chrome_put_string(text);
}

/* Begin an event. The caller adds any further members, and the closing brace. */
void chrome_begin(struct chrome *chrome, char phase, const char *name, struct track track)
{
	fputs(export_begin(chrome->export) ? "{\"traceEvents\":[\n{\"name\":" : ",\n{\"name\":",
	      stdout);
	chrome_put_string(name);
	printf(",\"ph\":\"%c\",\"pid\":%" PRIu64 ",\"tid\":%" PRIu64, phase, track.pid, track.tid);
}

/* The caller adds the members of "args", and two closing braces. */
void chrome_begin_slice(struct chrome *chrome, const char *name, const char *category,
			struct track track, uint64_t start, uint64_t end)
{
	chrome_begin(chrome, 'X', name, track);
	chrome_put_time("ts", start);
	chrome_put_time("dur", excess(end, start));
	printf(",\"cat\":\"%s\",\"args\":{", category);
}

static void put_name(struct chrome *chrome, const char *what, struct track track, const char *name)
{
	chrome_begin(chrome, 'M', what, track);
	fputs(",\"args\":{\"name\":", stdout);
	chrome_put_string(name);
	fputs("}}", stdout);
}

static void put_order(struct chrome *chrome, const char *what, struct track track, int index)
{
	chrome_begin(chrome, 'M', what, track);
	printf(",\"args\":{\"sort_index\":%d}}", index);
}

static void name_process(struct chrome *chrome, struct track track, const char *name)
{
	put_name(chrome, "process_name", track, name);
	put_name(chrome, "thread_name", track, name);
}

/* A task's state and system calls go above its calls, whose order is 0. */
static void name_added_track(struct chrome *chrome, const struct added_track *added)
{
	char *name __free(free) =
		added->task ? format("%s %s", added->task->name, task_suffixes[added->kind]) :
			      format("CPU %u%s", added->cpu, cpu_suffixes[added->kind]);
	const int kind = (int)added->kind;

	put_name(chrome, "thread_name", added->track, name);
	put_order(chrome, "thread_sort_index", added->track,
		  added->task ? kind - (int)ARRAY_SIZE(task_suffixes) :
				added->cpu * CPU_TRACKS + kind);
}

static void name_cpus(struct chrome *chrome, const struct cpus_process *process)
{
	char *name __free(free) = format("%s%sCPUs", process->instance,
					 *process->instance ? ": " : "");
	const struct track track = { process->pid, process->pid };

	put_name(chrome, "process_name", track, name);
	put_order(chrome, "process_sort_index", track, -1);
}

static int by_tid(const void *a, const void *b)
{
	return descending((*(struct added_track * const *)b)->track.tid,
			  (*(struct added_track * const *)a)->track.tid);
}

static int by_pid(const void *a, const void *b)
{
	return descending((*(struct cpus_process * const *)b)->pid,
			  (*(struct cpus_process * const *)a)->pid);
}

void chrome_name_tracks(struct chrome *chrome)
{
	void **tasks __free(free) = map_values(&chrome->tracks.tasks);
	void **added __free(free) = map_values(&chrome->tracks.added);
	void **processes __free(free) = map_values(&chrome->tracks.instances);
	const struct tracks *tracks = &chrome->tracks;

	for (size_t i = 0; tasks[i]; i++) {
		char *label __free(free) = task_label(tasks[i]);
		const struct task *task = tasks[i];
		const struct track track = track_of_calls(chrome, task);

		name_process(chrome, track, track.pid < FIRST_TRACK ? task->name : label);
	}
	if (tracks->has_watches)
		name_process(chrome, track_of_watches(), "Watches");

	qsort(added, tracks->added.count, sizeof(*added), by_tid);
	for (size_t i = 0; added[i]; i++)
		name_added_track(chrome, added[i]);
	qsort(processes, tracks->instances.count, sizeof(*processes), by_pid);
	for (size_t i = 0; processes[i]; i++)
		name_cpus(chrome, processes[i]);
}

void chrome_free_tracks(struct tracks *tracks)
{
	map_free(&tracks->tasks, NULL);
	map_free(&tracks->added, free);
	map_free(&tracks->instances, free);
}
