/* SPDX-License-Identifier: GPL-2.0 */
/* Which calls an analysis is to look at */
#ifndef KFI_SELECTION_H
#define KFI_SELECTION_H

#include "analysis/walk/forest.h"

/**
 * struct time_limit - an end of a range of time
 * @is_given: else there is no such end
 * @is_relative: it counts from the start of the trace
 * @time: in ns
 */
struct time_limit {
	bool		is_given;
	bool		is_relative;
	uint64_t	time;
};

/**
 * struct ranges - "0,2-3"; none is every number
 * @list: the first and last of each
 * @count: of those
 */
struct ranges {
	uint64_t	(*list)[2];
	size_t		count;
};

/**
 * struct patterns - globs for functions; none matches nothing
 * @words: as given; each may have several, between commas
 * @matches: by function, for those that have been tried
 */
struct patterns {
	struct words	words;
	struct map	matches;
};

/**
 * struct selection - all zeros is every call. A call must pass each part that is given.
 * @tasks: globs for the name, or a pid
 * @pids: of the task
 * @cpus: on which it returned
 * @runs: their numbers
 * @funcs: the function
 * @under: it, or a call around it
 * @from: the earliest entry
 * @to: the latest
 * @min: the least duration
 * @last_pid: of the last task that was held against @tasks
 * @last_name: its name then
 * @last_passed: the result
 * @passed: the calls that have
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
