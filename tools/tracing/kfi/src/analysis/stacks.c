// SPDX-License-Identifier: GPL-2.0
/* Self times by call stack, for one trace or for two that are compared */
#include <string.h>

#include "analysis/stacks.h"

/* @name is from names_text(), so the low bits of the pointer are free. */
static struct stack *frame_of(struct stacks *stacks, struct stack *parent, const char *name,
			      enum stack_kind kind)
{
	struct stack *frame = map_get_or_make(&stacks->frames, (uintptr_t)parent,
					      (uintptr_t)name | kind, sizeof(*frame));

	if (!frame->name) {
		frame->name = name;
		frame->kind = kind;
		parent->children = grow_array(parent->children, parent->child_count,
					      sizeof(struct stack *));
		parent->children[parent->child_count++] = frame;
	}
	return frame;
}

static const char *name_of(struct stacks *stacks, const struct func *func)
{
	const char *name = map_get(&stacks->labels, (uintptr_t)func, 0);

	if (!name) {
		name = stacks->is_comparison ? names_stable(&stacks->names, func->name) :
					       names_text(&stacks->names, func->name);
		map_put(&stacks->labels, (uintptr_t)func, 0, (void *)name);
	}
	return name;
}

struct stack *stacks_frame(struct stacks *stacks, struct stack *parent, const char *name,
			   enum stack_kind kind)
{
	return frame_of(stacks, parent, names_text(&stacks->names, name), kind);
}

static struct stack *task_frame(struct stacks *stacks, struct stack *parent, struct task task,
				enum stack_kind kind)
{
	char *label __free(free) = stacks->by_task && !stacks->is_comparison ? task_label(&task) :
									       NULL;

	return stacks_frame(stacks, parent, label ?: task.name, kind);
}

/* The frame of a task on the root, under the name that the task had at @time */
struct stack *stacks_task(struct stacks *stacks, const struct task *task, uint64_t time)
{
	return task_frame(stacks, &stacks->root, task_at(task, time), STACK_TASK);
}

/* The frame beneath the outermost calls of a task */
struct stack *stacks_base(struct stacks *stacks, const struct task *task, uint64_t time)
{
	return stacks->by_task ? stacks_task(stacks, task, time) : &stacks->root;
}

struct stack *stacks_call(struct stacks *stacks, struct stack *parent, const struct node *node)
{
	return frame_of(stacks, parent, name_of(stacks, node->func),
			node->context && stacks->with_waits ? STACK_INTERRUPT : STACK_CALL);
}

/* A spin is running time, so it has no frame but @parent. */
struct stack *stacks_wait(struct stacks *stacks, struct stack *parent, enum wait_kind kind)
{
	switch (kind) {
	case WAIT_SLEEP:
		return stacks_frame(stacks, parent, "[sleeping]", STACK_SLEEPING);
	case WAIT_LATE:
		parent = stacks_frame(stacks, parent, "[sleeping]", STACK_SLEEPING);
		return stacks_frame(stacks, parent, "[late timer]", STACK_SLEEPING);
	case WAIT_QUEUED:
		return stacks_frame(stacks, parent, "[runnable]", STACK_RUNNABLE);
	case WAIT_PREEMPTED:
		return stacks_frame(stacks, parent, "[preempted]", STACK_RUNNABLE);
	default:
		return parent;
	}
}

/* The frame of the waker or the holder. Returns @parent if the agent is not known. */
struct stack *stacks_agent(struct stacks *stacks, struct stack *parent, const struct wait *wait)
{
	static const char * const names[] = {
		[AGENT_TIMER] = "[timer]", [AGENT_DEVICE] = "[device]",
		[AGENT_SOFTIRQ] = "[softirq]", [AGENT_HARDIRQ] = "[hardirq]",
	};

	char *device __free(free) =
		wait->device && *wait->device ? format("[device %s]", wait->device) : NULL;

	if (!wait->agent || (!names[wait->agent] && !wait->task))
		return parent;
	stacks->has_agents = true;
	if (names[wait->agent])
		return stacks_frame(stacks, parent, device ?: names[wait->agent], STACK_AGENT);

	parent = task_frame(stacks, parent, task_at(wait->task, wait->end), STACK_AGENT);
	return wait->agent == AGENT_TASK ? parent :
	       stacks_frame(stacks, parent, "[interrupts off]", STACK_AGENT);
}

struct stack *stacks_waker_call(struct stacks *stacks, struct stack *parent,
				const struct func *func)
{
	return frame_of(stacks, parent, name_of(stacks, func), STACK_WAKER_CALL);
}

/* Put the functions that @wait names on top of its agent. Returns the innermost frame. */
struct stack *stacks_agent_calls(struct stacks *stacks, struct stack *agent,
				 const struct wait *wait)
{
	const struct backtrace *where = wait->where;
	size_t count = where ? where->count : 0;

	if (wait->func && (!count || where->funcs[count - 1]->name != wait->func->name))
		agent = stacks_waker_call(stacks, agent, wait->func);
	/* If a tracepoint has several users, the function that calls them is on the stack too. */
	while (count-- && (count || !skip_prefix(where->funcs[0]->name, "__traceiter_")))
		agent = stacks_waker_call(stacks, agent, where->funcs[count]);
	return agent;
}

/* Returns the part that a wait of this kind counts in, or NULL for a spin. */
uint64_t *self_time_part(struct self_time *time, enum wait_kind kind)
{
	switch (kind) {
	case WAIT_SLEEP:
	case WAIT_LATE:
		return &time->slept;
	case WAIT_QUEUED:
		return &time->queued;
	case WAIT_PREEMPTED:
		return &time->preempted;
	default:
		return NULL;
	}
}

/* Add a self time to @frame. Its waits get frames of their own, or are left out, if so wanted. */
void stacks_add_self(struct stacks *stacks, struct stack *frame, struct self_time time)
{
	static const enum wait_kind kinds[] = { WAIT_SLEEP, WAIT_QUEUED, WAIT_PREEMPTED };
	const bool is_divided = stacks->with_waits || stacks->awake;
	const unsigned int side = stacks->side;

	for (size_t i = 0; is_divided && i < ARRAY_SIZE(kinds); i++) {
		const uint64_t part = *self_time_part(&time, kinds[i]);

		if (part && !stacks->awake)
			stacks_wait(stacks, frame, kinds[i])->self[side] += part;
		time.total -= part;
	}
	if (is_divided && time.stolen) {
		stacks_frame(stacks, frame, "[interrupted]", STACK_INTERRUPT)->self[side] +=
			time.stolen;
		time.total -= time.stolen;
	}
	frame->self[side] += time.total;
	frame->unproven[side] += time.unproven;
	stacks->has_unproven |= time.unproven > 0;
}

static bool enter(void *data, struct visit *visit)
{
	const struct visit *parent = visit->selected_parent;
	const struct node *node = &visit->node;
	struct stacks *stacks = data;
	struct stack *frame = parent ? parent->state :
				       stacks_base(stacks, visit->task, visit->tree_end);

	frame = stacks_call(stacks, frame, node);
	visit->state = frame;
	if ((node->flags & CALL_UNFINISHED) && !stacks->with_unfinished)
		return true;

	stacks_add_self(stacks, frame, self_time_of(node));
	frame->count[stacks->side]++;
	return true;
}

static void take_event(void *data, const struct event *event)
{
	struct stacks *stacks = data;

	stacks->is_boot |= !strcmp(event->kind, "kfi_start") &&
			   !strcmp(event_text(event, "started_by"), "start_kernel");
}

void stacks_read(struct stacks *stacks, unsigned int side, struct trace *trace,
		 struct selection *selection)
{
	const struct visitor visitor = {
		.enter = enter, .event = take_event, .data = stacks, .selection = selection
	};

	stacks->side = side;
	selection_forget(selection);
	forest_walk(trace, &visitor);
	selection_check(selection, trace);
	map_free(&stacks->labels, NULL);
}

static int by_name(const void *a, const void *b)
{
	const struct stack *first = *(void * const *)a, *second = *(void * const *)b;

	return strcmp(first->name, second->name) ?: descending(second->kind, first->kind);
}

/* All that lies on top of a wait is that wait, whatever another task did meanwhile. */
static void add_child(struct stack *frame, const struct stack *child, unsigned int side)
{
	frame->total[side] += child->total[side];
	if (child->kind == STACK_SLEEPING) {
		frame->waiting[side] += child->total[side];
	} else if (child->kind == STACK_RUNNABLE) {
		frame->runnable[side] += child->total[side];
	} else {
		frame->waiting[side] += child->waiting[side];
		frame->runnable[side] += child->runnable[side];
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static void sum(struct stack *frame)
{
	frame->width = max_u64(frame->self[0], frame->self[1]);
	for (unsigned int side = 0; side < 2; side++)
		frame->total[side] = frame->self[side];

	for (size_t i = 0; i < frame->child_count; i++) {
		struct stack *child = frame->children[i];

		sum(child);
		frame->width += child->width;
		for (unsigned int side = 0; side < 2; side++)
			add_child(frame, child, side);
	}
	if (frame->child_count)
		qsort(frame->children, frame->child_count, sizeof(struct stack *), by_name);
}

void stacks_sum(struct stacks *stacks)
{
	stacks->root.name = "all";
	stacks->root.kind = STACK_TASK;
	sum(&stacks->root);
}

static void free_frame(void *data)
{
	struct stack *frame = data;

	free(frame->children);
	free(frame);
}

void stacks_free(struct stacks *stacks)
{
	map_free(&stacks->frames, free_frame);
	map_free(&stacks->labels, NULL);
	free(stacks->root.children);
	names_free(&stacks->names);
}
