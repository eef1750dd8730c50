/* SPDX-License-Identifier: GPL-2.0 */
/* The filters that select the calls of an analysis, such as --func and --task */
#ifndef KFI_SELECTION_H
#define KFI_SELECTION_H

#include "analysis/walk/forest.h"

/**
 * struct time_limit - the value of --from or --to
 * @is_given: the option was given
 * @is_relative: @time counts from the start of the trace
 * @time: the limit in ns
 */
struct time_limit {
	bool		is_given;
	bool		is_relative;
	uint64_t	time;
};

/**
 * struct ranges - a list of numbers such as "0,2-3"; an empty list matches every number
 * @list: the first and the last number of each range
 * @count: the number of ranges
 */
struct ranges {
	uint64_t	(*list)[2];
	size_t		count;
};

/**
 * struct patterns - globs for the names of functions; an empty list matches nothing
 * @words: the values of the option; each may hold several globs, separated by commas
 * @matches: a cache of the result for each function
 */
struct patterns {
	struct words	words;
	struct map	matches;
};

/**
 * struct selection - the filters; a zeroed one selects every call. A call must pass each filter
 *	that is set.
 * @tasks: globs for the name of the task, or pids
 * @pids: the pids of the tasks
 * @cpus: the CPUs on which the call returned
 * @runs: the numbers of the runs
 * @funcs: the function of the call
 * @under: the function of the call, or of a call around it
 * @from: the earliest entry
 * @to: the latest
 * @min: the shortest duration
 * @last_pid: a cache: the pid of the last task that was tested against @tasks
 * @last_name: the name that this task had
 * @last_passed: the result of that test
 * @passed: the number of calls that have been selected
 */
struct selection {
	struct words		tasks;
	struct ranges		pids;
	struct ranges		cpus;
	struct ranges		runs;
	struct patterns		funcs;
	struct patterns		under;
	struct time_limit	from;
	struct time_limit	to;
	uint64_t		min;
	int			last_pid;
	const char		*last_name;
	bool			last_passed;
	uint64_t		passed;
};

const char *take_ranges(void *target, const char *value);
const char *take_time_limit(void *target, const char *value);

const struct option_row *selection_options(struct selection *selection);

bool patterns_match_name(const struct patterns *patterns, const char *name);
bool patterns_match(struct patterns *patterns, const struct func *func);
void patterns_free(struct patterns *patterns);

/* syscalls.c */
bool syscall_matches(const char *glob, const char *func);

void selection_apply(struct selection *selection, struct visit *visit, uint64_t trace_start);
bool selection_has_record(struct selection *selection, const struct origin *origin,
			  uint64_t named_at, uint64_t trace_start);
bool selection_has_event(struct selection *selection, const struct origin *origin,
			 uint64_t trace_start);
bool selection_is_given(const struct selection *selection);
void selection_forget(struct selection *selection);
void selection_check_trace(const struct selection *selection, const struct trace *trace);
void selection_check(const struct selection *selection, const struct trace *trace);
void selection_free(struct selection *selection);

#endif
