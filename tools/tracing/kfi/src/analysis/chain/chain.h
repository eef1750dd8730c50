/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Following the waits of one call from task to task, to the root cause. Other
 * directories include only this header.
 *
 * That takes two steps, since a waker's calls come before the call that it wakes,
 * and no trace is held in memory. chain_follow() finds the tasks and the times that
 * matter, from the timeline alone. Then chain_take_call() is shown the calls of the
 * trace, and keeps what those tasks did at those times.
 */
#ifndef KFI_CHAIN_H
#define KFI_CHAIN_H

#include "analysis/explain.h"

#define CHAIN_MAX	16
#define WHERE_MAX	64

struct span {
	uint64_t	start;
	uint64_t	end;
};

/**
 * struct spans - spans of time, in order and apart; a zeroed one is empty
 * @list: the spans
 * @count: their number
 * @time: the sum of their lengths
 */
struct spans {
	struct span	*list;
	size_t		count;
	uint64_t	time;
};

/**
 * struct link - a step of a chain: what one task or interrupt did while the step before waited
 * @task: a copy of the task, or of the one that was interrupted
 * @agent: AGENT_TASK, AGENT_IRQS_OFF, AGENT_SOFTIRQ or AGENT_HARDIRQ
 * @is_holder: the step before waited for its CPU
 * @cpu: that CPU
 * @spans: the times that the step is about
 * @waits: it waited in @spans, for the next step or for @wait.agent. Else it is the root cause.
 * @wait: with @waits, the longest of those waits, with the kind that most of them had. Its task
 *	must not be used.
 * @logged: the task's waits in and around @spans; only their times and kinds may be used
 * @where: where @wait was ended, the innermost function first
 * @where_count: the number of functions in @where
 * @waker: if the trace does not have @where, the task whose open calls will give it
 * @guess: without @waits: the time in each state, as far as the wait before shows it
 * @level: calls with fewer callers are left out
 * @has_calls: the trace has calls of the task, at any time
 * @has_every_wait: if it has, the timeline also has all of its waits
 * @paths: the calls in @spans, cut to them
 * @open: for each level, the branch of the last call
 * @open_count: the length of @open
 */
struct link {
	struct task		task;
	enum agent		agent;
	bool			is_holder;
	unsigned int		cpu;
	struct spans		spans;
	bool			waits;
	struct wait		wait;
	struct waits		logged;
	const struct func	*where[WHERE_MAX];
	size_t			where_count;
	struct task		waker;
	struct {
		uint64_t	running;
		uint64_t	sleeping;
		uint64_t	runnable;
	} guess;
	unsigned int		level;
	bool			has_calls;
	bool			has_every_wait;
	struct paths		paths;
	struct branch		**open;
	size_t			open_count;
};

/**
 * struct chain - the steps from a call to its root cause
 * @links: the steps; the first is the call's own task
 * @count: the number of steps, at least 1
 * @sources: the tracer's own time, and the names for samples
 */
struct chain {
	struct link		*links[CHAIN_MAX];
	size_t			count;
	const struct sources	*sources;
};

/**
 * struct verdict - what a step comes to
 * @kind: as in struct explanation
 * @func: the function that used the time or waited it, or NULL
 * @time: the time of that kind
 * @corrected: the same without the tracer's part
 * @samples: if @func is known only from samples, their number; else 0
 * @found: the path to @func, or no steps if the calls do not show it; the caller frees them
 * @woke_in: the function in which this step woke the one before, or NULL
 * @ended_by: what ended its own sleep, if that is no task; else AGENT_UNKNOWN
 * @handler: the function of @ended_by, or NULL
 */
struct verdict {
	const char		*kind;
	const struct func	*func;
	uint64_t		time;
	uint64_t		corrected;
	uint64_t		samples;
	struct explanation	found;
	const struct func	*woke_in;
	enum agent		ended_by;
	const struct func	*handler;
};

/* Did the call mostly wait? If not, its own explanation is all there is, and no call is needed. */
static inline bool chain_has_waits(const struct chain *chain)
{
	return chain->links[0]->waits;
}

/* follow.c; the timeline must be complete, and must be freed after the chain. */
struct chain chain_follow(const struct timeline *timeline, const struct sources *sources,
			  const struct task *task, struct span call, unsigned int level,
			  bool awake);
void chain_free(struct chain *chain);

/* calls.c; each call must come before those beneath it. They may be from a later reading. */
void chain_take_call(struct chain *chain, const struct visit *visit);

/* verdict.c */
struct verdict chain_verdict(struct chain *chain, size_t index);

/* idle.c */
uint64_t idle_time(const struct branch *call, struct waits waits, struct span span);

/* spans.c */
void spans_add(struct spans *spans, uint64_t start, uint64_t end);
uint64_t spans_overlap(const struct spans *spans, uint64_t from, uint64_t to);
uint64_t spans_overhead(const struct spans *spans, const struct overheads *overheads,
			const struct task *task, uint64_t from, uint64_t to);

#endif
