/* SPDX-License-Identifier: GPL-2.0 */
/* kptrace report: what the system did. Each part takes the records, and then adds its tables. */
#ifndef KFI_SYSTEM_H
#define KFI_SYSTEM_H

#include "analysis/waits/waits.h"
#include "write/write.h"

/* The log has them all. */
#define MARKS_MAX	1000

/**
 * struct system - all zeros but for @trace is a new one
 * @trace: what is read
 * @selection: which records count
 * @execs: a struct exec for each task that has had one, if @selection names tasks
 * @names: that outlast their records
 * @instance: the one that is counted, once that is known
 * @switch_instance: the first that has a switch
 * @last_switches: for switch_is_repeated()
 * @recorders: the tasks that made the recording, by id
 * @ignored: records of kptrace in other instances
 * @damaged: records that lack a field
 * @counted: records of @instance
 * @selected: those that count
 * @points: a struct point for each system call, interrupt and function
 * @cpus: a struct cpu for each
 * @threads: a struct thread for each task
 * @first: the time of the first record
 * @last: and of the last
 * @has_switches: so there are CPU times
 * @lacks_switches: a task left a CPU that no switch had given it, though no record is lost
 * @recorder_time: the CPU time of the recorders
 * @has_gap: records have been lost, so a CPU is known only from its next one
 * @paused_at: when logging stopped, while it is
 * @is_paused: it is
 * @paused: the time for which it was
 * @blocks: a struct block for each allocation that has not been freed
 * @frees_known_from: no record of a free is missing after this time
 * @has_memory: there are records of allocations
 * @unknown_pointers: allocations whose pointer the text does not show
 * @marks: the first MARKS_MAX
 * @mark_count: of all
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

/* log.c */
void system_print_log(struct system *system, bool json);

#endif
