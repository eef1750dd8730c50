/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Self times by the names of the calls around them, of one trace or of two. The
 * sum for a function is its self time in kfi report.
 */
#ifndef KFI_STACKS_H
#define KFI_STACKS_H

#include "analysis/walk/walk.h"

enum stack_kind {
	STACK_CALL,
	STACK_INTERRUPT,	/* or a call in one */
	STACK_TASK,
	STACK_SLEEPING,
	STACK_PREEMPTED,
};

/**
 * struct stack - a frame on top of those of its parent. Each array has a value for each trace.
 * @name: any bytes
 * @kind: what it stands for
 * @children: by name, after stacks_sum()
 * @child_count: their number
 * @count: of the calls
 * @self: in ns
 * @unproven: the part of @self in which the trace cannot tell running from waiting
 * @total: @self and that of all above, after stacks_sum(), like the next two
 * @waiting: the part of @total in which the task slept
 * @width: like @total, but of the larger @self of each frame
 */
struct stack {
	const char	*name;
	enum stack_kind	kind;
	struct stack	**children;
	size_t		child_count;
	uint64_t	count[2];
	uint64_t	self[2];
	uint64_t	unproven[2];
	uint64_t	total[2];
	uint64_t	waiting[2];
	uint64_t	width;
};

/**
 * struct stacks - zeros but for the first five is an empty one
 * @by_task: each task is a frame under its calls
 * @awake: sleep does not count
 * @with_unfinished: the self time of calls that did not return counts too
 * @with_waits: sleep and preemption are frames of their own
 * @is_comparison: pids, and the numbers of the compiler's clones, do not tell frames apart
 * @has_unproven: some frame has such time
 * @root: all
 * @side: the trace that is being read
 * @frames: by parent and name
 * @labels: the name of each function of that trace
 * @names: those
 */
struct stacks {
	bool		by_task;
	bool		awake;
	bool		with_unfinished;
	bool		with_waits;
	bool		is_comparison;
	bool		has_unproven;
	struct stack	root;
	unsigned int	side;
	struct map	frames;
	struct map	labels;
	struct names	names;
};

void stacks_read(struct stacks *stacks, unsigned int side, struct trace *trace,
		 struct selection *selection);
void stacks_sum(struct stacks *stacks);
void stacks_free(struct stacks *stacks);

#endif
