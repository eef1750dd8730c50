/* SPDX-License-Identifier: GPL-2.0 */
/* Walking the selected calls of a trace as trees. Other directories include only this header. */
#ifndef KFI_WALK_H
#define KFI_WALK_H

#include "analysis/overhead/overhead.h"

/**
 * struct sample - the stack of a task at one moment, in a run with pruned functions
 * @time: the moment
 * @duration: the time before it that the sample stands for
 * @where: the functions, as in the record; the text lives as long as the trace
 * @level: when a call is left, the level of the innermost call that was open at @time
 * @is_asleep: the task was sleeping, and not running
 */
struct sample {
	uint64_t	time;
	uint64_t	duration;
	const char	*where;
	unsigned int	level;
	bool		is_asleep;
};

/* Samples of one task, in order */
struct samples {
	struct sample	*list;
	size_t		count;
};

/**
 * struct visit - a call, while the calls beneath it are walked
 * @node: the call
 * @task: the task that made it
 * @parent: the nearest call around it, or NULL
 * @end: the end of the call, clamped to its parent's end in case the clock jumped
 * @tree_end: the end of its root. A tree is shown under the name that the task had then, so that an
 *	exec belongs to the new program.
 * @level: the number of calls around it
 * @is_selected: it passes the visitor's selection
 * @is_under: it is a function that --under names, or beneath one
 * @selected_parent: the nearest call around it that is selected, or NULL
 * @samples: those taken during the call; they are valid only until its tree has been left
 * @claim: if the overheads take claims and the call has waited for another task, its claim
 * @state: for the visitor's own use; NULL at first
 */
struct visit {
	struct node		node;
	const struct task	*task;
	const struct visit	*parent;
	uint64_t		end;
	uint64_t		tree_end;
	unsigned int		level;
	bool			is_selected;
	bool			is_under;
	const struct visit	*selected_parent;
	struct samples		samples;
	struct claim		*claim;
	void			*state;
};

/* Returns a copy of @task with the name that it had at @time. */
static inline struct task task_at(const struct task *task, uint64_t time)
{
	struct task then = *task;

	then.name = task_name_at(task, time);
	return then;
}

static inline bool is_interrupt(const struct visit *visit)
{
	return visit->node.context > (visit->parent ? visit->parent->node.context : CONTEXT_TASK);
}

/* Are there unrecorded calls between this call and its parent, or above a root? */
static inline bool has_unknown_callers(const struct visit *visit)
{
	return visit->node.depth > (visit->parent ? visit->parent->node.depth + 1 : 0);
}

struct forest;
struct selection;

/**
 * struct visitor - an analysis; only @enter is required
 * @enter: is called for each selected call; returning false skips its subtree and @leave
 * @leave: is called after the subtree
 * @event: is called for each record that is not a call, while the trace is read
 * @gap: is called for each loss; with @in_order, at its place among the trees
 * @begin: is called once the trace is read; with @in_order that is before the first tree
 * @data: is passed to the callbacks
 * @selection: the calls to visit, or NULL for all
 * @timeline: is filled in with the waits of the tasks while the trace is read, unless it is NULL
 * @overheads: likewise with the tracer's own time, unless an earlier walk has done that
 * @in_order: visit the trees in the order of entry, not as soon as each is complete
 * @is_quiet: do not warn about what the trace lacks, since another walk will
 * @memory: the limit in bytes for calls that are held in memory; 0 is the default
 */
struct visitor {
	bool			(*enter)(void *data, struct visit *visit);
	void			(*leave)(void *data, struct visit *visit);
	void			(*event)(void *data, const struct event *event);
	void			(*gap)(void *data, const struct gap *gap);
	void			(*begin)(void *data, struct forest *forest);
	void			*data;
	struct selection	*selection;
	struct timeline		*timeline;
	struct overheads	*overheads;
	bool			in_order;
	bool			is_quiet;
	size_t			memory;
};

/* no_calls.c */
void require_calls(const struct trace *trace);

/* samples.c */
void samples_take(struct samples *samples, struct names *names, const struct event *event);
void samples_assign(struct visit *visit, struct samples samples);
void samples_forget(struct samples *samples, uint64_t time);

/* forest.c */
void forest_walk(struct trace *trace, const struct visitor *visitor);
bool forest_has_tree_before(const struct forest *forest, uint64_t time);
void forest_visit_next_tree(struct forest *forest);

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
bool selection_has_time(const struct selection *selection, uint64_t time, uint64_t trace_start);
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
