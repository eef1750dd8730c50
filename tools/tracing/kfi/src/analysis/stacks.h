/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Self times by call stack, for one trace or for two that are compared. Flame
 * graphs are made of these. The sum for a function equals its self time in kfi
 * report.
 */
#ifndef KFI_STACKS_H
#define KFI_STACKS_H

#include "analysis/walk/walk.h"

enum stack_kind {
	STACK_CALL,
	STACK_INTERRUPT,	/* an interrupt, or a call inside one */
	STACK_TASK,
	STACK_SLEEPING,
	STACK_RUNNABLE,
	STACK_AGENT,		/* what ended a sleep, or held a CPU or a lock */
	STACK_WAKER_CALL,	/* a call that the agent had open; the time is still the waiter's */
};

/* A self time, and the parts of it that are not known to be running; see struct node */
struct self_time {
	uint64_t	total;
	uint64_t	slept;
	uint64_t	queued;
	uint64_t	preempted;
	uint64_t	stolen;
	uint64_t	unproven;
};

static inline struct self_time self_time_of(const struct node *node)
{
	return (struct self_time){
		node->self, node->slept, node->queued, node->preempted, node->stolen, node->unproven
	};
}

uint64_t *self_time_part(struct self_time *time, enum wait_kind kind);

static inline uint64_t wait_middle(const struct wait *wait)
{
	return wait->start + (wait->end - wait->start) / 2;
}

/**
 * struct stack - one frame on top of its parent's stack. Each array has one value for each trace.
 * @name: the name, which may hold any bytes
 * @kind: what the frame stands for
 * @children: the frames on top of it, sorted by name after stacks_sum()
 * @child_count: the number of @children
 * @count: the number of calls
 * @self: the self time in ns
 * @unproven: the part of @self in which the trace cannot tell running from waiting
 * @total: @self plus the totals of the children; stacks_sum() sets this and the next three
 * @waiting: the part of @total in which the task slept
 * @runnable: the part of @total in which it waited for a CPU
 * @width: like @total, but each frame contributes the larger of its two self times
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
	uint64_t	runnable[2];
	uint64_t	width;
};

/**
 * struct stacks - a tree of stacks; set the first five members and zero the rest
 * @by_task: begin each stack with a frame for its task
 * @awake: leave out the time for which tasks were off the CPU
 * @with_unfinished: include the self time of calls that did not return
 * @with_waits: give sleep, waits for a CPU and interrupts frames of their own
 * @is_comparison: ignore pids and the suffixes of the compiler's clones, which differ between
 *	traces
 * @has_unproven: some frame has unproven time
 * @has_agents: some frame is a STACK_AGENT
 * @is_boot: stacks_read() has met a run that began in start_kernel()
 * @root: the frame beneath all others
 * @side: the index of the trace that is being read
 * @frames: every frame but the root, by parent and name
 * @labels: a cache of the frame name for each function of that trace
 * @names: holds the names of the frames
 */
struct stacks {
	bool		by_task;
	bool		awake;
	bool		with_unfinished;
	bool		with_waits;
	bool		is_comparison;
	bool		has_unproven;
	bool		has_agents;
	bool		is_boot;
	struct stack	root;
	unsigned int	side;
	struct map	frames;
	struct map	labels;
	struct names	names;
};

/* Each finds or makes a frame. */
struct stack *stacks_frame(struct stacks *stacks, struct stack *parent, const char *name,
			   enum stack_kind kind);
struct stack *stacks_task(struct stacks *stacks, const struct task *task, uint64_t time);
struct stack *stacks_base(struct stacks *stacks, const struct task *task, uint64_t time);
struct stack *stacks_call(struct stacks *stacks, struct stack *parent, const struct node *node);
struct stack *stacks_wait(struct stacks *stacks, struct stack *parent, enum wait_kind kind);
struct stack *stacks_agent(struct stacks *stacks, struct stack *parent, const struct wait *wait);
struct stack *stacks_agent_calls(struct stacks *stacks, struct stack *agent,
				 const struct wait *wait);
struct stack *stacks_waker_call(struct stacks *stacks, struct stack *parent,
				const struct func *func);

void stacks_add_self(struct stacks *stacks, struct stack *frame, struct self_time time);
void stacks_read(struct stacks *stacks, unsigned int side, struct trace *trace,
		 struct selection *selection);
void stacks_sum(struct stacks *stacks);
void stacks_free(struct stacks *stacks);

/* stacks_waits.c */
void stacks_read_waits(struct stacks *stacks, unsigned int side, struct trace *trace,
		       struct selection *selection);

#endif
