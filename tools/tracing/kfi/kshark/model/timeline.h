/* SPDX-License-Identifier: GPL-2.0 */
/* The calls, waits and flags of one instance, by task and by CPU */
#ifndef KFI_KSHARK_TIMELINE_H
#define KFI_KSHARK_TIMELINE_H

#include "waits.h"

/* Deeper calls are left out. */
#define DEPTHS	256

enum flag_kind { FLAG_MARK, FLAG_WATCH, FLAG_KINDS };

/**
 * struct track - a task or a CPU
 * @key: task_key(), or the number of the CPU
 * @calls: for a task, a lane for each depth
 * @depths: the number of lanes in @calls
 * @waits: for a task, when it was off the CPU
 * @slices: for a CPU, which task ran when
 * @flags: a lane for each kind of flag; the CPU's track owns their texts
 */
struct track {
	int32_t		key;
	struct lane	*calls;
	unsigned int	depths;
	struct waits	waits;
	struct lane	slices;
	struct lane	flags[FLAG_KINDS];
};

/**
 * struct timeline - the tracks of one instance; a zeroed one is empty
 * @tasks: a tsearch() tree of the tasks' tracks
 * @cpus: a tsearch() tree of the CPUs' tracks
 * @clock: the samples that timeline_finish() converts the times with
 * @has_switches: the trace has context switches; without them, the slices are guesses
 * @finished: timeline_finish() has been called
 * @lacks_waits: memory ran out in timeline_finish()
 */
struct timeline {
	void			*tasks;
	void			*cpus;
	struct clock_map	clock;
	bool			has_switches;
	bool			finished;
	bool			lacks_waits;
};

/* Where a record comes from */
struct origin {
	int64_t		ts;
	int		cpu;
	int		pid;
	const void	*entry;
};

/* Each CPU has an idle task of its own, and all have pid 0. */
static inline int32_t task_key(int pid, int cpu)
{
	return pid ? pid : -1 - cpu;
}

/* Add the records of each CPU in order. These return false if memory runs out. */
bool timeline_add_call(struct timeline *timeline, const struct origin *origin, struct span call,
		       unsigned int depth);
bool timeline_add_switch(struct timeline *timeline, const struct origin *origin, int next_pid,
			 enum step_kind leaving);
bool timeline_add_wakeup(struct timeline *timeline, const struct origin *origin, int pid);
bool timeline_add_wait(struct timeline *timeline, const struct origin *origin, enum wait_kind kind,
		       int64_t start, uint64_t duration);
bool timeline_add_flag(struct timeline *timeline, const struct origin *origin,
		       enum flag_kind kind, const char *text);

bool timeline_finish(struct timeline *timeline);
void timeline_clear(struct timeline *timeline);
const struct track *track_find(void * const *tree, int32_t key);

#endif
