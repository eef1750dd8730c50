/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the files of the export to Chrome's trace JSON share.
 *
 *	chrome.c		the walk: calls and marks
 *	chrome_watches.c	the records of watches
 *	chrome_points.c		kptrace's system calls and interrupts
 *	chrome_cpus.c		who ran on each CPU
 *	chrome_states.c		the states of each task, in order
 *	chrome_waits.c		one wait, and the arrow of its wake-up
 *	chrome_coverage.c	a first pass, which finds what the switches can prove
 *	chrome_tracks.c		the numbers and names of tracks, and the text of an event
 *
 * Perfetto sorts the events by time, so they can be written in any order. But the
 * slices of one track must nest, and a task's calls, states and system calls are
 * timed separately. So each of those has a track of its own.
 */
#ifndef KFI_CHROME_H
#define KFI_CHROME_H

#include "cmd/export/export.h"

/* A thread in the terms of the format */
struct track {
	uint64_t	pid;
	uint64_t	tid;
};

enum task_track { TRACK_STATE, TRACK_SYSCALLS };
enum cpu_track { TRACK_CPU, TRACK_IRQS, TRACK_SOFTIRQS, CPU_TRACKS };

/**
 * struct tracks - the tracks that have an event. They are named at the end, once names are final.
 * @tasks: the tasks, by id
 * @added: a struct added_track for each track that is not a task's calls
 * @instances: for each instance, the pid of the process that holds the tracks of its CPUs
 * @has_watches: a counter for a watch has been written
 */
struct tracks {
	struct map	tasks;
	struct map	added;
	struct map	instances;
	bool		has_watches;
};

/**
 * struct coverage - which context switches the trace has
 * @instances: a struct instance_coverage for each instance
 * @followed: the set of the ids of the tasks that pass the pid filter of the events
 * @is_timed: the clock of the trace counts time
 */
struct coverage {
	struct map	instances;
	struct map	followed;
	bool		is_timed;
};

/* A time in which a task had a CPU. @cpu is -1 if it is not known. */
struct turn {
	uint64_t	start;
	uint64_t	end;
	int		cpu;
};

/**
 * struct thread - what has not been written yet of the states of one task
 * @task: the task
 * @turns: its turns on a CPU, in order
 * @turn_count: the number of @turns
 * @written_to: the end of its last state that has been written
 * @first_sleep: the end of a sleep that began before the trace, which the timeline therefore lacks
 * @first_back: when the task got a CPU after @first_sleep, or 0
 * @last_wait: the wait that it began at its last switch, if @is_out; @woken is 0 until a wake-up
 * @has_switched: it has been in a context switch
 * @is_out: its last switch took it off a CPU, and it has not exited
 * @is_by_calls: @turns are from its calls, and the waits inside them have yet to be taken out
 */
struct thread {
	const struct task	*task;
	struct turn		*turns;
	size_t			turn_count;
	uint64_t		written_to;
	struct wait		first_sleep;
	uint64_t		first_back;
	struct wait		last_wait;
	bool			has_switched;
	bool			is_out;
	bool			is_by_calls;
};

/**
 * struct chrome - the state of the export
 * @export: the command line
 * @tracks: the tracks so far
 * @coverage: the result of the first pass
 * @timeline: the waits that have not been written yet
 * @threads: a struct thread for each task, by id
 * @turn_count: the number of turns in all @threads
 * @held_back: the number of waits and turns that the last batch left unwritten
 * @arrows: the number of arrows so far
 * @cpus: a struct cpu_state for each instance and CPU
 * @last_switches: for switch_is_repeated()
 * @points: a struct point_track for each track of system calls or interrupts
 * @returns: the number of kptrace's records of a return
 * @lacks_returns: some entry had no return, though no record was lost
 * @untimed: the number of marks and hits that were left out for lack of a time
 */
struct chrome {
	struct export	*export;
	struct tracks	tracks;
	struct coverage	coverage;
	struct timeline	timeline;
	struct map	threads;
	size_t		turn_count;
	size_t		held_back;
	uint64_t	arrows;
	struct map	cpus;
	struct map	last_switches;
	struct map	points;
	uint64_t	returns;
	bool		lacks_returns;
	uint64_t	untimed;
};

/* chrome_points.c */
void chrome_points_take(struct chrome *chrome, const struct event *event);
void chrome_points_finish(struct chrome *chrome);

/* chrome_cpus.c */
void chrome_cpus_take(struct chrome *chrome, const struct event *event);
bool chrome_cpus_take_call(struct chrome *chrome, const struct visit *visit);
void chrome_cpus_finish(struct chrome *chrome);

/* chrome_states.c */
struct thread *chrome_thread(struct chrome *chrome, const struct task *task);
void chrome_add_turn(struct chrome *chrome, struct thread *thread, struct turn turn);
void chrome_put_turn(struct chrome *chrome, const struct task *task, struct turn turn);
void chrome_states_make_room(struct chrome *chrome, uint64_t now);
void chrome_states_finish(struct chrome *chrome);

/* chrome_waits.c */
void chrome_put_wait(struct chrome *chrome, const struct task *task, const struct wait *wait,
		     bool is_unfinished);
void chrome_put_arrow(struct chrome *chrome, const struct task *task, const struct wait *sleep,
		      uint64_t back);

/* chrome_coverage.c */
void coverage_read(struct coverage *coverage, struct trace *trace);
bool coverage_has_switches(const struct coverage *coverage, const struct task *task);
bool coverage_has_waits(const struct coverage *coverage, const struct task *task);
bool coverage_has_hole(const struct coverage *coverage, const char *instance, int cpu,
		       uint64_t from, uint64_t to);
struct turn coverage_of_switches(const struct coverage *coverage, const char *instance);
void coverage_free(struct coverage *coverage);

/* chrome_tracks.c */
struct track track_of_calls(struct chrome *chrome, const struct task *task);
struct track track_of_task(struct chrome *chrome, const struct task *task, enum task_track kind);
struct track track_of_cpu(struct chrome *chrome, const char *instance, uint16_t cpu,
			  enum cpu_track kind);
struct track track_of_watches(void);
void chrome_name_tracks(struct chrome *chrome);
void chrome_free_tracks(struct tracks *tracks);
bool chrome_selects(struct chrome *chrome, const struct task *task, struct turn span);

void chrome_begin(struct chrome *chrome, char phase, const char *name, struct track track);
void chrome_begin_slice(struct chrome *chrome, const char *name, const char *category,
			struct track track, uint64_t start, uint64_t end);
void chrome_put_string(const char *text);
void chrome_put_time(const char *key, uint64_t ns);
void chrome_put_text(const char *key, const char *text);
char *chrome_label(const struct task *task, uint64_t time);

/* chrome_watches.c */
void chrome_watches_take(struct chrome *chrome, const struct event *event);

#endif
