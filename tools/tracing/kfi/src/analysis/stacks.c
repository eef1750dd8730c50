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

static struct stack *base_of(struct stacks *stacks, const struct visit *visit)
{
	const struct task task = task_at(visit->task, visit->tree_end);

	char *label __free(free) = stacks->by_task ? task_label(&task) : NULL;

	if (!label)
		return &stacks->root;
	return frame_of(stacks, &stacks->root,
			names_text(&stacks->names, stacks->is_comparison ? task.name : label),
			STACK_TASK);
}

/* Give a wait its own frame on top of @frame, if that is wanted. Returns the time moved there. */
static uint64_t add_wait(struct stacks *stacks, struct stack *frame, enum stack_kind kind,
			 uint64_t time)
{
	const char *name = kind == STACK_SLEEPING ? "[sleeping]" : "[preempted]";

	if (!time || !stacks->with_waits)
		return 0;
	frame_of(stacks, frame, names_text(&stacks->names, name), kind)->self[stacks->side] += time;
	return time;
}

static bool enter(void *data, struct visit *visit)
{
	const struct visit *parent = visit->selected_parent;
	const struct node *node = &visit->node;
	struct stacks *stacks = data;
	struct stack *frame =
		frame_of(stacks, parent ? parent->state : base_of(stacks, visit),
			 name_of(stacks, node->func),
			 node->context && stacks->with_waits ? STACK_INTERRUPT : STACK_CALL);
	uint64_t self = node->self;

	visit->state = frame;
	if ((node->flags & CALL_UNFINISHED) && !stacks->with_unfinished)
		return true;

	self -= stacks->awake ? node->slept : add_wait(stacks, frame, STACK_SLEEPING, node->slept);
	self -= add_wait(stacks, frame, STACK_PREEMPTED, node->preempted);
	frame->self[stacks->side] += self;
	frame->unproven[stacks->side] += node->unproven;
	stacks->has_unproven |= node->unproven > 0;
	frame->count[stacks->side]++;
	return true;
}

void stacks_read(struct stacks *stacks, unsigned int side, struct trace *trace,
		 struct selection *selection)
{
	const struct visitor visitor = { .enter = enter, .data = stacks, .selection = selection };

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

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static void sum(struct stack *frame)
{
	frame->width = max_u64(frame->self[0], frame->self[1]);
	for (unsigned int side = 0; side < 2; side++) {
		frame->total[side] = frame->self[side];
		frame->waiting[side] = frame->kind == STACK_SLEEPING ? frame->self[side] : 0;
	}

	for (size_t i = 0; i < frame->child_count; i++) {
		struct stack *child = frame->children[i];

		sum(child);
		frame->width += child->width;
		for (unsigned int side = 0; side < 2; side++) {
			frame->total[side] += child->total[side];
			frame->waiting[side] += child->waiting[side];
		}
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
	free(stacks->root.children);
	names_free(&stacks->names);
}
