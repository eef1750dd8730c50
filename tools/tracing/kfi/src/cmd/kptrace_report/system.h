/* SPDX-License-Identifier: GPL-2.0 */
/*
 * kptrace report: what the system did. threads.c, points.c and memory.c each count
 * their records, and then add their tables to the result.
 */
#ifndef KFI_SYSTEM_H
#define KFI_SYSTEM_H

#include "analysis/waits/waits.h"
#include <stdio.h>

#include "write/write.h"

/* The statistics list this many marks. --log shows all of them. */
#define MARKS_MAX	1000

/**
 * struct system - the state of the report; it starts zeroed except for @trace
 * @trace: the input
 * @selection: the filters on records
 * @execs: a struct exec for each task that has called exec, if @selection names tasks
 * @names: holds the strings that were copied from records
 * @instance: the instance that is counted, once it is known
 * @switch_instance: the first instance that has a context switch
 * @last_switches: for switch_is_repeated()
 * @recorders: the tasks that made the recording, by id
 * @ignored: the number of kptrace's records in other instances
 * @damaged: the number of records that lack a field
 * @counted: the number of records of @instance
 * @selected: how many of those pass the filters
 * @points: a struct point for each system call, interrupt and function
 * @cpus: a struct cpu for each CPU
 * @threads: a struct thread for each task
 * @first: the time of the first record
 * @last: the time of the last record
 * @has_switches: the trace has context switches, so CPU times are known
 * @lacks_switches: a task left a CPU that no switch had given it, though no record is lost
 * @recorder_time: the CPU time of the recorders
 * @has_gap: records were lost, so the task on a CPU is known only from the CPU's next record
 * @paused_at: when the current pause of logging began
 * @is_paused: logging is paused
 * @paused: the total time for which logging was paused
 * @blocks: a struct block for each allocation that has not been freed
 * @frees_known_from: no record of a free is missing after this time
 * @has_memory: there are records of allocations
 * @unknown_pointers: the number of allocations whose pointer the text hides
 * @marks: the rows of the first MARKS_MAX marks
 * @mark_count: the number of all marks
 */
struct system {
	struct trace		*trace;
	struct selection	selection;
	struct map		execs;
	struct names		names;
	const char		*instance;
	const char		*switch_instance;
	struct map		last_switches;
	struct map		recorders;
	uint64_t		ignored;
	uint64_t		damaged;
	uint64_t		counted;
	uint64_t		selected;
	struct map		points;
	struct map		cpus;
	struct map		threads;
	uint64_t		first;
	uint64_t		last;
	bool			has_switches;
	bool			lacks_switches;
	uint64_t		recorder_time;
	bool			has_gap;
	uint64_t		paused_at;
	bool			is_paused;
	uint64_t		paused;
	struct map		blocks;
	uint64_t		frees_known_from;
	bool			has_memory;
	uint64_t		unknown_pointers;
	json_object		*marks;
	uint64_t		mark_count;
};

/* select.c */
void system_prepare_selection(struct system *system);
bool system_take_recorder_mark(struct system *system, const struct event *event);
bool system_is_recorder(const struct system *system, const struct task *task);
bool system_selects(struct system *system, const struct origin *origin);

/* statistics.c */
void system_read(struct system *system);
void system_describe(struct system *system, json_object *result, uint64_t limit);
void system_free(struct system *system);

/* tables.c */
void system_print(const json_object *result);

/* threads.c */
void threads_take(struct system *system, const struct event *event);
void threads_lose(struct system *system, int cpu);
void threads_describe(struct system *system, json_object *rows);

/* points.c */
void points_take(struct system *system, const struct event *event);
void points_describe(const struct system *system, json_object *result);
const char *syscall_name(const char *point);
bool is_syscall_error(uint64_t ret);

/* memory.c */
void memory_take(struct system *system, const struct event *event, bool is_selected);
void memory_describe(const struct system *system, json_object *result);

/* values.c */
void put_arguments(FILE *out, struct trace *trace, const struct event *event);
void put_function_result(FILE *out, struct trace *trace, const struct event *event);

/* log.c */
void system_print_log(struct system *system, bool json);

#endif
